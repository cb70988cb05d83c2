"""The figures that separate programs and published studies give for each game."""

import numpy as np
import pytest
from playing import assert_near, line, play, rules_of

from trionfi.engine.solver.solve import solve

EXACT = {  # best, random and worst play
    "beat-the-devil": (0.064940788, 0.062540451, 0.060081265),
    "beat-the-devil-nine": (0.275251779, 0.269597006, None),
    "beat-the-devil-knights": (0.022375180, 0.021281906, None),
    "beat-the-devil-pairs": (0.054160659,) * 3,
}
WOLTER = {  # in percent: his simulation, and the exact figure
    "simple-pairs": (24.3, 24.390),
    "elevens": (10.7, 10.689),
    "thirteens": (62.8, 62.736),
    "block-ten": (3.67, 3.638),
}


@pytest.mark.parametrize("variant", EXACT)
def test_beat_the_devil_is_solved_and_played_at_its_exact_odds(variant):
    odds = solve(rules_of(variant))
    for found, figure in zip((odds.best, odds.random, odds.worst), EXACT[variant], strict=True):
        assert figure is None or found == pytest.approx(figure, abs=6e-10)
    assert_near(play(variant, 1_000_000).outcome[:, 0], EXACT[variant][1])


@pytest.mark.parametrize("variant", WOLTER)
def test_the_relatives_of_beat_the_devil(variant):
    simulated, exact = WOLTER[variant]
    found = 100 * solve(rules_of(variant)).random
    assert found == pytest.approx(exact, abs=0.0005)
    assert found == pytest.approx(simulated, abs=0.15)
    assert_near(play(variant, 300_000).outcome[:, 0], exact / 100)


@pytest.mark.parametrize(
    ("variant", "figure"),
    [
        ("beat-the-devil-tarot:piles=9", 0.0438),
        ("beat-the-devil-tarot:piles=11", 0.5006),
        ("beat-the-devil-tarot", 0.7852),
        ("beat-the-devil-tarot-no-wild", 0.6134),
    ],
)
def test_beat_the_devil_with_a_tarot_deck(variant, figure):
    assert_near(play(variant, 500_000).outcome[:, 0], figure, 0.00025)


def test_piles_added_as_needed():
    played = play("beat-the-devil-tarot-extend", 500_000)
    assert played.outcome.min() == 1
    assert np.array_equal(played.score[:, 0], played.piles)
    assert_near(played.piles, 11.539, 0.0007)


@pytest.mark.parametrize(
    ("variant", "ours", "theirs", "wins", "draws", "lost"),
    [
        ("tarocchi", 60.455, 53.493, 0.5768, 0.0246, 0.0129),
        ("tarocchi-must-trump", 60.486, 53.464, 0.5793, 0.0251, 0.0122),
    ],
)
def test_tarocchi(variant, ours, theirs, wins, draws, lost):
    played = play(variant, 1_500_000)
    assert_near(played.score[:, 0], ours, 0.003)
    assert_near(played.score[:, 1], theirs, 0.003)
    assert_near(played.outcome[:, 0] == 1, wins, 0.0001)
    assert_near(played.outcome[:, 0] == 0.5, draws, 0.0001)
    assert_near(played.score[:, 0] + played.score[:, 1] < 114, lost, 0.0001)


def test_war_lasts_441_rounds():
    played = play("war", 100_000)
    assert_near(played.length, 441.5, 0.6)
    assert_near(played.outcome[:, 0], 0.5)


def test_random_hearts_shoots_the_moon_in_one_deal_of_92():
    moons = line(play("hearts-no-pass", 300_000), "hearts-no-pass", "moon").sum(axis=1)
    assert_near(moons, 0.0109, 0.0002)
