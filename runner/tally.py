"""The win rates that `--precision` watches in one pairing."""

import numpy as np
from numpy.typing import NDArray

from trionfi.runner.analysis.sequential import Rate
from trionfi.runner.shards import Match

# Sums are kept in whole units, so they come out the same however the deals were cut into parts.
_UNITS = 1 << 20


class Tally:
    """Each strategy's win rate where two meet, and otherwise each seat's. Void games are left out."""

    def __init__(self, match: Match) -> None:
        seated = np.array(list(match.lineups.values())).ravel()
        watched = seated if len(match.strategies) > 1 else np.arange(seated.size)
        self._rows = [watched == each for each in np.unique(watched)]
        self._sums = [(0, 0, 0)] * len(self._rows)

    def add(self, outcomes: NDArray[np.float64]) -> None:
        """Count the `outcome` column of some whole deals."""
        by_deal = outcomes.reshape(-1, self._rows[0].size)
        for index, rows in enumerate(self._rows):
            own = by_deal[:, rows]
            games = np.count_nonzero(~np.isnan(own), axis=1)
            means = np.rint(np.nansum(own, axis=1)[games > 0] / games[games > 0] * _UNITS).astype(np.int64)
            deals, total, squares = self._sums[index]
            self._sums[index] = deals + means.size, total + int(means.sum()), squares + int(means @ means)

    def margin(self) -> float:
        """Half the width of the widest interval."""
        return max(_rate(*sums).margin() for sums in self._sums)


def _rate(deals: int, total: int, squares: int) -> Rate:
    scale = max(deals, 1) * _UNITS
    return Rate(deals, total / scale, (deals * squares - total**2) / scale**2)
