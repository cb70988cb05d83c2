"""How well the built-in strategies play."""

import numpy as np
import pytest
from playing import assert_near, line, play, rules_of

from trionfi import TrionfiError, strategy

TRICK_GAMES = ["tarocchi", "french-tarot", "hearts", "spades"]


def assert_clearly_above_zero(per_deal):
    assert per_deal.mean() > 1.96 * per_deal.std(ddof=1) / np.sqrt(len(per_deal))


def lead(variant, strategy, rival, deals):
    """For each deal, the strategy's lead over the rival, with each side taken in turn."""
    rules, leads = rules_of(variant), []
    for side in set(rules.teams):
        ours = np.array(rules.teams) == side
        score = play(rules, deals, [strategy if is_ours else rival for is_ours in ours]).score
        leads.append(score[:, ours].mean(axis=1) - score[:, ~ours].mean(axis=1))
    return np.mean(leads, axis=0) * (-1 if rules.lowest_is_best else 1)


@pytest.mark.parametrize("variant", [*TRICK_GAMES, "oh-hell", "whist", "french-tarot-5"])
def test_greedy_beats_random(variant):
    assert_clearly_above_zero(lead(variant, "greedy", "random", 200))


@pytest.mark.parametrize("variant", TRICK_GAMES)
def test_ismcts_beats_greedy(variant):
    deals = 100 if variant == "french-tarot" else 30
    assert_clearly_above_zero(lead(variant, "ismcts:sims=100", "greedy", deals))


@pytest.mark.parametrize("variant", ["french-tarot", "french-tarot-3", "french-tarot-5"])
def test_greedy_bids_sanely(variant):
    played = play(variant, 1500, "greedy")
    bid = played.ended == 0
    assert bid.mean() > 0.5
    assert 0.45 < line(played, variant, "made")[bid, 0].mean() < 0.80


def test_optimal_wins_at_the_exact_best_rate():
    won = play("beat-the-devil", 3_000_000, "optimal").outcome[:, 0]
    assert_near(won, 0.064940788)
    assert won.mean() > 0.0640  # random play wins 0.0625


def test_optimal_plays_games_where_no_choice_matters():
    assert_near(play("elevens", 50_000, "optimal").outcome[:, 0], 0.10689)


def test_optimal_says_where_it_does_not_apply():
    with pytest.raises(TrionfiError, match=r"cannot play beat-the-devil-tarot, because it has wild cards"):
        play("beat-the-devil-tarot", 1, "optimal")


def test_rollout_beats_random_at_the_tarot_patience():
    wins = [play("beat-the-devil-tarot", 2500, each).outcome[:, 0] for each in ("rollout:sims=40", "random")]
    assert_clearly_above_zero(wins[0] - wins[1])


def test_the_aim_decides_between_the_win_and_the_score():
    rules = "extends: whist\n[deal]\neach: 5\nrest: unused\n"
    rules += "[score]\nteam score: team(tricks won)\nwin: team(tricks won) < 3\n"
    for searcher in ("rollout", "ismcts"):
        for_score, for_win = (
            play(rules, 150, [f"{searcher}:sims=60,aim={aim}", "random"] * 2) for aim in ("score", "win")
        )
        assert_clearly_above_zero(for_score.score[:, 0] - for_win.score[:, 0])
        assert_clearly_above_zero(for_win.outcome[:, 0] - for_score.outcome[:, 0])


def test_searches_repeat_exactly_and_their_effort_matters():
    first, again, other = (play("tarocchi", 3, f"ismcts:sims={sims}").score for sims in (20, 20, 40))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("variant", ["simple-pairs", "elevens", "thirteens", "beat-the-devil-pairs"])
def test_where_no_choice_matters_every_move_has_the_same_exact_chance(variant):
    spreads = []

    @strategy(exact=True)
    def compare(view):
        chances = [view.exact_chance(move) for move in view.moves]
        spreads.append(max(chances) - min(chances))
        return view.moves[-1]

    assert play(variant, 150, compare).choices.sum() > 100
    assert max(spreads) < 1e-12


def test_greedy_makes_most_of_its_spades_contracts_and_sometimes_bids_nil():
    played = play("spades", 2000, "greedy")
    assert line(played, "spades", "made").mean() > 0.7
    assert line(played, "spades", "nil").mean() > 0


def test_a_rare_declaration_leaves_most_of_greedys_games_as_they_were():
    rare = "extends: french-tarot\n[declare]\nmisery: may announce when no trumps of hand\n"
    assert (play(rare, 200, "greedy").score != play("french-tarot", 200, "greedy").score).any(
        axis=1
    ).mean() < 0.05
