"""Runs an example in a game without places."""

from trionfi.base.problems import mistake
from trionfi.base.text import fold
from trionfi.desk.examples.phase_reading import PhaseExample
from trionfi.desk.examples.reading import Fact
from trionfi.desk.examples.run import Run
from trionfi.engine.machine import flow, moves
from trionfi.engine.machine.move_names import move_name
from trionfi.engine.play.positions import set_up
from trionfi.engine.rules.basics import NOBODY, Card, Move, Phase, Seat, members
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree


class PhaseRun(Run):
    def __init__(self, rules: Rules, section: tree.Section) -> None:
        example = PhaseExample(rules, section)
        self._setup, self._played = example.setup(), list(example.trick)
        super().__init__(example, set_up(example.staged_rules(), self._setup))
        state, phase = self._state, example.phase
        is_entered = phase not in (Phase.DEAL, Phase.COVER, Phase.TRICKS)
        self._is_skipped = is_entered and state.phase != phase  # the rules leave it out in this position
        if is_entered and state.phase == phase < Phase.TRICKS and state.turn != example.me:
            cause = f"`[{phase.section}]` starts with the player after the dealer"
            raise mistake(example.heading.span, cause, "Leave out `dealer`.")

    def _make(self, item: tree.Expr) -> None:
        legal, names = self._legal(), self._move_names(item)
        if len(set(names)) != 1 or names[0] not in legal:
            raise mistake(item.span, "this is not a legal move here", f"The legal moves are: {_list(legal)}.")
        kind, choice = moves.split(legal[names[0]])
        self._played += [choice] if kind == moves.MoveKind.PLAY else []
        flow.step(self._state, legal[names[0]])

    def _legal(self) -> dict[str, Move]:
        state = self._state
        if state.phase == Phase.SCORE or self._is_skipped:
            return {}
        if state.phase != Phase.COVER:
            offered = [moves.join(state.kind, choice) for choice in members(state.legal)]
            return {fold(move_name(self._rules, move)): move for move in offered}
        return {
            self._match_name([state.tops[pile] for pile in members(moves.split(move)[1])]): move
            for move in state.options[: state.move_count]
        }

    def _match_name(self, cards: list[Card]) -> str:
        return " + ".join(fold(self._rules.deck.faces[card].name) for card in sorted(cards)) or "open a pile"

    def _move_names(self, item: tree.Expr) -> list[str]:
        """The moves that an item stands for, named as `_legal` names them."""
        example, kind = self._example, self._state.kind
        if self._is_skipped:
            return [] if fold(item.span.text) == "nothing" else [item.span.text]
        if self._state.phase in (Phase.CALL, Phase.DECLARE) and kind < moves.MoveKind.CALL:
            return [fold(item.span.text)]
        if isinstance(item, tree.Name) and item.key in ("nothing", "open a pile"):
            return [] if item.key == "nothing" else [item.key]
        if kind == moves.MoveKind.BID:
            return [self._bid_name(bid) for bid in members(int(example.constant(item, Kind.BIDS)))]
        if not self._rules.has(Phase.COVER):
            return [fold(self._rules.deck.faces[card].name) for card in example.cards(item)]
        return [self._match_name(example.cards(tree.Listing(item.span, tree.terms_of(item))))]

    def _bid_name(self, bid: int) -> str:
        if self._rules.program.bid.is_ladder and bid > len(self._rules.contracts):
            return str(bid)
        return fold(move_name(self._rules, moves.join(moves.MoveKind.BID, bid)))

    def _mismatch(self, fact: Fact) -> str:
        """What is the case instead, if the line does not hold."""
        if fact.about in ("legal", "not legal"):
            legal = self._legal()
            named = {name for item in tree.items_of(fact.value) for name in self._move_names(item)}
            holds = named == set(legal) if fact.about == "legal" else named.isdisjoint(legal)
            return "" if holds else f"the legal moves are {_list(legal)}"
        return super()._mismatch(fact)

    def _value(self, fact: Fact, seat: Seat) -> tuple[Kind, float]:
        is_winner = fact.about == "winner" and not self._example.is_score_line(fact)
        return self._winner(fact) if is_winner else super()._value(fact, seat)

    def _winner(self, fact: Fact) -> tuple[Kind, float]:
        state, setup = self._state, self._setup
        if setup.phase != Phase.TRICKS or not self._played:
            raise mistake(fact.line.name.span, "no card is played in this example", "Add a line `trick: …`.")
        if len(self._played) >= self._rules.players:
            seat = state.trick_winners[setup.trick_number - 1]
        else:
            seat = self._view.winning_seat
        if self._example.kind(fact.value) == Kind.PLAYER:
            return Kind.PLAYER, seat
        if seat == NOBODY:
            return Kind.CARDS, 0
        return Kind.CARDS, 1 << self._played[(seat - setup.starter) % self._rules.players]


def _list(names: dict[str, Move]) -> str:
    return ", ".join(names) or "nothing"
