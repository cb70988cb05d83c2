"""A search from its plan to its rules file."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from trionfi.base.problems import mistake, refusal
from trionfi.base.text import counted, printable
from trionfi.engine.rules.basics import LARGEST_SEED
from trionfi.engine.rules.load import Rules
from trionfi.runner.analysis.text_table import TextTable
from trionfi.runner.driving.crew import Crew
from trionfi.runner.folders.naming import folder_for
from trionfi.runner.plans.entrants import load_variant
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.sweeps import check_grid
from trionfi.runner.plans.values import MOST_VARIANTS, labelled
from trionfi.runner.storage.location import Location
from trionfi.runner.tuning.search import search
from trionfi.runner.tuning.targets import Target, read_target
from trionfi.runner.tuning.trials import Figures, Trials

DEALS, CANDIDATES = 100_000, 400
_FINALISTS = 3


@dataclass(frozen=True)
class Tuned:
    """What a search found. Printed, it is the table of `trionfi tune`."""

    targets: Sequence[Target]
    finalists: list[tuple[dict[str, str], Figures]]  # in the search's order, with figures from fresh deals
    rules: Rules  # the best
    file: str
    out: str
    strategies: Sequence[str]
    deals: int
    combinations: int
    tried: int
    games: int
    invalid: list[str]  # what is wrong with each combination that makes no game
    failures: list[str]

    @property
    def best(self) -> dict[str, str | float]:
        """Each varied name with its value."""
        return _typed(self.finalists[0][0])

    def as_dict(self) -> dict[str, Any]:
        finalists = [
            {
                "values": _typed(values),
                "figures": [
                    {"target": target.text, "figure": name, **asdict(found), "met": target.is_met(found)}
                    for target, (name, found) in zip(self.targets, figures, strict=True)
                ],
            }
            for values, figures in self.finalists
        ]
        plain = "file", "out", "strategies", "combinations", "tried", "games", "invalid", "failures"
        return {"best": self.best, "finalists": finalists} | {name: getattr(self, name) for name in plain}

    def __repr__(self) -> str:
        best, figures = self.finalists[0]
        rows = [
            [labelled(value)[0] for value in values.values()]
            + [target.shown(found) for target, (_, found) in zip(self.targets, each, strict=True)]
            for values, each in self.finalists
        ]
        lines = [f"Closest to {' and '.join(target.text for target in self.targets)}: {_said(best)}", ""]
        lines += [*TextTable([*best, *(name for name, _ in figures)], rows, len(best)).lines(), ""]
        for target, (_, found) in zip(self.targets, figures, strict=True):
            if target.is_met(found) is False:
                lines += [f"The best misses {target.text}: it has {target.shown(found)}."]
        lines += [
            f"These figures are from {counted(self.deals, 'fresh deal')}, played by "
            f"{' and '.join(self.strategies)}. ± is a 95% interval.",
            f"The search tried {self.tried:,} of {counted(self.combinations, 'combination')}, "
            f"in {counted(self.games, 'game')}.",
        ]
        if self.invalid:
            lines += [f"Passed over {len(self.invalid):,} with a mistake, such as {self.invalid[0]}"]
        if list(self.strategies) == ["random"]:
            lines += ["People play better than `random`. To tune for sensible play, add -s greedy."]
        return printable("\n".join([*lines, "", f"The best rules are in {self.file}"]))


def tune_plan(plan: Plan, aims: Sequence[str], candidates: int | None, venue: Venue) -> Tuned:
    """Search among the values that the plan varies in its one variant. Games that are stored are reused."""
    deals, candidates = plan.deals or DEALS, CANDIDATES if candidates is None else candidates
    if not plan.vary or not aims:
        mend = "For example: --vary piles=6..14 --target wins=25%"
        raise mistake(None, f"there is nothing to {'aim at' if plan.vary else 'vary'}", mend)
    if not 1 <= candidates <= MOST_VARIANTS:
        raise mistake(None, f"a search tries 1 to {MOST_VARIANTS:,} candidates, not {candidates:,}")
    check_grid(plan, {})
    plan = replace(plan, vary={name: list(dict.fromkeys(values)) for name, values in plan.vary.items()})
    base = load_variant(plan.variants[0], {}, plan)
    targets = [read_target(text, base) for text in aims]
    content = base.text, plan.vary, plan.strategies, plan.seed, aims, deals, candidates
    home = Location(venue.out) if venue.out else folder_for(base.name, "-tuned", repr(content))

    with Crew(venue, for_rounds=True) as crew:
        command, fresh = venue.command or "call trionfi.tune again", venue.fresh
        trials = Trials(plan, targets, _inside(home, "search"), crew, command, fresh)
        points = search(trials, deals, candidates)[:_FINALISTS]
        anew = replace(plan, seed=(plan.seed + 1) % (LARGEST_SEED + 1))
        confirmed = Trials(anew, targets, _inside(home, "confirmation"), crew, command, fresh)
        confirmed.play(points, deals)
    failures = trials.failures + confirmed.failures
    if not (points := [point for point in points if point in confirmed.figures]):
        if not failures:
            raise next(iter(trials.invalid.values()))
        raise refusal("no candidate could be played to the end", failures[0])
    rules = trials.rules(points[0])
    causes = {_said(trials.values(point)): why.problems[0].cause for point, why in trials.invalid.items()}
    return Tuned(
        targets,
        [(trials.values(point), confirmed.figures[point]) for point in points],
        rules,
        _write(home, f"# {base.name} with {_said(trials.values(points[0]))}\n{rules.text}"),
        str(home),
        plan.strategies,
        deals,
        combinations=math.prod(map(len, plan.vary.values())),
        tried=len(trials.games),
        games=sum(trials.games.values()),
        invalid=[f"{values}: {cause}" for values, cause in causes.items()],
        failures=failures,
    )


def _inside(home: Location, name: str) -> Location:
    folder, mark, options = (str(home), "", "") if home.is_local else str(home).partition("?")
    return Location(f"{folder.rstrip('/')}/{name}{mark}{options}")


def _write(home: Location, text: str) -> str:
    """An earlier file with other rules stays, since it may have been edited."""
    names = itertools.chain(["best.rules"], (f"best-{number}.rules" for number in itertools.count(2)))
    name = next(name for name in names if not home.exists(name) or home.read(name) == text.encode())
    home.write(name, text.encode())
    return str(_inside(home, name))


def _said(values: dict[str, str]) -> str:
    return " ".join(", ".join(f"{name}={labelled(value)[1]}" for name, value in values.items()).split())


def _typed(values: dict[str, str]) -> dict[str, str | float]:
    def typed(text: str) -> str | float:
        number = re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?", text)
        return text if not number else float(text) if number[1] else int(text)

    return {name: typed(labelled(value)[1]) for name, value in values.items()}
