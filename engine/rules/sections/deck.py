"""`[deck]`, `[values]` and `[points]`: the cards, their order, their names and their worth."""

import math
from collections.abc import Iterator
from dataclasses import replace

from trionfi.base.problems import RulesError, mistake
from trionfi.engine.rules.basics import MOST_CARDS, Cards, members
from trionfi.engine.rules.cards.deck import TRUMPS, Deck, Face
from trionfi.engine.rules.cards.faces import common_groups, extra_faces, name_cards, suit_faces
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Outline, Scope
from trionfi.engine.rules.inheritance.resolved import Resolved
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.engine.rules.sections import tricks
from trionfi.grammar import tree

SCHEMA = Schema(
    "deck",
    "The cards. `deck:` at the top of a file brings in a deck file's lines instead.",
    (
        Setting(
            "extra",
            "fool",
            "Cards of no suit, ordered with `>`. They win a battle, but a trick only as `trump cards`.",
        ),
        Setting("remove", "2..6", "Cards to take out."),
        Setting("copies", "2", "How many times the deck is repeated.", "1"),
    ),
    "A suit and its ranks, high to low: `cups, coins: king > queen > 10..1`. `=` ties two ranks. "
    f"The suit called `{TRUMPS}` stands apart. `page: also jack` adds a name; `page: renamed daughter` "
    "also changes what is shown.",
    (tree.Expr, tree.Alias),
)
VALUES = Schema(
    "values",
    "Face values. A number is its own and an ace is 1; the courts count on from the highest number.",
    own_lines="Cards and their face value: `courts: 10`.",
    own_types=(tree.Expr,),
    order_matters=True,
)
POINTS = Schema(
    "points",
    "What cards are worth to `points(…)`. Unlisted cards are worth 0.",
    own_lines="Cards and their points: `king, fool: 5`, `2..10: face value`. "
    "A later line overrides an earlier one.",
    own_types=(tree.Expr,),
    order_matters=True,
)


def read_deck(resolved: Resolved, outline: Outline) -> Deck:
    """Step by step, since each step's lines may name the cards as the earlier ones left them."""

    def reader(deck: Deck, schema: Schema) -> Reader:
        return Reader(Build(resolved, Expressions(replace(outline, deck=deck))), schema)

    deck = _printed(reader(outline.deck, SCHEMA))
    deck = _with_aliases(reader(deck, SCHEMA))
    deck = _in_play(reader(deck, SCHEMA))
    deck = replace(deck, face_values=_numbers(reader(deck, VALUES), deck.face_values))
    deck = replace(deck, points=_numbers(reader(deck, POINTS), (0.0,) * len(deck.faces)))
    return tricks.with_trump_order(reader(deck, tricks.SCHEMA))


def _lines(reader: Reader, key: str) -> Iterator[tree.Line]:
    return (line for line in reader.lines if line.name.key == key)


def _printed(reader: Reader) -> Deck:
    """Every card that the lines list, before any is removed."""
    faces: list[Face] = []
    extras = list(_lines(reader, "extra"))
    problems = len(reader.build.resolved.problems)
    for line in [*reader.own_lines, *extras]:
        if not isinstance(line.value, tree.Alias):
            with reader.build.gathering():
                faces += extra_faces(line) if line in extras else suit_faces(line)
            if len(faces) > 4 * MOST_CARDS:
                raise mistake(line.name.span, f"the deck has more cards than the limit of {MOST_CARDS}")
    unreadable = any(isinstance(line.value, tree.Unreadable) for line in reader.lines)
    if not faces:
        mend = "Start with `extends: hearts`, `deck: standard` or a `[deck]` section."
        reader.fail("", "the game has no cards", mend)
    if not faces or unreadable or len(reader.build.resolved.problems) > problems:
        raise RulesError([])
    return name_cards(faces)


def _with_aliases(reader: Reader) -> Deck:
    deck = reader.game.deck
    faces = list(deck.faces)
    for line in reader.own_lines:
        if isinstance(line.value, tree.Alias) and line.subject:
            with reader.build.gathering():
                cards = reader.build.expressions.cards(line.subject)
                aliases = [_alias(name) for name in line.value.names]
                for alias in aliases:
                    if deck.names.setdefault(alias.key, cards) != cards:
                        raise mistake(alias.span, f"`{alias.written}` already means other cards")
                if line.value.renames:
                    part = "suit" if cards in deck.suits.values() else "rank"
                    for card in members(cards):
                        faces[card] = replace(faces[card], **{part: aliases[0].written})  # type: ignore[arg-type]
    deck.common_names.update(common_groups(deck))
    return replace(deck, faces=tuple(faces))


def _alias(name: tree.Expr) -> tree.Name:
    if not isinstance(name, tree.Name):
        raise mistake(name.span, f"`{name.span.brief}` cannot be a name", "Put it in quotes.")
    return name


def _in_play(reader: Reader) -> Deck:
    deck = reader.game.deck
    removed: Cards = 0
    for line in _lines(reader, "remove"):
        with reader.build.gathering():
            removed |= reader.build.expressions.cards(tree.expression_of(line))
    copies = reader.integer("copies", 1, MOST_CARDS)
    cards = [card for card in members(deck.everything & ~removed) for _ in range(copies)]
    if len(cards) > MOST_CARDS:
        cause = f"the deck has {len(cards)} cards, and the limit is {MOST_CARDS}"
        raise mistake(reader.span("copies"), cause)
    if not cards:
        raise mistake(reader.span("remove"), "every card is removed from the deck")
    return deck.rearranged(cards)


def _numbers(reader: Reader, start: tuple[float, ...]) -> tuple[float, ...]:
    """A number for each card, from lines that override one another."""
    numbers, values = list(start), reader.game.deck.face_values
    standing: dict[tree.Line, Cards] = {}
    for line in reader.own_lines:
        with reader.build.gathering():
            cards = reader.build.expressions.cards(line.subject or line.name)
            by_value = {value: _number(reader, line, value) for value in dict.fromkeys(values)}
            for earlier, rest in standing.items():
                standing[earlier] = rest & ~cards
                if rest and not standing[earlier] and rest != cards:
                    reader.build.warn(
                        line.name.span,
                        f"`{line.name.written}` buries the earlier line `{earlier.name.written}`",
                        f"Put the wider set first: add `before {earlier.name.span.text}`.",
                    )
            standing[line] = cards
            for card in members(cards):
                numbers[card] = by_value[values[card]]
    return tuple(numbers)


def _number(reader: Reader, line: tree.Line, face_value: float) -> float:
    """What the line gives to a card of that face value."""
    at = Scope(reader.game, None, face_value=face_value)
    number = reader.build.expressions.constant(tree.expression_of(line), Kind.NUMBER, at)
    if math.isnan(number):
        raise mistake(line.value.span, "this is not a number that can be worked out")
    return number
