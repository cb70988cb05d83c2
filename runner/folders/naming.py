"""Which folder a run goes to."""

import hashlib
import os
import re
from dataclasses import replace
from pathlib import Path

from trionfi.runner.folders.extension import extend
from trionfi.runner.plans.entrants import Entrants
from trionfi.runner.storage.format import Run
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.run_file import RUN_FILE, read_run


def location_for(entrants: Entrants, out: str | os.PathLike[str] | None) -> Location:
    """`out`, or else a folder named after all that decides the rows: an edit gets a folder of its own."""
    if out:
        return Location(out)
    run, _ = extend(entrants)
    mark = "-paired" if entrants.plan.paired else ""
    named = named_after(run, mark)
    # Runs that list no ingredients were named after their plugins' code alone.
    strategies = entrants.strategies.items()
    by_code = {spec: packed.code_hash or packed.source_hash for spec, packed in strategies}
    older = named_after(replace(run, strategies=by_code), mark)
    if by_code != run.strategies and older.exists(RUN_FILE) and not named.exists(RUN_FILE):
        stored = read_run(older)
        if not stored.ingredients or stored.strategies == run.strategies:
            return older
    return named


def named_after(run: Run, mark: str = "") -> Location:
    # The same command has to find its folder again in a later release, so these reprs must not change.
    content = run.play_version, run.seed, run.record_moves, run.precision, run.strategies, run.variants
    names = list(dict.fromkeys(variant.base for variant in run.variants))
    more = f"-and-{len(names) - 1}-more" if len(names) > 1 else ""
    return folder_for(names[0], more + mark, repr(content) + run.given_deals)


def folder_for(name: str, mark: str, content: str) -> Location:
    name = re.sub(r"\W+", "-", name).strip("-")[:40] or "run"
    return Location(Path("results") / f"{name}{mark}-{hashlib.sha256(content.encode()).hexdigest()[:8]}")
