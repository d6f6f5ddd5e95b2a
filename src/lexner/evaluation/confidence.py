"""What the predictions' scores are worth: whether they are probabilities, and what a threshold on them buys."""

from collections.abc import Sequence

import numpy as np

from lexner.evaluation.scores import rates

BINS = 10
THRESHOLDS = [step / 20 for step in range(20)] + [0.99]


def calibration_error(scores: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error: the gap between mean score and precision in 10 equal bins, weighted by their size.

    >>> calibration_error([0.75, 0.75], [True, False])
    0.25
    """
    bins = np.minimum(np.multiply(scores, BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, weights=np.subtract(scores, right))).sum() / len(scores))


def threshold_curve(scores: Sequence[float], right: Sequence[bool], *, gold: int) -> list[dict[str, float]]:
    """Strict precision, recall and F1 at each `--min_score` that leaves any prediction."""
    score_array, right_array = np.array(scores), np.array(right)
    curve = []
    for threshold in THRESHOLDS:
        kept = right_array[score_array >= threshold]
        if kept.size:
            found = int(kept.sum())
            point = rates(right=found, predicted=kept.size, found=found, gold=gold)
            curve.append({"min_score": threshold} | {name: point[name] for name in ("precision", "recall", "f1")})
    return curve
