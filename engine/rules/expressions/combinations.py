"""`[combinations]`: cards that go together, and the functions that look for them."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import replace

from trionfi.base.problems import RulesError, did_you_mean, mistake
from trionfi.base.text import fold
from trionfi.engine.rules.basics import EVERYTHING, MOST_CARDS, grouped
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import DraftCombination, DraftPart, DraftShape, Run
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions.arguments import Arguments
from trionfi.engine.rules.expressions.piles import needed_piles, plan_of, query
from trionfi.engine.rules.expressions.qualities import RUNS, SAME, qualities_of
from trionfi.engine.rules.expressions.scope import Kind, Scope, Value
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree

MOST_SHAPES = 200
_KIN = (*SAME, "different ranks", "different suits")
_QUALITIES = (*_KIN, *RUNS, "natural cards", "suits ignored", "their points")
_Compile = Callable[[tree.Expr, Kind, Scope], Node]

SCHEMA = Schema(
    "combinations",
    "Cards that go together. A move chooses one with `a NAME of …`, and functions such as `forms` find them.",
    (
        Setting(
            "wild", "jokers", "Cards that stand for any other in a match of ranks or suits.", "nothing"
        ).told("A card is wild if it is {one}: it stands for any other card."),
    ),
    "A match: `pairs: match 2 with same rank`, `fifteens: match 2 or more adding to 15`, "
    "`chains: match 3 or more pairs with neighbouring ranks`, `match king + queen with same suit`. After "
    f"`with`, joined by `and`: {', '.join(f'`{quality}`' for quality in _QUALITIES)}. Or other combinations: "
    "`full house: triple + pair`, `melds: sets or runs`, and from the best, `hands: flush > pair`.",
    (tree.Match, tree.Expr),
)


def line_called(at: Scope, key: str) -> tree.Line | None:
    """In the singular or the plural."""
    lines = plan_of(at).combinations
    forms = (key, f"{key}s", f"{key}es", key.removesuffix("s"))
    return next((lines[form] for form in forms if form in lines and form != "wild"), None)


def combination_of(line: tree.Line, at: Scope, node: _Compile) -> int:
    """Its number among the game's combinations."""
    combination, known = DraftCombination(tuple(_Reader(at, node).line(line))), plan_of(at).in_use
    if combination not in known:
        known.append(combination)
    return known.index(combination)


def check_line(line: tree.Line, at: Scope, node: _Compile) -> None:
    """Also of one that no rule uses."""
    if line.name.key != "wild":
        _Reader(at, node).line(line)


class _Reader:
    def __init__(self, at: Scope, node: _Compile) -> None:
        self._at, self._node, self._open = at, node, list[tree.Line]()
        self.line = functools.cache(self._line)  # a poker hand names the same few lines again and again

    def _line(self, line: tree.Line) -> list[DraftShape]:
        if line in self._open:
            raise mistake(line.name.span, f"`{line.name.written}` is made of itself")
        if not isinstance(line.value, tree.Match | tree.Expr):
            raise RulesError([])  # reported as out of place
        self._open.append(line)
        shapes = self._match(line.value) if isinstance(line.value, tree.Match) else self._joined(line.value)
        self._open.pop()
        return shapes

    def _joined(self, expr: tree.Expr) -> list[DraftShape]:
        expr = tree.ungrouped(expr)
        if isinstance(expr, tree.Name) and (line := line_called(self._at, expr.key)):
            return self.line(line)
        shapes: list[DraftShape] = []
        if isinstance(expr, tree.Chain) and set(expr.operators) == {">"}:
            for item in reversed(expr.items):
                below = max((shape.kind for shape in shapes), default=0)
                shapes = [replace(shape, kind=below + shape.kind) for shape in self._joined(item)] + shapes
        elif isinstance(expr, tree.Binary) and expr.operator == "+":
            pairs = itertools.product(self._joined(expr.left), self._joined(expr.right))
            shapes = [DraftShape(one.parts + other.parts) for one, other in pairs]
        elif isinstance(expr, tree.Listing) or (isinstance(expr, tree.Binary) and expr.operator == "or"):
            items = expr.items if isinstance(expr, tree.Listing) else (expr.left, expr.right)
            shapes = sorted((shape for item in items for shape in self._joined(item)), key=lambda s: -s.kind)
        else:
            mend = did_you_mean(
                expr.span.text, plan_of(self._at).combinations, "Write it under `[combinations]`."
            )
            cause = f"there is no combination called `{expr.span.brief}`"
            raise mistake(expr.span, cause, mend, missing=fold(expr.span.text))
        if len(shapes) > MOST_SHAPES:
            raise mistake(expr.span, f"this has more than {MOST_SHAPES} forms, which is the limit")
        return shapes

    def _match(self, match: tree.Match) -> list[DraftShape]:
        at, graph, deck = self._at, self._at.graph, self._at.game.deck
        qualities = qualities_of(match, _QUALITIES)
        run = max((RUNS[quality] for quality in qualities if quality in RUNS), default=Run.NONE)
        takes_wild = "natural cards" not in qualities and not match.total and (run or {*qualities} & {*_KIN})
        wild = plan_of(at).combinations.get("wild") if takes_wild else None
        names = [
            face.identity[1] if "suits ignored" in qualities and face.is_plain else face.name
            for face in deck.faces
        ]
        alike = grouped(names)
        part = DraftPart(
            least=1,
            most=1,
            width=1,
            cards=graph.cards(deck.everything),
            wild=self._node(tree.expression_of(wild), Kind.CARDS, at) if wild else graph.nothing,
            total=self._node(match.total, Kind.NUMBER, at) if match.total else None,
            kin=plan_of(at).add_table(_kin(at, qualities)),
            alike=plan_of(at).add_table([alike[name] for name in names]),
            run=run,
            is_one_rank="same rank" in qualities,
            adds_points="their points" in qualities,
        )
        if match.count is None:
            return self._one_of_each(match, part, qualities)
        if match.count.value not in range(1, len(deck.faces) + 1):
            raise mistake(match.count.span, f"a match has from 1 to {len(deck.faces)} cards")
        inner = line_called(at, match.cards.key) if isinstance(match.cards, tree.Name) else None
        if inner and inner not in self._open:
            group, *others = (each for shape in self.line(inner) for each in shape.parts)
            if others or not (run and group.is_one_rank and group.least == group.most):
                cause = "a match of combinations is a run of sets of one size"
                raise mistake(
                    match.span, cause, "Write `match 3 pairs with neighbouring ranks`, or `pair + pair`."
                )
            part = replace(part, width=group.least, cards=group.cards, alike=group.alike, wild=graph.nothing)
        elif match.cards:
            part = replace(part, cards=self._node(match.cards, Kind.CARDS, at))
        least = int(match.count.value) * part.width
        return [DraftShape((replace(part, least=least, most=MOST_CARDS if match.or_more else least),))]

    def _one_of_each(self, match: tree.Match, part: DraftPart, qualities: list[str]) -> list[DraftShape]:
        assert match.cards
        graph, deck = self._at.graph, self._at.game.deck
        if set(qualities) - {"same suit"}:
            raise mistake(match.span, "say how many cards", "Write it like `match 3 with same rank`.")
        terms = [self._node(term, Kind.CARDS, self._at) for term in tree.terms_of(match.cards)]
        shapes = []
        for pool in deck.suits.values() if qualities else [EVERYTHING]:
            sets = (graph.apply(Op.BOTH, term, graph.cards(pool)) for term in terms)
            shapes.append(DraftShape(tuple(replace(part, cards=cards, wild=graph.nothing) for cards in sets)))
        return shapes


def _kin(at: Scope, qualities: list[str]) -> list[int]:
    """For each card, those that may join it."""
    deck = at.game.deck
    tables = {"rank": deck.same_rank, "suit": deck.same_suit, "colour": deck.same_colour}
    kin = [deck.everything] * len(deck.faces)
    for quality in {*qualities} & {*_KIN}:
        pairs = zip(kin, tables[quality.split()[1].removesuffix("s")], strict=True)
        kin = [cards & (same if quality in SAME else ~same) for cards, same in pairs]
    return kin


def finding(which: Query, gives: Kind) -> Callable[[Arguments, Scope], Value]:
    """A function of a combination and of cards, which may be given in several parts."""

    def build(arguments: Arguments, at: Scope) -> Value:
        graph, (name, *sets) = at.graph, arguments.call.arguments
        line = line_called(at, name.key) if isinstance(name, tree.Name) else None
        if not (line and sets):
            cause = f"`{arguments.call.function.key}` needs a line of `[combinations]`, and then cards"
            raise mistake(name.span, cause, did_you_mean(name.span.text, plan_of(at).combinations))
        cards = graph.reduce(Op.EITHER, (arguments.compiler.node(each, Kind.CARDS, at) for each in sets))
        number = combination_of(line, at, arguments.compiler.node)
        given = needed_piles(at, cards, sets[0].span) if which == Query.ON_TOP else cards
        # What the combination itself reads is added as 0, so that the checks see it.
        read = [graph.apply(Op.MULTIPLY, graph.zero, each) for each in numbers_read(at, number)]
        return Value(gives, query(graph, which, given, graph.reduce(Op.ADD, [graph.number(number), *read])))

    return build


def numbers_read(at: Scope, combination: int) -> list[Node]:
    """Numbers that between them depend on all that the combination does."""
    nodes = (node for node in plan_of(at).in_use[combination].nodes if not node.is_constant)
    return [at.graph.apply(Op.POINTS, node) if node.is_set else node for node in nodes]
