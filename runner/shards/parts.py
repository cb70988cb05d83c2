"""Plays a shard's deals into a part: one Parquet file for each table of the results."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO, Any

from trionfi.engine.native.clock import running_time
from trionfi.engine.play.errors import PlayError
from trionfi.runner.shards.messages import Failure, Report, Shard
from trionfi.runner.storage.parquet import Writer, group_rows

_LARGEST_PART = 16 << 20  # bytes; a part passes through memory on its way to S3 or the driver
_MOST_CHUNKS = 1 << 14
_BATCH_SECONDS = 0.2
_BATCH_GROWTH = 32

Rows = Callable[[int, int], dict[str, Any]]  # from a first deal and a count, a batch for each table


def play_part(source: Rows, shard: Shard) -> Report:
    began, staging = running_time(), shard.staging
    # A part's name says where it ends, so until then it is a nameless file, if possible on the results' disk.
    folder = staging.location.root if staging and staging.location.is_local else None
    with ExitStack() as stack:
        drafts = {table: stack.enter_context(TemporaryFile(dir=folder)) for table in shard.contest.tables}
        end, failure = _fill(drafts, source, shard)
        played, size, sent = replace(shard.stretch, end=end), 0, {}
        for table, draft in drafts.items() if played else ():
            size += draft.tell()
            draft.seek(0)
            if staging:
                with staging.location.create(staging.file(played, table)) as stream:
                    shutil.copyfileobj(draft, stream)
            else:
                sent[table] = draft.read()
    seconds = max(running_time() - began, 1e-6)  # another thread may have been compiling throughout
    return Report(played, seconds, size, sent, failure)


def _fill(drafts: Mapping[str, IO[bytes]], source: Rows, shard: Shard) -> tuple[int, Failure | None]:
    """Write games until the shard's deals, time or room run out, or one fails. Returns where that was."""
    deadline, end = running_time() + shard.seconds, shard.stretch.first
    with ExitStack() as stack:
        writers = {
            table: stack.enter_context(Writer(drafts[table], table, columns, shard.contest.seal))
            for table, columns in shard.contest.tables.items()
        }
        try:
            for count, batches in _batches(source, shard):
                for table, rows in batches.items():
                    writers[table].write(rows)
                end += count
                size = sum(draft.tell() for draft in drafts.values())
                chunks = sum(writer.chunks for writer in writers.values())
                if running_time() >= deadline or size >= _LARGEST_PART or chunks >= _MOST_CHUNKS:
                    break
        except PlayError as error:
            return end, Failure(range(error.deal, error.deal + 1), str(error))
    return end, None


def _batches(source: Rows, shard: Shard) -> Iterator[tuple[int, dict[str, Any]]]:
    """Batches of deals, growing from one until they fill a row group or take a moment."""
    deal, count = shard.stretch.first, 1
    while count := min(count, shard.stretch.end - deal):
        began = time.perf_counter()
        batches = source(deal, count)
        seconds = time.perf_counter() - began
        yield count, batches
        deal += count
        room = min(
            group_rows(shard.contest.tables[name]) / max(1, len(rows)) for name, rows in batches.items()
        )
        count = max(1, int(count * min(_BATCH_GROWTH, room, _BATCH_SECONDS / seconds)))
