"""The result of `select_model`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.base import BaseEstimator

from .._data.task import Task
from . import phrases
from .method import describe_method
from .outcome import Outcome
from .render import as_html, as_page, as_text
from .sections import sections


class Report(Outcome):
    """What `select_model` did and found. It displays as text or as HTML.

    To keep a result, store ``model`` with ``joblib.dump`` and the page with ``save``.
    A pickled report or search may not load in another version of ``cvhelpers``.

    Attributes
    ----------
    task : {"classification", "regression"}
        What kind of target was predicted.
    split : Split or None
        The training and test sets. With ``test_size=None`` there are none.
    search : ModelSearchCV
        The search, fitted on the training set, or with ``test_size=None`` on all rows.
    test, baseline : Estimate
        The test scores of the winner and of the best simple guess, by the deciding
        metric. With ``test_size=None`` they come from nested cross-validation, and
        ``test`` scores the whole search, not the one model that it chose.
    scores : dict of Estimate
        The same predictions, scored by each metric in ``scoring`` and by the usual ones
        for the task. The keys are scikit-learn's names without ``neg_``, such as
        ``"roc_auc"`` and ``"mean_absolute_error"``, and those of a ``scoring`` dict.
    baseline_name : str
        ``"constant guess"``, the best constant for the metric. With ``time`` it is
        ``"last training value"``, of each group, where that scores better.
    previous_value : Estimate or None
        With ``time``, the test score of repeating each group's previous value from
        before the gap. Unlike the baseline, this sees earlier test rows' answers.
    findings : list of Finding
        What to know before trusting the score, the serious ones first.
    left_out : dict
        The columns that the default candidates did without, each with the reason.
    adjustments : list of str
        Anything else that the default candidates did to suit the columns or the metric.
    unseeded : list of str
        The candidates that may be random and have no seed.
    n_models_tested : int
        How many different models these test rows have scored, this one included.
    """

    @property
    def task(self) -> Task:
        return self.data.task

    @property
    def model(self) -> BaseEstimator:
        """The refitted winner, a plain scikit-learn model that loads without cvhelpers."""
        return self.search.best_estimator_

    @property
    def method(self) -> str:
        """A paragraph that describes the run, to paste into a paper."""
        return describe_method(self)

    def save(self, path: str | Path) -> None:
        """Write the report, with its plots and its method, as one HTML file.

        If the writing fails, an earlier file of that name stays whole.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(
                f"{str(path)!r} does not end in .html. This saves the report; to save "
                "the model, use joblib.dump(report.model, path)."
            )
        path = Path(path).resolve()
        # Being strict makes the error name a missing folder, and not the draft.
        with TemporaryDirectory(dir=path.parent.resolve(strict=True)) as folder:
            draft = Path(folder, path.name)
            draft.write_text(self.to_html(), encoding="utf-8")
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)

    def to_html(self) -> str:
        """The page that `save` writes."""
        title = f"Predicting {phrases.target(self)}"
        return as_page(title, sections(self, is_whole=True), self.method)

    def __repr__(self) -> str:
        return as_text(sections(self, is_whole=False))

    def _repr_html_(self) -> str:
        return as_html(sections(self, is_whole=False), self.method)
