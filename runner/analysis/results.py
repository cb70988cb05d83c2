"""A run's figures, with their intervals: what the tables, the exports and the report show."""

from dataclasses import dataclass, field

from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.stored import RANDOM, StoredVariant, Table


@dataclass(eq=False)
class VariantResults:
    """One variant's figures, and how they differ from its baseline's."""

    stored: StoredVariant
    figures: dict[Figure, Estimate]
    baseline: "VariantResults | None" = None
    changes: dict[Figure, Estimate] = field(default_factory=dict)  # this variant less its baseline
    found_changes: set[Figure] = field(default_factory=set)  # the changes that are findings
    found_edges: set[Figure] = field(default_factory=set)  # the strategies' and seats' edges that are

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def is_paired(self) -> bool:
        return self.baseline is not None and self.stored.shares_deals_with(self.baseline.stored)

    @property
    def ratings(self) -> dict[str, Estimate]:
        """Best first."""
        return {str(figure.strategy): rating for figure, rating in self.of(Measure.RATING).items()}

    @property
    def score_is_win(self) -> bool:
        """Whether the score says no more than the win rate, as in most solitaires."""
        return self.stored.is_solitaire and all(
            score.value == self.figures[figure.by(Measure.WINS)].value
            for figure, score in self.of(Measure.SCORE).items()
        )

    @property
    def is_always_won(self) -> bool:
        return self.stored.is_solitaire and all(wins.value == 1 for wins in self.of(Measure.WINS).values())

    @property
    def table(self) -> Table | None:
        """The table whose games stand for the variant."""
        return next(iter(self.stored.tables), None)

    @property
    def games_to_tell(self) -> Figure | None:
        """That of the last two strategies to meet, and if possible without random play."""
        order = self.stored.strategies
        return max(
            self.of(Measure.GAMES_TO_TELL),
            key=lambda each: (
                RANDOM not in (each.table or ()),
                sorted(map(order.index, each.table or ())),
            ),
            default=None,
        )

    @property
    def players(self) -> list[Figure]:
        """The win rates that tell most about this variant: by strategy, by role and by side.

        Each is from one table. The strategies are all measured against the same opponent.
        """
        stored, field = self.stored, self.stored.field
        if stored.is_solitaire:
            figures = [Figure(Measure.WINS, strategy) for strategy in stored.strategies]
        else:
            met = [each.table for each in stored.pairings if len(each.table) == 2 and field in each.table]
            figures = [
                Figure(Measure.FIRSTS, name, table=table)
                for table in met
                for name in stored.strategies
                if name in table and (name != field or len(met) == 1)
            ]
            here = Figure(Measure.FIRSTS, table=self.table)
            figures += [here._replace(strategy=name, role="taker") for name in (None, *stored.strategies)]
            figures += [here._replace(seat=seat) for seat in stored.sides]
        return [each for each in figures if each.by(Measure.SCORE) in self.figures]

    @property
    def shown_changes(self) -> list[Figure]:
        """Those of the players, and then the others that do not pool tables."""
        scores = [each.by(Measure.SCORE) for each in self.players]
        details = (each for each in self.changes if each.table)
        return [each for each in dict.fromkeys([*self.players, *scores, *details]) if each in self.changes]

    @property
    def chief_players(self) -> list[Figure]:
        """For a chart: the strategies, and the taker or else the dealer's side."""
        has_taker = any(figure.role for figure in self.players)
        return [each for each in self.players if each.seat is None or not (each.seat or has_taker)]

    def of(self, measure: Measure) -> dict[Figure, Estimate]:
        return {figure: estimate for figure, estimate in self.figures.items() if figure.measure is measure}
