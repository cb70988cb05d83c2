"""Trainings, taken lesson by lesson to their budgets, and kept in their files after each."""

import functools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from trionfi.base.notices import log
from trionfi.base.problems import refusal
from trionfi.engine.play.batch import Table
from trionfi.engine.players.player import Player
from trionfi.engine.rules.load import Rules
from trionfi.runner.analysis.intervals import Z
from trionfi.runner.backends.calls import Callers
from trionfi.runner.driving.progress import duration
from trionfi.runner.storage.location import Location
from trionfi.runner.training.lessons import lesson, untrained
from trionfi.strategies.learning.file import Trained, read_trained
from trionfi.strategies.learning.network import Weights
from trionfi.strategies.loading import built_in

_LESSONS = 20  # unless they would be shorter or longer than these numbers of batches:
_SHORTEST, _LONGEST = 25, 250


@dataclass
class Training:
    rules: Rules
    folder: Location
    name: str
    trained: Trained

    @property
    def deals_left(self) -> int:
        return max(self.trained.about.budget - self.trained.about.deals, 0)

    def shares(self, workers: int) -> list[range]:
        """The next lesson's deals, for up to so many workers."""
        about = self.trained.about
        batches = min(max(about.budget / about.pace / _LESSONS / workers, _SHORTEST), _LONGEST)
        size = math.ceil(self.deals_left / max(round(self.deals_left / (batches * about.pace * workers)), 1))
        deals, share = range(about.deals, about.deals + size), math.ceil(size / workers) or 1
        return [deals[start : start + share] for start in range(0, size, share)]

    def take_in(self, learnt: list[Weights], deals: int) -> None:
        """Workers that shared a lesson have their weights averaged."""
        about = self.trained.about
        self.trained = Trained(about, {key: np.mean([each[key] for each in learnt], 0) for key in learnt[0]})
        about.deals += deals
        trials = min(deals, round(about.pace * (4 if self.rules.program.table else 50))) + 8
        player = built_in("learned", data=self.trained.content())
        gains = _leads(self.rules, player, trials) - _usual_leads(self.rules, trials)
        about.curve.append(
            (about.deals, float(gains.mean()), float(Z * gains.std(ddof=1) / len(gains) ** 0.5))
        )
        self.folder.write(self.name, self.trained.content())


def _leads(rules: Rules, player: Player, deals: int) -> NDArray[np.float64]:
    """Of the player against `greedy`, taking each side in turn."""
    sides, leads, greedy = sorted(set(rules.teams)), [], built_in("greedy")
    for side in sides:
        ours, share = np.array(rules.teams) == side, deals // len(sides)
        table = Table(rules, [player if is_ours else greedy for is_ours in ours], 0)
        score = table.play(side * share, share).score
        leads.append(score[:, ours].mean(1) - score[:, ~ours].sum(1) / max((~ours).sum(), 1))
    return np.array(np.concatenate(leads) * (-1 if rules.lowest_is_best else 1))


@functools.lru_cache(maxsize=4)
def _usual_leads(rules: Rules, deals: int) -> NDArray[np.float64]:
    return _leads(rules, built_in("greedy"), deals)


def open_training(
    rules: Rules, folder: Location, name: str, seed: int, budget: int | None, parent: Trained | None
) -> Training:
    """It goes on from the file, if there is one."""
    trained = untrained(rules, seed, budget, parent)
    if folder.exists(name):
        wanted, trained = trained.about, read_trained(folder.read(name), folder.path(name))
        others = {"rules": "other rules", "seed": "another --seed", "parent": "another --from"}
        for key, what in others.items():
            if getattr(wanted, key) != getattr(trained.about, key):
                raise refusal(f"{folder.path(name)} holds a training with {what}", "Give another --out.")
        trained.about.budget = budget or trained.about.budget
    return Training(rules, folder, name, trained)


def train(trainings: Sequence[Training], callers: Callers) -> None:
    began, workers = time.monotonic(), max(callers.workers // len(trainings), 1)
    total = sum(each.trained.about.budget for each in trainings)
    at_first = sum(each.deals_left for each in trainings)
    while going := [(each, each.shares(workers)) for each in trainings if each.deals_left][: callers.workers]:
        calls = [
            functools.partial(lesson, each.trained, deals, len(shares))
            for each, shares in going
            for deals in shares
        ]
        learnt = iter(callers.answers(calls))
        for each, shares in going:
            each.take_in([*islice(learnt, len(shares))], sum(map(len, shares)))
        left, (_, gain, margin) = sum(each.deals_left for each in trainings), each.trained.about.curve[-1]
        wait = duration((time.monotonic() - began) * left / (at_first - left))
        standing = f"{gain:+.3g} ± {margin:.2g} over greedy at {each.rules.name}"
        log.info(f"{total - left:,} of {total:,} deals, {wait} left: {standing}")


def learning_curve(trained: Trained) -> str:
    """A bar for each of some lessons, from the lowest gain or 0 to the highest."""
    curve = trained.about.curve
    points = curve[:: -math.ceil(len(curve) / _LESSONS)][::-1]
    low, high = (end(0, *(gain for _, gain, _ in points)) for end in (min, max))
    rows = (
        f"{deals:>13,}  {gain:>+8.3g} ± {margin:<7.2g} {'#' * round(40 * (gain - low) / (high - low or 1))}"
        for deals, gain, margin in points
    )
    return "\n".join([f"{'Deals':>13}  Gain in score over greedy", *map(str.rstrip, rows)])
