"""Judge a model's lead over the baseline, on the rows that both predicted."""

import numpy as np
from scipy import special

from .._metrics.metric import Metric
from .baseline import Baseline
from .estimate import CONFIDENCE, Estimate
from .held_out import NESTED_INFLATION, HeldOut
from .intervals import independent_units

_MOST_BLOCKS = 20  # More would take longer, and barely change the verdict.


def has_clear_lead(
    held_out: HeldOut, metric: Metric, test: Estimate, baseline: Baseline
) -> bool | None:
    """Whether the 95% interval of the lead lies above zero; None if there is none."""
    if np.isnan(test.low) or baseline.predictions is None:
        return None
    lead = metric.sign * (test.value - baseline.test.value)
    # The lead cannot vary more than the two scores do together.
    widths = np.nansum([test.high - test.low, baseline.test.high - baseline.test.low])
    if not 0 < lead <= widths:
        return bool(lead > 0)

    # The jackknife: leave out each block of units in turn, and score both again.
    blocks = independent_units(held_out.rows) % _MOST_BLOCKS
    y, n_blocks = np.asarray(held_out.rows.y), blocks.max() + 1
    ours, theirs = held_out.predictions, baseline.predictions
    leads = [
        metric.score(ours.take(rows), y[rows])
        - metric.score(theirs.take(rows), y[rows])
        for rows in (np.flatnonzero(blocks != block) for block in range(n_blocks))
    ]
    variance = (
        (n_blocks - 1) * np.var(leads) * (NESTED_INFLATION if test.is_nested else 1)
    )
    t = special.stdtrit(n_blocks - 1, (1 + CONFIDENCE) / 2)
    return bool(lead > t * np.sqrt(variance))
