"""A deck, and sets of its cards, in words."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from trionfi.base.text import joined, numeral, plural
from trionfi.engine.rules.basics import Cards, grouped, members
from trionfi.engine.rules.cards.deck import Deck, Face

ITEM = "  "  # starts a sentence that belongs to the one before


def with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(('a', 'e', 'i', 'o', 'u', '8', '11 ', '18 ')) else 'a'} {noun}"


def quoted_title(name: str) -> str:
    """A name at the start of a sentence."""
    return f"“{name[:1].upper()}{name[1:]}”"


def card_phrase(face: Face) -> str:
    if face.suit and not face.is_plain and face.rank.isdecimal():
        return face.name
    return f"the {face.name if face.is_plain else face.name.title()}"


def set_phrases(deck: Deck, cards: Cards) -> list[str]:
    """Whole suits, then whole ranks, then single cards."""
    phrases = []
    for suit, whole in deck.suits.items():
        if not whole & ~cards:
            phrases.append(suit)
            cards &= ~whole
    for whole in reversed(deck.ranks):
        faces = [deck.faces[card] for card in members(whole)]
        if not whole & ~cards and len({face.name for face in faces}) > 1:
            phrases.append(plural(faces[0].rank))
            cards &= ~whole
    return [
        *phrases,
        *dict.fromkeys(card_phrase(deck.faces[card]) for card in reversed(list(members(cards)))),
    ]


def order_sentences(deck: Deck, is_ranked: bool) -> Iterator[str]:
    """Where only face values count, the deck's order would mislead."""
    orders: dict[str, list[str]] = {}
    for suit, cards in deck.suits.items():
        faces = [
            deck.faces[card] if is_ranked else replace(deck.faces[card], strength=int(deck.face_values[card]))
            for card in members(cards)
        ]
        orders.setdefault(_order(faces), []).append(suit)
    for order, suits in orders.items():
        yield f"{joined(suits)}, from high to low: {order}."
    extras = [face for face in reversed(deck.faces) if not face.suit]
    counted = [(face, sum(other.name == face.name for other in extras)) for face in dict.fromkeys(extras)]
    if extras:
        names = (card_phrase(face) if n == 1 else f"{n} {plural(face.name)}" for face, n in counted)
        yield f"Belonging to no suit: {joined(names)}."


def _order(faces: Sequence[Face]) -> str:
    by_strength = sorted(dict.fromkeys(reversed(faces)), key=lambda face: -face.strength)
    ties = [
        [face.rank for face in tied] for _, tied in itertools.groupby(by_strength, lambda face: face.strength)
    ]
    runs: list[list[str]] = []
    for rank in (tied[0] if len(tied) == 1 else f"{joined(tied)} (equal)" for tied in ties):
        if runs and rank.isdecimal() and runs[-1][-1].isdecimal() and abs(int(rank) - int(runs[-1][-1])) == 1:
            runs[-1].append(rank)
        else:
            runs.append([rank])
    return ", ".join(map(_run, runs))


def _run(ranks: list[str]) -> str:
    if len(ranks) < 7:
        return ", ".join(ranks)
    return f"{ranks[0]} {'down to' if int(ranks[0]) > int(ranks[1]) else 'then on to'} {ranks[-1]}"


def worth_sentences(deck: Deck, numbers: Sequence[float], unit: str) -> Iterator[str]:
    """The cards of each value, from the highest. The largest group is "every other card"."""
    groups = grouped(numbers)
    rest = max(groups, key=lambda number: groups[number].bit_count())
    for number in sorted(groups.keys() - {rest}, reverse=True):
        yield f"{joined(set_phrases(deck, groups[number]))}: {amount(number, unit)}."
    yield f"Every {'other ' if len(groups) > 1 else ''}card: {amount(rest, unit)}."


def amount(number: float, unit: str) -> str:
    return f"{numeral(number)} {unit}{'s' if number != 1 else ''}" if unit else numeral(number)
