"""Plays a game with places by habit, and forms the habits on practice deals, always the same ones.

Now and then a few moves of one position are each played out with the same luck. Logistic regression,
weighted by what was at stake, then raises the traits of the one that did better.

Short playouts teach quickly, and suit a game of melds; only long ones show what a kept card is worth.
So a searcher practises with longer and longer ones, and keeps a new lesson only if it beats the last.
"""

import math

import numpy as np

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.flow import open_sheet, play_stock
from trionfi.engine.machine.moves import source_of
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.tableau.running import make, run_on
from trionfi.engine.native.access import copy_bytes
from trionfi.engine.native.calls import call_python, heed_signals
from trionfi.engine.native.layout import layout_of
from trionfi.engine.native.routines import allocating_routine, inline, routine
from trionfi.engine.rules.basics import Move, Phase
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.view.lessons import STAGES, WEIGHT_BITS, Habits, Lesson
from trionfi.strategies.options import Aim
from trionfi.strategies.snapshots import Values, offered, restore, snapshot_of
from trionfi.strategies.turn_play.habits import WHIM, by_habit, weigh
from trionfi.strategies.turn_play.judging import HAIR, judge
from trionfi.strategies.turn_play.melding import note_neighbours
from trionfi.strategies.turn_play.traits import describe, size_up

_SEED = 1 << 62
# The levels of practice. Only the last goes on from the one before.
_BLANK, _BRIEF, _SHORT, _SEARCHER, _EXPERT = range(5)
_EFFORTS = 0, 8_000, 250_000, 750_000, 5_000_000  # moves, by level
_HORIZONS, FAR = (2, 5, 9), 300  # rounds of a playout
_LONGEST_PLAYOUT, _LONGEST_HAND = 300, 400
_TRIED = 3  # moves of a position
_PACE, _INERTIA = 0.2, 20.0  # of AdaGrad
_LESSON_SIZE = layout_of(Lesson).size


@inline
def _play_on(game: GameState, habits: Habits, luck: int) -> bool:
    habits.work, index = habits.work + 1 + game.move_count // 8, 0
    if game.move_count > 1:
        weigh(game, habits)
        index = by_habit(game, habits, luck, WHIM)
    return make(game, game.options[index])


@routine
def played_out(game: GameState, habits: Habits, move: Move, luck: int, rounds: int, aim: int) -> float:
    """How things stand after the move and so many rounds, or at the end of the hand."""
    seat = last = game.turn
    goes_on = make(game, move)
    for _ in range(_LONGEST_PLAYOUT):
        rounds, last = rounds - (game.turn == seat != last), game.turn
        if not (goes_on and rounds):
            break
        goes_on = _play_on(game, habits, luck)
    return judge(game, seat, aim)


@allocating_routine
def _experiment(game: GameState, habits: Habits, luck: int, slopes: Values) -> None:
    """With moves that have been weighed. Leaves their traits listed, and how to change those in `slopes`."""
    width, moves, position = min(_TRIED, game.move_count), offered(game), snapshot_of(game)
    tried, scores, results = np.zeros(width, np.int64), np.zeros(width), np.zeros(width)
    for one in range(width):
        tried[one] = by_habit(game, habits, derive(luck, one), 1.0)
        scores[one], habits.scores[tried[one]] = habits.scores[tried[one]], -math.inf
    for one in range(width):
        results[one] = played_out(game, habits, moves[tried[one]], luck, habits.lesson.rounds, Aim.SCORE)
        restore(game, position)
    run_on(game)
    size_up(game, habits)
    stakes, stage = habits.lesson.stakes, game.rules.table.script[game.cursor].stage % STAGES
    habits.trait_count = 0
    for one in range(width):
        push, start = 0.0, habits.trait_count
        for other in range(width):
            gain = results[one] - results[other]
            if abs(gain) > 200 * HAIR:
                stakes[stage] += (abs(gain) - stakes[stage]) / (200 if stakes[stage] else 1)
                surprise = (gain > 0) - 1 / (1 + math.exp(scores[other] - scores[one]))
                push += surprise * min(abs(gain) / stakes[stage], 6)
        describe(game, habits, tried[one])
        for index in range(start, habits.trait_count):
            slopes[habits.traits[index].place] += push * habits.traits[index].amount


@allocating_routine
def _practise(game: GameState, habits: Habits, level: int, spell: int) -> None:
    """Each spell of practice has its own deals, and those after the first change less."""
    squares, slopes = np.full(1 << WEIGHT_BITS, _INERTIA), np.zeros(1 << WEIGHT_BITS)
    effort, has_tricks = _EFFORTS[level], game.rules.table.has_tricks
    habits.work = luck = 0
    while habits.work < effort:
        open_sheet(game, _SEED + spell, habits.work)
        play_stock(game)
        heed_signals()
        habits.work, has_dared = habits.work + 8, False
        for _ in range(_LONGEST_HAND if game.phase == Phase.TURNS else 0):
            weigh(game, habits)
            luck, habits.work = derive(luck, 0), habits.work + 1
            is_bid = has_tricks and source_of(game.options[game.move_count - 1]) == NO_PILE
            # A contract has to be tried now and then, or its play would never be learnt.
            is_daring = (luck >> 8) % (4 if is_bid and 2 * habits.work < effort else 16) == 0
            if is_bid and level >= _SEARCHER:  # so many wild auctions would teach it only to pass
                is_daring, has_dared = is_daring and not has_dared, is_daring or has_dared
            move = game.options[by_habit(game, habits, luck, 2.0 if is_daring else 0.25)]
            if game.move_count > 1 and luck % (2 if is_bid else 8 if has_tricks else 4) == 0:
                pace = (_PACE / 2 if spell else _PACE) * (1 - habits.work / effort)
                _experiment(game, habits, derive(luck, 1), slopes)
                for index in range(habits.trait_count):
                    place = habits.traits[index].place
                    squares[place] += slopes[place] ** 2
                    habits.lesson.weights[place] += pace * slopes[place] / math.sqrt(squares[place])
                    slopes[place] = 0.0
            if habits.work >= effort or not make(game, move):
                break


@routine
def _hand_between(game: GameState, habits: Habits, deal: int, side: int) -> float:
    """How a hand ends for one seat. That side plays by the draft, and the others like the champion."""
    open_sheet(game, _SEED - 1, deal)
    play_stock(game)
    habits.work += 8
    if game.phase != Phase.TURNS:
        return 0.0
    for _ in range(_LONGEST_HAND):
        habits.lesson = habits.draft if game.rules.teams[game.turn] == side else habits.champion
        if not _play_on(game, habits, deal):
            break
    return judge(game, deal % game.rules.players, Aim.SCORE)


@routine
def _is_better(game: GameState, habits: Habits, effort: int) -> bool:
    """Whether the draft beats the champion, on the same deals."""
    gain, deal, habits.work = 0.0, 0, 0
    while habits.work < effort:
        side = game.rules.teams[deal % game.rules.players]
        gain += _hand_between(game, habits, deal, side) - _hand_between(game, habits, deal, -1)
        deal += 1
        heed_signals()
    return gain > 0


@routine
def _learn(game: GameState, habits: Habits, level: int) -> None:
    draft, champion = habits.draft, habits.champion
    copy_bytes(champion, habits.shared.by_level[_SEARCHER if level == _EXPERT else _BLANK], _LESSON_SIZE)
    if level != _EXPERT:
        note_neighbours(game, champion)
        champion.rounds = FAR if game.rules.table.has_tricks else _HORIZONS[1]
    if level < _SEARCHER:
        habits.lesson = champion
        _practise(game, habits, level, 0)
    else:
        call_python(habits.shared.speed_up, 0, 0)
        for index, rounds in enumerate(_HORIZONS):
            spell = index + len(_HORIZONS) * (level - _SEARCHER)
            copy_bytes(draft, champion, _LESSON_SIZE)
            habits.lesson, draft.rounds = draft, FAR if game.rules.table.has_tricks else rounds
            _practise(game, habits, level, spell)
            if spell == 0 or _is_better(game, habits, _EFFORTS[level] // 4):
                copy_bytes(champion, draft, _LESSON_SIZE)
    champion.level = level
    copy_bytes(habits.shared.by_level[level], champion, _LESSON_SIZE)


@routine
def form_habits(game: GameState, habits: Habits, sims: int, is_expert: bool) -> None:
    """Take up the lesson for such a player. If it has to be learnt first, the game is overwritten."""
    if sims >= 64:
        level = _EXPERT if is_expert else _SEARCHER
    else:  # before a short search, practice is short too
        level = _SHORT if game.rules.table.has_tricks or sims >= 16 else _BRIEF
    for needed in range(min(level, _SEARCHER), level + 1):
        if habits.shared.by_level[needed].level != needed:
            _learn(game, habits, needed)
    habits.lesson = habits.shared.by_level[level]
