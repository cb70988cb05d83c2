"""Draws what a seat sees of a game with places."""

import itertools
import shutil
from collections.abc import Iterator

from trionfi.base.text import counted
from trionfi.desk.terminal.screen import BOLD, DIM, Screen, filled, width_of
from trionfi.engine.play.sights import PileSight, TableSight
from trionfi.engine.rules.basics import Card, Seat
from trionfi.engine.rules.load import Rules

_LONGEST_SPREAD = 8  # of a single pile, the cards shown from the top
_MOST_COLUMNS = 20  # a longer row shows only the tops of its piles
_HIDDEN, _EMPTY = "###", "."


class Drawing:
    def __init__(self, rules: Rules, screen: Screen, seat: Seat) -> None:
        self._rules, self._screen, self._seat = rules, screen, seat

    def show(self, table: TableSight) -> None:
        """The others' places, then the table's, then one's own."""
        screen = self._screen
        places = [
            list(piles) for _, piles in itertools.groupby(table.piles, lambda its: (its.place, its.owners))
        ]
        places.sort(
            key=lambda piles: (self._seat in piles[0].owners, not piles[0].owners, piles[0].place == "hand")
        )
        titles = [screen.styled(self._title(piles[0]), BOLD) for piles in places]
        indent = max(map(width_of, titles)) + 2
        print()
        for title, piles in zip(titles, places, strict=True):
            for row in self._place(piles, shutil.get_terminal_size().columns - indent - 1):
                print((_padded(title, indent) + row).rstrip())
                title = ""
        if table.counters:
            screen.row([screen.styled(f"{name}: {value}") for name, value in table.counters.items()])

    def _title(self, pile: PileSight) -> str:
        if self._seat in pile.owners:
            return f"your {pile.place}"
        return f"{pile.place} of seat {' and '.join(map(str, pile.owners))}" if pile.owners else pile.place

    def _place(self, piles: list[PileSight], room: int) -> Iterator[str]:
        if len(piles) == 1:
            return filled(self._spread(piles[0]), room, " ")
        return self._shape(piles) if any(pile.y for pile in piles) else self._row(piles, room)

    def _card(self, card: Card | None, is_up: bool = True, style: str = "") -> str:
        """One that is only remembered stands in parentheses."""
        if card is None:
            return self._screen.styled(_HIDDEN, DIM)
        name = self._rules.deck.faces[card].name
        return self._screen.styled(name if is_up else f"({name})", style)

    def _size(self, size: int) -> str:
        return self._screen.styled(counted(size, "card") if size else "empty", DIM)

    def _spread(self, pile: PileSight) -> list[str]:
        """With its top card on the right."""
        if not pile.is_ordered:
            known = [self._card(card) for card in pile.cards if card is not None]
            others = len(pile.cards) - len(known)
            if not known:
                return [self._size(others)]
            return [*known, self._screen.styled(f"and {others} more", DIM)] if others else known
        up = [card for card, is_up in zip(pile.cards, pile.face_up, strict=True) if is_up][-_LONGEST_SPREAD:]
        if not up:
            return [self._size(len(pile.cards))]
        others = len(pile.cards) - len(up)
        under = [self._screen.styled(f"{others} under", DIM)] if others else []
        return [*under, *(self._card(card, style=DIM) for card in up[:-1]), self._card(up[-1])]

    def _shape(self, piles: list[PileSight]) -> Iterator[str]:
        cells = {pile: self._card(pile.cards[-1], pile.face_up[-1]) for pile in piles if pile.cards}
        half = max([3, *map(width_of, cells.values())]) // 2 + 1
        for y in range(max(pile.y for pile in piles) + 1):
            row = ""
            for pile in (pile for pile in piles if pile.y == y):
                row = _padded(row, pile.x * half) + cells.get(pile, "")
            yield row

    def _row(self, piles: list[PileSight], room: int) -> Iterator[str]:
        """Side by side under their numbers, each with its top card lowest."""
        is_long, are_runs = len(piles) > _MOST_COLUMNS, all(map(self._is_run, piles))
        columns = [
            [self._screen.styled(str(number), DIM), *self._column(pile, are_runs)[-1 if is_long else 0 :]]
            for number, pile in enumerate(piles, 1)
            if pile.cards or not is_long
        ] or [[self._size(0)]]
        width = max(3, *(width_of(cell) for column in columns for cell in column)) + 2
        across = max(1, room // width)
        for start in range(0, len(columns), across):
            for cells in itertools.zip_longest(*columns[start : start + across], fillvalue=""):
                yield "".join(_padded(cell, width) for cell in cells)

    def _column(self, pile: PileSight, is_run: bool) -> list[str]:
        cells = [
            self._card(card, is_up or not pile.is_ordered)
            for card, is_up in zip(pile.cards, pile.face_up, strict=True)
        ]
        if len(cells) > 1 and {*pile.cards} == {None}:
            return [self._screen.styled(f"#{len(cells)}#", DIM)]
        return [f"{cells[0]}-{cells[-1]}"] if is_run and len(cells) > 1 else cells or [_EMPTY]

    def _is_run(self, pile: PileSight) -> bool:
        """In one suit and without a gap, so that its ends say it all."""
        deck, cards = self._rules.deck, [card for card in pile.cards if card is not None]
        steps = {
            deck.face_values[upper] - deck.face_values[lower] for lower, upper in itertools.pairwise(cards)
        }
        is_suited = len({deck.faces[card].suit for card in cards}) < 2
        return all(pile.face_up) and is_suited and steps in (set(), {1}, {-1})


def _padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))
