"""What is measured, and of whom."""

from enum import StrEnum
from typing import NamedTuple

from trionfi.runner.analysis.stored import StoredPairing, StoredVariant, Table

ROLES = ("taker", "partner", "defender")
_RATE, _FRACTION = "rate", "fraction"


class Measure(StrEnum):
    """The kinds of figure. docs/statistics.md defines each."""

    is_rate: bool  # it is a share of games
    is_fraction: bool  # it is shown as a percentage

    WINS = "wins", _RATE
    SCORE = "score"
    AHEAD = "ahead", _RATE
    MARGIN = "margin"
    LEAD = "lead", _FRACTION
    SEAT_LEAD = "seat_lead", _FRACTION
    RATING = "rating"
    SEAT_GAP = "seat_gap", _FRACTION
    SKILL_GAIN = "skill_gain", _FRACTION
    DEAL_SHARE = "deal_share", _FRACTION
    CHOICES = "choices"
    LENGTH = "length"
    DRAWS = "draws", _RATE
    VOID = "void", _RATE
    CAPPED = "capped", _RATE
    # These are only measured at one table.
    FIRSTS = "firsts", _RATE
    SPREAD = "spread"
    EDGE = "edge"
    GAMES_TO_TELL = "games_to_tell"
    LINE = "line"
    LINE_RATE = "line_rate", _RATE
    CONTRACT = "contract", _RATE
    ALTERED = "altered", _RATE
    OVERTURNED = "overturned", _RATE
    FIELD_LEAD = "field_lead", _FRACTION
    FIELD_MARGIN = "field_margin"

    def __new__(cls, name: str, unit: str = "") -> "Measure":
        measure = str.__new__(cls, name)
        measure._value_ = name
        measure.is_rate, measure.is_fraction = unit == _RATE, unit in (_RATE, _FRACTION)
        return measure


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
