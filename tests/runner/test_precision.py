"""Stopping early."""

import numpy as np
import pytest
from runs import rows

from trionfi.runner.analysis.intervals import Series, Tally
from trionfi.runner.analysis.sequential import next_checkpoint
from trionfi.runner.notebook import run


def checkpoints(last):
    deals = next_checkpoint(0)
    while deals <= last:
        yield deals
        deals = next_checkpoint(deals)


@pytest.mark.parametrize(
    ("chances", "precision"),
    [((0.5, 0, 0.5), 0.02), ((0.9, 0, 0.1), 0.01), ((0.998, 0, 0.002), 0.01), ((0.02, 0.9, 0.08), 0.03)],
    ids=["even", "one in ten", "rare", "duplicate deals"],
)
def test_intervals_cover_the_truth_at_every_look_up_to_the_stop(chances, precision):
    """In 1,000 experiments in which a deal is worth 0, a half or 1."""
    chance, worth = np.random.default_rng(0), np.array([0, 0.5, 1])
    truth, covered = worth @ chances, 0
    for _ in range(1000):
        tally, always = Tally(), True
        for deals in checkpoints(10**7):
            tally.add(Series(chance.choice(worth, deals - tally.moments.deals, p=chances), 1.0))
            rate = tally.rate(peeked=True)
            always &= rate.low <= truth <= rate.high
            if rate.half_width <= precision:
                break
        covered += always
    assert covered >= 950


def margin(values):
    tally = Tally()
    tally.add(Series(values, 1.0))
    return tally.rate(peeked=True).half_width


def test_each_pairing_stops_at_its_first_checkpoint_that_is_precise_enough(here):
    results = run(["beat-the-devil", "tarocchi"], ["greedy", "random"], precision="2%", workers=0)
    games = results.table().to_pandas()
    assert not results.run.partial
    wins = (games.outcome == 1).groupby([games.variant, games.strategy, games.deal]).mean()
    for variant, pairing in (("beat-the-devil", ["greedy"]), ("tarocchi", ["greedy", "random"])):
        by_deal = [wins[variant, strategy].to_numpy() for strategy in pairing]
        played = len(by_deal[0])
        enough = (n for n in checkpoints(played) if all(margin(each[:n]) <= 0.02 for each in by_deal))
        assert next(enough) == played


def test_deals_are_the_limit_and_a_resumed_run_stops_where_a_whole_one_does(here):
    assert run("tarocchi", precision=0.03, deals=333, out="resumed").table().num_rows == 333 * 4
    run("tarocchi", precision=0.05, out="resumed")
    for _ in range(2):
        run("tarocchi", precision=0.03, out="resumed")
    run("tarocchi", precision=0.03, out="whole")
    assert rows("resumed") == rows("whole")
