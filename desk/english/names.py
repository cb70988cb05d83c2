"""What the names in an expression stand for, and each of them in words."""

import contextlib
import re
from dataclasses import dataclass, replace
from typing import Self

from trionfi.base.problems import RulesError
from trionfi.base.text import plural, singular
from trionfi.desk.english.cards import card_phrase
from trionfi.engine.rules.basics import Phase, members
from trionfi.engine.rules.code.places import Counter, Owner, Place
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.piles import SEQUENCE
from trionfi.engine.rules.expressions.scope import Kind, Moment, Scope, Value
from trionfi.engine.rules.expressions.words import WORDS, word_called
from trionfi.grammar import tree

PARTICIPLES = ("ed", "won", "burnt", "spent", "beaten", "taken", "laid")  # as in "the won cards"
_YOU = "you"
_SUITS = {  # by the first four letters, since `SEQUENCE` allows several spellings
    "suit": " and of the same suit",
    "colo": " and of the same colour",
    "alte": " and of the other colour",
    "othe": " and of another suit",
    "any ": ", in any suit",
    "": "",
}


@dataclass(frozen=True)
class Names:
    """Those of one section. `subject` is the player whom they are about."""

    expressions: Expressions
    phase: Phase | None = None
    subject: str = _YOU

    def about(self, subject: str) -> Self:
        return replace(self, subject=subject)

    def value(self, expr: tree.Expr, wanted: Kind | None = None) -> Value | None:
        """A line of `[names]` has no phase of its own, so each is tried."""
        game = self.expressions.game
        for phase in (self.phase, *reversed(game.phases), Phase.SCORE):
            with contextlib.suppress(RulesError):
                moment = Moment.SUIT_SET if phase == Phase.TRICKS else None
                move = "choice" if phase == Phase.TURNS else ""
                return self.expressions.value(expr, wanted, Scope(game, phase, moment=moment, move=move))
        return None

    def kind(self, expr: tree.Expr, wanted: Kind | None = None) -> Kind | None:
        value = self.value(expr, wanted)
        return value.kind if value else None

    def fill(self, template: str, **parts: str) -> str:
        is_you = self.subject == _YOU
        template = re.sub(r"\{(\w+)\|(\w+)\}", lambda verb: verb[1 if is_you else 2], template)
        return template.format(you=self.subject, your="your" if is_you else f"{self.subject}'s", **parts)

    def place(self, expr: tree.Expr) -> Place | None:
        expr, plan = self._core(expr), self.expressions.game.plan
        return plan.places.get(expr.key) if plan and isinstance(expr, tree.Name) else None

    def _counter(self, expr: tree.Expr) -> Counter | None:
        plan = self.expressions.game.plan
        return plan.counters.get(expr.key) if plan and isinstance(expr, tree.Name) else None

    def _is_piles(self, expr: tree.Expr) -> bool:
        """Whether it is only places, or a move's piles."""
        expr = self._core(expr)
        if isinstance(expr, tree.Listing):
            return all(map(self._is_piles, expr.items))
        if isinstance(expr, tree.Call):
            return expr.function.key == "pile" or (
                expr.function.key == "sum" and self._is_piles(expr.arguments[0])
            )
        return bool(self.place(expr)) or self._word(expr) in ("source", "target")

    def _is_several(self, expr: tree.Expr) -> bool:
        place = self.place(expr)
        return isinstance(self._core(expr), tree.Listing) or bool(
            place and place.rows[0].piles.bit_count() > 1
        )

    def _core(self, expr: tree.Expr) -> tree.Expr:
        """What gives a phrase its shape: `(a + b) of left` reads as a sum."""
        expr = tree.ungrouped(expr)
        if isinstance(expr, tree.Binary) and expr.operator == "of":
            return self._core(expr.left) if self.kind(expr.right, Kind.CARDS) == Kind.PLAYER else expr
        return expr

    def _is_own(self, name: tree.Name) -> bool:
        game = self.expressions.game
        return name.key in game.names or (self.phase == Phase.SCORE and name.key in game.score_lines)

    def _word(self, name: tree.Expr) -> str:
        """The state word that it is, if it is one."""
        if not isinstance(name, tree.Name) or self._is_own(name) or self.place(name) or self._counter(name):
            return ""
        word = word_called(name.key)
        return word.name if word and name.key not in self.expressions.game.deck.names else ""

    def _one_card(self, expr: tree.Expr) -> str:
        is_fixed = isinstance(expr, tree.Name) or (isinstance(expr, tree.Binary) and expr.operator == "of")
        value = self.value(expr, Kind.CARDS) if is_fixed and not self._is_piles(expr) else None
        if not (value and value.kind == Kind.CARDS and value.node.constant):
            return ""
        faces = {self.expressions.game.deck.faces[card] for card in members(value.node.constant)}
        is_plural = isinstance(expr, tree.Name) and (
            expr.key.endswith("s") if self._is_own(expr) else self.expressions.game.deck.is_plural(expr.key)
        )
        if len(faces) > 1 or is_plural:
            return ""
        if isinstance(expr, tree.Name) and not expr.key.startswith("trump "):
            return f"the {expr.written.title()}"
        return card_phrase(faces.pop())

    def _noun(self, expr: tree.Expr) -> str:
        """The singular for a suit, a rank or the like."""
        is_own = isinstance(expr, tree.Name) and (self._is_own(expr) or self.place(expr))
        if is_own or self._word(expr) or self._counter(expr):
            return ""
        noun = " ".join(expr.span.text.replace('"', "").lower().split())
        if self.expressions.game.deck.find(noun) is None:
            return ""
        return f"{noun} card" if noun in ("red", "black") else singular(noun)

    def _name(self, name: tree.Name) -> str:
        if place := self.place(name):
            whose = {Owner.TABLE: "the", Owner.PLAYER: "{your}", Owner.TEAM: "{your} team's"}[place.owner]
            return f"{self.fill(whose)} {place.name}{' cards' if place.name.endswith(PARTICIPLES) else ''}"
        if counter := self._counter(name):
            whose = self.fill("{your} ") if counter.owner != Owner.TABLE else ""
            return f"{whose}“{counter.name}”{' holds' if counter.kind == Kind.CONDITION.name else ''}"
        if self._is_own(name):
            return self._own_name(name)
        if name.key in self.expressions.game.declarations:
            return f"{self.subject} declared “{name.written}”"
        if word := self._word(name):
            return self.fill(WORDS[word].phrase)
        if built := self._built(name):
            return f"the cards that are {built}"
        if name.key == "next player":
            return "the next player"
        is_cards = self.kind(name) == Kind.CARDS and self._noun(name)
        return f"the {plural(self._noun(name))}" if is_cards else name.written

    def _own_name(self, name: tree.Name) -> str:
        text, value, is_yours = f"“{name.written}”", self.value(name), self.subject == _YOU
        if value and value.kind == Kind.CONDITION:
            return f"{text} holds" if is_yours else f"{text} holds for {self.subject}"
        if value and not is_yours and not value.node.is_constant:
            return f"{self.subject}'s {text}"
        return f"the {text}" if value and value.kind == Kind.CARDS else text

    def _built(self, name: tree.Name) -> str:
        """What follows "a card that is", for a way to build such as `down in suit`."""
        way = None if self._is_own(name) else SEQUENCE.fullmatch(name.key)
        if not way:
            return ""
        rank = f"one rank {'higher' if way[1] == 'up' else 'lower'} than the one that it goes on"
        return f"{rank}{_SUITS[(way[2] or '')[:4]]}{' (round the corner)' if way[3] else ''}"
