"""Expressions in words."""

import re
from dataclasses import replace

from trionfi.base.text import joined, numeral, plural
from trionfi.desk.english.cards import with_article
from trionfi.desk.english.names import Names
from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.code.places import Owner
from trionfi.engine.rules.expressions.functions import FUNCTIONS, THAT_PLAYER
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.expressions.words import WORDS
from trionfi.grammar import tree

_ONE_OF = {
    "called card": "the called card",
    "turned card": "the turned-up card",
    "winning card": "the winning card",
    "trump cards": "a trump",
    "all cards": "any card",
    "led suit": "a card of the trick's suit",
}
# Functions whose phrase has no clear end, and so needs parentheses inside arithmetic.
_OPEN_ENDED = {"round", "round up", "round down", "abs", "min", "max", "most", "least", "cycle", "remainder"}
_OPEN_ENDED |= {"sum", "team", "opponents"}
_COMPARISONS = {
    "=": "is",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
_TIGHTEST = 3


class Speaker(Names):
    def _about_each(self) -> "Speaker":
        """About each player in turn, who must not be taken for one that is being spoken of already."""
        return self.about("that other player" if THAT_PLAYER in self.subject else THAT_PLAYER)

    def quantified(self, key: str, condition: tree.Expr) -> str:
        """`anyone(…)` or `everyone(…)`. "Someone" can stand only once, and not beside a denial."""
        function, each = FUNCTIONS[key], self._about_each()
        own, text = self.say(condition, Kind.CONDITION), each.say(condition, Kind.CONDITION)
        is_shared = own == self.about("someone else").say(condition, Kind.CONDITION)
        if is_shared or self.expressions.game.players == 1:
            return own
        if text.count(each.subject) == 1 and not re.search(r"\b(no|not|none|and|or|if|player,)(?!\w)", text):
            return text.replace(each.subject, function.about)
        return f"({function.phrase.format(all=text)})"

    def say(self, expr: tree.Expr, wanted: Kind | None = None) -> str:
        """Any expression. Cards are spoken of as a whole: "the kings and the Fool"."""
        if idiom := self._of_piles(expr):
            return idiom
        wanted = wanted or self.kind(expr)
        if wanted == Kind.CONDITION and self.kind(expr) == Kind.PLAYER:
            return f"{self.fill('{you} {are|is}')} {self.say(expr)}"
        if wanted == Kind.NUMBER and self.kind(expr) == Kind.CONDITION:
            return f"(1 if {self.say(expr)}, otherwise 0)"
        if wanted == Kind.CARDS and (card := self._one_card(expr)):
            return card
        match expr:
            case tree.Number():
                return f"the {plural(expr.span.text)}" if wanted == Kind.CARDS else numeral(expr.value)
            case tree.Name():
                return self._name(expr)
            case tree.Group():
                return self.say(expr.inner, wanted)
            case tree.Call():
                return self._call(expr)
            case tree.Unary():
                return self._unary(expr)
            case tree.Binary():
                return self._binary(expr, wanted)
            case tree.Chain() if wanted == Kind.CARDS:  # an order
                return joined(self._part(item, wanted) for item in expr.items)
            case tree.Chain():
                return joined(map(self._compare, expr.items, expr.operators, expr.items[1:]))
            case tree.Listing():
                return joined(
                    (self._part(item, wanted) for item in expr.items), "and" if wanted == Kind.CARDS else "or"
                )
            case tree.Choice():
                then, condition = self._part(expr.then, wanted), self.say(expr.condition, Kind.CONDITION)
                then = f"({then})" if wanted == Kind.NUMBER and " if " in then and then[0] != "(" else then
                return f"{then} if {condition}; otherwise {self.say(expr.otherwise, wanted)}"
        assert isinstance(expr, tree.Table)
        by = self.kind(expr.key)
        cases = (
            f"{self._part(value, wanted)} {f'for {self.say(key, by)}' if key else 'otherwise'}"
            for key, value in expr.entries
        )
        return f"{joined(cases, 'or')}, going by {self._part(expr.key)}"

    def _of_piles(self, expr: tree.Expr) -> str:
        """A part of a pile, or a fact about one, where that has a phrase of its own."""
        match expr:
            case tree.Binary(
                operator="of", left=tree.Call(function=tree.Name(key="top"), arguments=(size,))
            ) if self.kind(size) == Kind.NUMBER:
                return f"the top ({self.say(size)}) cards of {self.say(expr.right)}"
            case tree.Binary(operator="of") if (its := self._counter(expr.left)) and its.owner == Owner.PILE:
                holds = " holds" if its.kind == Kind.CONDITION.name else ""
                return f"“{its.name}” of {self._part(expr.right, Kind.CARDS)}{holds}"
            case tree.Binary(operator="of", left=tree.Name() as top) if top.key.startswith("top "):
                if not (self._is_own(top) or self.place(top) or self._counter(top)):
                    word = top.key.removeprefix("top ")
                    count = word if word.isdecimal() else f"“{word}”"
                    taken = "card" if word in ("1", "card") else f"{count} cards"
                    each = "each of " if self._is_several(expr.right) else ""
                    return f"the top {taken} of {each}{self.say(expr.right)}"
            case tree.Call(function=tree.Name(key=key)):
                return self._call_on_piles(key, _whole(expr))
        return ""

    def _call_on_piles(self, key: str, whole: tree.Expr) -> str:
        match key, *tree.items_of(whole):
            case "sum", tree.Name() if self.place(whole):
                return self.about("every player").say(whole)
            case "top", tree.Name(key="target"):
                return "the card that it goes on"
            case "distance", tree.Name(key="source"), tree.Name(key="target"):
                return "the number of piles that it moves to the left"
            case "top" | "bottom", *_:
                ending = "s" if self._is_several(whole) else ""
                return f"the {key} card{ending} of {self.say(whole, Kind.CARDS)}"
            case "pile", tree.Expr() as place, tree.Expr() as number:
                return f"pile number {self._part(number)} of {self.say(place)}"
            case "pile", _:
                return f"the pile that holds {self.say(whole, Kind.CARDS)}"
            case "run", _:
                return f"the cards of an unbroken run at the top of a pile, built {whole.span.text}"
            case "times", tree.Name() as move:
                return f"the number of “{move.written}” moves so far"
        return ""

    def either(self, expr: tree.Expr) -> str:
        """Where to choose from: "the columns or the waste"."""
        match expr := tree.ungrouped(expr):
            case tree.Listing():
                return joined(map(self.either, expr.items), "or")
            case tree.Binary(operator="of") if self.kind(expr.right, Kind.CARDS) == Kind.PLAYER:
                return self.about(self.say(expr.right)).either(expr.left)
            case tree.Call(function=tree.Name(key="sum")) if self._is_piles(expr):
                return self.about("any player").either(_whole(expr))
        return self._part(expr, Kind.CARDS)

    def one(self, expr: tree.Expr) -> str:
        """Any one card of a set: "a king or the Fool"."""
        if card := self._one_card(expr):
            return card
        match expr:
            case tree.Group():
                return self.one(expr.inner)
            case tree.Name() if self._word(expr) in _ONE_OF:
                return _ONE_OF[self._word(expr)]
            case tree.Name(key="led suit") if self._counter(expr):  # as `[tricks]` keeps it, with places
                return _ONE_OF[expr.key]
            case tree.Name() if built := self._built(expr):
                return f"a card that is {built}"
            case tree.Binary(operator="or"):
                first, second = self.one(expr.left), self.one(expr.right)
                if first.replace(" higher ", " lower ") == second != first:
                    return first.replace(" higher ", " higher or lower ")
                return f"{first}, or {second}"
            case tree.Name() if self._counter(expr):
                return f"a card that {self.say(expr)} stands for"
            case tree.Call(function=tree.Name(key="top" | "bottom" as end), arguments=(place,)):
                return (
                    f"{'a' if self._is_several(place) else 'the'} {end} card of {self.say(place, Kind.CARDS)}"
                )
            case tree.Call(function=tree.Name(key="run"), arguments=(way,)):
                return f"cards that are built {way.span.text} all the way to the top of their pile"
            case tree.Call(function=tree.Name(key="colour")):
                return f"a card of {self.say(expr)}"
            case tree.Call(function=tree.Name(key="one higher" | "one lower")):
                return f"a card {self.say(expr)}"
            case tree.Name() | tree.Call() | tree.Binary() if self._is_piles(expr):
                return f"a card from {self.either(expr)}"
            case tree.Listing():
                return joined(map(self.one, expr.items), "or")
            case tree.Name() | tree.Number() if noun := self._noun(expr):
                return with_article(noun)
            case tree.Binary(operator="above"):
                return f"{self.one(expr.left)} that beats {self.say(expr.right, Kind.CARDS)}"
            case tree.Binary(operator="except"):
                return f"{self.one(expr.left)} other than {self.one(expr.right)}"
            case tree.Binary(operator="of") if self.kind(expr.right, Kind.CARDS) == Kind.CARDS:
                return f"{self.one(expr.left)} {self._within(expr.right, is_anywhere=True)}"
            case tree.Call() if expr.function.key in ("highest", "lowest"):
                return self.say(expr)
        whole = self._part(expr, Kind.CARDS)
        is_place = re.match(r"the (chosen )?(suit|rank)\b|your hand", whole)
        return f"a card of {whole}" if is_place else f"one of {whole}"

    def _part(self, expr: tree.Expr, wanted: Kind | None = None, binding: int = 0) -> str:
        """A part of a longer phrase, in parentheses where it could be read in two ways."""
        expr = tree.ungrouped(expr)
        text = self.say(expr, wanted)
        expr = self._core(expr)
        is_loose = isinstance(expr, tree.Binary) and _BINDING.get(expr.operator, _TIGHTEST) < binding
        if isinstance(expr, tree.Binary) and expr.operator == "*" and self.kind(expr.right) == Kind.CONDITION:
            is_loose = False  # it has its own
        is_open = isinstance(expr, tree.Call) and expr.function.key in _OPEN_ENDED and binding > 0
        if isinstance(expr, tree.Call) and expr.function.key in ("sum", "team"):
            is_open &= not self._gathered(expr.function.key, expr.arguments[0])
        return f"({text})" if is_loose or is_open or isinstance(expr, tree.Choice | tree.Table) else text

    def _call(self, call: tree.Call) -> str:
        key, arguments = call.function.key, call.arguments
        if key not in FUNCTIONS:  # in a line that nothing uses
            return f"“{call.span.text}”"
        function = FUNCTIONS[key]
        speaker, is_of_cards = self._about_each() if function.about else self, function.takes == Kind.CARDS
        whole = _whole(call)
        if key in ("anyone", "everyone"):
            return self.quantified(key, whole)
        if key in ("team", "sum") and (short := self._gathered(key, whole)):
            return short
        binding = 0 if is_of_cards else _TIGHTEST
        kind = function.takes if isinstance(function.takes, Kind) else None
        each = [speaker._part(argument, kind, binding) for argument in arguments]
        if str(function.takes).startswith("combination"):  # whatever else has that name
            each[0] = f"“{tree.Name(arguments[0].span, '').written}”"
        if key == "cycle" and tree.is_range(whole):
            each = [
                f"{self.say(whole.left)} at first",
                f"one {self._step(whole)} each time as far as {self.say(whole.right)}",
            ]
        return self.fill(
            function.phrase,
            all=joined(each),
            first=each[0],
            last=joined(each[1:] or each),
            turns=", then ".join(each),
            one=self.one(whole) if is_of_cards else "",
            counted=self._counted(whole) if key == "count" else "",
        )

    def _counted(self, expr: tree.Expr) -> str:
        """What follows "the number of"."""
        if self._word(expr) == "the cards":
            return "cards moved"
        cards = self._part(expr, Kind.CARDS)
        if self._is_piles(expr):
            return f"cards in {cards}"
        first = expr.left if isinstance(expr, tree.Binary) and expr.operator == "of" else expr
        if isinstance(first.inner if isinstance(first, tree.Group) else first, tree.Listing):
            where = f" {self._within(expr.right)}" if isinstance(expr, tree.Binary) else ""
            return f"cards{where} that are {self.one(first)}"
        is_place = re.match(r"your |this |the (hand|talon|last|suit|rank|chosen)|[\w ]+'s ", cards)
        return f"cards in {cards}" if is_place else cards.removeprefix("the ")

    def _step(self, expr: tree.Binary) -> str:
        first, last = (self.expressions.constant(end, Kind.NUMBER) for end in (expr.left, expr.right))
        return "more" if first < last else "fewer"

    def _gathered(self, key: str, expr: tree.Expr) -> str:
        """A shorter way to say `team(x)` or `sum(x)`, where there is one."""
        if self.kind(expr) == Kind.CONDITION:
            where = self.fill(" on {your} side") if key == "team" else ""
            each = self._about_each()
            text = each.say(expr)
            if text.startswith(f"{each.subject} ") and text.count(each.subject) == 1:
                return f"the number of players{where} who {text.removeprefix(f'{each.subject} ')}"
            return f"the number of players{where} for whom ({text})"
        side = self.fill("{your} side") if key == "team" else "the table"
        if isinstance(expr, tree.Number) and expr.value == 1:
            return f"the number of players on {side}"
        if self._word(expr) == "bid":
            return f"{side}'s bid" if key == "team" else "the sum of the bids"
        return self.about(side).say(expr) if self._word(expr) and key == "team" else ""

    def _unary(self, expr: tree.Unary) -> str:
        operand = tree.ungrouped(expr.operand)
        match expr.operator:
            case "-" | "+":
                sign = expr.operator if isinstance(operand, tree.Number) else f"{_SIGNS[expr.operator]} "
                return sign + self._part(operand, Kind.NUMBER, _TIGHTEST)
            case "after":
                return f"the player after {self.say(operand, Kind.PLAYER)}"
            case "previous" if self.kind(expr) == Kind.PLAYER:
                return "the previous player"
            case "previous":
                scorer = replace(self, phase=Phase.SCORE)
                return f"{scorer._part(operand, None, _TIGHTEST)} from the hand before"
            case "not":
                return self._denied(operand)
        return self._presence(operand, "is" if expr.operator == "any" else "is not")

    def _presence(self, cards: tree.Expr, verb: str) -> str:
        """For `any` and `no`."""
        if self._is_piles(cards):
            text = self.say(cards, Kind.CARDS)
            if verb == "is" and self.either(cards) != text:
                return f"there is a card in {self.either(cards)}"
            is_plural = isinstance(self._core(cards), tree.Listing) or text.endswith("s")
            return f"{text} {'are' if is_plural else 'is'} {'not ' if verb == 'is' else ''}empty"
        match cards:
            case tree.Binary(
                operator="of", right=tree.Call(function=tree.Name(key="top"), arguments=(place,))
            ) if not self._is_several(place):
                return f"{self.say(cards.right)} {verb} {self.one(cards.left)}"
            case tree.Binary(operator="of") if card := self._one_card(cards.left):
                return f"{card} {verb} {self._within(cards.right, is_anywhere=True)}"
            case tree.Binary(operator="of", left=tree.Binary(operator="of") as first):
                if card := self._one_card(first.left):
                    return f"{card} {verb} both {self._within(first.right)} and {self._within(cards.right)}"
        text = f"there {verb} {self.one(cards)}"
        return text.replace("is not a ", "is no ").replace("not one of", "none of")

    def _denied(self, expr: tree.Expr) -> str:
        if (word := WORDS.get(self._word(expr))) and word.denied:
            return self.fill(word.denied)
        if self.kind(expr) == Kind.PLAYER:
            return f"{self.fill('{you} {are|is}')} not {self.say(expr)}"
        if isinstance(expr, tree.Name):
            text = self.say(expr).replace("” holds", "” does not hold")
            return text.replace(" declared “", " did not declare “")
        return f"it is not so that ({self.say(expr, Kind.CONDITION)})"

    def _within(self, expr: tree.Expr, is_anywhere: bool = False) -> str:
        text = self.either(expr) if is_anywhere else self._part(expr, Kind.CARDS)
        if isinstance(expr, tree.Name) and self._noun(expr):
            return f"of {text.removeprefix('the ')}"
        return f"{'among' if re.match('the (cards|“|total)', text) else 'in'} {text}"

    def _binary(self, expr: tree.Binary, wanted: Kind | None) -> str:
        left, operator, right = expr.left, expr.operator, expr.right
        if operator == "or" and Kind.CARDS in (wanted, self.kind(left)):
            return f"{self.say(left, Kind.CARDS)} and {self.say(right, Kind.CARDS)}"
        if operator in ("and", "or"):
            return f" {operator} ".join(self._clause(side, operator) for side in (left, right))
        if operator in _BINDING:
            return self._arithmetic(expr)
        if operator == "..":
            first, last = (
                end.span.text if wanted == Kind.CARDS else self._part(end) for end in (left, right)
            )
            return f"{'the cards' if wanted == Kind.CARDS else 'any number'} from {first} to {last}"
        if operator == "of" and self.kind(right, Kind.CARDS) == Kind.PLAYER:
            return self.about(self.say(right)).say(left, wanted)
        if operator == "of":
            return f"{self._part(left, Kind.CARDS)} {self._within(right)}"
        kind = wanted if wanted == Kind.BIDS else Kind.CARDS
        word = "that beat" if operator == "above" else "other than"
        text = f"{self._part(left, kind)} {word} {self._part(right, kind)}"
        is_suit = isinstance(left, tree.Call) and left.function.key in ("suit", "colour")
        return f"the cards of {text}" if is_suit and operator == "above" else text

    def _clause(self, expr: tree.Expr, operator: str) -> str:
        inner = self._core(expr)
        is_other = isinstance(inner, tree.Binary) and inner.operator in {"and", "or"} - {operator}
        text = self._part(expr, Kind.CONDITION)
        return f"({text})" if is_other else text

    def _arithmetic(self, expr: tree.Binary) -> str:
        binding = _BINDING[expr.operator]
        left = self._part(expr.left, Kind.NUMBER, binding)
        if expr.operator == "*" and self.kind(expr.right) == Kind.CONDITION:
            return f"({left} if {self.say(expr.right)})"
        right = self._part(expr.right, Kind.NUMBER, binding + 1 if expr.operator in "-/" else binding)
        return f"{left} {_SIGNS[expr.operator]} {right}"

    def _compare(self, left: tree.Expr, operator: str, right: tree.Expr) -> str:
        is_one = isinstance(right, tree.Number) and right.value == 1 and operator == "="
        if is_one and isinstance(left, tree.Name) and self._word(left) in ("trick number", "tricks left"):
            return f"it is the {'first' if left.key == 'trick number' else 'last'} trick"
        if operator == "=" and self.kind(left) == self.kind(right) == Kind.CONDITION:
            return f"({self.say(left)}) exactly when ({self.say(right)})"
        text = f"{self._part(left)} {_COMPARISONS[operator]} {self._part(right)}"
        found = re.fullmatch(
            r"the number of (cards|spaces) in (.+) is (at least |at most |more than )?(\d+)", text
        )
        if not found or " that are " in text:
            return re.sub("^you is ", "you are ", text)
        if found.group(3, 4) == ("more than ", "0"):
            return f"there is a {found[1][:-1]} in {found[2]}"
        verb, noun = ("is", found[1][:-1]) if found[4] == "1" else ("are", found[1])
        return f"there {verb} {found[3] or ''}{found[4]} {noun} in {found[2]}"


def _whole(call: tree.Call) -> tree.Expr:
    """Its arguments as one expression."""
    return call.arguments[0] if len(call.arguments) == 1 else tree.Listing(call.span, call.arguments)
