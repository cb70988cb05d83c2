"""Runs an example in a game with places."""

import itertools
import re

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold, numeral
from trionfi.desk.examples.reading import Fact
from trionfi.desk.examples.run import Run
from trionfi.desk.examples.table_reading import Laid, TableExample
from trionfi.desk.spelling import Spelling
from trionfi.engine.machine import flow
from trionfi.engine.machine.state import Fault
from trionfi.engine.play.positions import cards_in, counted, set_up
from trionfi.engine.rules.basics import NOBODY, Card, Move, Phase, Seat
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

_PLAYERS = ("me", "left", "right", "across", "partner", "opponent", "dealer")
_MOST_LISTED = 40


class TableRun(Run):
    _example: TableExample

    def __init__(self, rules: Rules, section: tree.Section) -> None:
        example = TableExample(rules, section)
        setup = example.setup()
        super().__init__(example, set_up(example.staged_rules(), setup))
        self._spelling = Spelling(self._seating.rules)
        self._first_stage = self._stage_at(setup.cursor)

    def _stage_at(self, cursor: int) -> str:
        return self._example.table.stage_names[self._example.table.script[cursor].stage]

    def _mend(self) -> str:
        if self._example.find("stage") or len(self._example.table.stage_names) <= 2:
            return super()._mend()
        return f"{super()._mend()} Without a line `stage`, it starts in `{self._first_stage}`."

    @property
    def _is_over(self) -> bool:
        return self._state.phase == Phase.SCORE

    def _make(self, item: tree.Expr) -> None:
        moves = self._meant(item)
        if len(moves) > 1:
            raise mistake(item.span, "this fits several moves", f"Choose among: {self._listed(moves)}.")
        if not moves:
            raise mistake(item.span, "this is not a legal move here", f"Here {self._legal_in_words()}.")
        flow.step(self._state, moves[0])

    def _meant(self, item: tree.Expr) -> list[Move]:
        """Every word has to be one that a move can have, or a slip would pass for an illegal move."""
        known = self._spelling.words
        has_of = any(" of " in name for name in self._example.table.offer_names)
        text = " ".join(
            f"seat {self._example.player(tree.Name(item.span, word))}"
            if word in _PLAYERS and word not in known
            else word
            for word in self._spelling.as_shown(item.span.text).split()
        )
        cards, words = self._spelling.parts(text)
        for word, following in itertools.pairwise([*words, ""]):
            is_owner = word == "of" and following in ("seat", "team")
            if not (word in known or word.isdecimal() or is_owner or has_of):
                word = following if word == "of" and following else word
                mend = did_you_mean(word, known, f"Here {self._legal_in_words()}.")
                raise mistake(item.span, f"no move of this game has `{word}` in its name like this", mend)
        if self._is_over:
            return []
        view = self._view
        # A rank or a suit alone, as in `play king`, stands for the moves whose cards have it.
        among = re.compile(r"\b.*\b".join(["", *map(re.escape, text.split()), ""]))
        loose = [] if cards else [move for move in view.moves if among.match(fold(view.name(move)))]
        return self._spelling.meant(text, view) or loose

    def _legal(self) -> list[Move]:
        return [] if self._is_over else list(self._view.moves)

    def _listed(self, moves: list[Move]) -> str:
        names = list(dict.fromkeys(map(self._view.name, moves)))
        return ", ".join(names[:_MOST_LISTED] + (["…"] if len(names) > _MOST_LISTED else []))

    def _legal_in_words(self) -> str:
        whose = "" if self._state.turn == self._example.me else f" for {self._seat_name(self._state.turn)}"
        has_stages = len(self._example.table.stage_names) > 2
        where = f"in the stage `{self._stage_at(self._state.cursor)}` " if has_stages else ""
        if not self._is_over:
            return f"{where}the legal moves{whose} are {self._listed(self._legal())}"
        return f"{where}no move is legal{whose}" if self._state.fault == Fault.STUCK else "the hand is over"

    def _mismatch(self, fact: Fact) -> str:
        example, state = self._example, self._state
        if fact.about in example.places:
            return next(filter(None, (self._other_cards(fact, seat) for seat in example.seats(fact))), "")
        if rungs := example.plan.rungs.get(fact.about):
            values = (counted(state, example.plan.counters[fact.about], seat) for seat in example.seats(fact))
            others = (each for each in values if each != example.counter_value(fact))
            return next((f"`{fact.about}` is {rungs.get(int(each), numeral(each))}" for each in others), "")
        if fact.about in example.plan.counters:
            return next(filter(None, (self._differing(fact, owner) for owner in example.seats(fact))), "")
        if fact.about in ("legal", "not legal"):
            meant = [
                self._meant(item) for item in tree.items_of(fact.value) if fold(item.span.text) != "nothing"
            ]
            named = {move for moves in meant for move in moves}
            holds = all(meant) and named == set(self._legal()) if fact.about == "legal" else not named
            return "" if holds else self._legal_in_words()
        if fact.about == "stage":
            names = (*example.table.stage_names, "score")
            stage = "score" if self._turn() == NOBODY else self._stage_at(state.cursor)
            return "" if stage == names[example.stage(fact, "score")] else f"the stage is `{stage}`"
        found = super()._mismatch(fact)
        return f"{found}, as the hand is over" if found and fact.about == "turn" and self._is_over else found

    def _turn(self) -> Seat:
        return NOBODY if self._is_over and self._state.fault != Fault.STUCK else self._state.turn

    def _value(self, fact: Fact, seat: Seat) -> tuple[Kind, float]:
        if counter := self._example.plan.counters.get(fact.about):
            value = counted(self._state, counter, seat)
            everything = self._rules.deck.everything
            return Kind[counter.kind], (int(value) & everything) if counter.holds_cards else value
        is_turn = fact.about == "turn" and not self._example.is_score_line(fact)
        return (Kind.PLAYER, self._turn()) if is_turn else super()._value(fact, seat)

    def _other_cards(self, fact: Fact, seat: Seat) -> str:
        piles, expected = self._example.piles(fact, seat), self._example.laid(fact.value)
        found = [card for pile in piles for card in cards_in(self._state, pile)]
        if len(piles) == 1 and self._example.table.piles[piles[0]].is_ordered:
            holds = all(map(self._fits, expected, found))
        else:
            left = list(found)
            for laid in sorted(expected, key=lambda laid: (laid.card is None, laid.is_up is None)):
                left = [card for card in left if card != next((c for c in left if self._fits(laid, c)), None)]
            holds = not left
        if holds and len(found) == len(expected):
            return ""
        says_sides = any(laid.is_up is not None for laid in expected)
        names = (
            self._rules.deck.faces[card].name
            + (" (face down)" if says_sides and not self._is_up(card) else "")
            for card in found
        )
        return f"`{fact.expected}` is {', '.join(names) or 'nothing'}"

    def _fits(self, laid: Laid, card: Card) -> bool:
        faces = self._rules.deck.faces
        is_same = laid.card is None or faces[laid.card].name == faces[card].name
        return is_same and laid.is_up in (None, self._is_up(card))

    def _is_up(self, card: Card) -> bool:
        return bool((self._state.face_up >> card) & 1)
