"""Makes a search ready for a variant, and for each of its deals."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trionfi.engine.machine.state import NO_CARD, GameState, Tableau
from trionfi.engine.native.layout import WORD, Array, layout_of
from trionfi.engine.native.memory import Packed
from trionfi.engine.rules.basics import Move, members, set_of, union
from trionfi.engine.rules.code.places import EMPTY
from trionfi.engine.rules.code.script import Do, Pick
from trionfi.engine.rules.program import Program
from trionfi.engine.solver.known import search
from trionfi.engine.solver.known.memory import COSTS, FIRST_TABLE, LEVELS, Costs, Node, Plan, Search, Weights
from trionfi.engine.solver.known.shortcuts import Building, find_shortcuts
from trionfi.engine.solver.known.survey import Survey
from trionfi.engine.solver.known.terms import FOLLOWED

# Tuned on a few dozen deals of the shipped games of each kind.
_FOR_BUILDING = Weights(20, card=18, pile=8, blocker=12, misfit=4, hidden=8)
_FOR_RUNS = Weights(10, card=4, pile=8, inversion=1, misfit=6, loose=18)
_FOR_CLEARING = Weights(60, card=12, height=2, kin=2)
_FOR_OTHERS = Weights(60, distance=8)
_OF_NO_CONSEQUENCE = ("seen", "key", "shuffles", "has_moved", "disturbed", "in_deck")


def _words(name: str, items: range | None = None) -> range:
    """Of a field of the game, or of some of its items."""
    offset, shape = layout_of(GameState).fields[name]
    start, end = offset, offset + shape.size
    if isinstance(shape, Array) and items:
        start, end = offset + items.start * shape.item.size, offset + items.stop * shape.item.size
    return range(start // WORD, -(-end // WORD))


class Searcher:
    def __init__(self, program: Program, budget: int) -> None:
        survey = self._survey = Survey(program)
        self.shortcuts, self._budget = find_shortcuts(survey), budget
        self._is_followed = all(slot.field.partition(".")[0] in FOLLOWED for slot in survey.fields)
        self._plans = functools.cache(self._plan)
        self._telling, self._words = self._find_words()
        state = self._search = Search()
        self._nodes = np.zeros((budget + 1, layout_of(Node).size // WORD), np.int64)
        for name, memory in {  # memory that is never touched is never taken
            "nodes": self._nodes,
            "keys": np.zeros(max(FIRST_TABLE, 2 << budget.bit_length()), np.int64),
            "copies": np.zeros((budget + 1, len(self._words)), np.int64),
            "heads": np.zeros(LEVELS * COSTS, np.int32),
        }.items():
            setattr(state, name, memory)

    def _find_words(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        survey, table = self._survey, self._survey.table
        is_chancy = any(step.do == Do.SHUFFLE for step in survey.effects) or Pick.BLIND in table.offer_picks
        recalls = not survey.is_one_step and any(slot.field.startswith("made") for slot in survey.fields)
        telling = [
            *_words("cursor"),
            *(_words("mixer") if is_chancy else ()),
            *(_words("made") if recalls else ()),
        ]
        for slot in sorted(survey.fields):
            if slot.field in ("counts", "kept"):
                telling += _words(slot.field, range(slot.element, slot.element + 1))
        words, piles = set(telling), len(table.piles)
        for name in layout_of(Tableau).fields.keys() - {*_OF_NO_CONSEQUENCE, "cursor", "mixer", "made"}:
            words.update(_words(name, range(piles if name == "top" else max(survey.deck.size, piles))))
        return tuple(telling), tuple(sorted(words))

    def _plan(self, building: Building, base: float) -> Packed:
        shortcuts = replace(self.shortcuts, building=building)
        return Packed(Plan(shortcuts, self._costs(base), self._words, self._telling))

    def _costs(self, base: float) -> Costs:
        survey, talon, terms = self._survey, self.shortcuts.talon, self._survey.terms
        cards, values = range(survey.deck.size), survey.deck.face_value
        distance = terms.of(survey.table.distance)
        away = terms.within(distance.parts[0]) if distance.kind == "COUNT" else 0
        away = survey.piles() & (away if survey.goal_row is None else ~terms.row(survey.goal_row))
        stacks = away & survey.piles(is_ordered=True) & ~talon.piles
        builds = [line for line in survey.lines if line.targets & stacks & ~survey.piles(room=1)]
        fits = [union(line.fitting[card] for line in builds) for card in cards]
        tables = [int(mask.parts[1].value) for line in builds for mask in line.masks if mask.kind == "RUN"]
        runs = [survey.table.tables[tables[0] + card] for card in cards] if tables else fits
        order = [(value - base) % (max(values) or 1) for value in values]
        later = [set_of(other for other in cards if order[other] > order[card]) for card in cards]
        weights = _FOR_RUNS if tables else _FOR_BUILDING if builds else _FOR_CLEARING if away else _FOR_OTHERS
        in_pile = [weights.card * ((away >> at) & 1) for at in range(len(survey.table.piles))]
        like = self.shortcuts.top_like
        kin = tuple(set_of(other for other in cards if like[other] == like[card]) for card in cards)
        heaps = self.shortcuts.heaps if any(like) else 0
        return Costs(tuple(in_pile), stacks, tuple(later), tuple(fits), tuple(runs), kin, heaps, weights)

    def _suited(self, game: GameState) -> tuple[Building, float]:
        """The shortcuts that this deal allows; and the face value that its foundations start from."""
        survey, building = self._survey, self.shortcuts.building
        home = 0 if survey.goal_row is None else game.lying[survey.goal_row]
        fitting = survey.table.tables[building.fitting :]
        is_astray = (fitting[EMPTY] & survey.deck.everything) != building.bases
        is_astray &= bool(building.foundations & ~game.occupied)
        for card in members(home):
            fits = building.bases if game.under[card] == NO_CARD else fitting[game.under[card]]
            is_astray |= not (fits >> card) & 1
        building = replace(building, bases=0) if is_astray else building
        face_up = game.face_up
        for card in members(union(game.lying[pile] for pile in members(building.columns))):
            if (under := game.under[card]) != NO_CARD and (face_up >> under) & 1:
                is_in_order = ((building.carried[under] & face_up) >> card) & 1
                building = building if is_in_order else replace(building, columns=0)
        values = survey.deck.face_value
        return building, min((values[card] for card in members(home)), default=min(values))

    def begin(self, game: GameState) -> None:
        """The search plays on that game."""
        state = self._search
        for name, value in (("game", game), ("words", game), ("plan", self._plans(*self._suited(game)))):
            setattr(state, name, value)
        state.budget = self._budget
        search.begin(state)

    def lines(self) -> Iterator[list[tuple[int, Move]]]:
        """Those that may win: each move, with the turn of the talon before it."""
        fields = layout_of(Node).fields
        parent, turned, move = (fields[name][0] // WORD for name in ("parent", "turned", "move"))
        while index := search.find_win(self._search):
            line = []
            while index != search.ROOT:
                node = self._nodes[index].tolist()
                line.append((node[turned], node[move]))
                index = node[parent]
            yield line[::-1]

    @property
    def positions(self) -> int:
        return self._search.count

    @property
    def has_doubts(self) -> bool:
        return self._search.has_doubts or not self._is_followed
