"""The start of a training, and a stretch of it that any worker can do."""

import functools
import hashlib
import math
import os
from importlib.util import find_spec

import numpy as np

from trionfi.base.problems import refusal
from trionfi.engine.rules.load import Rules, rules_from_text
from trionfi.strategies.learning.file import About, Trained, row_names, shapes, sides_of
from trionfi.strategies.learning.network import Weights
from trionfi.strategies.learning.practice import Practice

_BATCHES, _BATCHES_FROM_A_PARENT = 3000, 800  # in the usual budget
_FIRST_DEAL = 1 << 62  # far from those of any tournament
_PROBED_DEALS = 4096
_RATE, _CURIOSITY = 0.003, 0.03  # at the start. The second is the weight of the entropy
_WARM_UP = 10  # batches, as each lesson starts Adam anew
_SPREADS = {"state": 0.05, "context": 0.1, "moves": 0.2, "actions": 0.02, "mixing": 0.17, "verdict": 0.01}
_SPREADS |= {"critic": 0.04, "hands": 0.04, "judging": 0.12, "values": 0.01}

_rules = functools.lru_cache(maxsize=4)(rules_from_text)


def untrained(rules: Rules, seed: int, budget: int | None, parent: Trained | None) -> Trained:
    if not (find_spec("jax") and find_spec("optax")):
        raise refusal("training needs JAX and Optax", 'Install them with: pip install "trionfi[learn]"')
    rows, chance = row_names(rules), np.random.default_rng(seed)
    weights = {
        layer: chance.normal(0, _SPREADS[layer], shape).astype(np.float32)
        for layer, shape in shapes(rows, rules.players).items()
    }
    if parent:
        weights.update(_inherited(parent, rows, weights))
    practice, results, batches = Practice(rules, seed, range(_FIRST_DEAL, _FIRST_DEAL + _PROBED_DEALS)), [], 0
    while practice.deals_begun < 20 and (batch := practice.batch(weights)):
        results += [*batch["rewards"][batch["ends"] > 0]]
        batches += 1
    if not batches:
        raise refusal(f"nobody has a choice in {rules.name}, so there is nothing to learn")
    pace = practice.deals_begun / batches
    about = About(
        variant=rules.name,
        rules=rules.text,
        sides=sides_of(rules),
        rows=rows,
        temperature=1.0 if rules.program.table else 0.0,
        seed=seed,
        parent=hashlib.sha256(parent.content()).hexdigest() if parent else "",
        budget=budget or round(float(f"{pace * (_BATCHES_FROM_A_PARENT if parent else _BATCHES):.2g}")),
        pace=pace,
        scale=math.sqrt(np.mean(np.square(results or 0))) or 1.0,
    )
    return Trained(about, weights)


def _inherited(parent: Trained, rows: dict[str, list[str]], fresh: Weights) -> Weights:
    """Each of the parent's rows that has the same name. New inputs count for nothing at first."""
    weights = {}
    for layer, known in parent.weights.items():
        if layer in rows:
            by_name = dict(zip(parent.about.rows[layer], known, strict=True))
            weights[layer] = np.array([by_name.get(name, 0 * known[0]) for name in rows[layer]])
        elif known.shape == fresh[layer].shape:
            weights[layer] = known
    return weights


def lesson(trained: Trained, deals: range, sharers: int) -> Weights:
    """The weights after these deals, while `sharers` in all learn from as many each."""
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    os.environ.setdefault("PJRT_NPROC", "1")  # more threads gain little, and workers would fight for cores
    from trionfi.runner.training.gradients import optimiser, update

    about, weights = trained.about, trained.weights
    own = range(_FIRST_DEAL + deals.start, _FIRST_DEAL + deals.stop)
    practice = Practice(_rules(about.rules, about.variant), about.seed, own)
    momentum, batches = optimiser.init(weights), 0
    while batch := practice.batch(weights):
        batches += 1
        left = max(1 - (about.deals + practice.deals_begun * sharers) / about.budget, 0)
        left *= 0.5 if about.parent else 1
        rate = _RATE * min(left + 0.02, batches / _WARM_UP)
        weights, momentum = update(weights, momentum, batch, about.scale, rate, _CURIOSITY * (left + 0.1))
        weights = {layer: np.asarray(each) for layer, each in weights.items()}
    return weights
