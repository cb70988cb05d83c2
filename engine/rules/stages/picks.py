"""The choices in an action: `a card of hand`, `onto a column`, `to a suit`."""

import re
from dataclasses import dataclass, field, replace

from trionfi.base.problems import did_you_mean, mistake
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.script import Pick
from trionfi.engine.rules.expressions.combinations import combination_of, line_called
from trionfi.engine.rules.expressions.piles import needed_piles, tops
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.whereabouts import Whereabouts
from trionfi.engine.rules.stages.writer import Writer
from trionfi.grammar import tree

# What can follow `a`, and what it means.
PICKS = {
    "card": (Pick.CARD, "One of them that the player can see, wherever it lies in its pile."),
    "top card": (Pick.CARD, "One of them that nothing covers."),
    "run": (Pick.RUN, "One of them that is face up, with the cards on it. Limits go by that card."),
    "pile": (Pick.PILE, "A whole pile. Limits go by its top card."),
    "blind card": (Pick.BLIND, "Unseen: the top card of one of the piles, or any card of a hand."),
    "suit": (Pick.SUIT, "All the cards of one suit. With `of`, one that those cards have."),
    "rank": (Pick.RANK, "All the cards of one rank, in the same way."),
    "number": (Pick.NUMBER, "One of these numbers, from 0 to 127: `a number of 1..10`."),
    "player": (Pick.PLAYER, "Any player; `another player` leaves out the one who chooses."),
}
_ARTICLE = re.compile(r"(?:an?|(another)) (.+)")
_KINDS = {Pick.NUMBER: Kind.NUMBER, Pick.PLAYER: Kind.PLAYER}


@dataclass(frozen=True)
class Picked:
    pick: Pick
    among: Node  # cards, or numbers
    combination: int = 0
    condition: Node | None = None  # on each choice
    rungs: dict[int, str] = field(default_factory=dict)  # of a ladder, in place of `among`

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.pick, Kind.CARDS)


def split_choice(expr: tree.Expr) -> tuple[tree.Name, tree.Expr | None] | None:
    """`a card of hand of left` as `a card` and `hand of left`; None if nothing is chosen."""
    if isinstance(expr, tree.Name):
        return (expr, None) if _ARTICLE.fullmatch(expr.key) else None
    if not (isinstance(expr, tree.Binary) and expr.operator in ("of", "except", "above")):
        return None
    if not (parts := split_choice(expr.left)):
        return None
    head, rest = parts
    if rest:
        return head, tree.Binary(replace(expr.span, start=rest.span.start), rest, expr.operator, expr.right)
    if expr.operator == "of":
        return head, expr.right
    return head, replace(expr, left=tree.Name(head.span, "all cards"))


def _noun(name: tree.Name) -> str:
    return name.key.split(maxsplit=1)[1]


def picked(writer: Writer, expr: tree.Expr, condition: tree.Expr | None, at: Scope) -> Picked | None:
    """`condition` is what follows `with`."""
    parts = split_choice(expr)
    if not parts or parts[0].key in at.game.names:
        if condition:
            raise mistake(condition.span, "`with` narrows a choice, and nothing is chosen here")
        return None
    (head, rest), graph, plan = parts, at.graph, writer.plan
    noun, trying = _noun(head), replace(at, move="choice")
    line = line_called(at, noun)
    if (rungs := plan.ladders.get(noun) or plan.ladders.get(f"{noun}s")) and not rest:
        test = writer.node(condition, Kind.CONDITION, trying) if condition else None
        return Picked(Pick.NUMBER, graph.cards(1), 0, test, rungs)
    if not line and noun not in PICKS:
        known = [*PICKS, *plan.combinations, *plan.ladders]
        mend = did_you_mean(noun, known, f"After `a` can come: {', '.join(known)}.")
        raise mistake(head.span, f"a player cannot choose `{head.written}`", mend)
    pick = Pick.COMBINATION if line else PICKS[noun][0]
    if pick == Pick.PLAYER:
        if rest:
            raise mistake(rest.span, "players are narrowed with `with`", "Write `a player with any hand`.")
        return Picked(pick, _players(writer, head.key.startswith("another"), condition, at))
    if not rest and pick not in (Pick.SUIT, Pick.RANK):
        example = "1..10" if pick == Pick.NUMBER else next(iter(plan.places), "hand")
        raise mistake(
            head.span, f"`{head.written}` of what?", f"Write it like `{head.written} of {example}`."
        )
    kind = Kind.BIDS if pick == Pick.NUMBER else Kind.CARDS
    among = writer.node(rest, kind, at) if rest else graph.cards(at.game.deck.everything)
    sight = Whereabouts(plan, at.seat)
    if line and noun in PICKS and any(pile.is_ordered for pile in sight.piles(sight.within(among))):
        cause = f"`{head.written}` means the combination `{line.name.written}` here"
        mend = f"Give that another name. Then `{head.written}` is: {PICKS[noun][1]}"
        writer.build.warn(head.span, cause, mend)
    return Picked(
        pick,
        tops(at, among) if noun == "top card" and not line else among,
        combination_of(line, at, writer.node) if line else 0,
        writer.node(condition, Kind.CONDITION, trying) if condition else None,
    )


def _players(writer: Writer, only_others: bool, condition: tree.Expr | None, at: Scope) -> Node:
    graph, seats = at.graph, at.graph.nothing
    for player in at.others() if only_others else at.everyone():
        fits = writer.condition(condition, player)
        seats = graph.apply(
            Op.EITHER, seats, graph.choose(fits, graph.cards(1 << player.seat), graph.nothing)
        )
    return seats


def target_of(writer: Writer, expr: tree.Expr, at: Scope) -> tuple[Node, bool]:
    """The piles, and whether the words ask for a choice: `a column`, `a pile of melds`."""
    parts = split_choice(expr)
    if parts and parts[0].key not in at.game.names:
        head, rest = parts
        noun = _noun(head)
        rows = (key for key in (f"{noun}s", f"{noun}es") if key in writer.plan.places)
        place = tree.Name(head.span, next(rows, noun))
        expr = rest if noun == "pile" and rest else _with_leftmost(expr, place)
    piles = needed_piles(at, writer.node(expr, Kind.CARDS, at), expr.span)
    return piles, bool(parts)


def _with_leftmost(expr: tree.Expr, name: tree.Name) -> tree.Expr:
    return replace(expr, left=_with_leftmost(expr.left, name)) if isinstance(expr, tree.Binary) else name
