"""`[places]` and `[counters]`: what lies on the table, and what the game remembers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from trionfi.base.problems import Span, did_you_mean, mistake
from trionfi.base.text import fold, singular
from trionfi.engine.rules.basics import MOST_CARDS, set_of
from trionfi.engine.rules.code.places import (
    MOST_PLACED_PILES,
    NO_PILE,
    Counter,
    Lasting,
    Owner,
    Pile,
    Place,
    Plan,
    Row,
    Sight,
    owners_of,
)
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Build
from trionfi.engine.rules.schema import Schema
from trionfi.grammar import tree
from trionfi.grammar.lines import without_comments
from trionfi.grammar.values import parse_value

PLACES = Schema(
    "places",
    "Where cards lie. A place is one pile, face up, unless it says otherwise. Its name stands for its cards.",
    own_lines="A name, and with commas between: `7 piles`, `4 piles of at most 1 card`; `face up`, "
    "`face down`, `top face up`, `private`; `in any order`; `for each player`, `for each team`; "
    '`shaped (" X", "X X")`.',
    own_types=(tree.Text,),
)
COUNTERS = Schema(
    "counters",
    "What the game remembers: a number, a condition, a player or cards. Everyone knows it.",
    own_lines="A name and its first value, then perhaps `, for each player`, `team` or `pile`, and "
    "`, for the turn`, `, for the stage` or `, for the game`. Otherwise it lasts for the hand.",
    own_types=(tree.Text,),
)

_SIGHTS = {sight.name.lower().replace("_", " "): sight for sight in Sight}
_OWNERS = {f"for {owner.value}": owner for owner in Owner}
_LASTING = {f"for {lasting.value}": lasting for lasting in Lasting}
_SIZE = re.compile(r"(?:(.+?)\s+piles?)?(?:(?:^|\s+of\s+)at\s+most\s+(.+?)\s+cards?)?", re.I | re.S)
_TRAIT = re.compile(r'(?:"[^"]*"|\((?:"[^"]*"|[^()]|\([^()]*\))*\)|[^,])+')
_HAND = "hand"


@dataclass
class _Draft:
    name: str
    sight: Sight = Sight.FACE_UP
    owner: Owner = Owner.TABLE
    is_ordered: bool = True
    room: int = MOST_CARDS
    spots: list[tuple[int, int]] = field(default_factory=lambda: [(0, 0)])


def read_layout(build: Build) -> Plan:
    game, resolved = build.expressions.game, build.resolved
    plan = game.plan = Plan(has_tricks="turns: trick end" in resolved.sections)
    drafts: dict[str, _Draft] = {}
    if resolved.line("deal", "each"):
        drafts[_HAND] = _Draft(_HAND, Sight.PRIVATE, Owner.PLAYER, is_ordered=False)
    for line in resolved.lines("places"):
        drafts[line.name.key] = _Draft(line.name.written)
        with build.gathering():
            _read_place(build, drafts[line.name.key], line.value.span)
    plan.rows = sum(
        len(draft.spots) * len(set(owners_of(draft.owner, game.teams))) for draft in drafts.values()
    )
    if plan.rows > MOST_PLACED_PILES:
        cause = f"these places have {plan.rows:,} piles, and the limit is {MOST_PLACED_PILES}"
        raise mistake(resolved.headings["places"].span, cause)
    for key, draft in drafts.items():
        owners = owners_of(draft.owner, game.teams)
        rows = {owner: _add_row(plan, draft, owners, owner) for owner in sorted(set(owners))}
        plan.places[key] = Place(draft.name, draft.owner, tuple(rows[owner] for owner in owners))
    for line in resolved.lines("counters"):
        with build.gathering():
            plan.add_counter(line.name.key, _counter(build, line), game.teams)
    plan.combinations = {line.name.key: line for line in resolved.lines("combinations")}
    _check_names(build)
    return plan


def _check_names(build: Build) -> None:
    homes: dict[str, str] = {}
    for section in ("names", "places", "counters"):
        for line in build.resolved.lines(section):
            if (home := homes.setdefault(line.name.key, section)) != section:
                cause = f"`{line.name.written}` is also a line of `[{home}]`"
                raise mistake(line.name.span, cause, "Give one of them another name.")


def _traits(span: Span) -> Iterator[Span]:
    for found in _TRAIT.finditer(without_comments(span.text)):
        if text := found[0].strip():
            start = found.start() + found[0].index(text)
            yield span.part(start, start + len(text))


def _expression(span: Span) -> tree.Expr:
    value, _ = parse_value(span, without_comments(span.text))
    if not isinstance(value, tree.Expr):
        raise mistake(span, "a plain value is needed here")
    return value


def _size(build: Build, span: Span, what: str, least: int, most: int) -> int:
    number = build.expressions.constant(_expression(span), Kind.NUMBER)
    if number not in range(least, most + 1):
        raise mistake(span, f"the number of {what} has to be a whole number from {least} to {most}")
    return int(number)


def _read_place(build: Build, draft: _Draft, span: Span) -> None:
    for trait in _traits(span):
        key = fold(trait.text)
        if key in _SIGHTS:
            draft.sight = _SIGHTS[key]
        elif key in _OWNERS and _OWNERS[key] != Owner.PILE:
            draft.owner = _OWNERS[key]
        elif key == "in any order":
            draft.is_ordered = False
        elif key.startswith("shaped"):
            rows = re.findall(r'"([^"]*)"', without_comments(trait.text))
            draft.spots = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != " "]
            draft.room = 1
            if not draft.spots:
                raise mistake(trait, "this shape has no card", 'Draw its rows: `shaped (" X", "X X")`.')
        elif size := _SIZE.fullmatch(trait.text):
            if size[1]:
                piles = _size(build, trait.part(*size.span(1)), "piles", 0, MOST_PLACED_PILES)
                draft.spots = [(2 * pile, 0) for pile in range(piles)]
            if size[2]:
                draft.room = _size(build, trait.part(*size.span(2)), "cards", 1, MOST_CARDS)
        else:
            mend = did_you_mean(key, [*_SIGHTS, *_OWNERS, "in any order"], PLACES.own_lines)
            mend = f"Write `{key} piles`, and deal cards under `[deal]`." if key.isdecimal() else mend
            raise mistake(trait, f"a place cannot be `{trait.brief}`", mend)
    if draft.sight == Sight.PRIVATE:
        draft.is_ordered, draft.owner = False, Owner.PLAYER if draft.owner == Owner.TABLE else draft.owner
    if draft.sight == Sight.TOP_FACE_UP and not draft.is_ordered:
        raise mistake(span, "cards `in any order` have no top", "Write `face up` or `face down`.")


def _add_row(plan: Plan, draft: _Draft, owners: tuple[int, ...], owner: int) -> Row:
    numbers = dict(zip(draft.spots, range(len(plan.piles), MOST_PLACED_PILES), strict=False))
    if plan.rows == NO_PILE:  # which stays empty
        plan.rows += 1
    if len(numbers) == 1:
        row = len(plan.piles)
    else:
        row, plan.rows = plan.rows, plan.rows + 1
    twins = set_of(numbers.values())
    whose = {Owner.TABLE: "", Owner.PLAYER: f" of seat {owner}", Owner.TEAM: f" of team {owner}"}[draft.owner]
    seats = set_of(seat for seat, its in enumerate(owners) if its == owner and draft.owner != Owner.TABLE)
    for index, (x, y) in enumerate(numbers):
        covers, covered_by = (
            set_of(numbers[spot] for spot in ((x - 1, row), (x + 1, row)) if spot in numbers)
            for row in (y - 1, y + 1)
        )
        name = (f"{singular(draft.name)} {index + 1}" if len(numbers) > 1 else draft.name) + whose
        plan.told_apart |= twins if y else 0
        traits = draft.room, draft.sight, seats, draft.is_ordered
        plan.piles.append(Pile(name, draft.name, row, *traits, covers, covered_by, twins, x, y))
    return Row(twins, row)


def _counter(build: Build, line: tree.Line) -> Counter:
    traits, owner, lasting = list(_traits(line.value.span)), Owner.TABLE, Lasting.HAND
    while len(traits) > 1 and (key := fold(traits[-1].text)).startswith("for "):
        if key not in _OWNERS | _LASTING:
            mend = did_you_mean(key, _OWNERS | _LASTING, COUNTERS.own_lines)
            raise mistake(traits[-1], f"a counter cannot be `{traits[-1].brief}`", mend)
        owner, lasting = _OWNERS.get(key, owner), _LASTING.get(key, lasting)
        traits.pop()
    if not traits:
        raise mistake(line.value.span, "this counter has no first value", "Write `0`, `no` or `nothing`.")
    start = _expression(traits[0].part(0, traits[-1].end - traits[0].start))
    kind = build.expressions.value(start, None, Scope(build.expressions.game, None)).kind
    if kind == Kind.CARDS and owner == Owner.PILE:
        raise mistake(line.value.span, "a counter for each pile cannot hold cards")
    return Counter(line.name.written, kind.name, owner, lasting, (), start)
