"""What a search aims at: a measure or a score line, whose it is, and where it should lie."""

import math
import re
from dataclasses import dataclass

import numpy as np

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold, plain
from trionfi.engine.rules.load import Rules
from trionfi.runner.analysis.digits import interval
from trionfi.runner.analysis.figures import ROLES, Figure, Measure
from trionfi.runner.analysis.intervals import Estimate, Series, Tally
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.stored import StoredVariant

_FORM = re.compile(r"(.+?) *([<>]=?|=) *(?:([a-z]+)|([-+]?[0-9]{0,15}\.?[0-9]{1,15}) *(%|tricks?)?)")
_WAYS = dict.fromkeys(("max", "high", "raise"), 1) | dict.fromkeys(("min", "low", "lower"), -1)
_EXAMPLES = "Write it as wins=25%, draws<2%, seat_gap=min or `score of taker=max`."
_ROWS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Target:
    """To bring a figure between `least` and `most`; or, with a `way` of 1 or -1, to raise or lower it."""

    text: str
    measure: Measure
    line: str | None  # a line of `[score]`, which is shown as a score is
    whose: str | None
    least: float = -math.inf
    most: float = math.inf
    way: int = 0
    in_tricks: bool = False

    def miss(self, found: Estimate) -> Estimate:
        """How far off it is. Less is better."""
        at = [self._miss(value) for value in (found.value, found.low, found.high)]
        return Estimate(at[0], 0.0 if self.is_met(found) else min(at), max(at), found.deals)

    def _miss(self, value: float) -> float:
        return -self.way * value + max(0.0, self.least - value, value - self.most)

    def is_met(self, found: Estimate) -> bool | None:
        """Whether the interval reaches it. None if it is only to be raised or lowered."""
        return None if self.way else found.low <= self.most and self.least <= found.high

    def shown(self, found: Estimate) -> str:
        return interval(found, self.measure, unit="%" if self.measure.is_fraction else "")

    def of(self, variant: VariantResults) -> tuple[str, Estimate] | None:
        """The figure's name and value in a variant that has it."""
        if self.line:
            found = _line(variant.stored, self.line, self.whose)
            return (self.line + (f" of {self.whose}" if self.whose else ""), found) if found else None
        for whose, found in _figures(self.measure, variant, self.whose):
            if math.isfinite(found.half_width):
                name, per = ("tricks", variant.stored.record.players) if self.in_tricks else (self.measure, 1)
                scaled = Estimate(found.value / per, found.low / per, found.high / per, found.deals)
                return name + (f" of {whose}" if whose else ""), scaled
        return None


def read_target(given: str, rules: Rules) -> Target:
    text = " ".join(plain(given).split())
    parts = _FORM.fullmatch("seat_gap=min" if _key(text) == "fair seats" else text.lower())
    if not parts or (parts[3] and (parts[3] not in _WAYS or parts[2] != "=")):
        raise mistake(None, f"`{given}` is not a target", _EXAMPLES)
    name, sign, way, number, unit = parts.groups()
    known: dict[str, Measure | str] = {_key(line): line for line in rules.line_names}
    known |= {f"line {key}": line for key, line in known.items()}
    known |= {_key(measure): measure for measure in Measure} | {"tricks": Measure.LENGTH}
    what, _, whose = (name, "", "") if _key(name) in known or " of " not in name else name.rpartition(" of ")
    if (found := known.get(_key(what))) is None:
        names = [*Measure, *rules.line_names]
        mend = did_you_mean(what, names, f"There are: {', '.join(names)}.")
        raise mistake(None, f"`{what}` is neither a measure nor a line of [score]", mend)
    measure, line = (found, None) if isinstance(found, Measure) else (Measure.SCORE, found)
    in_tricks = _key(what) == "tricks" or unit in ("trick", "tricks")
    if in_tricks and (measure is not Measure.LENGTH or "tricks" not in rules.phases):
        raise mistake(None, f"`{given}` cannot be counted in tricks here", "Aim at a `length` in moves.")
    goal = float(number or 0) / (100 if unit == "%" else 1)
    if measure.is_fraction and abs(goal) > 1:
        raise mistake(None, f"`{what}` is a share, which cannot be {number}{unit or ''}", _EXAMPLES)
    least, most = -math.inf if way or "<" in sign else goal, math.inf if way or ">" in sign else goal
    return Target(text, measure, line, fold(whose) or None, least, most, _WAYS.get(way, 0), in_tricks)


def _key(name: str) -> str:
    return fold(re.sub("[-_]", " ", name))


def _figures(measure: Measure, variant: VariantResults, whose: str | None) -> list[tuple[str, Estimate]]:
    """Those that a target can stand for, with whose they are, the likeliest first."""
    stored = variant.stored
    players = [(name, Figure(measure, name)) for name in stored.strategies]
    places = [(role, Figure(measure, role=role)) for role in ROLES]
    places += [(f"seat {seat}", Figure(measure, seat=side)) for seat, side in enumerate(stored.record.teams)]
    owners = [("", Figure(measure)), *(players + places if len(players) > 1 else places + players)]
    found = [
        (figure.name or owner, variant.figures[figure])
        for owner, bare in owners
        for table in (None, *stored.tables)
        for figure in variant.of(measure)
        if figure._replace(opponent=None, name=None) == bare._replace(table=table)
        if whose or not figure.name
    ]
    return [(owner, value) for owner, value in found if whose in (None, fold(owner))]


def _line(variant: StoredVariant, line: str, whose: str | None) -> Estimate | None:
    """A line's mean over all seats, or over those of a seat, role or strategy."""
    column, tally = variant.record.line_columns.get(line), Tally()
    if column is None:
        return None
    at_once = max(1, _ROWS_AT_ONCE // sum(pairing.rows_per_deal for pairing in variant.pairings))
    for first in range(0, variant.deals, at_once):
        sums = np.zeros((2, min(at_once, variant.deals - first)))
        for pairing in variant.pairings:
            games = pairing.read(first, first + sums.shape[1], [column, "role"])
            seats = [
                [[whose in (None, f"seat {seat}", fold(name))] for seat, name in enumerate(lineup)]
                for lineup in games.lineups
            ]
            counts = games.equal("role", str(whose)) | np.array(seats)
            sums += (games.numbers(column) * counts).sum((0, 1)), counts.sum((0, 1))
        tally.add(Series(*sums))
    return None if tally.is_empty else tally.mean()
