"""Stored runs, opened for reading: which deals they hold, and those deals' games as arrays."""

import contextlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from trionfi.base.problems import did_you_mean, refusal
from trionfi.base.text import counted
from trionfi.runner.analysis.games import Games
from trionfi.runner.storage.format import TABLES, Run, Variant
from trionfi.runner.storage.location import Location, Where
from trionfi.runner.storage.run_file import RUN_FILE, read_run
from trionfi.runner.storage.stretches import Stretch
from trionfi.runner.storage.survey import File, outdated, survey

Table = tuple[str, ...]  # the strategy that plays alone or in every seat, or the two that meet; sorted

RANDOM = "random"
_MOST_COMMANDS = 5
_MOST_LISTED = 8
_IF_DAMAGED = "If it is damaged, delete it and repeat the run, which plays that part again."


@dataclass(frozen=True)
class StoredPairing:
    """The files of one pairing, which hold its deals from 0 on."""

    location: Location
    strategies: tuple[str, ...]
    lineups: dict[int, list[str]]  # by number, in the order of the rows
    files: list[Stretch]
    deals: int  # those that count

    @property
    def table(self) -> Table:
        return tuple(sorted(set(self.strategies)))

    @property
    def rows_per_deal(self) -> int:
        return sum(map(len, self.lineups.values()))

    def read(self, first: int, end: int, columns: Sequence[str]) -> "Games":
        """The games of the deals from `first` up to `end`."""
        files = [file for file in self.files if file.first < end and first < file.end]
        parts = [self._rows(file, max(first, file.first), min(end, file.end), columns) for file in files]
        return Games(pa.concat_tables(parts), list(self.lineups.values()))

    def hands(self, first: int, end: int, columns: list[str]) -> pa.Table:
        """Their hands, with a row for each seat."""
        parts, deals = [], [("deal", ">=", first), ("deal", "<", end)]
        for name in (file.file("hands") for file in self.files if file.first < end and first < file.end):
            with self._opened(name) as source:
                parts.append(pq.read_table(source, columns=columns, filters=deals, use_threads=False))
        return pa.concat_tables(parts)

    @contextlib.contextmanager
    def _opened(self, name: str) -> Iterator[Any]:
        try:
            with self.location.open(name) as source:
                yield source
        except (OSError, ValueError, KeyError, pa.ArrowException) as error:
            raise refusal(f"cannot read {name} in {self.location}: {error}", _IF_DAMAGED) from None

    def _rows(self, file: Stretch, first: int, end: int, columns: Sequence[str]) -> pa.Table:
        start, stop = ((deal - file.first) * self.rows_per_deal for deal in (first, end))
        with self._opened(file.file("games")) as source:
            parquet = pq.ParquetFile(source, read_dictionary=["ended", "role", "contract"])
            footer = parquet.metadata
            edges = np.cumsum([0, *(footer.row_group(at).num_rows for at in range(footer.num_row_groups))])
            groups = np.flatnonzero((edges[:-1] < stop) & (start < edges[1:]))
            table = parquet.read_row_groups(groups.tolist(), columns, use_threads=False)
            return table.select(columns).slice(start - edges[groups[0]], stop - start)


@dataclass(frozen=True)
class StoredRun:
    """A run as its files stood when it was opened."""

    location: Location
    record: Run
    pairings: list[list[StoredPairing]]  # for each variant, those that have any deals
    games: int
    planned_games: int
    is_unfinished: bool  # some pairing has neither finished nor failed
    lost_games: int  # run.json says that they were stored, and they cannot be reached
    faults: dict[File, str]
    outdated: list[str]  # variants whose capped battles have the old score

    @property
    def cure(self) -> str:
        """What to do about damage. The run may have been made in several steps, or been moved since."""
        commands = "".join(f"\n    {command}" for command in self.record.commands[-_MOST_COMMANDS:])
        return f"To play that part again, repeat the run with this folder as --out:{commands}"

    def damage(self, tables: Collection[str] = TABLES) -> str | None:
        """The first file of those tables that is not as it was written."""
        bad = [(part.file(table), fault) for (part, table), fault in self.faults.items() if table in tables]
        more = f" (and {counted(len(bad) - 1, 'other file')})" if len(bad) > 1 else ""
        return f"cannot read {bad[0][0]} in {self.location}: {bad[0][1]}{more}" if bad else None

    def require(self, table: str) -> None:
        if damage := self.damage([table]):
            raise refusal(damage, self.cure)

    def files(self, table: str) -> list[str]:
        """A table's files, which hold the same deals in every table."""
        self.require(table)
        parts = (part for pairings in self.pairings for pairing in pairings for part in pairing.files)
        return [part.file(table) for part in parts if table in self.record.tables(part.variant)]

    def dataset(self, table: str, files: Sequence[str]) -> Any:
        """Some of a table's files, as a `pyarrow.dataset.Dataset`."""
        from pyarrow import dataset  # slow to import

        paths, schema = [*map(self.location.path, files)], pa.schema(self.record.columns(table).items())
        return dataset.dataset(paths, schema, "parquet", self.location.filesystem)

    @property
    def partial(self) -> bool:
        return self.games < self.planned_games


@dataclass(frozen=True, eq=False)
class StoredVariant:
    """One variant of one run."""

    name: str  # with the run's, where several runs have a variant of that name
    run: StoredRun
    record: Variant
    pairings: list[StoredPairing]

    @property
    def deals(self) -> int:
        return max((pairing.deals for pairing in self.pairings), default=0)

    @property
    def games(self) -> int:
        return sum(pairing.deals * len(pairing.lineups) for pairing in self.pairings)

    @property
    def strategies(self) -> list[str]:
        return list(dict.fromkeys(name for pairing in self.pairings for name in pairing.strategies))

    @property
    def tables(self) -> list[Table]:
        """Those that say most of the game first: no random play, one strategy alone, named last."""
        tables = [pairing.table for pairing in reversed(self.pairings)]
        return sorted(tables, key=lambda table: (table == (RANDOM,), RANDOM in table, len(table)))

    @property
    def field(self) -> str | None:
        """The strategy that meets all the others, and the first if several do."""
        meetings = [table for table in self.tables if len(table) == 2]
        return max(self.strategies, key=lambda name: sum(name in each for each in meetings), default=None)

    @cached_property
    def contracts(self) -> set[str]:
        """Those that some game was played in."""
        found = set[str]()
        if not self.has_roles:
            return found
        for pairing in self.pairings:
            for file in pairing.files:
                if self.record.several_hands:
                    hands = pairing.hands(file.first, file.end, ["contract"])
                    found.update(hands["contract"].unique().drop_null().to_pylist())
                else:
                    found.update(pairing.read(file.first, file.end, ["contract"]).texts("contract"))
        return found

    @property
    def sides(self) -> list[int]:
        """The lowest seat of each fixed side. Partners have the same results, so it stands for them."""
        return sorted(set(self.record.teams))

    @property
    def is_solitaire(self) -> bool:
        return len(self.sides) == 1

    @property
    def has_roles(self) -> bool:
        """Whether each game has one taker; or each hand, and the hands can be read."""
        record = self.record
        has_taker = record.has_taker or (record.sides_by_bidding and "turns" not in record.phases)
        return has_taker and not (record.several_hands and self.run.damage(["hands"]))

    @property
    def has_two_sides(self) -> bool:
        """Whether bidding makes them for the whole game, so that a tie is worth half to each."""
        return self.record.sides_by_bidding and not self.record.several_hands

    @property
    def peeked(self) -> bool:
        """Whether the run could stop early on what it saw."""
        return self.run.record.precision is not None

    def shares_deals_with(self, other: "StoredVariant") -> bool:
        ours, theirs = (
            (deck, run.seed, run.play_version, run.given_deals)
            for deck, run in ((each.record.deck_key, each.run.record) for each in (self, other))
        )
        return ours == theirs


def open_run(where: Where, reading: Collection[str] = ("games",)) -> StoredRun:
    """Read `run.json`, and check the files against it. Damage is refused once its table is asked for."""
    location = Location.of(where)
    record = read_run(location)
    found = survey(location, record, reading)
    pairings: list[list[StoredPairing]] = []
    games, planned, lost, is_awaited = 0, 0, 0, False
    for number, variant in enumerate(record.variants):
        pairings.append([])
        for place, pairing in enumerate(variant.pairings):
            deals = 0
            if held := found.parts[number, place]:
                lineups = {lineup: variant.lineups[lineup] for lineup in sorted(pairing.lineups)}
                if {name for lineup in lineups.values() for name in lineup} != set(pairing.strategies):
                    raise refusal(f"{RUN_FILE} in {location} is damaged: its lineups do not fit")
                deals = held[-1].end
                pairings[-1].append(StoredPairing(location, tuple(pairing.strategies), lineups, held, deals))
            games += deals * len(pairing.lineups)
            planned += max(deals, pairing.deals) * len(pairing.lineups)
            lost += max(0, pairing.played - deals) * len(pairing.lineups)
            is_awaited |= not pairing.failure and max(deals, pairing.played) < pairing.deals
    old = list(dict.fromkeys(record.variants[key[0]].name for key in outdated(location, record, found)))
    run = StoredRun(location, record, pairings, games, planned, is_awaited, lost, found.faults, old)
    run.require("games")
    return run


def variants_of(runs: Iterable[StoredRun]) -> list[StoredVariant]:
    """The variants of some runs, each under a name of its own."""
    found = [(run, *each) for run in runs for each in zip(run.record.variants, run.pairings, strict=True)]
    uses = Counter(record.name for _, record, _ in found)
    return [
        StoredVariant(
            record.name + (f" ({run.location})" if uses[record.name] > 1 else ""), run, record, pairings
        )
        for run, record, pairings in found
    ]


def find_variant(name: str, variants: Sequence[StoredVariant]) -> StoredVariant:
    """The variant of that name, in any letter case if that leaves no doubt."""
    for spelling in (str, str.casefold):
        matches = [variant for variant in variants if spelling(variant.name) == spelling(name)]
        if len(matches) == 1:
            return matches[0]
    mend = did_you_mean(name, [variant.name for variant in variants], f"It has {listed(variants)}.")
    raise refusal(f"the run has no variant `{name}`", mend)


def listed(variants: Sequence[StoredVariant]) -> str:
    names = ", ".join(variant.name for variant in variants[:_MOST_LISTED])
    return names + (f" and {len(variants) - _MOST_LISTED} more" if len(variants) > _MOST_LISTED else "")
