"""Playing a shard: the same in the driver, in a child process and on Ray."""

import gc
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

import pyarrow as pa

from trionfi.engine.batch import Played, Table, warm
from trionfi.engine.errors import PlayError
from trionfi.engine.players import Player
from trionfi.engine.rules.load import rules_from_text
from trionfi.grammar.problems import TrionfiError
from trionfi.runner.parquet import GROUP_ROWS, Writer
from trionfi.runner.plugins import PackedStrategy
from trionfi.runner.rows import RowMaker
from trionfi.runner.shards import Failure, Match, Report, Shard
from trionfi.runner.watchdog import Stalled, watch

_LARGEST_PART = 16 << 20  # bytes; a part passes through memory on its way to S3 or the driver
_BATCH_SECONDS = 0.2
_BATCH_GROWTH = 32

_rules_from_text = lru_cache(maxsize=64)(rules_from_text)


class Worker:
    """Plays shards, one after another. If it is `disposable`, a hang may end its process."""

    def __init__(self, disposable: bool) -> None:
        warm()
        if disposable:
            gc.freeze()  # so that collecting after each shard is quick
        self._disposable = disposable
        self._players: dict[PackedStrategy, Player] = {}
        self._scratch = TemporaryDirectory(prefix="trionfi-plugins-")

    def play(self, shard: Shard) -> Report:
        report = self._play_watched(shard)
        if self._disposable:
            # A table's arrays hang in reference cycles, and each shard's thread has its own heap.
            gc.collect()
            pa.default_memory_pool().release_unused()
        return report

    def _play_watched(self, shard: Shard) -> Report:
        nothing = replace(shard.stretch, end=shard.stretch.first)
        try:
            games = self.seat(shard.match)
        except TrionfiError as error:  # it loaded on the driver, so this machine lacks something
            return Report(nothing, failure=Failure(range(nothing.first, nothing.first + 1), str(error)))
        try:
            return watch(lambda: _play(games, shard), games.progress, shard.match.timeout, self._disposable)
        except Stalled:
            return Report(nothing, failure=games.hang())

    def seat(self, match: Match) -> "Games":
        for packed in match.strategies:
            if packed not in self._players:
                self._players[packed] = packed.unpack(Path(self._scratch.name))
        return Games(match, {packed.spec: self._players[packed] for packed in match.strategies})

    def close(self) -> None:
        self._scratch.cleanup()


class Games:
    """A match's tables, one for each lineup."""

    def __init__(self, match: Match, players: dict[str, Player]) -> None:
        self._match = match
        self.rules = _rules_from_text(match.variant.rules, match.variant.name)
        for player in players.values():
            player.prepare(self.rules)
        self._tables = [
            (lineup, Table(self.rules, [players[spec] for spec in lineup], match.seed))
            for lineup in match.lineups.values()
        ]
        self._playing: tuple[list[str], Table] | None = None
        self._last_seen: tuple[list[str], tuple[int, int | None, int]] | None = None

    def play(self, first_deal: int, count: int) -> list[Played]:
        """Every lineup's games on the same deals."""
        played = []
        try:
            for lineup, table in self._tables:
                self._playing = lineup, table
                played.append(table.play(first_deal, count, record="moves" in self._match.tables))
        finally:
            self._playing = None
        return played

    def play_through(self, deals: range) -> None:
        """Play deals one at a time, and keep nothing."""
        for deal in deals:
            self.play(deal, 1)

    def progress(self) -> object:
        """Something that changes with every decision, or None between games. Any thread may ask."""
        playing = self._playing
        self._last_seen = (playing[0], playing[1].progress) if playing else None
        return self._last_seen

    def hang(self) -> Failure:
        """What to report when `progress` has stood still."""
        assert self._last_seen is not None
        lineup, (deal, seat, _) = self._last_seen
        who = "the game" if seat is None else f"the strategy {lineup[seat]}, in seat {seat},"
        return Failure(
            range(deal, deal + 1),
            f"error: {who} made no move for {self._match.timeout:g} s in deal {deal} of {self.rules.name}\n"
            "    If it is only slow, raise --timeout.",
            hung=True,
        )


def _play(games: Games, shard: Shard) -> Report:
    began, staging = time.perf_counter(), shard.staging
    # A part's name says where it ends, so until then it is a nameless file, if possible on the results' disk.
    folder = staging.location.root if staging and staging.location.is_local else None
    with ExitStack() as stack:
        drafts = {table: stack.enter_context(TemporaryFile(dir=folder)) for table in shard.match.tables}
        end, failure = _fill(drafts, games, shard)
        played, size, sent = replace(shard.stretch, end=end), 0, {}
        for table, draft in drafts.items() if played else ():
            size += draft.tell()
            draft.seek(0)
            if staging:
                with staging.location.create(staging.file(played, table)) as stream:
                    shutil.copyfileobj(draft, stream)
            else:
                sent[table] = draft.read()
    return Report(played, time.perf_counter() - began, size, sent, failure)


def _fill(drafts: Mapping[str, IO[bytes]], games: Games, shard: Shard) -> tuple[int, Failure | None]:
    """Write games until the shard's deals, time or room run out, or one fails. Returns where that was."""
    deadline, end = time.perf_counter() + shard.seconds, shard.stretch.first
    with ExitStack() as stack:
        writers = {
            table: stack.enter_context(Writer(drafts[table], table, columns))
            for table, columns in shard.match.tables.items()
        }
        try:
            for count, batches in _batches(games, shard):
                for table, rows in batches.items():
                    writers[table].write(rows)
                end += count
                size = sum(draft.tell() for draft in drafts.values())
                if time.perf_counter() >= deadline or size >= _LARGEST_PART:
                    break
        except PlayError as error:
            return end, Failure(range(error.deal, error.deal + 1), str(error))
    return end, None


def _batches(games: Games, shard: Shard) -> Iterator[tuple[int, dict[str, Any]]]:
    """Batches of deals, growing from one until they fill a row group or take a moment."""
    maker = RowMaker(shard.match, games.rules.contracts)
    deal, count = shard.stretch.first, 1
    while count := min(count, shard.stretch.end - deal):
        began = time.perf_counter()
        batches = maker.batches(deal, games.play(deal, count))
        seconds = time.perf_counter() - began
        yield count, batches
        deal += count
        rows = max(each.num_rows for each in batches.values())
        count = max(1, int(count * min(_BATCH_GROWTH, GROUP_ROWS / rows, _BATCH_SECONDS / seconds)))
