"""Reads rank orders into card faces, and works out all the names that they answer to."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold
from trionfi.engine.rules.basics import Cards
from trionfi.engine.rules.cards.deck import TRUMPS, Deck, Face
from trionfi.engine.rules.cards.ranges import numbers_between, trump_number
from trionfi.engine.rules.guesses import points_mend
from trionfi.engine.rules.inheritance.files import common_names
from trionfi.grammar import tree

# Among trump cards of several suits, the suit of trumps ranks above plain suits, and extras above it.
STRENGTH_BAND = 1000
_ORDER = "Write ranks from high to low: `king > queen > 10..2`."


@functools.cache
def _synonyms() -> dict[str, tuple[str, ...]]:
    """For each common name, all the names of that card or rank, the main one first."""
    families = [
        (line.name.key, *(fold(name.span.text) for name in line.value.names))
        for section in common_names().sections
        for line in section.lines
        if isinstance(line.value, tree.Alias)
    ]
    return {name: family for family in families for name in family}


def _main_name(name: str) -> str:
    return _synonyms().get(fold(name), (fold(name),))[0]


def suit_faces(line: tree.Line) -> list[Face]:
    """A suit's cards, low to high."""
    if mend := points_mend(line):
        raise mistake(line.name.span, f"`{line.name.written}` needs an order of ranks under `[deck]`", mend)
    if not isinstance(line.subject, tree.Name):
        raise mistake(line.name.span, f"`{line.name.written}` cannot be a suit's name", "Put it in quotes.")
    order = tree.expression_of(line)
    if isinstance(order, tree.Number | tree.Listing):
        mend = did_you_mean(line.name.key, ("copies", "extra", "remove"), _ORDER)
        raise mistake(order.span, f"this is not an order of ranks for a suit `{line.name.written}`", mend)
    is_trumps = line.name.key == TRUMPS
    band = STRENGTH_BAND if is_trumps else 0
    faces: dict[str, Face] = {}
    for rank, strength, written in _ranked(order, is_trumps):
        identity = (_main_name(line.name.key), fold(rank) if is_trumps else _main_name(rank))
        if identity[1] in faces:
            raise mistake(
                written.span, f"`{rank}` stands twice in this order", "For two decks, use `copies: 2`."
            )
        faces[identity[1]] = Face(line.name.written, rank, band + strength, identity)
    return list(faces.values())


def extra_faces(line: tree.Line) -> list[Face]:
    orders = tree.items_of(tree.expression_of(line))
    for order in orders:
        for item in order.items if isinstance(order, tree.Chain) else (order,):
            if not isinstance(item, tree.Name):
                mend = 'Write `extra: joker, joker` for two, and put a name like `"ace of stars"` in quotes.'
                raise mistake(item.span, "an extra card needs a name", mend)
    ranked = (each for order in orders for each in _ranked(order, is_trumps=False))
    return [
        Face("", name, 2 * STRENGTH_BAND + strength, ("", _main_name(name))) for name, strength, _ in ranked
    ]


def _ranked(order: tree.Expr, is_trumps: bool) -> Iterator[tuple[str, int, tree.Expr]]:
    """Each rank with its strength, from the lowest."""
    items, signs = (order.items, order.operators) if isinstance(order, tree.Chain) else ((order,), ())
    if not set(signs) <= {">", "="}:
        raise mistake(order.span, "ranks are ordered with `>`, and tied with `=`", _ORDER)
    strength = 0
    for item, sign in reversed(list(zip(items, (*signs, ">"), strict=True))):
        strength -= 1 if sign == "=" else 0
        for rank in reversed(_ranks(item, is_trumps)):
            strength += 1
            if strength >= STRENGTH_BAND:
                raise mistake(order.span, "this order has more ranks than any deck may hold")
            yield rank, strength, item


def _ranks(item: tree.Expr, is_trumps: bool) -> list[str]:
    def number(expr: tree.Expr) -> float | None:
        if is_trumps and isinstance(expr, tree.Name):
            return trump_number(tree.Name(expr.span, _main_name(expr.key)))
        return expr.value if isinstance(expr, tree.Number) else None

    first, last = map(number, tree.ends_of(item))
    if first is not None and last is not None:
        return [str(rank) for rank in numbers_between(first, last, item.span)]
    if not isinstance(item, tree.Name):
        raise mistake(item.span, f"`{item.span.brief}` is not a rank, or a range of numbers", _ORDER)
    return [item.written]


def name_cards(faces: Sequence[Face]) -> Deck:
    """A deck of these cards, which answer to their suits, their ranks and the common names of those."""
    own: defaultdict[str, Cards] = defaultdict(int)
    common: defaultdict[str, Cards] = defaultdict(int)
    for card, face in enumerate(faces):
        rank = fold(face.rank if face.is_plain else face.name)
        for name in filter(None, (fold(face.suit), rank)):
            own[name] |= 1 << card
            for synonym in _synonyms().get(name, ()):
                common[synonym] |= 1 << card
        if not face.suit:
            common[rank.split()[-1]] |= 1 << card  # a big joker is a joker
    return Deck(tuple(faces), dict(own), dict(common), tuple(_face_values(faces)))


def _face_values(faces: Sequence[Face]) -> Iterator[float]:
    def printed(face: Face) -> int:
        names = (face.identity[1], *_synonyms().get(face.identity[1], ()))
        return next((int(name) for name in names if name.isdecimal() and len(name) < 10), 0)

    numbers = [(face, printed(face)) for face in faces]
    for face, number in numbers:
        if number or not face.is_plain:
            yield float(number)
        else:
            suit = [(other, its) for other, its in numbers if other.suit == face.suit]
            courts = [other for other, its in suit if not its]
            yield float(max(its for _, its in suit) + courts.index(face) + 1)


def common_groups(deck: Deck) -> Iterator[tuple[str, Cards]]:
    """Groups such as `courts` and `red`, as far as this deck has their cards."""
    for section in common_names().sections:
        for line in section.lines if section.name.key == "names" else ():
            cards = 0
            for item in tree.items_of(tree.expression_of(line)):
                cards |= deck.find(fold(item.span.text)) or 0
            if cards:
                yield line.name.key, cards
