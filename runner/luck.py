"""`--less-luck`: each seat's results, less the luck that cheap play finds in the same deals."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import numpy as np

from trionfi.base.problems import refusal
from trionfi.engine.play.batch import Table
from trionfi.engine.players.player import Player
from trionfi.engine.players.strategy import strategy
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.rules.load import rules_from_text
from trionfi.engine.view.interface import View
from trionfi.runner.analysis.controls import Controlled, controlled
from trionfi.runner.analysis.digits import interval
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Estimate, Floats
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.series import with_ties_split
from trionfi.runner.analysis.stored import StoredVariant
from trionfi.runner.analysis.text_table import TextTable
from trionfi.runner.analysis.wording import who
from trionfi.strategies.instinct import instinct

_FEWEST_DEALS, _MOST_DEALS = 50, 50_000
_REPLAYS = 16  # cheap games of each deal
_FURTHER = 20  # deals that only cheap players play, for each of the run's


@strategy(compiled=True)
def wavering(view: View, replay: int = 0) -> Move:
    """Half of its moves are random, so that replays of a deal average over the ways that it can go."""
    draw = ((view.random(1 << 30) ^ (replay * 0x2545F491 % (1 << 30))) * 0x9E3779B1) >> 16
    if view.phase == Phase.BID or draw & 0x8000:
        return instinct(view)
    return view.moves[(draw >> 16) % len(view.moves)]


@dataclass(frozen=True)
class LessLuck:
    """For each variant and figure, its value and any change from the baseline's. Printed, it is a table."""

    rows: list[tuple[StoredVariant, Figure, Estimate, Estimate | None]]

    def as_list(self) -> list[dict[str, Any]]:
        return [
            {
                "variant": variant.name,
                **figure._asdict(),
                **asdict(found),
                "change": change and asdict(change),
            }
            for variant, figure, found, change in self.rows
        ]

    def __repr__(self) -> str:
        rows: dict[tuple[str, ...], list[str]] = {}
        for variant, figure, found, change in self.rows:
            player = who(figure._replace(seat=None) if variant.is_solitaire else figure, variant)
            cells = rows.setdefault((variant.name, player, " and ".join(figure.table or ())), [])
            cells += interval(found, figure.measure), interval(change, figure.measure, True) if change else ""
        head = ["Variant", "Player", "Table", "Wins %", "Change", "Score", "Change"]
        table = TextTable(head, [[*labels, *cells] for labels, cells in rows.items()], labels=3)
        return "\n".join(["With less of the deals' luck", "", *table.trimmed().lines()])


def less_luck(variants: Sequence[VariantResults]) -> LessLuck:
    for stored in (variant.stored for variant in variants):
        if stored.run.record.given_deals:
            raise refusal("--less-luck needs shuffled deals, as it measures them against further ones")
        if not all(_FEWEST_DEALS <= pairing.deals <= _MOST_DEALS for pairing in stored.pairings):
            raise refusal(
                f"--less-luck is for slow players, and takes {_FEWEST_DEALS} to {_MOST_DEALS:,} deals",
                f"The games are kept in {stored.run.location}, and `trionfi summary` shows them.",
            )
    figures, rows = {variant: dict(by_seat(variant.stored)) for variant in variants}, []
    for variant in variants:
        stored, baseline = variant.stored, variant.baseline if variant.is_paired else None
        alike = figures[baseline] if baseline and baseline.stored.record.teams == stored.record.teams else {}
        peeked = stored.peeked or bool(baseline and baseline.stored.peeked)
        for figure, ours in figures[variant].items():
            found, theirs = ours.estimate(stored.peeked), alike.get(figure)
            change = ours.less(theirs).estimate(peeked) if theirs and len(theirs.own) == found.deals else None
            rows.append((stored, figure, found.clipped(0, 1) if figure.measure.is_rate else found, change))
    return LessLuck(rows)


def by_seat(variant: StoredVariant) -> Iterator[tuple[Figure, Controlled]]:
    """The first places and the score of each strategy on each side, at each table."""
    cheap = cache(lambda deals: _cheap_results(variant, deals * (1 + _FURTHER)))
    for pairing in variant.pairings:
        games = pairing.read(0, pairing.deals, ["score", "outcome"])
        outcomes, scores = (games.numbers(column)[:, variant.sides] for column in ("outcome", "score"))
        firsts = with_ties_split(np.nan_to_num(outcomes), variant.has_two_sides)
        for name in pairing.table:
            for place, side in enumerate(variant.sides):
                its = [lineup[side] == name for lineup in games.lineups]
                won, decided, score = (
                    each[its, place].mean(axis=0) for each in (firsts, ~np.isnan(outcomes), scores)
                )
                share = decided.mean() or 1.0
                wins = (won + won.mean() / share * (share - decided)) / share  # of games that were not void
                for measure, results in ((Measure.FIRSTS, wins), (Measure.SCORE, score)):
                    figure = Figure(measure, name, seat=side, table=pairing.table)
                    yield figure, controlled(results, cheap(pairing.deals)[:, side])


def _cheap_results(variant: StoredVariant, deals: int) -> Floats:
    """Mean scores and wins, indexed by [deal, seat, which]."""
    rules = rules_from_text(variant.record.rules, variant.record.name)
    totals = np.zeros((deals, rules.players, 2))
    for replay in range(_REPLAYS):
        players = [Player("wavering", wavering, {"replay": replay})] * rules.players
        played = Table(rules, players, variant.run.record.seed).play(0, deals)
        totals += np.stack([played.score, played.outcome == 1], axis=-1)
    return totals / _REPLAYS
