"""The rule sheet says in English what the file says."""

import re
from pathlib import Path

import pytest
from manual import trionfi
from playing import rules_of

from trionfi.desk.english.handout import handout
from trionfi.engine.rules.expressions.functions import FUNCTIONS
from trionfi.engine.rules.expressions.words import WORDS
from trionfi.engine.rules.inheritance.files import shipped_variants
from trionfi.engine.rules.load import load_rules, rules_from_text
from trionfi.engine.rules.section_table import schemas


def prose(rules):
    return " ".join(handout(rules).split())


def test_every_word_function_and_choice_has_its_english():
    assert all(each.phrase for each in (*WORDS.values(), *FUNCTIONS.values()))
    for section in schemas().keys() - {"", "deck"}:
        for setting in schemas()[section].settings:
            if setting.name == "steps":  # it has a function of its own
                continue
            wording = setting.wording
            assert wording.template or set(wording.special) == set(setting.choices)


@pytest.mark.parametrize("name", shipped_variants())
def test_no_syntax_shows_through(name):
    text = handout(rules_of(name))
    assert not re.search(r"[{}\[\]<>*]|\.\.|\w\(", text)
    assert max(map(len, text.splitlines())) <= 80


def test_the_sheet_gives_the_deck_its_order_and_its_points():
    text = prose(load_rules("tarocchi"))
    for sentence in (
        "4 players in 2 teams, partners sitting opposite. Play goes counterclockwise.",
        "The deck has 62 cards.",
        "Swords and wands, from high to low: king, queen, knight, page, 10, 9, 8, 7, 6, 5.",
        "Cups and coins, from high to low: king, queen, knight, page, 1, 2, 3, 4, 5, 6.",
        "The cards are worth 114 points in all.",
        "Kings, the Fool, trump 21 and trump 1: 5 points.",
        "You may not discard a trump or the Fool, unless you have no other choice.",
        "You score the points in the cards you won.",
    ):
        assert sentence in text


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        (
            "[tricks]\nx: must play aces when not leading",
            "When you are not leading, you must play an ace if you can.",
        ),
        ("[tricks]\nx: may play 7 when tricks left = 1", "When it is the last trick, you may play a 7,"),
        (
            "[tricks]\nx: must play lowest(hand) when dealer",
            "you are the dealer, you must play the lowest of your",
        ),
        ("[score]\nscore: (bid + 1) * 2 - (3 - bid)", "You score (your bid + 1) × 2 − (3 − your bid)."),
        ("[score]\nscore: bid of partner", "You score your partner's bid."),
        ("[score]\nscore: 5 * won last trick", "You score (5 if you won the last trick)."),
        ("[score]\nscore: count(kings of won cards)", "the number of kings among the cards you won."),
        ("[score]\nx: no hearts of won cards", "“X” holds when there is no heart among the cards you won."),
        (
            "[score]\nx: (bid = 1 or bid = 2) and dealer",
            "(your bid is 1 or your bid is 2) and you are the dealer",
        ),
        ("[score]\nx: count((aces, 2 of clubs) of won cards)", "you won that are an ace or the 2 of clubs."),
        ("[score]\nx: sum(won last trick)", "the number of players who won the last trick."),
        (
            "[score]\nx: anyone(won last trick and dealer)",
            "(for at least one player, that player won the last trick and that player is the dealer)",
        ),
        ("[score]\nx: anyone(won last trick)", "holds when someone won the last trick."),
        ("[score]\nx: everyone(no hearts of won cards)", "(for every player, there is no heart among the"),
        ("[score]\nx: sum(5 * won last trick)", "over each player, of (5 if that player won the last trick)"),
        ("[score]\nx: anyone(bid = most(bid))", "player's bid is the highest, for any player, of that other"),
        ("[score]\nx: 2 * (bid + 1) of left", "2 × (the player on your left's bid + 1)"),
        ("[deal]\nvoid when: no kings of hand", "if (for at least one player, there is no king in that"),
        ("until: bid > 1 and made", "until (for at least one player, that player's bid is more than 1 and"),
        ("until: running score >= 500", "until someone's running score is at least 500"),
        ("[deck]\nspades: ace = king > queen > jack > 10..2", "ace and king (equal), queen"),
    ],
)
def test_a_line_in_words(lines, sentence):
    assert sentence in prose(rules_from_text(f"extends: spades\n{lines}"))


def test_resolved_prints_a_file_that_stands_alone(tmp_path):
    code, text = trionfi("explain", "tarocchi-traditional", "--resolved", "--set", "score=inherited + 1")
    Path(tmp_path / "alone.rules").write_text(text, encoding="utf-8")
    expected = load_rules("tarocchi-traditional", {"score": "points(won cards) + 1"})
    assert code == 0 and "extends" not in text
    assert load_rules(tmp_path / "alone.rules").program == expected.program


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        ("extends: crazy-eights\n[turns]\nx: must play kings", "You must play a king if you can."),
        ("extends: briscola\n[tricks]\nx: never play kings when leading", "For the move “play”: When"),
        (
            "extends: crazy-eights\n[counters]\nup: 0\ndown: 0, for each player",
            "“up” and each player's “down” are 0.",
        ),
        (
            "extends: crazy-eights\n[score]\nx: count(hand of (if any stock then left else dealer))",
            "the player on your left if the stock is not empty; otherwise the dealer",
        ),
    ],
)
def test_a_line_of_a_game_with_places_in_words(lines, sentence):
    assert sentence in prose(rules_from_text(lines))


@pytest.mark.parametrize(
    ("lines", "typed", "answer"),
    [
        (
            "crazy-eights\n[turns]\nfollow: off\nx: must play kings",
            "2c",
            "`x` forbids it: You must play a king",
        ),
        ("german-whist\n[tricks]\nx: play only kings", "2c", "`x` forbids it: Only a king"),
        (
            "german-whist\n[tricks]\nx: after each trick for each player, show a card of hand",
            "kh\nzz\n1\nzz",
            "not a move",
        ),
    ],
)
def test_the_terminal_answers_for_any_line_of_any_stage(lines, typed, answer, tmp_path):
    (tmp_path / "ours.rules").write_text(f"extends: {lines}\n")
    first = ["2 of clubs", "king of hearts", "3 of clubs"]
    others = [face.name for face in load_rules("war").deck.faces if face.name not in first]
    (tmp_path / "deal.txt").write_text(", ".join(first + others))
    options = "--seat", 1, "--deals-from", tmp_path / "deal.txt"
    status, printed = trionfi("play", tmp_path / "ours.rules", *options, typed=f"{typed}\nquit\n")
    assert status == 0 and answer in printed


def test_an_order_of_cards_that_depends_on_the_game_is_told_as_a_list():
    assert "are the aces, the kings, the queens and the jacks if" in prose(load_rules("skat"))


def test_two_conditions_that_are_compared_stand_apart():
    text = prose(rules_from_text("extends: spades\n[score]\nx: won last trick = (bid > 1)"))
    assert "holds when (you won the last trick) exactly when (your bid is more than 1)." in text


def test_a_name_of_the_authors_is_not_taken_for_a_part_of_a_pile():
    lines = "[names]\ntop cards: aces, kings\n[score]\nx: count(top cards of hand)"
    assert "“top cards” in your hand" in prose(rules_from_text(f"extends: crazy-eights\n{lines}"))


def test_a_users_own_suits_and_ranks_have_their_singulars_and_plurals():
    text = "players: 2\n[deck]\ntorches, glasses: witch > 3 > 2 > 1\n[points]\nwitch: 2\n[deal]\neach: 4\n"
    text += "[tricks]\nx: must not play witches when any torches of hand\ny: must play glasses when leading\n"
    told = prose(rules_from_text(text + "[score]\nscore: points(won cards)"))
    assert all(part in told for part in ("a torch in", "a witch,", "a glass if", "Witches"))
