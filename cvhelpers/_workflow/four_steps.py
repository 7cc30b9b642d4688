"""All four steps in one call."""

from numpy.typing import ArrayLike

from .._advice import Fix, Refusal
from .._data.arrays import name_of
from .._data.part import Part, TooFewRowsError
from .._data.task import Task
from .._defaults.features import refuse_unreadable
from .._display.outcome import Names
from .._display.report import Report
from .._metrics.predictions import Predictions
from .._metrics.scoring import Scoring, read_scoring
from .._scoring.evaluate import check_held_out
from .._scoring.held_out import HeldOut
from .._search.candidates import Candidates, expand
from .._search.estimator import fit_search
from .._search.problem import with_task
from .._search.results import Refit
from .._splitting.dataset import Dataset
from .._splitting.given_folds import CV
from .._splitting.holdout import Split, set_aside
from .plan import Plan, Request, make_plan
from .reporting import make_report
from .without_test_set import advice_on_nesting, search_without_test_set


def select_model(
    X: ArrayLike,
    y: ArrayLike,
    candidates: Candidates | None = None,
    *,
    test_size: float | None = 0.2,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    gap: int = 0,
    task: Task | None = None,
    cv: CV = 5,
    scoring: Scoring = None,
    pos_label: object = None,
    refit: Refit = True,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Report:
    """Set a test set aside, cross-validate, refit the winner and score it once.

    It warns when the same test rows have already scored a different model.

    Parameters
    ----------
    X, y
        The features and the target: all rows, since this call makes the test set.
    candidates : dict, optional
        ``{name: estimator}`` or ``{name: (estimator, grid)}``, where a grid is what
        ``GridSearchCV`` takes, or a ``ParameterSampler`` for a random search. The
        default is Ridge or logistic regression, a tree, an SVM on up to 2,000 training
        rows, and gradient boosting, each in a pipeline that encodes, imputes and
        scales. IDs, free text and the groups are left out, and a column that is the
        target itself is refused.
    test_size : float or None
        The test set's share of all rows, met as nearly as groups or dates allow. For a
        table too small to spare one, pass None: nested cross-validation then scores
        the whole search, and the model comes from one more search on all rows.
    groups : one value per row, optional
        Rows of one group stay on one side of the split and of every fold. The
        interval allows for the groups. ``range(len(X))`` says that all rows are
        independent, identical ones too.
    time : one value per row, optional
        The test set is the latest rows, the folds move forward, and the interval
        allows for the order. The baseline may then be the last training value. With
        ``groups`` as well, time sets the cut, and each group has its own last value.
    gap : int
        With ``time``, the number of distinct times to leave out before each validation
        fold and before the test set. Use it when answers arrive that late. The model is
        fitted once for the whole test set, so this sets only the shortest horizon.
    task : {"classification", "regression"}, optional
        By default it is the task that your candidates are made for, or else the one
        that ``scoring`` measures. Failing both, text, booleans, categories and whole
        numbers with at most 10 distinct values are classes.
    cv : int, splitter or list of folds
        The folds of the training set. A number of folds is shuffled, and stratified
        for classes. A splitter or a list is used as given, but refused if it breaks
        ``groups`` or ``time``, or if its gap is not ``gap``. A list holds positions in
        the training set, not in ``X``. That set is shuffled unless you pass ``time``,
        so folds that cut the rows by their order, as ``TimeSeriesSplit`` and an
        unshuffled ``KFold`` do, are refused without it.
    scoring : str, scorer, list of str or dict, optional
        scikit-learn's names, with or without ``neg_``, and ``"specificity"``. A dict
        maps your own names to those or to scorers. The first of several decides.
        The default is RMSE (MSE on one-row folds), or accuracy, or balanced accuracy
        where guessing the commonest class would score over 80%.
    pos_label : label, optional
        The positive class for F1 and its kin. The default is 1 for 0/1 labels,
        ``True`` for booleans, and otherwise the rarer class.
    refit : True or callable
        How the winner is chosen. ``True`` takes the best mean score. A callable takes
        ``cv_results_`` and returns the position of the winner. Either way the winner
        is refitted on the training set, never on the test set. ``False`` is refused.
    n_jobs : int, optional
        The number of joblib workers for the search.
    random_state : int or None
        The seed of the split, the folds, the default candidates and the interval. Your
        own candidates keep their own seeds.

    Returns
    -------
    Report

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.naive_bayes import GaussianNB
    >>> select_model(*load_wine(return_X_y=True), {"bayes": GaussianNB()}).test
    accuracy 0.972 (95% interval 0.858 to 0.995)
    """
    if not refit:
        raise ValueError("select_model must refit. Use ModelSearchCV(refit=False).")
    space = None if candidates is None else expand(candidates)
    requested = read_scoring(scoring)
    models_task = space.task if space else None
    data = with_task(Part(X, y, groups, time), models_task, requested, task, gap=gap)
    request = Request(
        candidates,
        space,
        scoring,
        requested,
        cv,
        pos_label,
        refit,
        n_jobs,
        random_state,
    )
    names = Names(name_of(y), name_of(groups), name_of(time))

    if test_size is None:
        search, plan, outer_folds = search_without_test_set(request, data)
        return make_report(search, plan, None, outer_folds, names)

    # Step 1: set a test set aside.
    split, plan = _split_and_plan(request, data, test_size)
    # Steps 2 and 3: cross-validate on the training set, and refit the winner on it.
    search = request.search_over(plan.candidates)
    with plan.thread_limits():
        fit_search(search, plan.space, split.train, plan.folds, plan.metrics)
    # Step 4: predict the test set once. Every score comes from these predictions.
    predictions = Predictions(search.best_estimator_, split.test.features)
    test = HeldOut(
        data, [(split.train.rows, split.test.rows)], [predictions], split.test
    )
    return make_report(search, plan, split, test, names)


def _split_and_plan(
    request: Request, data: Dataset, test_size: float
) -> tuple[Split, Plan]:
    """Everything that can be refused, before anything is fitted."""
    try:
        split = set_aside(data, test_size, None, request.random_state)
        plan = make_plan(request, split.train)
        larger = Fix("test_size", when="For a larger test set")
        check_held_out(split.test, plan.metrics[0], "the test set", larger)
    except TooFewRowsError as error:
        raise Refusal(*error.args, advice_on_nesting(request, data)) from None
    if plan.defaults:
        refuse_unreadable(plan.used, split.test)
    return split, plan
