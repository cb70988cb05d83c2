"""Which moves some words stand for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from trionfi.base.text import fold
from trionfi.engine.machine.moves import MoveKind, split, split_turn
from trionfi.engine.rules.basics import Move, members
from trionfi.engine.rules.cards.deck import TRUMPS
from trionfi.engine.rules.load import Rules
from trionfi.engine.view.interface import View

_LINKS = ("to", "onto", "on", "from", "of")


class Spelling:
    """Words fit a move if its name has them in that order. If they name cards, they name all of its cards."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        names = sorted({fold(face.name) for face in rules.deck.faces}, key=len, reverse=True)
        self._card = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
        deck, table, plan = rules.deck, rules.program.table, rules.outline.plan
        names = [*rules.contracts, *rules.outline.declarations, "to from seat"]
        names += [f"{face.suit} {face.rank}" for face in deck.faces]
        if plan:
            names += [*table.offer_names, *(pile.name for pile in table.piles)]
            names += [rung for rungs in plan.ladders.values() for rung in rungs.values()]
        #: Those that the name of a move can have.
        self.words = set(fold(" ".join(names)).split()) - {"of"}
        self._shown = {cards: fold(suit) for suit, cards in deck.suits.items() if suit != TRUMPS}
        self._shown |= {cards: fold(deck.faces[next(members(cards))].rank) for cards in deck.ranks}

    def as_shown(self, text: str) -> str:
        """With ranks and suits as moves are named: `2` for `twos`, and `spades` for `spade`."""

        def shown(word: re.Match[str]) -> str:
            cards = None if word[0] in self.words else self._rules.deck.find(word[0])
            return self._shown.get(cards or 0, word[0])

        return re.sub(r"\b[^\W\d]+\b", shown, fold(text))

    def parts(self, text: str) -> tuple[list[str], list[str]]:
        """The cards, sorted, and the other words."""
        text = fold(text)
        return sorted(self._card.findall(text)), words_of(self._card.sub(" ", text))

    def meant(self, text: str, view: View) -> list[Move]:
        cards, words = self.parts(self.as_shown(text))
        names = {move: [*map(self.parts, self._names(view, move))] for move in view.moves}
        fitting = [
            move
            for move in names
            if any(cards in ([], its) and _is_among(words, others, str.__eq__) for its, others in names[move])
        ]
        # `play kings` is not also `play high kings`, nor `bid solo` also `bid solo tout`.
        is_full = len(words) + bool(cards) > 1
        return [move for move in fitting if is_full and (cards, words) in names[move]] or fitting

    def guessed(self, text: str, view: View, moves: Sequence[Move]) -> list[Move]:
        """At the table words may also be cut short, cards left out, and a pile named by its top card."""
        text = self.as_shown(text)
        (cards, words), found = self.parts(text), defaultdict[tuple[bool, ...], list[Move]](list)
        words = [word for word in words if word not in _LINKS]
        for move in moves if cards or words else ():
            has_target = split(move)[0] == MoveKind.TURN and view.target(move) >= 0
            target = view.pile(view.target(move)) if has_target else ()
            top = [fold(view.card_name(target[-1]))] if target and target[-1] >= 0 else []
            for its, others in map(self.parts, self._names(view, move)):
                others = [word for word in others if word not in _LINKS]
                is_onto = len(cards) > 1 and sorted(its + top) == cards and text.strip().endswith(tuple(top))
                if (is_onto or Counter(cards) <= Counter(its)) and _is_among(words, others, _is_short):
                    begins = bool(words and others) and _is_short(words[0], others[0])
                    is_whole = _is_among(words, others, str.__eq__)
                    is_exact = len(words) > 1 and words == others
                    found[bool(cards) and its == cards, begins, is_whole, is_exact].append(move)
        return list(dict.fromkeys(found[max(found)])) if found else []

    def _names(self, view: View, move: Move) -> Iterator[str]:
        """Only the first of several empty piles is offered, so it answers to the names of them all."""
        yield (name := view.name(move))
        table, (offer, _, target, _) = self._rules.program.table, split_turn(move)
        if table and table.offer_targets[offer] and not view.pile(target):
            for twin in members(table.piles[target].twins):
                if not view.pile(twin):
                    yield name.removesuffix(table.piles[target].name) + table.piles[twin].name


def words_of(text: str) -> list[str]:
    return text.replace("+", " ").replace(",", " ").split()


def _is_short(word: str, whole: str) -> bool:
    return word == whole or (not word.isdecimal() and whole.startswith(word))


def _is_among(words: Sequence[str], others: Sequence[str], fits: Callable[[str, str], bool]) -> bool:
    rest = iter(others)
    return all(any(fits(word, other) for other in rest) for word in words)
