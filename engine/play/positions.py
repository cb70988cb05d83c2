"""Positions, as Python reads them and sets them up."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from trionfi.engine.machine import flow
from trionfi.engine.machine.moves import MoveKind, join
from trionfi.engine.machine.state import NO_CARD, Fault, GameState
from trionfi.engine.machine.tableau import piles, running
from trionfi.engine.native.bits import only
from trionfi.engine.native.routines import routine
from trionfi.engine.play import loop
from trionfi.engine.players.seating import Seating
from trionfi.engine.rules.basics import Card, Phase, Seat, members
from trionfi.engine.rules.code.bytecode import Code, Formula, Slot
from trionfi.engine.rules.code.places import Counter, Owner
from trionfi.engine.rules.code.script import Do
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.load import Rules
from trionfi.engine.rules.section_table import SHORTHANDS, STARTERS
from trionfi.grammar import tree


def cards_in(state: GameState, pile: int) -> list[Card]:
    """From the bottom; in the deck's order, if the pile has none."""
    cards = [state.top[pile]]
    while cards[-1] != NO_CARD:
        cards.append(state.under[cards[-1]])
    return cards[-2::-1] or list(members(state.lying[pile]))


def stage_of(rules: Rules, state: GameState) -> str:
    """The section of the stage in which a player is asked, or of the shorthand that brings that stage."""
    name = rules.program.table.stage_names[rules.program.table.script[state.cursor].stage]
    written = [key for key in rules.sections if tree.is_stage(key) or key in SHORTHANDS]
    brought = [key for key in written if key in SHORTHANDS and f"[turns: {name}]" in SHORTHANDS[key].text]
    return next((key for key in written if tree.stage_name(key) == name), None) or brought[0]


def counted(state: GameState, counter: Counter, owner: int) -> float:
    """A number, a seat, or a set of cards. The owner is a seat; or a pile, if each pile has one."""
    return (state.kept if counter.holds_cards else state.counts)[counter.cells[owner]]


Fields: TypeAlias = dict[tuple[str, int | None], float]  # of the state, by name and any element


@dataclass
class Setup:
    """A position. Cards that it leaves out lie nowhere, and other counters have their first values."""

    fields: Fields
    # In a game with places:
    cursor: int = 0  # see `asking` and `opening`
    piles: dict[int, list[Card]] = field(default_factory=dict)  # from the bottom
    face_up: dict[Card, bool] = field(default_factory=dict)  # where it does not lie as its place has it
    counters: dict[tuple[str, int], float] = field(default_factory=dict)  # by key and owner
    # In any other:
    phase: Phase = Phase.TURNS
    starter: Seat = 0  # of the phase, or of the trick
    stock: list[Card] = field(default_factory=list)  # the cards that are dealt first
    is_whole_stock: bool = False
    laid_out: int | None = None  # so many of them make a patience's piles
    tricks: int = 0  # in the hand
    trick_number: int = 0
    trick: list[Card] = field(default_factory=list)  # played from `starter` on


def asking(rules: Rules, stage: int, seat: Seat) -> list[int]:
    """Where in the script each step of that seat's turn waits for a move."""
    steps = enumerate(rules.program.table.script)
    asks = {at: step.seat for at, step in steps if (step.do, step.stage, step.line) == (Do.ASK, stage, "")}
    # Under `chosen by`, those who choose for a player come right after that player.
    return [at for at in asks if asks[at] == seat == asks.get(at - 1, seat)]


def opening(rules: Rules, stage: int, seat: Seat) -> int:
    """Where in the script the stage is entered: in its order, or else as started by that seat."""
    script = rules.program.table.script
    end = next(at for at, step in enumerate(script) if step.do == Do.END_HAND)
    entries = (at for at, step in enumerate(script) if step.stage == stage != script[at - 1].stage)
    return min(entries, key=lambda at: at > end and not (script[at].seat == seat and script[at].line))


@routine
def _turn(game: GameState, card: Card, is_up: bool) -> None:
    piles.turn(game, only(card), is_up)


def _count(state: GameState, counter: Counter, owner: int, value: float) -> None:
    if counter.holds_cards:
        state.kept[counter.cells[owner]] = int(value)
    else:
        state.counts[counter.cells[owner]] = float(value)


def set_up(rules: Rules, setup: Setup) -> Seating:
    """A game that has gone on from there to the next move, or to the score."""
    seating = Seating(_staged(rules, setup), [None] * rules.players, 0)
    state = seating.game
    loop.open_game(seating.viewpoint, 0, 0)
    for (name, element), value in setup.fields.items():
        if element is None:
            setattr(state, name, value)
        else:
            getattr(state, name)[element] = value
    if rules.has(Phase.TURNS):
        _lay_table(rules, state, setup)
    else:
        seating.stack(setup.stock)
        state.drawn = len(setup.stock)
        _enter_phase(rules, state, setup)
        for card in setup.trick:
            state.hand[state.turn] |= 1 << card
            flow.step(state, join(MoveKind.PLAY, card))
    return seating


def score_now(seating: Seating) -> None:
    """End the hand as things stand, even where a player who was given no cards has no move."""
    state, program = seating.game, seating.rules.program
    if state.fault == Fault.STUCK:
        is_over = seating.loaded.value(state, program.score.is_over) or state.hand_number == program.hands
        state.fault, state.is_over = Fault.NONE, bool(is_over)
    if state.phase != Phase.SCORE:
        flow.finish(state)


def _staged(rules: Rules, setup: Setup) -> Rules:
    """A phase works out its starter and its piles as it begins, so they are given as rules."""
    program, changes = rules.program, dict[str, Any]()
    if setting := STARTERS.get(setup.phase):
        section, starter = setup.phase.section, Formula(Code(()), Slot("numbers", len(program.numbers)))
        changes[section] = replace(getattr(program, section), **{setting: starter})
        changes["numbers"] = (*program.numbers, float(setup.starter))
    if setup.laid_out is not None:
        changes["cover"] = replace(program.cover, laid_out=setup.laid_out)
    if setup.is_whole_stock:
        changes["deck"] = replace(program.deck, size=len(setup.stock))
    return replace(rules, program=replace(program, **changes)) if changes else rules


def _enter_phase(rules: Rules, state: GameState, setup: Setup) -> None:
    if setup.phase in (Phase.DEAL, Phase.COVER):
        flow.play_stock(state)
        return
    if rules.has(Phase.TRICKS):  # beginning them also works out the trumps, which the other phases may read
        hand, playing = state.hand[0], state.playing_hand[: rules.players]
        state.hand[0] = (1 << setup.tricks) - 1  # the interpreter counts the tricks by seat 0's cards
        state.trick_number = setup.trick_number - 1
        flow.go_on(state, Phase.TRICKS)
        state.hand[0], state.playing_hand = hand, playing
    if setup.phase != Phase.TRICKS:
        state.trick_number = setup.trick_number if setup.phase == Phase.SCORE else 0
        flow.go_on(state, setup.phase)


def _lay_table(rules: Rules, state: GameState, setup: Setup) -> None:
    assert rules.outline.plan
    running.clear_table(state)
    expressions = Expressions(rules.outline)
    for counter in rules.outline.plan.counters.values():
        for owner in reversed(range(len(counter.cells))):
            seat = 0 if counter.owner == Owner.PILE else owner
            at = Scope(rules.outline, None, seat, hand_number=state.hand_number)
            start = expressions.constant(counter.start, Kind[counter.kind], at) if counter.start else 0
            _count(state, counter, owner, start)
    for (key, owner), value in setup.counters.items():
        _count(state, rules.outline.plan.counters[key], owner, value)
    for number, cards in setup.piles.items():
        for card in cards:
            state.token[card], state.dealt_to[card], state.tokens = state.tokens, number, state.tokens + 1
            piles.lay(state, card, number, card in setup.face_up)
            if card in setup.face_up:
                _turn(state, card, setup.face_up[card])
    state.in_deck, state.cursor = 0, setup.cursor
    piles.settle(state)
    if not running.resume(state):
        flow.finish(state)
