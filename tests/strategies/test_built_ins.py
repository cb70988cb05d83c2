"""How well the built-in strategies play."""

import numpy as np
import pytest
from playing import assert_near, line, play, rules_of

from trionfi import TrionfiError, instinct, strategy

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


def one_hand(variant):
    return f"extends: {variant}\nuntil: yes\n" if rules_of(variant).several_hands else variant


@pytest.mark.parametrize(
    ("variant", "least"),
    [("klondike", 0.15), ("klondike-one-redeal:draw=1", 0.27), ("freecell", 0.75), ("tripeaks", 0.3)],
)
def test_greedy_wins_patiences_without_shuffling_cards_to_and_fro(variant, least):
    played = play(variant, 150, "greedy")
    assert played.outcome.mean() > least
    assert played.length.max() < 300


@pytest.mark.slow
def test_more_simulations_win_more_patiences():
    few, many = (play("seahaven-towers", 40, each).outcome[:, 0] for each in ("greedy", "ismcts"))
    assert_clearly_above_zero(many - few)


def test_a_plan_does_not_outlast_its_game():
    together = play("klondike", 6, "greedy")
    assert [play("klondike", 1, "greedy", first=deal).length[0] for deal in range(6)] == list(together.length)


@pytest.mark.parametrize("variant", ["crazy-eights", "president", "scopa", "cribbage", "goofspiel", "euchre"])
def test_greedy_beats_random_with_places(variant):
    assert_clearly_above_zero(lead(one_hand(variant), "greedy", "random", 60))


def test_without_a_score_greedy_makes_for_the_win():
    rules = "players: 2\ndeck: standard\n[places]\nstock: face down\npile: face up\n"
    rules += "[deal]\neach: 5\nrest: stock\n[score]\nwin: no hand\n[turns]\nuntil: no hand\n"
    rules += "draw: may move top(stock) to hand\nplay: may move a card of hand to pile\n"
    assert (play(rules, 20, "greedy").length == 9).all()


def test_greedy_knocks_at_gin_and_melds_out_at_rummy():
    gin, rummy = (play(one_hand(variant), 20, "greedy") for variant in ("gin-rummy", "rummy"))
    assert (gin.score.max(axis=1) > 0).mean() > 0.7  # a hand without a knock scores nothing
    assert line(gin, "gin-rummy", "gin").any(axis=1).mean() < 0.5  # it does not always wait for gin
    assert (line(rummy, "rummy", "held").min(axis=1) == 0).mean() > 0.5  # only melding empties a hand


def test_instinct_plays_on_in_a_world_with_places():
    @strategy
    def ahead(view):
        world = view.sample()
        for _ in range(3):
            if not world.is_over:
                world.play(instinct(world))
        return instinct(view)

    assert play("klondike", 2, ahead).length.min() > 8
    assert not play(one_hand("crazy-eights"), 2, ahead).ended.any()


def test_ismcts_beats_greedy_at_leduc_poker():
    assert_clearly_above_zero(lead("leduc-poker", "ismcts:sims=64", "greedy", 2000))


@pytest.mark.parametrize(("variant", "deals"), [("euchre", 600), ("crazy-eights", 150)])
@pytest.mark.slow
def test_ismcts_beats_greedy_with_places(variant, deals):
    gains = lead(one_hand(variant), "ismcts:sims=64", "greedy", deals)
    assert gains.mean() > 0.125  # points a hand
    assert_clearly_above_zero(gains)


def test_greedy_neither_passes_every_hand_of_skat_nor_overbids():
    score = play("skat", 40, "greedy").score.sum(axis=1)  # only the declarer scores
    assert (score != 0).mean() > 0.3
    assert (score > 0).sum() > (score < 0).sum()


@pytest.mark.parametrize("player", ["ismcts:sims=4", "expert:sims=4"])
def test_a_game_is_the_same_with_and_without_practice_before_it(player):
    first, again = (play("schnapsen", 1, player) for _ in range(2))
    assert np.array_equal(first.moves, again.moves) and np.array_equal(first.score, again.score)
