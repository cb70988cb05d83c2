"""Adding a plan to a run, or refusing to where their results must not be mixed."""

import copy
from importlib import metadata

from trionfi.base.problems import refusal
from trionfi.engine.play.batch import PLAY_VERSION
from trionfi.engine.rules.differences import differences
from trionfi.engine.rules.load import rules_from_text
from trionfi.runner.plans.entrants import Entrants
from trionfi.runner.plans.provenance import changes
from trionfi.runner.plans.seatings import lineups, pairings
from trionfi.runner.storage.format import Key, Pairing, Run, Variant

_LIBRARIES = ("trionfi", "numba", "numpy", "pyarrow", "ray")
_MOST_SHOWN = 10


def extend(entrants: Entrants, earlier: Run | None = None, where: str = "") -> tuple[Run, list[Key]]:
    """The run with the plan in it, and the plan's pairings. What has no results yet may change freely."""
    plan = entrants.plan
    run = Run(PLAY_VERSION, plan.seed, plan.record_moves, given_deals=entrants.given_key, move_details=True)
    if earlier and any(map(_has_results, earlier.variants)):
        refuse_conflicts(earlier, run, entrants, where)
        run = copy.deepcopy(earlier)
    run.plan = plan.as_data()
    run.precision = plan.precision or run.precision
    run.versions = {name: metadata.version(name) for name in _LIBRARIES}
    played = _played(run)
    for spec, packed in entrants.strategies.items():
        run.strategies[spec] = packed.source_hash
        if packed.is_plugin:
            run.ingredients[spec] = (
                run.ingredients.get(spec, {}) if spec in played else {}
            ) | packed.ingredients

    keys = []
    places = {variant.name: place for place, variant in enumerate(run.variants)}
    for name, entry in entrants.entries.items():
        place = places.get(name, len(run.variants))
        if name not in places or not _has_results(run.variants[place]):
            run.variants[place : place + 1] = [copy.deepcopy(entry.variant)]
        variant = run.variants[place]
        known = {frozenset(pairing.strategies): index for index, pairing in enumerate(variant.pairings)}
        for strategies in pairings(plan, variant.teams):
            index = known.get(frozenset(strategies), len(variant.pairings))
            if index == len(variant.pairings):
                _seat(variant, strategies)
            pairing = variant.pairings[index]
            pairing.deals, pairing.failure = max(plan.most_deals, pairing.played), None
            keys.append((place, index))
    return run, keys


def _seat(variant: Variant, strategies: list[str]) -> None:
    first = len(variant.lineups)
    variant.lineups += lineups(strategies, variant.teams)
    variant.pairings.append(Pairing(strategies, list(range(first, len(variant.lineups)))))


def _has_results(variant: Variant) -> bool:
    return any(pairing.played for pairing in variant.pairings)


def _played(run: Run) -> set[str]:
    """The strategies that have results."""
    return {spec for v in run.variants for each in v.pairings if each.played for spec in each.strategies}


def refuse_conflicts(earlier: Run, asked: Run, entrants: Entrants, where: str) -> None:
    conflicts = []
    if earlier.play_version != asked.play_version:
        conflicts.append(
            f"trionfi {earlier.versions.get('trionfi')} played them, and this one gives other games "
            f"for a seed (play version {earlier.play_version} then, {asked.play_version} now)"
        )
    if earlier.seed != asked.seed:
        conflicts.append(f"the seed was {earlier.seed}, and is now {asked.seed}")
    if earlier.given_deals != asked.given_deals:
        were = f"those in its {earlier.deals_file}" if earlier.given_deals else "shuffled"
        now = f"those of {entrants.plan.deals_from.name}" if entrants.plan.deals_from else "shuffled"
        conflicts.append(f"the deals were {were}, and are now {now}")
    if earlier.record_moves != asked.record_moves:
        conflicts.append(f"they were played {'with' if earlier.record_moves else 'without'} --record moves")
    for spec in sorted(_played(earlier) & entrants.strategies.keys()):
        conflicts += changes(earlier, entrants.strategies[spec])
    for variant in filter(_has_results, earlier.variants):
        entry = entrants.entries.get(variant.name)
        if entry and entry.variant.rules != variant.rules and len(conflicts) < _MOST_SHOWN:
            conflicts += _edits(variant, entry.variant)
    if conflicts:
        listed = "".join(f"\n    - {conflict}" for conflict in conflicts[:_MOST_SHOWN])
        raise refusal(
            f"{where} holds results that this run cannot be mixed with:{listed}",
            "Give another --out, undo the difference, or start again with --fresh. No result was changed.",
        )


def _edits(before: Variant, after: Variant) -> list[str]:
    found = differences(rules_from_text(before.rules, before.name), rules_from_text(after.rules, after.name))
    return [
        f"the rules of {before.name} differ: `{each.name}`{f' in [{each.section}]' if each.section else ''} "
        f"was {_quoted(each.before)}, and is now {_quoted(each.after)}"
        for each in found
    ]


def _quoted(value: str | None) -> str:
    return "absent" if value is None else f"`{value}`"
