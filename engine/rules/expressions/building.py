"""Checks the types of an expression, and builds its graph for one player."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from trionfi.base.problems import Problem, Span, did_you_mean, mistake, warning
from trionfi.base.text import fold, numeral
from trionfi.engine.rules.basics import UNSAYABLE, Cards
from trionfi.engine.rules.cards.deck import TRUMPS
from trionfi.engine.rules.cards.ranges import cards_between
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Owner
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions.arguments import Arguments
from trionfi.engine.rules.expressions.card_order import beating
from trionfi.engine.rules.expressions.functions import FUNCTIONS
from trionfi.engine.rules.expressions.names import Names, check_known, check_visible
from trionfi.engine.rules.expressions.piles import is_end_card, needed_piles, plan_of, query
from trionfi.engine.rules.expressions.scope import Kind, Outline, Scope, Value
from trionfi.engine.rules.expressions.words import Extent, word_called
from trionfi.grammar import tree

MOST_DEPTH = 150  # of an expression, with the names that it uses written out
_STEPS_ON_A_STACK = 40  # each takes up to a dozen of the 1,000 frames that Python allows a thread

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE}
_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MENDS = {
    (Kind.CARDS, Kind.NUMBER): "Did you mean `count({})` or `points({})`?",
    (Kind.CARDS, Kind.CONDITION): "Did you mean `any {}` or `holding({})`?",
    (Kind.CARDS, Kind.PLAYER): "Did you mean `holder({})`?",
    (Kind.NUMBER, Kind.CONDITION): "Compare it with something, as in `{} > 0`.",
    (Kind.NUMBER, Kind.PLAYER): "Players have names such as `dealer`, `after dealer` and `left`.",
    (Kind.CONDITION, Kind.PLAYER): "Did you mean `who({})`?",
}


class Expressions:
    """Compiles the expressions of one game."""

    def __init__(self, game: Outline) -> None:
        self.game = game
        self.graph = game.graph
        self.names = Names(game, self)
        self._built: dict[tuple[tree.Expr, Scope, Kind | None], Value] = {}
        self._depth = 0
        self.warnings: list[Problem] = []

    def node(self, expr: tree.Expr, kind: Kind, at: Scope) -> Node:
        """The expression as a value of that kind."""
        return self._convert(self.value(expr, kind, at), kind, at, expr.span)

    def condition(self, expr: tree.Expr | None, at: Scope) -> Node:
        """A line's `when`. Without one, it always holds."""
        return self.node(expr, Kind.CONDITION, at) if expr else self.graph.one

    def constant(self, expr: tree.Expr, kind: Kind, at: Scope | None = None) -> float:
        """A value that is the same in every game."""
        node = self.node(expr, kind, at or Scope(self.game, None))
        if not node.is_constant:
            raise mistake(expr.span, "this has to be fixed before the game starts", UNSAYABLE)
        constant: float = node.constant
        return constant

    def cards(self, expr: tree.Expr) -> Cards:
        return int(self.constant(expr, Kind.CARDS))

    def value(self, expr: tree.Expr, wanted: Kind | None, at: Scope) -> Value:
        """`wanted` only settles what reads two ways, such as `10`: a number, or the tens."""
        key = (expr, at, wanted)
        if value := self._built.get(key):
            return value
        if self._depth > MOST_DEPTH:
            raise mistake(expr.span, f"names and values nest more than {MOST_DEPTH} deep, the limit")
        # A setting that goes by the hand's number is worked out for each of up to 1,000 hands.
        self.graph.note_expression(expr.span, 1 if at.hand_number is None else 0.1)
        self._depth += 1
        try:
            if self._depth % _STEPS_ON_A_STACK:
                value = self._build(expr, wanted, at)
            else:
                with ThreadPoolExecutor(1) as fresh_stack:
                    value = fresh_stack.submit(self._build, expr, wanted, at).result()
        finally:
            self._depth -= 1
        if isinstance(expr, tree.Name | tree.Call):
            check_visible(value.node, expr.span, at)
        self._built[key] = value
        return value

    def _convert(self, value: Value, kind: Kind, at: Scope, span: Span) -> Node:
        if value.kind == kind or (value.kind, kind) == (Kind.CONDITION, Kind.NUMBER):
            return value.node
        if (value.kind, kind) == (Kind.PLAYER, Kind.CONDITION):
            return self.graph.equals(value.node, at.seat)
        if (value.kind, kind) == (Kind.NUMBER, Kind.BIDS):
            return self.graph.apply(Op.BETWEEN, value.node, value.node)
        mend = _MENDS.get((value.kind, kind), "").replace("{}", span.brief)
        if (value.kind, kind) == (Kind.CARDS, Kind.NUMBER) and fold(span.text) in _SPELLED:
            mend = f"Write a number in digits: `{_SPELLED.index(fold(span.text)) + 2}`."
        if (value.kind, kind) == (Kind.NUMBER, Kind.CONDITION) and value.node.is_constant:
            mend = (
                f"Compare something with it, as in `running score >= {span.brief}`; or write `yes` or `no`."
            )
        if fold(span.text).startswith("previous ") and value.kind == Kind.NUMBER and not value.node.operands:
            mend = "`previous` gives a number from the hand before."
        raise mistake(span, f"`{span.brief}` is {value.kind.value}, but {kind.value} is needed here", mend)

    def _build(self, expr: tree.Expr, wanted: Kind | None, at: Scope) -> Value:
        match expr:
            case tree.Number() if wanted == Kind.CARDS:
                return self.names.cards(numeral(expr.value), expr.span)
            case tree.Number():
                return Value(Kind.NUMBER, self.graph.number(expr.value))
            case tree.Name(key="face value") if at.face_value is not None and expr.key not in self.game.names:
                return self._build(tree.Number(expr.span, at.face_value), wanted, at)
            case tree.Name():
                return self.names.value(expr, wanted, at)
            case tree.Group():
                return self.value(expr.inner, wanted, at)
            case tree.Call():
                return self._call(expr, wanted, at)
            case tree.Unary():
                return self._unary(expr, at)
            case tree.Binary():
                return self._binary(expr, wanted, at)
            case tree.Chain():
                tests = zip(expr.items, expr.operators, expr.items[1:], strict=False)
                return Value(
                    Kind.CONDITION, self.graph.reduce(Op.MIN, (self._compare(*t, at) for t in tests))
                )
            case tree.Listing():
                return self._listing(expr, wanted, at)
            case tree.Choice():
                condition = self.node(expr.condition, Kind.CONDITION, at)
                kind, (then, otherwise) = self._branches([expr.then, expr.otherwise], wanted, at)
                return Value(kind, self.graph.choose(condition, then, otherwise))
        assert isinstance(expr, tree.Table)
        return self._table(expr, wanted, at)

    def alike(self, exprs: list[tree.Expr], wanted: Kind | None, at: Scope) -> tuple[Kind, list[Node]]:
        """Expressions that have to be of one kind."""
        if wanted is None:
            kinds = [self.value(expr, None, at).kind for expr in exprs]
            wanted = next(
                kind for kind in (Kind.CARDS, Kind.NUMBER, Kind.CONDITION, Kind.PLAYER) if kind in kinds
            )
        return wanted, [self.node(expr, wanted, at) for expr in exprs]

    def _branches(self, exprs: list[tree.Expr], wanted: Kind | None, at: Scope) -> tuple[Kind, list[Node]]:
        """What follows `of` is tried as cards, but may be a choice of players."""
        are_players = wanted == Kind.CARDS and self.value(exprs[0], wanted, at).kind == Kind.PLAYER
        return self.alike(exprs, Kind.PLAYER if are_players else wanted, at)

    def _listing(self, expr: tree.Listing, wanted: Kind | None, at: Scope) -> Value:
        if wanted == Kind.NUMBER:
            mend = (
                "Write a half as `0.5`, and a thousand as `1000`. Put an `if` inside a list in parentheses."
            )
            raise mistake(expr.span, "this is a list, but one number is needed here", mend)
        kind = wanted if wanted in (Kind.BIDS, Kind.CONDITION) else Kind.CARDS
        nodes = [self.node(item, kind, at) for item in expr.items]
        if kind != Kind.CONDITION:
            return Value(kind, self.graph.reduce(Op.EITHER, nodes))
        if any(self.value(item, kind, at).kind != Kind.PLAYER for item in expr.items):
            raise mistake(expr.span, "a comma does not join conditions", "Write `and` or `or`.")
        return Value(kind, self.graph.reduce(Op.MAX, nodes))

    def _call(self, expr: tree.Call, wanted: Kind | None, at: Scope) -> Value:
        name = expr.function
        if name.key not in FUNCTIONS:
            mend = did_you_mean(name.key, FUNCTIONS, "Is `of`, `*` or a comma missing before the `(`?")
            raise mistake(name.span, f"there is no function called `{name.written}`", mend)
        function = FUNCTIONS[name.key]
        check_known(name, function.phase, at, function.with_places)
        return function.build(Arguments(expr, function.usage, self, wanted), at)

    def _unary(self, expr: tree.Unary, at: Scope) -> Value:
        graph, operand = self.graph, expr.operand
        match expr.operator:
            case "+" | "-":
                number = self.node(operand, Kind.NUMBER, at)
                return Value(Kind.NUMBER, graph.apply(_ARITHMETIC[expr.operator], graph.zero, number))
            case "not":
                return Value(Kind.CONDITION, graph.negated(self.node(operand, Kind.CONDITION, at)))
            case "after":
                return Value(Kind.PLAYER, at.after(self.node(operand, Kind.PLAYER, at)))
            case "previous":
                return self.names.previous(expr, at)
        cards = self.node(operand, Kind.CARDS, at)
        if cards.constant and self._is_fixed(operand, at):
            raise mistake(
                expr.span,
                f"`{expr.span.brief}` asks about the whole deck, so its answer never changes",
                f"Did you mean `{expr.operator} {operand.span.brief} of hand`?",
            )
        some = graph.apply(Op.ANY, cards)
        return Value(Kind.CONDITION, some if expr.operator == "any" else graph.negated(some))

    def _is_fixed(self, cards: tree.Expr, at: Scope) -> bool:
        """Whether a set is the same at every moment of a trick, and not only at this one."""
        return all(
            self.node(cards, Kind.CARDS, other) is self.node(cards, Kind.CARDS, at) for other in at.moments()
        )

    def _binary(self, expr: tree.Binary, wanted: Kind | None, at: Scope) -> Value:
        graph, operator = self.graph, expr.operator
        if operator == "of":
            return self._of(expr, wanted, at)
        if operator == "..":
            return self._range(expr, wanted, at)
        if operator == "or" and wanted == Kind.CARDS and self.game.plan:  # as in `play only up or down`
            return self._listing(tree.Listing(expr.span, (expr.left, expr.right)), wanted, at)
        if operator in ("and", "or"):
            if wanted in (Kind.CARDS, Kind.BIDS):
                things = wanted.name.lower()
                cause = f"`{operator}` joins conditions, not {things}"
                raise mistake(expr.span, cause, f"Join {things} with a comma.")
            _, conditions = self.alike([expr.left, expr.right], Kind.CONDITION, at)
            return Value(Kind.CONDITION, (graph.both if operator == "and" else graph.either)(*conditions))
        if operator in _ARITHMETIC:
            if wanted == Kind.CARDS:
                mend = "Join cards with a comma, leave some out with `except`, and write a range as `2..5`."
                raise mistake(expr.span, f"`{operator}` works on numbers, but cards are needed here", mend)
            _, (left, right) = self.alike([expr.left, expr.right], Kind.NUMBER, at)
            if operator == "/" and right is graph.zero and at.is_general:
                raise mistake(expr.right.span, "this divides by zero", "Divide by another number.")
            return Value(Kind.NUMBER, graph.apply(_ARITHMETIC[operator], left, right))
        kind = Kind.BIDS if (wanted, operator) == (Kind.BIDS, "except") else Kind.CARDS
        _, sets = self.alike([expr.left, expr.right], kind, at)
        if operator == "above" and self.game.plan and self.game.plan.has_tricks:
            return Value(kind, graph.apply(Op.BOTH, sets[0], beating(sets[1], at, self)))
        if operator == "above":
            return Value(kind, graph.apply(Op.ABOVE, *sets, at.trump_cards()))
        return Value(kind, graph.apply(Op.EXCEPT, *sets))

    def _of(self, expr: tree.Binary, wanted: Kind | None, at: Scope) -> Value:
        """`kings of hand` is the cards that are both; `hand of taker` is that player's."""
        graph, right = self.graph, self.value(expr.right, Kind.CARDS, at)
        if right.kind == Kind.PLAYER:
            return self._for_player(expr, right.node, wanted, at)
        if self.game.plan and (value := self._of_piles(expr, right.node, at)):
            return value
        first = expr.left
        if right.node.is_constant and isinstance(first, tree.Binary) and first.operator == "above":
            # In `trumps above king of cups` the suit belongs to the king.
            span = replace(expr.span, start=first.right.span.start)
            card = tree.Binary(span, first.right, "of", expr.right)
            if self.node(first.right, Kind.CARDS, at).is_constant:
                return self.value(tree.Binary(expr.span, first.left, "above", card), wanted, at)
        trumps = self.game.deck.names.get(TRUMPS)
        if trumps and right.node.constant == trumps and isinstance(expr.left, tree.Number):
            return self.names.cards(f"trump {numeral(expr.left.value)}", expr.span)
        _, (left, others) = self.alike([expr.left, expr.right], Kind.CARDS, at)
        if left.constant and others.constant and not left.constant & others.constant:
            mend = "`a of b` is the cards that are both. A bare rank never means a trump: write `trump 5`."
            raise mistake(expr.span, f"the deck has no `{expr.span.brief}`", mend)
        return Value(Kind.CARDS, graph.apply(Op.BOTH, left, others))

    def _of_piles(self, expr: tree.Binary, place: Node, at: Scope) -> Value | None:
        """A counter that each pile has, or `top 3 of stock`. None for anything else."""
        plan, first = plan_of(at), expr.left
        counter = plan.counters.get(first.key) if isinstance(first, tree.Name) else None
        if counter and counter.owner == Owner.PILE:
            piles = needed_piles(at, place, expr.right.span)
            return Value(Kind[counter.kind], query(self.graph, Query.COUNTED, piles, counter.cells[0]))
        if amount := self._top_amount(first, at):
            piles = needed_piles(at, place, expr.right.span)
            return Value(Kind.CARDS, query(self.graph, Query.TOP, piles, amount))
        return None

    def _top_amount(self, expr: tree.Expr, at: Scope) -> Node | None:
        """Of `top 3`, `top card`, `top n` or `top (n + 1)`."""
        if isinstance(expr, tree.Call) and expr.function.key == "top":
            amount, *more = (self.value(each, None, at) for each in expr.arguments)
            return amount.node if amount.kind == Kind.NUMBER and not more else None
        own = (*self.game.names, *plan_of(at).places, *plan_of(at).counters)
        if not (isinstance(expr, tree.Name) and expr.key.startswith("top ")) or expr.key in own:
            return None
        word = expr.key.removeprefix("top ")
        span = expr.span.part(len(expr.span.text) - len(word), len(expr.span.text))
        number = tree.Number(span, float(word)) if word.isdecimal() else tree.Name(span, word)
        return self.graph.one if word in ("card", "cards") else self.node(number, Kind.NUMBER, at)

    def _for_player(self, expr: tree.Binary, player: Node, wanted: Kind | None, at: Scope) -> Value:
        wanted = wanted if wanted == Kind.CARDS else None
        kind, mine = self.value(expr.left, wanted, replace(at, viewer=None))
        if mine.constant and kind == Kind.CARDS:
            mend = f"Did you mean `{expr.left.span.brief} of hand of {expr.right.span.brief}`?"
            raise mistake(expr.span, f"`{expr.left.span.brief}` is the same for every player", mend)
        for_nobody = {Kind.CARDS: self.graph.nothing, Kind.PLAYER: self.graph.nobody}
        none = for_nobody.get(kind, self.graph.zero)
        theirs = at.for_player(player, lambda other: self.value(expr.left, wanted, other).node, none)
        return Value(kind, theirs)

    def _range(self, expr: tree.Binary, wanted: Kind | None, at: Scope) -> Value:
        if wanted == Kind.BIDS:
            _, ends = self.alike([expr.left, expr.right], Kind.NUMBER, at)
            if all(isinstance(end, tree.Number) for end in (expr.left, expr.right)):
                ends.sort(key=lambda end: end.constant)
            return Value(Kind.BIDS, self.graph.apply(Op.BETWEEN, *ends))
        if wanted == Kind.NUMBER:
            raise mistake(
                expr.span, "this is a range, but one number is needed here", "To try each, use `--vary`."
            )
        cards = cards_between(expr, self.game.deck, self.cards)
        if not cards:
            raise mistake(expr.span, f"the deck has no cards in `{expr.span.brief}`")
        return Value(Kind.CARDS, self.graph.cards(cards))

    def _compare(self, left: tree.Expr, operator: str, right: tree.Expr, at: Scope) -> Node:
        graph = self.graph
        if operator in ("=", "!="):
            kinds = {self.value(side, None, at).kind for side in (left, right)}
            if kinds == {Kind.CARDS, Kind.NUMBER}:
                mend = "Write `count(cards) = 2` for how many, or `any 2 of cards` for a deuce."
                raise mistake(left.span, "this compares a set of cards with a number", mend)
            kind, sides = self.alike([left, right], None, at)
            for one, other in ((left, right), (right, left)) if kind == Kind.CARDS else ():
                self._check_sizes(one, "any" if operator == "=" else "no", other, at)
            equal = graph.apply(Op.SAME if kind == Kind.CARDS else Op.EQUAL, *sides)
            return equal if operator == "=" else graph.negated(equal)
        _, sides = self.alike([left, right], Kind.NUMBER, at)
        less = graph.apply(Op.LESS, *(sides if operator in ("<", ">=") else reversed(sides)))
        return graph.negated(less) if operator.endswith("=") else less

    def _extent(self, cards: tree.Expr) -> Extent | None:
        name = part.function if isinstance(part := tree.ungrouped(cards), tree.Call) else part
        if not isinstance(name, tree.Name) or name.key in self.game.names:
            return None
        if name.key == "played card":  # a counter of `tricks.rules`, and no word
            return Extent.ONE
        entry = word_called(name.key) or FUNCTIONS.get(name.key)
        return entry.extent if entry else None

    def _check_sizes(self, one: tree.Expr, asking: str, other: tree.Expr, at: Scope) -> None:
        """`the card = queens` asks for all four. A game without places may say so, as it always could."""
        card, cards = (self.node(each, Kind.CARDS, at) for each in (one, other))
        is_one = self._extent(one) == Extent.ONE or (self.game.plan and is_end_card(at, card))
        if is_one and (self._extent(other) == Extent.SORT or (cards.constant or 0).bit_count() > 1):
            cause = f"`{one.span.brief}` is one card, so it is never all of `{other.span.brief}`"
            mend = f"Write `{asking} {other.span.brief} of {one.span.brief}`."
            if self.game.plan:
                raise mistake(other.span, cause, mend)
            self.warnings.append(warning(other.span, cause, mend))

    def _table(self, expr: tree.Table, wanted: Kind | None, at: Scope) -> Value:
        graph = self.graph
        kind, values = self._branches([value for _, value in expr.entries], wanted, at)
        by_cards = self.value(expr.key, None, at).kind == Kind.CARDS
        key = self.node(expr.key, Kind.CARDS if by_cards else Kind.NUMBER, at)
        otherwise = graph.nothing if values[0].is_set else graph.number(math.nan)
        cases: list[tuple[Node, Node]] = []
        for (entry, _), value in zip(expr.entries, values, strict=True):
            if entry is None:
                otherwise = value
                continue
            test = self._entry_test(entry, key, at)
            if not test.is_constant and any(test is earlier for earlier, _ in cases):
                raise mistake(entry.span, "the table has this entry twice", "Remove one of them.")
            cases.append((test, value))
        self._check_every_contract(expr, key, at)
        return Value(kind, graph.first(cases, otherwise))

    def _entry_test(self, entry: tree.Expr, key: Node, at: Scope) -> Node:
        graph = self.graph
        if key.is_set:
            return at.meets(key, self.node(entry, Kind.CARDS, at))
        if tree.is_range(entry):
            _, ends = self.alike([entry.left, entry.right], Kind.NUMBER, at)
            below = graph.apply(Op.LESS, key, graph.apply(Op.MIN, *ends))
            return graph.negated(graph.either(below, graph.apply(Op.LESS, graph.apply(Op.MAX, *ends), key)))
        return graph.apply(Op.EQUAL, key, self.node(entry, Kind.NUMBER, at))

    def _check_every_contract(self, expr: tree.Table, key: Node, at: Scope) -> None:
        entries = [entry for entry, _ in expr.entries if entry]
        if key is not at.integer("contract") or len(entries) < len(expr.entries):
            return
        for name, value in self.game.contracts.items():
            tests = (self._entry_test(entry, self.graph.number(value), at) for entry in entries)
            if all(test is self.graph.zero for test in tests):
                raise mistake(
                    expr.span, f"this table has no entry for `{name}`", f"Add `{name}: …` or `else: …`."
                )
