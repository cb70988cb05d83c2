"""Which variant each of the others is measured against."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from trionfi.runner.analysis.stored import StoredVariant

Baselines = dict[StoredVariant, StoredVariant | None]


def choose_baselines(variants: Sequence[StoredVariant], fixed: StoredVariant | None = None) -> Baselines:
    """Each variant's baseline, in an order where those that share one follow it directly."""
    followers: dict[StoredVariant | None, list[StoredVariant]] = defaultdict(list)
    firsts: dict[tuple[object, ...], StoredVariant] = {}
    for variant in variants:
        if fixed is None:
            earlier = [firsts.setdefault(family, variant) for family in _families(variant)]
            followers[next((first for first in earlier if first is not variant), None)].append(variant)
        else:
            followers[None if variant is fixed else fixed].append(variant)

    def walk(baseline: StoredVariant | None) -> Iterator[tuple[StoredVariant, StoredVariant | None]]:
        for variant in followers[baseline]:
            yield variant, baseline
            yield from walk(variant)

    return dict(walk(None))


def _families(variant: StoredVariant) -> list[tuple[object, ...]]:
    """The groups that a variant belongs to, closest first. A title's first word stands for the game."""
    record = variant.record
    table = (*record.teams, record.sides_by_bidding, record.lowest_is_best, record.several_hands)
    sweep, deck = ("sweep", record.base), ("deck", record.deck_key)
    game = ("game", *re.findall(r"\w+", record.title.casefold())[:1])
    return [(*kin, *table, *record.phases[-1:]) for kin in (sweep, game + deck, game, deck)]
