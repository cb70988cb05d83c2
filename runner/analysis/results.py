"""A run's figures, with their intervals: what the tables, the exports and the report show."""

from dataclasses import dataclass, field

from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.stored import StoredVariant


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
            score.value == self.figures[figure._replace(measure=Measure.WINS)].value
            for figure, score in self.of(Measure.SCORE).items()
        )

    @property
    def is_always_won(self) -> bool:
        return self.stored.is_solitaire and all(wins.value == 1 for wins in self.of(Measure.WINS).values())

    @property
    def players(self) -> list[Figure]:
        """The win rates that tell most about this variant: by strategy, by role and by side."""
        by_strategy = self.stored.is_solitaire or len(self.stored.strategies) > 1
        figures = [
            *(Figure(Measure.WINS, strategy) for strategy in self.stored.strategies if by_strategy),
            Figure(Measure.WINS, role="taker"),
            *(Figure(Measure.WINS, seat=seat) for seat in self.stored.sides),
        ]
        return [each for each in figures if each._replace(measure=Measure.SCORE) in self.figures]

    @property
    def chief_players(self) -> list[Figure]:
        """For a chart: the strategies, and the taker or else the dealer's side."""
        others = [figure for figure in self.players if not figure.strategy]
        return [figure for figure in self.players if figure not in others[1:]]

    def of(self, measure: Measure) -> dict[Figure, Estimate]:
        return {figure: estimate for figure, estimate in self.figures.items() if figure.measure is measure}
