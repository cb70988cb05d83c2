"""Control variates: a mean over few deals, corrected by how lucky cheap play found those deals."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from trionfi.runner.analysis.intervals import Estimate, Floats, critical, unseen_variance
from trionfi.runner.analysis.sequential import RISK

_FOLDS = 10


class Controlled(NamedTuple):
    """A figure as the sum of two means, which are independent of each other."""

    own: Floats  # for each deal that was played, its result less its luck
    further: Floats  # the luck of deals that only cheap players played

    def less(self, other: "Controlled") -> "Controlled":
        """The paired difference."""
        return Controlled(self.own - other.own, self.further - other.further)

    def estimate(self, peeked: bool = False) -> Estimate:
        deals, value = len(self.own), float(self.own.mean() + self.further.mean())
        unseen = unseen_variance(max(1.0, np.abs(self.own - self.own.mean()).max()), deals)
        variance = unseen + sum(part.var(ddof=1) / len(part) for part in self)
        half = max(critical(deals, peeked), float(stdtrit(deals - 1, 1 - RISK / 2))) * math.sqrt(variance)
        return Estimate(value, value - half, value + half, deals)


def controlled(results: Floats, controls: Floats) -> Controlled:
    """`controls` is indexed by [deal, control]: first the deals of `results`, and then further ones.

    Each deal is corrected with weights that were fitted without it, so the fit brings no bias.
    """
    deals = len(results)
    centred = controls - controls[deals:].mean(axis=0)
    ours, folds = centred[:deals], np.arange(deals) % _FOLDS
    own, mean_weights = results.astype(float), np.zeros(controls.shape[1])
    for fold in range(_FOLDS):
        held, rest = folds == fold, ours[folds != fold]
        weights = np.linalg.lstsq(rest - rest.mean(axis=0), results[folds != fold], rcond=1e-9)[0]
        own[held] -= ours[held] @ weights
        mean_weights += weights * held.mean()
    return Controlled(own, centred[deals:] @ mean_weights)
