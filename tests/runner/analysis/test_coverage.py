"""Simulated experiments with a known answer: do the intervals hold it as often as they claim?

Each experiment is one variant of a run on disk, so the whole way from Parquet to the interval is tried.
"""

import itertools
import math
from statistics import NormalDist

import numpy as np
import pytest
from synthetic import Made, alone, duel, table, write_run

from trionfi.runner.analysis.estimates import mark_findings
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Moments, Series, Tally, paired_difference
from trionfi.runner.analysis.ratings import League
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.sequential import next_checkpoint
from trionfi.runner.analysis.summary import summarise

EXPERIMENTS = 1000
WINS = Figure(Measure.WINS, "random")


def assert_covers(name, estimates, truth, at_most=0.99):
    """At least 93% must hold the truth; and not nearly all, which would mean that they are too wide."""
    assert len(estimates) == EXPERIMENTS
    share = np.mean([each.low <= truth <= each.high for each in estimates])
    print(f"{name}: {share:.1%}")
    assert 0.93 <= share <= at_most, name


def tally_of(values):
    tally = Tally()
    tally.add(Series(np.asarray(values, dtype=float), 1.0))
    return tally


def difference_of(first, second):
    both = Moments(4)
    both.add(len(first), [first.astype(float), 1.0, second.astype(float), 1.0])
    return paired_difference(both, reach=1)


@pytest.mark.slow
def test_rates_and_their_paired_and_unpaired_differences(tmp_path):
    random = np.random.default_rng(1)
    variants = []
    for number in range(EXPERIMENTS):
        luck, other_luck = random.random((2, 1500))
        game = {"title": f"game{number}", "deck_key": f"deck{number}"}
        variants += [
            Made(f"base{number}", [alone(luck < 0.065)], record=game),
            Made(f"paired{number}", [alone((luck > 0.01) & (luck < 0.09))], record=game),
            Made(f"apart{number}", [alone(other_luck < 0.02)], record=game | {"deck_key": f"own{number}"}),
        ]
    results = summarise(write_run(tmp_path, variants)).variants
    assert_covers("rate", [each.figures[WINS] for each in results[0::3]], 0.065)
    assert_covers("paired difference", [each.changes[WINS] for each in results[1::3]], 0.015)
    assert_covers("unpaired difference", [each.changes[WINS] for each in results[2::3]], -0.045)


@pytest.mark.slow
def test_partners_and_seatings_that_share_a_deal(tmp_path):
    """The dealer's team wins by 0.5 + cards ± skill + noise, with the cards the same in both seatings."""
    random = np.random.default_rng(2)
    teams, skill, normal = (0, 1, 0, 1), 0.4, NormalDist(sigma=math.hypot(2, 1))
    variants = []
    for number in range(EXPERIMENTS):
        by = 0.5 + random.normal(0, 2, (400, 1)) + [skill, -skill] + random.normal(0, 1, (400, 2))
        games = table([list("abab"), list("baba")], np.stack([by, -by], axis=2) * 5, teams=teams)
        variants.append(
            Made(f"v{number}", [games], teams, {"title": f"game{number}", "deck_key": str(number)})
        )
    results = summarise(write_run(tmp_path, variants)).variants

    first, second = normal.cdf(0.5 + skill), normal.cdf(0.5 - skill)
    a_wins, dealer_wins = (first + 1 - second) / 2, (first + second) / 2
    cards = np.random.default_rng(3).normal(0, 2, 4_000_000)
    both_win = np.mean(
        np.prod([0.5 + cards + s + random.normal(size=len(cards)) > 0 for s in (skill, -skill)], 0)
    )
    truths = {
        Figure(Measure.WINS, "a"): a_wins,
        Figure(Measure.WINS, seat=0): dealer_wins,
        Figure(Measure.SCORE, seat=0): 2.5,
        Figure(Measure.AHEAD, "a", "b"): a_wins,
        Figure(Measure.MARGIN, "a", "b"): 10 * skill,
        Figure(Measure.RATING, "a"): 200 * math.log10(a_wins / (1 - a_wins)),
        Figure(Measure.SEAT_GAP): 2 * dealer_wins - 1,
        Figure(Measure.SKILL_GAIN): 2 * a_wins - 1,
        Figure(Measure.DEAL_SHARE): (both_win - first * second) / (dealer_wins * (1 - dealer_wins)),
    }
    for figure, truth in truths.items():
        assert_covers(figure.measure, [each.figures[figure] for each in results], truth)


def test_ratings_of_a_league_whose_games_share_their_luck():
    random = np.random.default_rng(4)
    truths = {"a": 250, "b": 20, "c": -70, "d": -200}
    pairs = list(itertools.combinations(truths, 2))
    found = []
    for _ in range(EXPERIMENTS):
        league, luck = League(pairs), random.random(200)
        chances = {(a, b): 1 / (1 + 10 ** ((truths[b] - truths[a]) / 400)) for a, b in pairs}
        league.add({pair: Series(1.0 * (luck < chance), 1.0) for pair, chance in chances.items()})
        found.append(league.ratings())
    for name, truth in truths.items():
        assert_covers(f"rating of {name}", [each[name] for each in found], truth)


@pytest.mark.parametrize("chance", [0.0005, 0.002, 0.004, 0.006, 0.008, 0.01, 0.02])
def test_a_rule_that_seldom_matters(chance):
    random = np.random.default_rng(5)
    lucks = (random.random(1000) for _ in range(EXPERIMENTS))
    found = [difference_of(luck < 0.3 + chance, luck < 0.3) for luck in lucks]
    assert_covers(f"difference of {chance}", found, chance, at_most=1)


@pytest.mark.parametrize("deals", [20, 50, 200, 1000])
@pytest.mark.parametrize("chance", [0.02, 0.1, 0.3, 0.9])
def test_a_rate_over_many_games_a_deal(chance, deals):
    """Its per-deal means vary far less than wins and losses would."""
    means = np.random.default_rng(10).binomial(32, chance, (EXPERIMENTS, deals)) / 32
    assert_covers(f"rate of {chance} in {deals} deals", [tally_of(each).rate() for each in means], chance, 1)


def test_a_skewed_score_in_few_deals():
    random = np.random.default_rng(6)
    assert_covers(
        "skewed score", [tally_of(random.exponential(30, 40)).mean() for _ in range(EXPERIMENTS)], 30
    )


@pytest.mark.slow
def test_a_run_that_stopped_at_its_precision(tmp_path):
    """It stops when the variance looks small, which is when a rare win has been unluckily absent."""
    random = np.random.default_rng(7)
    variants = []
    for number in range(EXPERIMENTS):
        a_wins = random.random((4000, 2)) < 0.9
        deals = next_checkpoint(0)
        while tally_of(a_wins[:deals].mean(axis=1)).rate(peeked=True).half_width > 0.04:
            deals = next_checkpoint(deals)
        game = {"title": f"game{number}", "deck_key": str(number)}
        variants.append(Made(f"v{number}", [duel("a", "b", a_wins[:deals])], (0, 1), game))
    results = summarise(write_run(tmp_path, variants, precision=0.04)).variants
    assert len({each.stored.deals for each in results}) > 1
    truths = {Figure(Measure.AHEAD, "a", "b"): 0.9, Figure(Measure.RATING, "a"): 200 * math.log10(9)}
    for figure, truth in truths.items():
        assert_covers(
            f"{figure.measure} after stopping", [each.figures[figure] for each in results], truth, 1
        )


def test_intervals_for_early_stopping_survive_a_reader_who_waits_for_a_miss():
    random = np.random.default_rng(8)
    missed = {False: 0, True: 0}
    for _ in range(EXPERIMENTS):
        tally, looks = Tally(), {False: [], True: []}
        for deals in (100, 100, 200, 400, 800, 1600, 3200):
            tally.add(Series(1.0 * (random.random(deals) < 0.3), 1.0))
            for peeked, seen in looks.items():
                seen.append(tally.rate(peeked))
        for peeked, seen in looks.items():
            missed[peeked] += any(not each.low <= 0.3 <= each.high for each in seen)
    assert missed[True] <= 0.05 * EXPERIMENTS
    assert missed[False] > 0.15 * EXPERIMENTS


@pytest.mark.parametrize("variants", [2, 200])
def test_variants_that_change_nothing_seldom_give_a_finding(variants):
    random = np.random.default_rng(9)
    experiments_with_a_finding = uncorrected = 0
    for _ in range(EXPERIMENTS):
        # All win 30% of 5,000 deals. Each variant keeps most of the baseline's wins, and gains others.
        wins = random.binomial(5000, 0.3)
        kept, gained = (
            random.binomial(wins, 0.86, variants - 1),
            random.binomial(5000 - wins, 0.06, variants - 1),
        )
        results = [VariantResults(None, {}) for _ in kept]
        for each, shared, new in zip(results, kept, gained, strict=True):
            each.changes[WINS] = paired_difference(moments_of_wins(5000, shared + new, wins, shared), reach=1)
        mark_findings(results)
        experiments_with_a_finding += any(each.found_changes for each in results)
        uncorrected += any(each.changes[WINS].p_value() < 0.05 for each in results)
    print(f"false findings among {variants} variants: {experiments_with_a_finding / EXPERIMENTS:.1%}")
    assert 0.02 <= experiments_with_a_finding / EXPERIMENTS <= 0.07
    assert variants == 2 or uncorrected > 0.99 * EXPERIMENTS


def moments_of_wins(deals, first, second, shared):
    """What `Moments.add` would gather from two runs of wins and losses, without making them."""
    both = Moments(4)
    both.deals, both.sums = deals, np.array([first, deals, second, deals], dtype=float)
    both.products = np.array(
        [[first, first, shared, first], both.sums, [shared, second, second, second], both.sums]
    )
    return both
