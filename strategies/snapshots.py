"""Keeps the position of a game with places, to go back to. The moves on offer are not kept."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from trionfi.engine.machine.state import GameState, Sheet, Tableau, Turn
from trionfi.engine.native.access import address_of, copy_bytes, struct_at
from trionfi.engine.native.layout import layout_of
from trionfi.engine.native.routines import allocating_routine, inline, routine

Moves: TypeAlias = Annotated[Any, np.dtype(np.int64)]
Values: TypeAlias = Annotated[Any, np.dtype(np.float64)]
Snapshot: TypeAlias = Annotated[Any, np.dtype(np.uint8)]
_PARTS = tuple(
    (part.start, len(part)) for part in map(layout_of(GameState).parts.__getitem__, (Sheet, Turn, Tableau))
)
_FIXED_SIZE = sum(size for _, size in _PARTS)
_at = struct_at(Sheet)


@inline
def snapshot_size(game: GameState) -> int:
    table = game.rules.table
    return _FIXED_SIZE + 16 * table.rows + 8 * table.counts + 16 * table.kept


@inline
def _copy(live: int, kept: int, size: int, is_saving: bool) -> int:
    copy_bytes(_at(kept if is_saving else live), _at(live if is_saving else kept), size)
    return kept + size


@inline
def _copy_all(game: GameState, kept: int, is_saving: bool) -> None:
    table = game.rules.table
    for start, size in _PARTS:
        kept = _copy(address_of(game) + start, kept, size, is_saving)
    kept = _copy(address_of(game.lying), kept, 16 * table.rows, is_saving)
    kept = _copy(address_of(game.counts), kept, 8 * table.counts, is_saving)
    _copy(address_of(game.kept), kept, 16 * table.kept, is_saving)


@routine
def save(game: GameState, snapshot: Snapshot) -> None:
    _copy_all(game, snapshot.ctypes.data, True)


@routine
def restore(game: GameState, snapshot: Snapshot) -> None:
    _copy_all(game, snapshot.ctypes.data, False)


@allocating_routine
def snapshot_of(game: GameState) -> Snapshot:
    snapshot = np.empty(snapshot_size(game), np.uint8)
    save(game, snapshot)
    return snapshot


@allocating_routine
def offered(game: GameState) -> Moves:
    """A copy of the moves on offer. A comprehension would make Numba drop the stores to structs around it."""
    moves = np.empty(game.move_count, np.int64)
    for index in range(game.move_count):
        moves[index] = game.options[index]
    return moves
