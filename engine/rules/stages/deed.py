"""One action, read for one player: what it is about, where to, and what is left to choose."""

from collections.abc import Callable
from dataclasses import dataclass

from trionfi.base.problems import Span, mistake
from trionfi.base.text import joined
from trionfi.engine.rules.basics import UNSAYABLE
from trionfi.engine.rules.code.graph import Node, fields_in
from trionfi.engine.rules.code.places import PileSet, Sight
from trionfi.engine.rules.code.script import LOOKED_AT, Pick
from trionfi.engine.rules.expressions.combinations import numbers_read
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.picks import Picked, picked, target_of
from trionfi.engine.rules.stages.whereabouts import Whereabouts
from trionfi.engine.rules.stages.writer import DraftOffer, Label, Writer
from trionfi.grammar import tree

TO_PILES = ("to", "onto", "into")


@dataclass(frozen=True)
class Exits:
    """Where play can go on from an action."""

    turn_end: Label
    stage_end: Label
    hand_end: Label
    start_stage: Callable[[tree.Expr, Scope], None]
    refill: Callable[[], None] | None = None  # writes the stage's `when` lines once more


@dataclass(frozen=True)
class Verb:
    name: str
    form: str  # for the manual and for messages
    meaning: str
    write: Callable[["Deed"], None]
    takes: Kind | None = None  # what stands after it, where that is always of one kind
    prepositions: tuple[str, ...] = ()  # one of them has to follow, unless "" is among them
    has_target: bool = False  # what follows the preposition is a place
    chooses_target: bool = False  # as a move, also without `a`
    chooses_object: bool = False  # a choice stands after the preposition
    own_counters: tuple[str, ...] = ()  # those that a stage with this verb has to keep


class Deed:
    def __init__(
        self,
        writer: Writer,
        verb: Verb,
        action: tree.Action,
        at: Scope,
        exits: Exits,
        sight: Whereabouts,
        is_move: bool = False,
    ) -> None:
        self.writer, self.verb, self.action, self.at, self.exits = writer, verb, action, at, exits
        self.sight, self.is_move = sight, is_move
        parts = {name.key: expr for name, expr in zip(action.prepositions, action.objects, strict=True)}
        condition = None if "with" in verb.prepositions else parts.pop("with", None)
        self.preposition = next(iter(parts), "")
        self.object = parts.get(self.preposition)
        has_subject = verb.takes is not None or verb.chooses_object
        is_repeated = len(parts) > 1 or len(action.prepositions) > len(parts) + bool(condition)
        if (
            is_repeated
            or self.preposition not in (verb.prepositions or ("",))
            or has_subject != bool(action.subject)
        ):
            is_from = "from" in parts and "from" not in verb.prepositions
            hint = ", with `of` in place of `from`" if is_from else ""
            hint = hint or (", and put a name that has a word like `to` in quotes" if is_repeated else "")
            raise mistake(
                action.span, f"this is not a form of `{verb.name}`", f"Write it like `{verb.form}`{hint}."
            )
        self.expr = self.object if verb.chooses_object else action.subject
        self.picked: Picked | None = picked(writer, self.expr, condition, at) if self.expr else None
        self.piles, self.chooses_target = None, False
        if verb.has_target and self.object:
            self.piles, self.chooses_target = target_of(writer, self.object, at)
            self.chooses_target |= is_move and verb.chooses_target

    @property
    def is_choice(self) -> bool:
        return self.is_move or self.chooses_target or self.picked is not None

    def offer(self, start: Label) -> DraftOffer:
        """Also tells `sight` where the cards come from and go to."""
        choice, sight = self.picked, self.sight
        if not choice and self.verb.takes == Kind.CARDS:
            choice = Picked(Pick.FIXED, self._written(Kind.CARDS))
        pick = choice.pick if choice else Pick.NOTHING
        offer = DraftOffer(self.writer.offer_number(self.action, pick), pick, start)
        if choice:
            offer.nodes["cards"], offer.combination = choice.among, choice.combination
            self._check_choice(choice)
            offer.sources = sight.within(choice.among)
            offer.rungs = tuple(self.writer.plan.labels.setdefault(offer.number, choice.rungs))
        if self.piles and self.chooses_target:
            offer.nodes["piles"], offer.needs_room = self.piles, self.verb.name != "swap"
            self.check_known(self.piles, self.action.span)
            if sight.among(self.piles).bit_count() > 1:
                self.writer.aimed.add(offer.number)
        if any(is_of_choice(node) for node in offer.nodes.values()):
            cause = "what a move chooses from cannot depend on the choice"
            raise mistake(self.action.span, cause, "Narrow it with a limit: `play only when …`.")
        if self.is_move:
            sight.source = sight.within(choice.among) if choice else 0
            sight.target = sight.among(self.piles) if self.piles else 0
            sight.knows_card = sight.knows_choice or (
                bool(self.piles) and sight.shows(sight.target, only_tops=True)
            )
        return offer

    def _check_choice(self, choice: Picked) -> None:
        sight, among = self.sight, choice.among
        if choice.pick in LOOKED_AT:
            sight.knows_choice, is_fair = True, sight.is_sifted(among)
        elif choice.pick in (Pick.FIXED, Pick.PILE, Pick.BLIND):
            sight.knows_choice = sight.is_known(among) and choice.pick != Pick.BLIND
            sight.knows_choice |= choice.pick == Pick.PILE and sight.shows(sight.within(among))
            is_fair = sight.is_counted(among) or sight.is_known(among)
        else:
            sight.knows_choice, is_fair = True, sight.is_known(among)
            sight.is_of_a_kind |= choice.pick in (Pick.SUIT, Pick.RANK)
        read = numbers_read(self.at, choice.combination) if choice.pick == Pick.COMBINATION else []
        if not is_fair:
            raise hidden(self.action.span, sight, sight.read_by(among))
        for node in read:
            self.check_known(node, self.action.span)

    def check_known(self, node: Node, span: Span) -> Node:
        if not self.sight.is_known(node):
            raise hidden(span, self.sight, self.sight.read_by(node))
        return node

    def _written(self, kind: Kind) -> Node:
        assert self.expr
        return self.writer.node(self.expr, kind, self.at)

    def value(self, kind: Kind) -> Node:
        """What the action is about, once any choice is made."""
        if not self.picked:
            return self._written(kind)
        if self.picked.kind != kind:
            assert self.expr
            cause = f"`{self.expr.span.brief}` is {self.picked.kind.value}, but {kind.value} is needed here"
            raise mistake(self.expr.span, cause)
        return self.at.cards("choice.cards") if kind == Kind.CARDS else self.at.real("choice.number")

    @property
    def target(self) -> Node | None:
        return self.at.cards("choice.target") if self.chooses_target else self.piles


def is_of_choice(node: Node, *parts: str) -> bool:
    """Whether it reads the choice that is being tried, or one of those parts of it."""
    starts = tuple(f"choice.{part}" for part in parts or ("",))
    return any(name.startswith(starts) for name in fields_in(node))


def hidden(span: Span, sight: Whereabouts, piles: PileSet) -> Exception:
    places = dict.fromkeys(
        f"another's `{pile.place}`" if pile.sight == Sight.PRIVATE else f"`{pile.place}`"
        for number, pile in enumerate(sight.plan.piles)
        if not sight.shows(piles & (1 << number))
    )
    cause = f"this depends on cards that the player cannot see{', in ' if places else ''}{joined(places)}"
    mend = "Ask about `face up` cards or about how many there are, or turn them up first."
    return mistake(span, cause, f"{mend} {UNSAYABLE}")
