"""Makes a folder ready for a plan: mended, or emptied of an earlier run, and with the plan in its record."""

import secrets
from collections.abc import Callable

from trionfi.base.notices import log
from trionfi.base.problems import mistake, refusal
from trionfi.runner.folders.extension import extend
from trionfi.runner.plans.entrants import Entrants
from trionfi.runner.storage.format import TABLES, Key, Run
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.run_file import RUN_FILE, SOLVE_FILE, read_run
from trionfi.runner.storage.store import Store
from trionfi.runner.storage.stretches import stretches
from trionfi.runner.storage.survey import outdated, scores_survivors


def open_store(
    location: Location, entrants: Entrants, command: str, fresh: bool, check_lock: Callable[[], None]
) -> tuple[Store, list[Key]]:
    """The folder's run with the plan in it, and the plan's pairings."""
    if location.exists(SOLVE_FILE):
        raise refusal(f"{location} holds solved deals", "Give another --out.")
    if fresh and location.exists(RUN_FILE):
        Store(location, read_run(location), check_lock).erase()
    if location.exists(RUN_FILE):
        earlier = _mended(Store(location, read_run(location), check_lock))
    elif any(stretches(location, table) for table in TABLES):
        raise mistake(None, f"{location} holds games but no {RUN_FILE}", "Give another --out.")
    else:
        earlier = None
    run, keys = extend(entrants, earlier.run if earlier else None, str(location))
    if command not in run.commands:
        run.commands.append(command)
    if earlier and any(scores_survivors(run, variant) for variant, _ in keys):
        _withdraw_outdated(earlier, run, keys)
    for pairing in map(run.pairing, keys):
        if not pairing.seal or not pairing.played:
            pairing.seal, pairing.unsealed = secrets.token_hex(8), pairing.played
    keep_deals(location, run, entrants)
    for spec, packed in entrants.strategies.items():
        if packed.data:
            location.write(run.data_file(spec), packed.data)
    store = Store(location, run, check_lock)
    store.succeed(earlier or store)
    return store, keys


def keep_deals(location: Location, run: Run, entrants: Entrants) -> None:
    if given := entrants.plan.deals_from:
        location.write(run.deals_file, given.text.encode(errors="replace"))


def _mended(store: Store) -> Store:
    """Games that wait behind a damaged file still count as results, which a plan must not conflict with."""
    recorded = {key: store.run.pairing(key).played for key in store.run.keys}
    for key in store.settle():
        pairing = store.run.pairing(key)
        pairing.played = max(pairing.played, recorded[key] if pairing.seal else 0)
    return store


def _withdraw_outdated(earlier: Store, run: Run, keys: list[Key]) -> None:
    """Old and new scores of a capped battle are never in one folder."""
    found = earlier.survey()
    old = outdated(earlier.location, earlier.run, found)
    for key in old:
        if key not in keys:
            strategies = " against ".join(run.pairing(key).strategies)
            raise refusal(
                f"{earlier.location} holds capped battles of {run.variants[key[0]].name} ({strategies}) in "
                "which all who were left scored 1. They now score 0, and the two are not mixed",
                "Add those to this command, so that they are played again, or give another --out.",
            )
    for key in old:
        log.warning(
            f"{run.variants[key[0]].name} is played again, as a capped battle now scores 0 and not 1."
        )
        for part in reversed(found.parts[key]):
            for table in reversed(run.tables(key[0])):
                earlier.set_aside(part.file(table), "it is outdated")
        run.pairing(key).played = 0
