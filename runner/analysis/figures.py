"""What is measured, and of whom."""

from enum import StrEnum
from typing import NamedTuple

from trionfi.runner.analysis.stored import StoredPairing, StoredVariant, Table

ROLES = ("taker", "partner", "defender")


class Measure(StrEnum):
    """The kinds of figure. docs/statistics.md defines each."""

    WINS = "wins"
    SCORE = "score"
    AHEAD = "ahead"
    MARGIN = "margin"
    LEAD = "lead"
    SEAT_LEAD = "seat_lead"
    RATING = "rating"
    SEAT_GAP = "seat_gap"
    SKILL_GAIN = "skill_gain"
    DEAL_SHARE = "deal_share"
    CHOICES = "choices"
    LENGTH = "length"
    DRAWS = "draws"
    VOID = "void"
    CAPPED = "capped"
    # These are only measured at one table.
    FIRSTS = "firsts"
    SPREAD = "spread"
    EDGE = "edge"
    GAMES_TO_TELL = "games_to_tell"
    LINE = "line"
    LINE_RATE = "line_rate"
    CONTRACT = "contract"
    ALTERED = "altered"
    OVERTURNED = "overturned"
    FIELD_LEAD = "field_lead"
    FIELD_MARGIN = "field_margin"

    @property
    def is_rate(self) -> bool:
        """Whether it is a share of games."""
        return self in _RATES

    @property
    def is_fraction(self) -> bool:
        """Whether it is shown as a percentage."""
        return self in _RATES or self in _OTHER_FRACTIONS


_RATES = {
    *(Measure.WINS, Measure.FIRSTS, Measure.AHEAD, Measure.DRAWS, Measure.VOID, Measure.CAPPED),
    *(Measure.LINE_RATE, Measure.CONTRACT, Measure.ALTERED, Measure.OVERTURNED),
}
_OTHER_FRACTIONS = {
    *(Measure.LEAD, Measure.SEAT_LEAD, Measure.FIELD_LEAD),
    *(Measure.SEAT_GAP, Measure.SKILL_GAIN, Measure.DEAL_SHARE),
}


class Figure(NamedTuple):
    """A measure and whose it is. What is left as None is averaged over."""

    measure: Measure
    strategy: str | None = None
    opponent: str | None = None
    seat: int | None = None
    other_seat: int | None = None
    role: str | None = None
    table: Table | None = None
    name: str | None = None  # of a score line or a contract

    def by(self, measure: Measure) -> "Figure":
        """The same player's figure by another measure."""
        return self._replace(measure=measure)

    def draws_on(self, variant: StoredVariant) -> list[StoredPairing]:
        """The pairings whose games go into this figure."""
        if self.table and not variant.is_solitaire:
            return [each for each in variant.pairings if each.table == self.table]
        named = {self.strategy, self.opponent, *(self.table or ())} - {None}
        if variant.is_solitaire:
            return [each for each in variant.pairings if not named or not named.isdisjoint(each.strategies)]
        return [each for each in variant.pairings if named.issubset(each.strategies)]
