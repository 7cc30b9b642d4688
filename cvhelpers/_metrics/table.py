"""The table that describes each metric."""

from dataclasses import replace
from functools import partial

from sklearn import metrics as sk

from . import formulas
from .metric import Domain, Metric

_classes = partial(Metric, task="classification", constants=("prior",))
_positive = partial(_classes, constants=("positive",), needs="two values")
_ranking = partial(_classes, needs="every class", pools_well=False)
_fit = partial(Metric, task="regression", constants=("mean",), needs="two values")
_error = partial(Metric, task="regression", sign=-1, constants=("mean",))
_log_error = partial(_error, constants=("log mean",), domain=Domain.ABOVE_MINUS_ONE)

_DESCRIBED = [
    _classes(
        "accuracy",
        aliases=("acc",),
        meaning="the share of rows that were predicted right",
        formula=formulas.accuracy,
    ),
    _classes(
        "balanced_accuracy",
        meaning="the mean, over the classes, of the share that was predicted right",
        needs="two values",
        is_by_class=True,
        formula=formulas.balanced_accuracy,
    ),
    _positive(
        "precision",
        meaning="the share of predicted positives that are positive",
        aliases=("ppv",),
        make_scorer=partial(sk.make_scorer, sk.precision_score, zero_division=0),
    ),
    _positive(
        "recall",
        meaning="the share of positives that were found",
        aliases=("sensitivity", "tpr"),
        is_by_class=True,
        make_scorer=partial(sk.make_scorer, sk.recall_score),
    ),
    _positive(
        "specificity",
        meaning="the share of negatives that were predicted as negative",
        aliases=("tnr",),
        constants=("negative",),
        is_by_class=True,
        make_scorer=partial(sk.make_scorer, formulas.specificity),
    ),
    _positive(
        "f1",
        "F1",
        meaning="a mean of precision and recall, from 0 to 1",
        make_scorer=partial(sk.make_scorer, sk.f1_score, zero_division=0),
    ),
    _positive(
        "jaccard",
        aliases=("iou",),
        make_scorer=partial(sk.make_scorer, sk.jaccard_score),
    ),
    _positive(
        "average_precision",
        aliases=("pr_auc", "auc_pr", "auprc", "ap"),
        meaning="the precision, averaged over the thresholds that find each positive",
        make_scorer=partial(
            sk.make_scorer,
            sk.average_precision_score,
            response_method=("decision_function", "predict_proba"),
        ),
    ),
    _ranking(
        "roc_auc",
        "AUC",
        aliases=("auroc", "auc_roc"),
        meaning="the chance that a positive row is ranked above a negative one",
        needs="two values",
        is_by_class=True,
    ),
    _ranking("roc_auc_ovr"),
    _ranking("roc_auc_ovo"),
    _ranking("roc_auc_ovr_weighted"),
    _ranking("roc_auc_ovo_weighted"),
    _classes(
        "f1_macro",
        meaning="the mean of each class's F1, from 0 to 1",
    ),
    _classes("matthews_corrcoef", aliases=("mcc",), needs="two values"),
    _classes("positive_likelihood_ratio", needs="two values"),
    _classes("negative_likelihood_ratio", sign=-1, needs="two values"),
    _classes(
        "log_loss",
        aliases=("cross_entropy",),
        meaning="an error of the probabilities that punishes confident mistakes",
        sign=-1,
        scorer=partial(formulas.probability_score, sk.log_loss),
    ),
    _classes(
        "brier_score",
        aliases=("brier",),
        meaning="the mean squared error of the probabilities",
        sign=-1,
        scorer=partial(formulas.probability_score, sk.brier_score_loss),
    ),
    _classes("d2_log_loss_score", needs="every class"),
    _classes(
        "d2_brier_score",
        needs="every class",
        scorer=partial(formulas.probability_score, sk.d2_brier_score, sign=1),
    ),
    _error(
        "mean_squared_error",
        "MSE",
        meaning="the mean of the squared errors",
        formula=formulas.mse,
    ),
    _error(
        "root_mean_squared_error",
        "RMSE",
        meaning="the typical size of an error, in the target's units",
        needs="two rows",
        formula=formulas.rmse,
    ),
    _error(
        "mean_absolute_error",
        "MAE",
        meaning="the mean size of an error, in the target's units",
        constants=("median",),
        formula=formulas.mae,
    ),
    _error("median_absolute_error", aliases=("medae",), constants=("densest half",)),
    _error("max_error", constants=("midrange",), formula=formulas.max_error),
    _error(
        "mean_absolute_percentage_error",
        aliases=("mape",),
        meaning="the mean size of an error, as a share of the true value: 0.1 is 10%",
        constants=("relative median",),
        domain=Domain.NONZERO,
    ),
    _log_error("mean_squared_log_error", aliases=("msle",)),
    _log_error("root_mean_squared_log_error", aliases=("rmsle",), needs="two rows"),
    _error("mean_poisson_deviance", domain=Domain.NOT_NEGATIVE),
    _error("mean_gamma_deviance", domain=Domain.POSITIVE),
    _fit(
        "r2",
        "R²",
        aliases=("r_squared",),
        meaning="the share of the target's variance that the predictions explain",
        formula=formulas.r2,
    ),
    _fit("explained_variance"),
    _fit("d2_absolute_error_score", constants=("median",)),
]

SCORER_NAMES = {name.removeprefix("neg_"): name for name in sk.get_scorer_names()}
# scikit-learn's other scorers, such as f1_micro, are for classes and need nothing.
METRICS = {name: _classes(name) for name in SCORER_NAMES}
METRICS |= {metric.name: metric for metric in _DESCRIBED}
# A formula does not serve predictions in float32.
METRICS |= {
    name: replace(metric, scorer=sk.get_scorer(SCORER_NAMES[name]))
    for name, metric in METRICS.items()
    if metric.formula
}
