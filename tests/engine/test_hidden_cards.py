"""Samples of games with places fit all that the seat observed, and depend on nothing else."""

import collections
import itertools
import os
import random

import numpy as np
import pytest
from playing import cards, make, play, rules_of, unschooled
from seeing import Referee, all_that_is_seen, arrangement, observed, trail_of, with_luck
from small_games import SMALL, small

from trionfi import strategy
from trionfi.engine.machine.loader import load_program
from trionfi.engine.machine.moves import ITEM_BITS
from trionfi.engine.machine.tableau.running import run_on
from trionfi.engine.native.routines import Routine
from trionfi.engine.play.game import Game
from trionfi.engine.rules.basics import set_of
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.rules.inheritance.files import shipped_variants
from trionfi.engine.view import worlds
from trionfi.engine.view.table_sampling import look_back
from trionfi.engine.view.trail import HEIGHT_SHIFT, Fact
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.strategies.loading import load_strategy

EFFORT = int(os.environ.get("TRIONFI_EFFORT", "1"))  # raise it to try more games
WITH_PLACES = [name for name in shipped_variants() if "turns" in rules_of(name).phases]


def sampled(game):
    viewpoint = game._seating.viewpoint
    worlds.sample_into(viewpoint, viewpoint.world)
    return viewpoint.world.game


def random_game(rules, generator, length, may_shuffle=True):
    """A stock and some moves after which someone is on turn; the game; and what that seat observed."""
    stock, moves = generator.sample(range(len(rules.deck.faces)), len(rules.deck.faces)), []
    game = Game(rules, stock=stock, pause=True)
    while game.moves and len(moves) <= length and (may_shuffle or not game.state.shuffles):
        moves.append(generator.choice(game.moves))
        game.play(moves[-1])
    if not moves:
        return None
    game = Game(rules, stock=stock, pause=True)
    states = [[observed(rules, game.state, seat) for seat in range(rules.players)]]
    for move in moves[:-1]:
        game.play(move)
        states.append([observed(rules, game.state, seat) for seat in range(rules.players)])
    return stock, game, [state[game.turn] for state in states]


def every_way(referee, true_stock, observations):
    """A stock and steps for each position that looks so, after looking so all along."""
    deck, ways, met = range(len(referee.rules.deck.faces)), {}, set()
    known = [card for card, _ in observations[0][-1]]
    for stock in stocks(true_stock, [card for card in deck if card not in known]):
        referee.deal(stock)
        if referee.position() not in met and referee.observed() == observations[0]:
            ways[arrangement(referee.rules, referee.state)] = referee.saved(), stock, []
        met.add(referee.position())
    for observation in observations[1:]:
        before, ways = ways, {}
        for saved, stock, steps in before.values():
            for step in referee.ways_on(saved, observation):
                ways[arrangement(referee.rules, referee.state)] = referee.saved(), stock, [*steps, step]
    return {position: way[1:] for position, way in ways.items()}


def stocks(stock, unseen):
    for order in itertools.permutations(unseen):
        other = dict(zip(unseen, order, strict=True))
        yield [other.get(card, card) for card in stock]


@pytest.mark.parametrize("name", SMALL)
def test_the_samples_are_just_the_positions_that_fit(name):
    rules, generator, open_cases = small(name), random.Random(name), 0
    for length in (1, 2, 3, 8) * EFFORT:
        if not (found := random_game(rules, generator, length)):
            continue
        stock, game, observations = found
        ways = every_way(Referee(rules, game.turn), stock, observations)
        assert arrangement(rules, game.state) in ways
        view = all_that_is_seen(game.view)
        for way in generator.sample(list(ways.values()), min(len(ways), 3)):
            assert all_that_is_seen(with_luck(rules, game.turn, *way).view) == view
        unmet = set(ways)
        for tries in range(2000 * len(ways)):
            position = arrangement(rules, sampled(game))
            assert position in ways
            unmet.discard(position)
            if not unmet and tries > 100:
                break
        assert not unmet
        open_cases += len(ways) > 1
    assert open_cases > 1


def alleged(game):
    """By frame and card, the pile and the height: how the last sample says that the hand went."""
    trail = trail_of(game, game.turn)
    cells = trail.cells.view(np.int64)[trail.base if trail.swaps else 0 :]
    frames = cells[: trail.frame_count * trail.size].reshape(-1, trail.size)[:, trail.changes[: trail.size]]
    piles, heights = (frames & NO_PILE).tolist(), (frames >> HEIGHT_SHIFT & NO_PILE).tolist()
    return [tuple(zip(*frame, strict=True)) for frame in zip(piles, heights, strict=True)]


def stock_that_deals(frames, stock, state):
    dealt = [next(frame[card] for frame in frames if frame[card][0] != NO_PILE) for card in range(len(stock))]
    true_order = sorted(stock, key=lambda card: (state.dealt_to[card], state.token[card]))
    other = dict(zip(true_order, sorted(stock, key=dealt.__getitem__), strict=True))
    return [other[card] for card in stock]


@pytest.mark.parametrize("variant", WITH_PLACES)
def test_a_sample_can_be_played_and_then_gives_the_same_view_and_samples(variant):
    rules, generator = rules_of(variant), random.Random(variant)
    games = (
        random_game(rules, generator, length, may_shuffle=False) for length in (40,) * 3 * EFFORT + (3, 3)
    )
    for stock, game, observations in itertools.islice(filter(None, games), EFFORT):
        seat, referee, steps, now = game.turn, Referee(rules, game.turn), [], 0
        view, world = all_that_is_seen(game.view), sampled(game)
        frames = alleged(game)
        other_stock = stock_that_deals(frames, stock, game.state)
        referee.deal(other_stock)
        assert referee.observed() == observations[0]
        for observation in observations[1:]:
            for step in referee.ways_on(referee.saved(), observation):
                if (position := arrangement(rules, referee.state)) in frames[now:]:
                    steps, now = [*steps, step], frames.index(position, now)
                    break
            else:
                pytest.fail("no move leads to where the sample says that the cards went")
        assert arrangement(rules, referee.state) == arrangement(rules, world)
        twin = with_luck(rules, seat, other_stock, steps)
        assert all_that_is_seen(twin.view) == view
        sampled(twin)
        players = [*map(load_strategy, ("greedy", "expert:sims=4")), unschooled(rules)]
        assert list(map(twin.choose, players)) == list(map(game.choose, players))


@pytest.mark.parametrize("variant", [name for name in WITH_PLACES if rules_of(name).players > 1])
def test_late_in_a_hand_a_sample_still_looks_the_same(variant):
    rules, generator = rules_of(variant), random.Random(variant)
    for deal in range(EFFORT):
        game, length = Game(rules, 1, deal, pause=True), 0
        while game.moves and length < 300:
            if length % 37 == 5 and game.turn < 2:
                world, seat = sampled(game), game.turn
                assert observed(rules, world, seat) == observed(rules, game.state, seat)
            game.play(generator.choice(game.moves))
            length += 1


@pytest.mark.parametrize("variant", ["gin-rummy", "spite-and-malice"])
def test_a_world_is_found_after_many_draws_into_the_seats_own_hand(variant):
    played = play(f"extends: {variant}\nuntil: yes\n" if variant == "gin-rummy" else variant, 6, "greedy")
    assert not played.ended.any() and played.moves.sum(axis=1).max() > 60


def _look_back(view: Viewpoint, index: int) -> None:
    look_back(view.knowledge, view.game.turn, index)


_look_back = Routine(_look_back, is_cached=False)


@pytest.mark.parametrize("variant", ["euchre", "crazy-eights"])
def test_looking_back_each_move_was_legal_in_the_sample(variant):
    game, generator = Game(rules_of(variant), pause=True), random.Random(1)
    for _ in range(14):
        game.play(generator.choice(game.moves))
    for _ in range(20):
        sampled(game)
        for index, (seat, move) in enumerate(game.view.history):
            _look_back(game._seating.viewpoint, index)
            then = trail_of(game, game.turn).board
            assert run_on(then) and then.turn == seat
            assert move & ITEM_BITS == ITEM_BITS or move in then.options[: then.move_count]


def test_samples_are_even_among_the_deals_that_fit():
    """Seat 1 had neither a heart nor a king, so its first two cards are among three, and its third is any."""
    rules = small("eights")
    stock = "queen of spades, jack of spades, queen of hearts, jack of hearts, king of hearts, 10 of hearts"
    game = Game(rules, stock=cards(rules, stock))
    game.play("draw")
    (heart,) = cards(rules, "10 of hearts")
    hands = collections.Counter(sampled(game).lying[rules.program.table.hands[1]] for _ in range(6000))
    spades = set_of(cards(rules, "queen of spades, jack of spades, 10 of spades"))
    # Each of the 3 first hands goes with each of 3 draws, and all three spades come about in 3 ways.
    assert len(hands) == 7 and all((hand & spades).bit_count() >= 2 for hand in hands)
    assert hands[spades] / 6000 == pytest.approx(3 / 9, abs=0.04)
    assert sum(times for hand, times in hands.items() if hand >> heart & 1) / 6000 == pytest.approx(
        1 / 3, abs=0.04
    )


def test_a_card_that_is_remembered_in_a_hand_is_not_seen_when_it_is_chosen_there():
    rules = small("secrets")
    game = Game(rules, stock=cards(rules, "queen of hearts, queen of spades"))
    make(game, "give queen of hearts; point queen of hearts; point king of spades")
    assert cards(rules, "queen of hearts")[0] not in game.view.unseen
    assert [game.view.card(move) for _, move in game.view.history] == [
        *cards(rules, "queen of hearts"),
        -1,
        -1,
    ]


def test_cards_that_leave_a_hand_face_down_go_in_any_order():
    rules, tops = small("secrets"), set()
    for seed in range(12):
        game = Game(rules, seed, stock=cards(rules, "queen of hearts, queen of spades"))
        game.play(next(move for move in game.moves if game.view.line_name(move) == "lay"))
        tops.add(game.state.top[game.view.piles("heap")[0]])
    assert tops == set(cards(rules, "queen of hearts, queen of spades"))


def test_a_card_that_was_shown_to_all_is_the_same_card_for_all():
    """The lowest trump at the start was the 8, so the 6 that beats the nine of spades was drawn later."""
    game = Game(rules_of("durak"), seed=4, deal=7)
    moves = (
        "lead 6 of spades, beat 10 of spades, pass, pass, pass, lead king of hearts, give up, pass, "
        "throw king of spades, pass, pass, lead 9 of spades, beat 6 of diamonds, throw 9 of hearts, "
        "beat 8 of diamonds, throw 8 of spades, beat ace of spades, throw 9 of diamonds, "
        "beat ace of diamonds, throw ace of hearts, give up, pass, pass"
    )
    for move in moves.split(", "):
        game.play(move)
    assert len(game.view.sample().hand_of(2)) == 2


def with_a_spoilt_trail():
    game = Game(small("eights"), stock=[0, 1, 5, 6, 7])
    game.play("draw")
    sampled(game)
    fact = np.frombuffer(trail_of(game, game.turn).facts, np.uint8)
    Fact.at(fact.ctypes.data, {}).move += 1  # a move that no hand allows
    Fact.at(fact.ctypes.data, {}).misses = trail_of(game, game.turn).misses = 1
    game.state.studied_at = 0
    return game


def test_a_trail_that_cannot_be_mended_is_begun_anew():
    game = with_a_spoilt_trail()
    assert len(game.view.sample().hand_of(1)) == 3
    assert trail_of(game, game.turn).misses == 0


def test_where_no_world_fits_sampling_says_so():
    game = with_a_spoilt_trail()
    # The facts are now checked by rules under which nobody is ever stuck.
    free = rules_of(small("eights").text.replace("suit(top(pile)), rank(top(pile))", "all cards"))
    trail_of(game, game.turn).board = load_program(free).new_game()
    with pytest.raises(RuntimeError, match="found no deal"):
        game.view.sample()


def reads_the_places(view):
    total = view.repetitions + view.distance + view.counted(0) + len(view.kept(0))
    for pile in range(view.pile_count):
        total += view.face_down(pile) + sum([card + 1 for card in view.pile(pile)])
    for move in view.moves:
        total += view.line(move) + view.source(move) + view.target(move) + len(view.cards(move))
    world = view.sample()
    total += len(world.pile(1)) + world.hand_of(0)[0] if world.cards_held(0) else 0
    return view.moves[int(total) % len(view.moves)]


def test_a_plugin_reads_the_places_alike_plain_and_compiled():
    rules = rules_of("extends: cheat\n[turns]\nrounds: 20\n")
    plain, compiled = (play(rules, 3, strategy(compiled=each)(reads_the_places)) for each in (False, True))
    assert np.array_equal(plain.moves, compiled.moves) and np.array_equal(plain.score, compiled.score)
    assert len(set(plain.moves.ravel())) > 3
