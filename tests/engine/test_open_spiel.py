"""OpenSpiel referees every legal set and score."""

import random

import pytest
from peer import Mirror, load
from playing import rules_of

DEALS = 2000

# OpenSpiel's quirks: spades never break, and a team bids 13 at most.
SPADES = """extends: spades
[bid]
limit: must bid 0..(13 - bid of partner)
[tricks]
broken: must not play spades when leading
"""


def referee(game, rules, opening, generator):
    mirror = Mirror(game, rules, opening, generator)
    state = mirror.state
    while not state.is_terminal():
        assert mirror.game.turn == mirror.ours(state.current_player())
        assert sorted(mirror.moves()) == state.legal_actions(), str(state)
        mirror.apply(generator.choice(state.legal_actions()))
    assert mirror.game.is_over
    return [mirror.game.scores[mirror.ours(seat)] for seat in range(rules.players)], state.returns()


@pytest.mark.parametrize(
    ("variant", "parameters"),
    [
        ("hearts-no-pass", {"pass_cards": False}),
        ("hearts", {}),
        ("hearts-jack-of-diamonds", {"jd_bonus": True}),
    ],
)
def test_hearts(variant, parameters):
    game, generator = load("hearts", **parameters), random.Random(1)
    directions = ("nobody", "left", "across", "right")
    rules = (
        [rules_of(variant)] if "no-pass" in variant else [rules_of(f"{variant}:to={to}") for to in directions]
    )
    moons = 0
    for deal in range(DEALS):
        ours, theirs = referee(game, rules[deal % len(rules)], [deal % len(rules)], generator)
        assert [26 - score for score in ours] == theirs
        moons += sum(ours) > 26
    assert moons > 5


def test_spades():
    game, rules, generator = load("spades"), rules_of(SPADES), random.Random(2)
    for _ in range(DEALS):
        ours, theirs = referee(game, rules, [], generator)
        assert ours == theirs


def test_oh_hell():
    generator = random.Random(3)
    sizes = [(players, tricks) for players in range(3, 8) for tricks in range(1, 51 // players + 1)]
    for players, tricks in sizes:
        game = load("oh_hell", players=players)
        rules = rules_of(f"oh-hell:hands=1,players={players},each={tricks}")
        for _ in range(-(-DEALS // len(sizes))):
            ours, theirs = referee(game, rules, [tricks, players - 1], generator)
            assert ours == theirs
