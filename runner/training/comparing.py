"""Two variants, each played by players that have learnt it.

Each pair of trainings has its own seed and its own deals. So the scatter between the pairs holds the luck
of both, and the interval is Student's over them.
"""

import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from trionfi.base.problems import refusal
from trionfi.engine.rules.load import Rules
from trionfi.runner.analysis import wording
from trionfi.runner.analysis.digits import interval
from trionfi.runner.analysis.figures import Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.summary import summarise
from trionfi.runner.analysis.text_table import TextTable
from trionfi.runner.backends.calls import callers
from trionfi.runner.folders.naming import folder_for
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.storage.location import Location
from trionfi.runner.tournament import advising, run_tournament
from trionfi.runner.training.lessons import untrained
from trionfi.runner.training.training import Training, open_training, train
from trionfi.strategies.learning.file import Trained

_FILE = "learned.npz"
_MEASURES = (Measure.LINE, Measure.LINE_RATE, Measure.CONTRACT, Measure.SPREAD, Measure.LENGTH, Measure.DRAWS)
_Key = tuple[str, Measure]


@dataclass(frozen=True)
class Compared:
    out: str
    variants: tuple[str, str]
    trainings: int
    budget: int
    figures: dict[_Key, tuple[Estimate, ...]]  # in the first variant, in the second, and the change

    def as_dict(self) -> dict[str, Any]:
        rows = [
            {"figure": name, "measure": measure.value}
            | dict(zip(("before", "after", "change"), map(asdict, found), strict=True))
            for (name, measure), found in self.figures.items()
        ]
        return vars(self) | {"figures": rows}

    def __str__(self) -> str:
        rows = [
            [
                f"{name} (%)" if measure.is_fraction else name,
                *(_shown(before, measure), _shown(after, measure), _shown(change, measure, is_change=True)),
            ]
            for (name, measure), (before, after, change) in self.figures.items()
        ]
        key = f"95% intervals over {self.trainings} trainings a side, each of {self.budget:,} deals."
        return "\n".join([*TextTable(["", *self.variants, "change"], rows).lines(), "", key])


def compare_trained(
    pair: tuple[Rules, Rules],
    plan: Plan,
    trainings: int,
    budget: int | None,
    parent: Trained | None,
    venue: Venue,
) -> Compared:
    """The plan gives the first seed, and the deals that each trained player plays with itself."""
    usual = untrained(pair[0], plan.seed, budget, parent).about
    content = pair[0].text, pair[1].text, usual
    location = Location(venue.out) if venue.out else folder_for("trained", "", repr(content))
    if not location.is_local:
        raise refusal("--trainings keeps its players in a folder, and not on S3")
    with advising(location, venue.command, "lessons"):
        everyone = [
            open_training(
                rules, Location(location.path(f"{side}{n + 1}")), _FILE, plan.seed + n, usual.budget, parent
            )
            for n in range(trainings)
            for side, rules in zip("ab", pair, strict=True)
        ]
        with callers(venue.workers, venue.address) as hired:
            train(everyone, hired)
    found = [_figures(each, plan, venue) for each in everyone]
    figures = {}
    for key in (key for key in found[0] if all(math.isfinite(each.get(key, math.nan)) for each in found)):
        before, after = np.reshape([each[key] for each in found], (trainings, 2)).T
        if before.any() or after.any():
            figures[key] = tuple(_mean(each, plan.most_deals) for each in (before, after, after - before))
    return Compared(str(location), (pair[0].name, pair[1].name), trainings, usual.budget, figures)


def _figures(training: Training, plan: Plan, venue: Venue) -> dict[_Key, float]:
    rules, folder = training.rules, Path(training.folder.root)
    plan = replace(plan, variants=[rules.name], texts={rules.name: rules.text}, settings={}, folder=folder)
    plan = replace(plan, strategies=[f"learned:file={_FILE}"], seed=training.trained.about.seed)
    results = run_tournament(plan, replace(venue, out=folder / f"games-{training.trained.about.deals}"))
    if results.failures:
        raise refusal(results.failures[0].removeprefix("error: "))
    (variant,) = summarise(results.location).variants
    players = [each for each in variant.players if not each.strategy or variant.stored.is_solitaire]
    shown = [*players, *(each.by(Measure.SCORE) for each in players)]
    shown += [each for each in variant.figures if each.table and each.measure in _MEASURES]
    return {
        (wording.subject(each._replace(strategy=None), variant.stored), each.measure): found.value
        for each in shown
        if (found := variant.figures.get(each))
    }


def _shown(found: Estimate, measure: Measure, is_change: bool = False) -> str:
    if found.low == found.high:  # every training gave the same
        return f"{found.value * (100 if measure.is_fraction else 1):g}"
    if measure.is_rate:
        found = found.clipped(-1 if is_change else 0, 1)
    return interval(found, measure, is_change)


def _mean(values: Any, deals: int) -> Estimate:
    mean, margin = float(values.mean()), float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
    return Estimate(mean, mean - margin, mean + margin, deals * len(values))
