"""`[cover]`: a patience of piles whose matching top cards are covered from the stock."""

from dataclasses import dataclass, replace
from typing import Annotated

from trionfi.engine.rules.basics import MOST_PILES, Card, Cards, PerCard, set_of
from trionfi.engine.rules.expressions.matches import Pattern, patterns_of
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree

SCHEMA = Schema(
    "cover",
    "Cards are turned from the stock onto piles. If a match shows, the player chooses one and covers each of "
    "its piles, left to right. Otherwise the next card opens a pile, or the game is lost. "
    "An empty stock wins.",
    (
        Setting("piles", "8", "The most piles, or `as needed`.", required=True).told(
            "There may be up to {number} piles.", as_needed="There may be as many piles as you need."
        ),
        Setting("laid out", "all", "Piles dealt before the first move: a number, or `all`.", "0").told(
            "The number of piles dealt at the start is {number}.", all="All the piles are dealt at the start."
        ),
        Setting(
            "wild", "fool", "Cards that may join any match, or stand in for a card of one.", "nothing"
        ).told("A card is wild if it is {one}: it may join any match, or stand in for a card of one."),
        Setting(
            "wild matches", "optional | forced", "Whether a wild match forbids opening a pile.", "optional"
        ).told(
            optional="If the only matches need a wild card, you may open a pile instead.",
            forced="A match with a wild card has to be taken like any other.",
            needs="wild",
        ),
        Setting(
            "each match",
            "cards in match - 2",
            "What a wholly covered match adds to `points from matches`.",
            "0",
        ).told("A match that is wholly covered gives these points: {number}."),
        Setting(
            "last cards",
            "left to right | placed by choice",
            "With too few cards for all the natural matches, the player places each on any of their piles.",
            "left to right",
        ).told(
            left_to_right="",
            placed_by_choice="When the stock is too small to cover all the matches, put each card "
            "on any of their piles that is not yet covered.",
        ),
        Setting(
            "showing matches",
            "ignored | score",
            "Whether matches left by an empty stock score too.",
            "ignored",
        ).told(ignored="", score="Matches that still show when the stock is empty give points too."),
    ),
    "Matches: `match 2 or more with same rank` (all that show), `match 2 (1..10) adding to 11`, "
    "`match 1 king`, `match jack + queen + king`. After `with`: `same rank`, `same suit`, `same colour`, "
    "`neighbouring ranks` or `neighbouring ranks round the corner`, joined by `and`.",
    (tree.Match,),
    heading="The play",
    opening="Turn cards from the shuffled stock onto piles. Only the top card of a pile counts. When "
    "a match shows, choose one and cover each of its piles with a card from the stock, from "
    "left to right. When none shows, open a new pile with the next card. If you cannot, the "
    "game is over.",
)
MOST_GROUPS = 32
WILD_GROUP, NO_GROUP, GROUPS = range(MOST_GROUPS, MOST_GROUPS + 3)
NEVER = 1000  # a match size that no table reaches
SIEVED = 62  # patterns


@dataclass(frozen=True)
class Search:
    groups: tuple[int, ...]  # for each place of a pattern, or `NO_GROUP`
    first: int  # of those
    last: int
    is_simple: bool  # it has one or two places, each a group, and no other line gives its matches


@dataclass(frozen=True)
class CoverRules:
    """Sets of cards that do not overlap are followed card by card, as *groups*. Most matches are all that
    show of one. The other patterns are searched for, at a move when the groups of their places are ready.
    """

    piles: int
    piles_as_needed: bool
    laid_out: int
    group_of: PerCard[int]
    group_least: Annotated[tuple[int, ...], GROUPS]
    whole_groups: int  # those that are a match by themselves
    patterns: tuple[Pattern, ...]
    searches: tuple[Search, ...]  # for each of those
    waiting: tuple[int, ...]  # by 8 groups and which of those are not ready: the first patterns to need them
    wild: Cards
    wild_is_forced: bool
    smallest_match: int
    match_points: tuple[float, ...]  # by the match's size
    last_by_choice: bool
    showing_score: bool
    only_groups: bool  # every move opens a pile or covers a whole group


def read(reader: Reader) -> CoverRules:
    as_needed = reader.says("piles", "as needed")
    piles = MOST_PILES if as_needed else reader.integer("piles", 1, MOST_PILES)
    if not reader.build.is_sound:  # so that no match is blamed for a mistake in `piles`
        piles = MOST_PILES
    if as_needed and reader.says("laid out", "all"):
        reader.fail("laid out", "with piles `as needed`, give the number to lay out")
    wild = reader.cards("wild")
    patterns: list[Pattern] = []
    for line in reader.own_lines:
        assert isinstance(line.value, tree.Match)
        with reader.build.gathering():
            patterns += patterns_of(line.value, reader.build.expressions, wild, piles)
    if not patterns:
        reader.fail("", "no cards ever match", "Add a line such as `ranks: match 2 or more with same rank`.")
    reader.only_with("wild", "wild matches")
    reader.only_with("each match", "showing matches")
    whole = _groups(patterns)
    others = [pattern for pattern in dict.fromkeys(patterns) if pattern not in whole]
    parts = (Pattern((place,) * each.places.count(place), True) for each in others for place in each.places)
    groups = _groups([*whole, *parts])
    last_by_choice = reader.chose("last cards", "placed by choice")
    return CoverRules(
        piles=piles,
        piles_as_needed=as_needed,
        laid_out=piles if reader.says("laid out", "all") else reader.integer("laid out", 0, piles),
        group_of=tuple(_group_of(card, groups, wild) for card in range(len(reader.game.deck.faces))),
        group_least=tuple([len(group.places) for group in groups] + [NEVER] * (GROUPS - len(groups))),
        whole_groups=(1 << len(whole)) - 1,
        patterns=tuple(others),
        searches=_searches(others, groups, whole),
        waiting=_waiting(others, groups),
        wild=wild,
        wild_is_forced=reader.chose("wild matches", "forced"),
        smallest_match=min((len(pattern.places) for pattern in patterns), default=NEVER),
        match_points=_match_points(reader, piles),
        last_by_choice=last_by_choice,
        showing_score=reader.chose("showing matches", "score"),
        only_groups=not (wild or others or last_by_choice or reader.has("each match")),
    )


def _groups(patterns: list[Pattern]) -> list[Pattern]:
    groups, taken = list[Pattern](), 0
    for pattern in patterns:
        if pattern.takes_all and not pattern.places[0] & taken and len(groups) < MOST_GROUPS:
            groups.append(pattern)
            taken |= pattern.places[0]
    return groups


def _searches(patterns: list[Pattern], groups: list[Pattern], whole: list[Pattern]) -> tuple[Search, ...]:
    numbers = {group.places[0]: number for number, group in enumerate(groups)}
    found = [tuple(numbers.get(place, NO_GROUP) for place in pattern.places) for pattern in patterns]
    are_apart = not any(each.takes_all for each in patterns) and len({*map(frozenset, found)}) == len(found)
    are_apart &= all(
        number < NO_GROUP and (number >= len(whole) or len(each) < len(whole[number].places))
        for each in found
        for number in each
    )
    return tuple(Search(each, each[0], each[-1], are_apart and len(each) <= 2) for each in found)


def _waiting(patterns: list[Pattern], groups: list[Pattern]) -> tuple[int, ...]:
    tables: list[int] = []
    for start in range(0, MOST_GROUPS if patterns else 0, 8):
        table = [0]
        for number in range(start, start + 8):
            group = groups[number] if number < len(groups) else None
            needing = set_of(
                index
                for index, pattern in enumerate(patterns[:SIEVED])
                if group and pattern.places.count(group.places[0]) >= len(group.places)
            )
            table += [entry | needing for entry in table]
        tables += table
    return tuple(tables) if any(tables) else ()


def _group_of(card: Card, groups: list[Pattern], wild: Cards) -> int:
    otherwise = WILD_GROUP if (wild >> card) & 1 else NO_GROUP
    return next((index for index, group in enumerate(groups) if (group.places[0] >> card) & 1), otherwise)


def _match_points(reader: Reader, piles: int) -> tuple[float, ...]:
    if not reader.has("each match"):
        return (0.0,) * (piles + 1)
    reader.node("each match", Kind.NUMBER, reader.scope)  # for errors that do not depend on the size
    scopes = (replace(reader.scope, cards_in_match=size) for size in range(1, piles + 1))
    return (0.0, *(reader.number("each match", scope) for scope in scopes))
