"""OpenSpiel referees every legal move and the score. Random play hardly ever knocks, so it is guided."""

import collections
import random

import pyspiel
from mirroring import LONG, lying, matching, numbering, offered
from playing import rules_of

from trionfi.engine.play.game import Game

TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
GAME, UTILS = pyspiel.load_game("gin_rummy"), pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
ACTIONS = {"take": TAKE, "draw": DRAW, "knock": KNOCK, "snatch": KNOCK}


class Mirror:
    """OpenSpiel's player 0 is seat 1."""

    def __init__(self, rules, deal):
        self.generator, self.state = random.Random(deal), GAME.new_initial_state()
        self.numbers = numbering(rules, ["spades", "clubs", "diamonds", "hearts"])
        stock = self.generator.sample(range(52), 52)
        self.game, self._coming = Game(rules, stock=stock), (self.numbers[card] for card in stock)
        self.greed, self.knocks_with = self.generator.choice([(0, 10), (0.7, 10), (1, 10), (1, 0)])
        self.apply()

    def apply(self, *actions):
        for action in actions:
            self.state.apply_action_with_legality_check(action)
        while self.state.is_chance_node():
            self.state.apply_action_with_legality_check(next(self._coming))

    def cards(self, pile):
        return [self.numbers[card] for card in lying(self.game, pile)]

    def moves(self):
        """Our moves by OpenSpiel's actions. It has no meld of more than five cards."""
        assert self.game.turn == 1 - self.state.current_player()
        found = {}
        for move, line, cards in offered(self.game):
            cards = sorted(self.numbers[card] for card in cards)
            if line == "add" and cards[0] in found:  # on the run rather than the set, so that more can follow
                spread = self.cards(f"spread {self.game.view.name(move)[-1]}")
                found[cards[0]] = move if UTILS.is_suit_meld(spread) else found[cards[0]]
            elif line in ("discard", "add"):
                found[cards[0]] = move
            elif line not in ("meld", "lay out"):
                found[ACTIONS.get(line, PASS)] = move
            elif len(cards) <= 5:
                found[FIRST_MELD + UTILS.meld_to_int(cards)] = move
        return found

    def agreed(self):
        """The legal actions. OpenSpiel wrongly stops at two cards laid off at one end of a run."""
        ours, theirs = set(self.moves()), set(self.state.legal_actions())
        assert theirs <= ours, str(self.state)
        for card in ours - theirs:
            laid_off = set(self.state.layoffs())
            assert {card - 1, card - 2} <= laid_off or {card + 1, card + 2} <= laid_off, str(self.state)
        return theirs

    def choose(self, actions):
        if self.generator.random() >= self.greed:
            return self.generator.choice(sorted(actions))
        hand = self.cards(f"hand of seat {self.game.turn}")

        def deadwood(action):
            if action in (TAKE, DRAW):
                cards = hand + self.cards("pile")[:1] * (action == TAKE)
                return UTILS.min_deadwood(cards) + 0.5 * (action == TAKE)
            if action not in (PASS, KNOCK):
                gone = [action] if action < TAKE else UTILS.int_to_meld[action - FIRST_MELD]
                return UTILS.min_deadwood([card for card in hand if card not in gone])
            is_early = action == KNOCK and UTILS.min_deadwood(hand) > self.knocks_with
            return 200 if action == PASS or is_early else -1

        return min(sorted(actions), key=deadwood)

    def play(self, action):
        self.game.play(self.moves()[action])
        self.apply(action)


def test_the_matching_variant_has_the_same_moves_and_scores():
    rules, knocks, deals = matching("gin-rummy"), 0, 3000 if LONG else 30
    for deal in range(deals):
        mirror = Mirror(rules, deal)
        while not mirror.state.is_terminal():
            mirror.play(mirror.choose(mirror.agreed()))
        assert mirror.game.is_over
        assert list(mirror.game.scores[::-1]) == mirror.state.returns()
        knocks += any(mirror.game.scores)
    assert knocks > deals / 4


def until_a_knock(mirror):
    """Here the knock follows the discard, and the card just taken is kept. Gives whether anyone knocked."""
    game, state = mirror.game, mirror.state
    while not game.is_over:
        moves, upcard = mirror.agreed(), mirror.cards("pile")[0]
        is_near_cap = state.history().count(TAKE) > 45  # OpenSpiel ends a hand at 50
        mirror.play(action := DRAW if is_near_cap else mirror.choose(moves))
        if action == PASS:
            continue
        moves, hand = mirror.moves(), mirror.cards(f"hand of seat {game.turn}")
        assert set(moves) == set(state.legal_actions()) - {KNOCK, upcard}
        game.play(moves[discard := mirror.choose(moves)])
        hand.remove(discard)
        assert (KNOCK in mirror.moves()) == (UTILS.min_deadwood(hand) <= 10)
        if KNOCK in state.legal_actions() and UTILS.min_deadwood(hand) <= mirror.knocks_with:
            game.play("knock")
            mirror.apply(KNOCK, discard)
            return True
        game.play("end the turn")
        mirror.apply(discard)
    assert "Phase: Wall" in str(state)
    return False


def test_the_shipped_game():
    rules, seen = rules_of("gin-rummy:until=off"), collections.Counter()
    for deal in range(3000 if LONG else 40):
        mirror = Mirror(rules, deal)
        game, state = mirror.game, mirror.state
        if not until_a_knock(mirror):
            assert game.scores == (0, 0)
            continue
        knocker = game.turn
        while game.turn == knocker:
            assert set(mirror.moves()) == set(state.legal_actions()) - {PASS}, (deal, str(state))
            mirror.play(mirror.choose(mirror.moves()))
        mirror.apply(PASS)
        while not game.is_over:
            mirror.play(action := mirror.choose(mirror.agreed()))
            seen["laid off"] += action != PASS
        # The other player's melds go without saying here, and a tie is an undercut.
        for meld in UTILS.best_meld_group(mirror.cards(f"hand of seat {1 - knocker}")):
            mirror.apply(FIRST_MELD + UTILS.meld_to_int(meld))
        mirror.apply(PASS)
        lines = game.results[0].lines
        assert lines["gain"][knocker] - lines["gain"][1 - knocker] == (state.returns()[1 - knocker] or -25)
        seen.update(name for name in ("gain", "gin", "undercut") if any(lines[name]))
    assert min(seen[name] for name in ("laid off", "gain", "gin", "undercut")) > 0
