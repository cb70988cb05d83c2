"""A run's files, as the one process that holds its lock changes them.

Workers only ever write parts into staging. The driver publishes them, each pairing's in the order
of their deals, so a deal that was played twice is still published once. Publishing moves a part's
`games` file last: that move is what makes it count.
"""

import hashlib
import itertools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import pyarrow as pa

from trionfi.base.notices import log
from trionfi.runner.storage.arrays import batch
from trionfi.runner.storage.format import REPORT_FILE, REPORT_MARK, TABLES, Key, Run
from trionfi.runner.storage.location import Location
from trionfi.runner.storage.parquet import Writer, row_groups
from trionfi.runner.storage.run_file import RUN_FILE
from trionfi.runner.storage.stretches import Staging, Stretch
from trionfi.runner.storage.survey import Survey, fault_of, survey

_LARGE = 1 << 20  # bytes; smaller parts are merged, which costs as much as writing them did
_WIDENING = ".widening"  # exists while files may lack some of run.json's columns
_ASIDE = "set-aside"
# What trionfi alone would call a file: a staged part, and the draft of that or of a published one.
_STAGED = rf"v[\d-]+p[\d-]+\.[0-9a-f]{{12}}\.({'|'.join(TABLES)})"
_DRAFT = rf"\.({_STAGED}|v[\d-]+p[\d-]+\.parquet)\.\d+\.tmp"


Parts = dict[Stretch, int]  # staged parts, with their sizes in bytes


class Store:
    """Keeps the files at `location` in step with `run`."""

    def __init__(self, location: Location, run: Run, check_lock: Callable[[], None]) -> None:
        self.location, self.run = location, run
        self._check_lock = check_lock
        self._columns = {table: run.columns(table) for table in TABLES}
        self._queued: dict[Key, Parts] = defaultdict(dict)
        self._trusted: set[Stretch] = set()  # published parts that this command has checked or written

    @cached_property
    def staging(self) -> Staging:
        run = self.run
        content = (run.play_version, run.seed, run.record_moves, run.strategies, self._columns)
        games = [(variant.name, variant.rules, variant.lineups) for variant in run.variants]
        stamp = hashlib.sha256((repr((content, games)) + run.given_deals).encode())
        return Staging(self.location, stamp.hexdigest()[:12])

    def save(self) -> None:
        self._check_lock()
        self.location.write(RUN_FILE, self.run.as_json().encode())

    def succeed(self, earlier: "Store") -> None:
        """Save a run that extends an earlier one, and note if the earlier files need new columns."""
        self._trusted = earlier._trusted
        if self._columns != earlier._columns:
            self.location.write(_WIDENING, b"")  # `settle` does it
        self.save()

    def add(self, part: Stretch, size: int) -> None:
        """Take the staged part that comes next in its pairing. A small one waits for more."""
        key = part.key
        if size >= _LARGE:
            self.publish(key)
        self._queued[key][part] = size
        if sum(self._queued[key].values()) >= _LARGE:
            self.publish(key)

    def publish(self, key: Key) -> None:
        """Make one file, in each table, of a pairing's waiting parts."""
        parts = list(self._queued.pop(key, ()))
        if not parts:
            return
        whole, tables = replace(parts[0], end=parts[-1].end), self.run.tables(key[0])
        merged = parts if len(parts) > 1 else []
        if merged:
            for table in tables:
                sources = [self.staging.file(part, table) for part in merged]
                self._rewrite(sources, self.staging.file(whole, table), table, key)
        self._check_lock()
        for table in tables:
            self.location.move(self.staging.file(whole, table), whole.file(table))
        self.run.pairing(key).played = whole.end
        self._trusted.add(whole)
        for part in merged:
            for table in tables:
                self.location.delete(self.staging.file(part, table))

    def publish_all(self) -> None:
        for key in list(self._queued):
            self.publish(key)

    def settle(self) -> dict[Key, Parts]:
        """Mend what any interruption left, going by the files alone. Returns the parts that must wait on."""
        self._queued.clear()
        found = self.survey()
        self._finish_widening(found)
        self._count_published(found)
        waiting: dict[Key, Parts] = defaultdict(dict)
        reached: dict[Key, int] = {}
        for part, size in self._staged().items():
            key = part.key
            start = reached.get(key, self.run.pairing(key).played)
            if part.first >= start:
                reached[key] = part.end
                if part.first == start and key not in waiting:
                    self.add(part, size)
                else:
                    waiting[key][part] = size
        self.publish_all()
        kept = {
            self.staging.file(part, table)
            for parts in waiting.values()
            for part in parts
            for table in self.run.tables(part.variant)
        }
        self._sweep(kept)
        return waiting

    def survey(self) -> Survey:
        return survey(self.location, self.run, trusted=self._trusted)

    def erase(self) -> None:
        """Remove the run. What cannot be shown to be trionfi's own stays."""
        found = self.survey()
        for part, table in sorted(found.present):
            if fault := found.faults.get((part, table)):
                self.set_aside(part.file(table), fault)
            else:
                self.location.delete(part.file(table))
        self._sweep(set())
        if self.location.exists(REPORT_FILE) and REPORT_MARK in self.location.read(REPORT_FILE):
            self.location.delete(REPORT_FILE)
        if self.run.given_deals:
            self.location.delete(self.run.deals_file)
        for strategy in self.run.strategies:
            self.location.delete(self.run.data_file(strategy))
        self.location.delete(_WIDENING)
        self.location.delete(RUN_FILE)

    def set_aside(self, name: str, reason: str) -> None:
        """Move a file out of the results. It may be the user's, so it is never deleted."""
        places = (f"{_ASIDE}/{number}-{name.replace('/', '-')}" for number in itertools.count(1))
        place = next(place for place in places if not self.location.exists(place))
        self.location.move(name, place)
        log.warning(f"Moved {name} to {_ASIDE}/ in {self.location}: {reason}.")

    def _count_published(self, found: Survey) -> None:
        """Set each pairing's `played`, and withdraw whatever does not belong to those deals."""
        self._trusted = set()
        for key in self.run.keys:
            pairing, tables = self.run.pairing(key), self.run.tables(key[0])
            pairing.played = 0
            for part in found.parts[key]:
                if not found.is_sound(part, tables):
                    break
                pairing.played = part.end
                self._trusted.add(part)
        for part, table in sorted(found.present, key=lambda file: file[1] != "games"):
            if fault := found.faults.get((part, table)):
                self.set_aside(part.file(table), fault)
            elif part not in self._trusted:  # it waits until what it lacks, or follows, is played again
                self.location.move(part.file(table), self.staging.file(part, table))

    def _sweep(self, kept: set[str]) -> None:
        """Delete drafts, and the staged files that are not `kept`."""
        for folder in (Staging.FOLDER, *TABLES):
            own = f"{_DRAFT}|{_STAGED}" if folder == Staging.FOLDER else _DRAFT
            for name in self.location.files(folder):
                if re.fullmatch(own, name) and f"{folder}/{name}" not in kept:
                    self.location.delete(f"{folder}/{name}")

    def _staged(self) -> Parts:
        """The staged parts of this run that have all their files whole, in order."""
        files = {f"{Staging.FOLDER}/{name}": it for name, it in self.location.files(Staging.FOLDER).items()}
        found = {part for name in files if (part := Stretch.parse(name.partition("/")[2]))}
        parts = {}
        for part in sorted(part for part in found if self.run.has(part.key)):
            names = {self.staging.file(part, table): (part, table) for table in self.run.tables(part.variant)}
            if all(it in files and not fault_of(self.location, it, self.run, names[it]) for it in names):
                parts[part] = sum(files[name].size for name in names)
        return parts

    def _finish_widening(self, found: Survey) -> None:
        if not self.location.exists(_WIDENING):
            return
        for part, table in sorted(found.present - found.faults.keys()):
            if table in ("games", "hands"):
                self._rewrite([part.file(table)], part.file(table), table, part.key)
        self.location.delete(_WIDENING)

    def _rewrite(self, sources: list[str], target: str, table: str, key: Key) -> None:
        """Join files of one pairing into one that has the run's columns."""
        columns, fixed = self._columns[table], self.run.variants[key[0]].constants
        seal = self.run.pairing(key).seal
        # A `set_` column may have changed its type, also where it is null, so it is always made anew.
        rebuilt = {*fixed, *(name for name in columns if name.startswith("set_"))}
        copied = {name: kind for name, kind in columns.items() if name not in rebuilt}
        with self.location.create(target) as stream, Writer(stream, table, columns, seal) as writer:
            for name in sources:
                with self.location.open(name) as source:
                    for arrays in row_groups(source, copied):
                        writer.write(batch(arrays, columns, fixed))
        pa.default_memory_pool().release_unused()  # or it adds to what the closing summary takes
