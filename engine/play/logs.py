"""Gives the loop's logs their memory, and reads them back as columns."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trionfi.engine.machine.move_names import move_name
from trionfi.engine.play.outputs import DEALT_COLUMNS, HAND_COLUMNS, MOVE_COLUMNS, Batch, Log, Place, names_of
from trionfi.engine.rules.basics import Phase, members
from trionfi.engine.rules.load import Rules

# A column of text is a pair: a code for each row, and the names that the codes stand for.
Columns: TypeAlias = dict[str, Any]

_FIRST_ROOM = 1 << 16


class Logs:
    def __init__(self, rules: Rules, batch: Batch) -> None:
        self._rules, self._batch = rules, batch
        self._logs = batch.hand_log, batch.dealt_log, batch.move_log
        counters = rules.outline.plan.counters if rules.outline.plan and "tricks" in rules.sections else {}
        batch.trick_cell, batch.winner_cell = (
            counters[name].cells[0] if counters else -1 for name in ("trick number", "last winner")
        )
        batch.viewpoint.logged = np.nan
        if rules.several_hands or batch.records_moves:
            for log in self._logs:  # the last batch's cells are used again, as fresh memory is slow
                _attach(log, log.ints if log.room else np.empty(_FIRST_ROOM, np.int64), 0)

    def make_room(self) -> None:
        """Enlarge what overflowed, and forget the unfinished game, which is then played again."""
        for log in self._logs:
            cells = np.resize(log.ints, 4 * log.length) if log.length > log.room else log.ints
            _attach(log, cells, log.committed)

    def hands(self) -> Columns | None:
        if not self._rules.several_hands:
            return None
        table = _table(self._batch.hand_log, len(HAND_COLUMNS) + len(self._rules.line_names))
        columns: Columns = dict(zip(HAND_COLUMNS, table, strict=False))
        return columns | {
            "void": columns["void"].astype(bool),
            "score": columns["score"].view(np.float64),
            "lines": table[len(HAND_COLUMNS) :].view(np.float64),
        }

    def dealt(self) -> Columns | None:
        if not self._batch.records_moves:
            return None
        columns = _columns(self._batch.dealt_log, DEALT_COLUMNS)
        names = [face.name for face in self._rules.deck.faces]
        table = self._rules.program.table
        places = [pile.name.partition(" of seat ")[0] for pile in table.piles] if table else names_of(Place)
        return columns | {
            "place": _distinct(columns["place"], places),
            "card": _distinct(columns["card"], names),
        }

    def moves(self) -> Columns | None:
        if not self._batch.records_moves:
            return None
        columns = _columns(self._batch.move_log, MOVE_COLUMNS)
        keys = np.stack([columns.pop(name) for name in ("move", "low cards", "high cards")], axis=1)
        # Elsewhere the move alone tells its cards, and sorts faster.
        cards_vary = self._rules.has(Phase.COVER) or self._rules.has(Phase.TURNS)
        _, firsts, codes = np.unique(
            keys if cards_vary else keys[:, 0], return_index=True, return_inverse=True, axis=0
        )
        moves = [
            (move, list(members((high << 64) | low)))
            for move, low, high in keys[firsts].view(np.uint64).tolist()
        ]
        codes, faces = codes.ravel(), self._rules.deck.faces
        return self._with_tricks_and_turns(columns) | {
            "phase": (columns["phase"], [phase.section for phase in Phase]),
            "move": _distinct(codes, [move_name(self._rules, *each) for each in moves]),
            "suit": _distinct(codes, [_shared({faces[card].suit for card in cards}) for _, cards in moves]),
            "rank": _distinct(codes, [_shared({faces[card].rank for card in cards}) for _, cards in moves]),
            "logged": columns["logged"].view(np.float64),
        }

    def _with_tricks_and_turns(self, columns: Columns) -> Columns:
        """Both are numbered within the hand. -1 stands for no trick, and for no winner."""
        stage, trick, following, winner = map(columns.pop, ("stage", "trick", "next trick", "last winner"))
        in_trick = columns["phase"] == Phase.TRICKS
        if self._batch.trick_cell >= 0:
            in_trick = stage == self._rules.program.table.stage_names.index("tricks")
        opens_hand = columns["number"] == 0
        hand = np.cumsum(opens_hand)
        # The move that closes a trick tells its winner to all the moves of that trick.
        _, tricks = np.unique((hand << 32) | np.where(in_trick, trick, 0), return_inverse=True)
        winners, closes = np.full(len(trick), -1), in_trick & (following > trick)
        winners[tricks[closes]] = winner[closes]
        opens_turn = opens_hand | (self._rules.players == 1)
        for column in (columns["seat"], columns["phase"], stage, tricks):
            opens_turn[1:] |= column[1:] != column[:-1]
        turns = np.cumsum(opens_turn)
        return columns | {
            "turn": turns - turns[opens_hand][hand - 1],
            "trick": np.where(in_trick, trick - 1, -1),
            "winner": winners[tricks],
        }


def _attach(log: Log, cells: Any, length: int) -> None:
    log.ints = log.floats = cells
    log.room = len(cells)
    log.length = log.hand_start = log.committed = length


def _table(log: Log, width: int) -> NDArray[np.int64]:
    return np.reshape(log.ints[: log.committed], (-1, width)).T.copy()


def _columns(log: Log, names: Sequence[str]) -> Columns:
    return dict(zip(names, _table(log, len(names)), strict=True))


def _shared(names: set[str]) -> str:
    return names.pop() if len(names) == 1 else ""


def _distinct(codes: NDArray[np.int64], names: list[str]) -> tuple[NDArray[np.int64], list[str]]:
    """Readers of a dictionary expect each name once."""
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    return np.array([places[name] for name in names], np.int64)[codes], list(places)
