"""`[deal]` in a game with places: the hands first, then each place in the order written, then the rest."""

from dataclasses import replace

from trionfi.base.problems import did_you_mean, mistake
from trionfi.engine.rules.basics import MOST_CARDS, Cards, members, set_of
from trionfi.engine.rules.cards.ranges import numbers_between
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.places import Owner, Place
from trionfi.engine.rules.code.script import Do
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.writer import Label, Writer
from trionfi.grammar import tree

_Share = tuple[Do, int, int]  # how, to which piles, and how many cards or which


def write_deal(writer: Writer, at: Scope) -> None:
    resolved, graph = writer.build.resolved, at.graph
    lines = sorted(resolved.lines("deal"), key=lambda line: {"each": 0, "rest": 2}.get(line.name.key, 1))
    if not lines:
        heading = resolved.headings["places" if "places" in resolved.sections else ""]
        raise mistake(heading.span, "no cards are dealt", "Add `[deal]` with a line such as `rest: stock`.")
    # Each dealer, and each hand that is dealt differently, has a deal of its own.
    fixed = Scope(at.game, None)
    varies = any(_varies(writer, line, fixed) for line in lines)
    hands = [Scope(at.game, None, hand_number=number + 1) for number in range(at.game.hands if varies else 1)]
    deals = {
        (hand, dealer): tuple(_shares(writer, lines, hand, dealer))
        for hand in hands
        for dealer in range(at.game.players)
    }
    labels, dealt = {shares: Label() for shares in deals.values()}, Label()
    index = at.integer("dealer") if len(labels) > 1 else graph.zero
    if varies and len(labels) > 1:
        earlier = graph.apply(Op.SUBTRACT, at.integer("hand_number"), graph.one)
        index = graph.apply(Op.ADD, index, graph.apply(Op.MULTIPLY, earlier, graph.number(at.game.players)))
    writer.jump_by(at, index, [labels[shares] for shares in deals.values()])
    for shares, label in labels.items():
        writer.mark(label)
        for do, piles, amount in shares:
            cards = graph.cards(amount) if do == Do.TAKE_OUT else graph.everything
            number = graph.zero if do == Do.TAKE_OUT else graph.number(amount)
            writer.write(do, at, piles=graph.cards(piles), cards=cards, number=number)
        writer.jump(at, dealt)
    writer.mark(dealt)
    writer.write(Do.TURN_UP, at)  # of no cards: it turns up the tops


def _varies(writer: Writer, line: tree.Line, fixed: Scope) -> bool:
    expr = tree.expression_of(line)
    if line.name.key == "rest" or isinstance(expr, tree.Listing) or _is_all(expr) or tree.is_range(expr):
        return False
    return not writer.build.expressions.value(expr, None, fixed).node.is_constant


def _is_all(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Name) and expr.key == "all"


def _place(writer: Writer, name: tree.Name) -> Place:
    key, places = "hand" if name.key == "each" else name.key, writer.plan.places
    if key not in places:
        mend = did_you_mean(key, [*places, "each", "rest"], f"The places are: {', '.join(places)}.")
        raise mistake(
            name.span, f"there is no place called `{name.written}` to deal to", mend, missing=name.key
        )
    return places[key]


def _shares(writer: Writer, lines: list[tree.Line], hand: Scope, dealer: int) -> list[_Share]:
    game, shares = hand.game, list[_Share]()
    seats = [(dealer + step + 1) % game.players for step in range(game.players)]
    room, left, taken = [pile.room for pile in writer.plan.piles], len(game.deck.faces), 0
    for line in sorted(lines, key=lambda line: not _names_cards(writer, line, hand)):
        expr, is_rest = tree.expression_of(line), line.name.key == "rest"
        if not isinstance(name := expr if is_rest else line.name, tree.Name):
            raise mistake(expr.span, "`rest` names a place", "Write it like `rest: stock`.")
        place = _place(writer, name)
        rows = list(dict.fromkeys(place.rows[seat].piles for seat in seats))
        new: list[_Share] = []
        for index, piles in enumerate(rows):
            if is_rest or _is_all(expr):
                is_packet = is_rest and piles.bit_count() == 1 and place.owner == Owner.TABLE
                size = (left + len(rows) - 1 - index) // len(rows)
                new.append((Do.LAY_REST if is_packet else Do.DEAL_OUT, piles, size))
            elif _names_cards(writer, line, hand):
                at = replace(hand, seat=seats[index])
                cards = int(writer.build.expressions.constant(expr, Kind.CARDS, at))
                if cards & taken:
                    raise mistake(expr.span, f"the {game.deck.describe(cards & taken)} would be dealt twice")
                new.append((Do.TAKE_OUT, piles, cards))
                taken |= cards
            else:
                new += _counted(writer, expr, piles, hand)
        left = _fill(new, room, left, line)
        shares += new
    if left:
        cause = f"the deal leaves {left} of the {len(game.deck.faces)} cards over"
        raise mistake(lines[-1].value.span, cause, "Give them a place, as in `rest: stock`.")
    return shares


def _names_cards(writer: Writer, line: tree.Line, hand: Scope) -> bool:
    expr = tree.expression_of(line)
    ends = [end for item in tree.items_of(expr) for end in tree.ends_of(item)]
    if line.name.key == "rest" or _is_all(expr):
        return False
    return any(writer.build.expressions.value(end, None, hand).kind == Kind.CARDS for end in ends)


def _counted(writer: Writer, expr: tree.Expr, piles: Cards, hand: Scope) -> list[_Share]:
    """One number is for the whole row. Several are one for each pile, dealt across in rounds."""
    sizes: list[int] = []
    for item in tree.items_of(expr):
        ends = [writer.build.expressions.constant(end, Kind.NUMBER, hand) for end in tree.ends_of(item)]
        if any(end not in range(MOST_CARDS + 1) for end in ends):
            raise mistake(item.span, f"a number of cards is a whole number from 0 to {MOST_CARDS}")
        sizes += numbers_between(float(ends[0]), float(ends[1]), item.span)
    if len(sizes) == 1:
        return [(Do.DEAL_OUT, piles, sizes[0])]
    if len(sizes) != piles.bit_count():
        cause = f"these are {len(sizes)} numbers, for {piles.bit_count()} piles"
        raise mistake(expr.span, cause, "Give one for each pile, or one for them all together.")
    sized = list(zip(members(piles), sizes, strict=True))
    rounds = [set_of(pile for pile, size in sized if size > done) for done in range(max(sizes))]
    return [(Do.DEAL_OUT, across, across.bit_count()) for across in rounds]


def _fill(shares: list[_Share], room: list[int], left: int, line: tree.Line) -> int:
    """Deal them on paper, to see that they fit. Returns how many cards are then left."""
    sizes = [amount.bit_count() if do == Do.TAKE_OUT else amount for do, _, amount in shares]
    if sum(sizes) > left:
        cause = f"the deal does not add up: this takes {sum(sizes)} cards, but {left} are left"
        raise mistake(line.value.span, cause, "Deal fewer, or use `copies` under `[deck]`.")
    for (_, piles, _), size in zip(shares, sizes, strict=True):
        if size > sum(room[pile] for pile in members(piles)):
            cause = f"`{line.name.written}` deals more cards than there is room for"
            raise mistake(line.value.span, cause, "Deal fewer, or give the place more piles.")
        for _ in range(size):
            room[max(members(piles), key=room.__getitem__)] -= 1
    return left - sum(sizes)
