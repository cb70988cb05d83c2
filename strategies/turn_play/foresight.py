"""Chooses a move in a game with places, by trying the moves in the same sampled worlds."""

import math

import numpy as np

from trionfi.engine.machine.chance import random_below, random_bits
from trionfi.engine.machine.moves import offer_of, source_of
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.tableau.choices import offer_for
from trionfi.engine.machine.vm import cards_of
from trionfi.engine.native.access import address_of
from trionfi.engine.native.bits import count, each
from trionfi.engine.native.routines import allocating_routine, routine
from trionfi.engine.rules.basics import Move
from trionfi.engine.rules.code.places import NO_PILE, Sight
from trionfi.engine.rules.code.script import END_TURN, LOOKED_AT, Pick
from trionfi.engine.view.lessons import STAGES
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.engine.view.worlds import imagined
from trionfi.strategies.snapshots import Moves, Values, offered, restore, snapshot_of
from trionfi.strategies.turn_play.habits import WHIM, by_habit, weigh
from trionfi.strategies.turn_play.judging import HAIR, MATCH, after_turn, keenness
from trionfi.strategies.turn_play.practice import FAR, form_habits
from trionfi.strategies.turn_play.racing import raced

_TRIES = 16  # of a move, shared among them all, for a first opinion
_GREEDY_SIMS, _FEWEST_ROUNDS = 48, 3
_WORST_LAG = 1.5  # how much favour the first opinion can take from a move
_AT_RISK = 0.3  # the share of a lead that `greedy` fears to lose if it does not knock
_DEADLOCK = 500, 2500  # between these numbers of moves in a hand, play turns more and more to chance


@routine
def _looks_far(game: GameState) -> bool:
    """With tricks, or where a card is chosen in secret, the turn shows too little of a move's worth."""
    offer, is_far = offer_for(game, game.options[0]), game.rules.table.has_tricks
    for pile in each(cards_of(game, offer.piles)):
        is_far |= offer.pick == Pick.CARD and game.rules.table.piles[pile].sight == Sight.PRIVATE
    return is_far


@routine
def _turns_on_their_cards(game: GameState, is_expert: bool) -> bool:
    """Whether habit is a better guide than a search, since practice has met real hands and not sampled ones.

    So it is for an answer to cards that were laid in secret, which nearly every sample takes for a lie.
    `expert` also knows that the others have kept good cards, and so when to knock.
    """
    if game.rules.players == 1 or game.rules.table.has_tricks:
        return False
    is_call = is_expert
    for index in range(game.move_count):
        pick = offer_for(game, game.options[index]).pick
        if pick not in (Pick.NOTHING, Pick.FIXED, Pick.NUMBER):
            return False
        is_call &= pick != Pick.FIXED
    for index in range(game.history_length - 1, -1, -1):
        if game.rules.table.offer_picks[offer_of(game.history[index])] in LOOKED_AT:
            return is_call or not (game.witnesses[index] >> game.turn) & 1
    return is_call


@allocating_routine
def _first_opinion(view: Viewpoint, moves: Moves, tries: int, aim: int) -> Values:
    """How things stand after the turn."""
    values, worlds = np.zeros(len(moves)), max(tries // len(moves), 1)
    for _ in range(worlds):
        game = imagined(view)
        position = snapshot_of(game)
        for index, move in enumerate(moves):
            whim = HAIR / 4000 * random_below(view.streams[view.game.turn], 1000)
            values[index] += (after_turn(game, move, aim) + keenness(move) + whim) / worlds
            restore(game, position)
    return values


@allocating_routine
def foreseen_move(view: Viewpoint, sims: int, aim: int, is_expert: bool) -> Move:
    game, (early, late), habits = view.game, _DEADLOCK, view.appraisal.habits
    rules, stream, moves = game.rules, view.streams[game.turn], offered(game)
    if random_below(stream, late - early) < game.history_length - early:
        return int(moves[random_below(stream, len(moves))])
    # 1. The first opinion, which is mostly all that `greedy` needs.
    favour, is_betting = np.zeros(len(moves)), rules.players > 1
    for pick in rules.table.offer_picks:
        is_betting &= pick in (Pick.NOTHING, Pick.NUMBER)
    if not _looks_far(game):
        favour = _first_opinion(view, moves, _TRIES + sims // (2 if is_betting else 8), aim)
        if not sims:
            if offer_of(moves[-1]) == END_TURN and _turns_on_their_cards(game, True):
                favour[-1] -= _AT_RISK * max(favour[-1], 0.0)
            return int(moves[np.argmax(favour)])
    # 2. Habit.
    form_habits(view.appraisal.game, habits, sims, is_expert)
    step = rules.table.script[game.cursor]
    is_plain = len(step.offers) == 1 and step.offers[0].pick == Pick.CARD  # no trait can read a hidden card
    weigh(game if is_plain else imagined(view), habits)
    if (not sims and rules.table.has_tricks) or (not is_betting and _turns_on_their_cards(game, is_expert)):
        return int(moves[by_habit(game, habits, 0, 0.0)])
    best, stake = favour.max(), habits.lesson.stakes[step.stage % STAGES]
    heed = 0.15 if is_expert and not len(rules.table.combinations) else 1.0  # its habits know better
    for index in range(len(moves)):
        lag = (best - favour[index]) / (stake + HAIR)
        favour[index] = habits.scores[index] - heed * min(lag, _WORST_LAG) - 1e-3 * (lag > 0)
        habits.scores[index] -= 6 * lag * (count(habits.mine) > 1)  # one card's traits tell all
    if is_betting:  # a search would settle each close choice by chance, and so bluff far too often
        return int(moves[by_habit(game, habits, random_bits(stream), WHIM)])
    # 3. The search, among the favourites.
    rivals, left = np.empty(min(4 + (sims > 0) + sims // 300, 8, len(moves)), np.int64), favour.copy()
    for place in range(len(rivals)):
        top = np.argmax(left)
        rivals[place], favour[place], left[top] = moves[top], left[top], -math.inf
    if is_expert and rules.hands > 1 and (game.hands_scored > 0 or rules.score.goal < math.inf):
        aim = MATCH
    # Whoever ignored the others' bids would outbid them far too often.
    infers = is_expert or (rules.table.has_tricks and source_of(rivals[0]) == NO_PILE)
    infers &= address_of(view.world) != 0
    rounds = FAR if _looks_far(game) else max(habits.lesson.rounds, _FEWEST_ROUNDS)
    return raced(view, rivals, favour, sims or _GREEDY_SIMS, aim, rounds, infers)
