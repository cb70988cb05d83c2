"""The language's principles: inheritance, decks, sets, names, scores, duties and what players may know."""

from pathlib import Path

import pytest
from manual import ROOT
from playing import rules_of

from trionfi.base.problems import RulesError
from trionfi.desk.checking import check_rules
from trionfi.engine.rules.differences import differences
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.inheritance.files import shipped_variants
from trionfi.engine.rules.load import load_rules, rules_from_text
from trionfi.grammar.lines import parse_line


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
        return name

    return write


def lines(rules, section):
    return {line.name.written: line.value.span.text for line in rules.sections[section]}


def duties(text):
    return list(lines(rules_from_text(f"extends: tarocchi\n[tricks]\n{text}"), "tricks"))[5:]


def named(variant, text):
    rules = load_rules(variant)
    return rules.deck.describe(Expressions(rules.outline).cards(parse_line("", f"x: {text}", "")[0].value))


def holds(text):
    assert check_rules(rules_from_text(text)).examples > 0


def warnings(text):
    return [warning.cause for warning in rules_from_text(text).warnings]


@pytest.mark.parametrize("name", shipped_variants())
def test_a_shipped_variant_is_clean_and_its_resolved_text_is_the_same_game(name):
    rules = rules_of(name)
    again = rules_from_text(rules.text)
    assert rules.warnings == () and "extends" not in rules.text
    assert (again.program, again.title, differences(rules, again)) == (rules.program, rules.title, [])


@pytest.mark.parametrize(("names", "most"), [(["hearts", "hearts-no-pass"], 40), (["french-tarot"], 100)])
def test_the_big_games_are_short(names, most):
    folder = ROOT / "variants"
    assert sum(len((folder / f"{name}.rules").read_text("utf-8").splitlines()) for name in names) <= most


def test_layout_case_and_comments_mean_nothing():
    tidy = rules_from_text("extends: hearts\n[tricks]\nx: must play (2, 3) of clubs, kings when leading")
    messy = "  EXTENDS : Hearts # why\n\t[ Tricks ]\nX: Must Play (2, # a\n 3) OF Clubs,\n Kings When Leading"
    ours, theirs = (each.program.tricks.later_tricks.leading[0] for each in (rules_from_text(messy), tidy))
    assert ours.allowed == theirs.allowed
    assert rules_from_text(messy).program.sets == tidy.program.sets


def test_names_may_have_several_words_in_any_alphabet_and_reserved_ones_in_quotes():
    holds(
        'extends: hearts\n[names]\nпиковая дама: queen of spades\n"best of all": ace of clubs\n'
        '[score]\n点数: count((ПИКОВАЯ  ДАМА, "best of all") of won cards)\n'
        "[example]\nwon cards: queens, aces\nthen 点数: 2"
    )


def test_a_files_own_names_shadow_built_in_words():
    holds("extends: spades\n[names]\nleft: 7\n[score]\nx: left + 1\n[example]\nthen x: 8")
    holds("extends: spades\n[score]\nbid: bid + 1\nx: 2 * bid\n[example]\nphase: score\nthen x: 2")
    assert "leader" in rules_from_text("extends: whist\n[tricks]\nleader: may play aces").text


def test_a_line_replaces_in_place_goes_last_goes_before_or_is_removed():
    assert duties("lead: must play kings") == ["lead", "follow", "excuse"]
    assert duties("new: must play kings") == ["lead", "follow", "excuse", "new"]
    assert duties("new: must play kings before follow") == ["lead", "new", "follow", "excuse"]
    assert duties("excuse: may play fool before lead") == ["excuse", "lead", "follow"]
    assert duties("lead: off") == ["follow", "excuse"]
    assert rules_from_text("extends: hearts\npass: off\n[pass]").phases == ("deal", "tricks")


def test_a_list_of_names_is_several_lines_and_extra_and_remove_add_up():
    rules = rules_from_text(
        "extends: tarocchi\n[deck]\nextra: joker\nremove: 5 of swords\n[points]\nmagician: 2"
    )
    assert (len(rules.deck.faces), sum(rules.deck.points)) == (62, 114 - 3)
    assert rules.deck.find("fool") and rules.deck.find("joker")


def test_paths_start_from_the_file_and_a_shared_parent_applies_once(write):
    write("club/base.rules", "extends: beat-the-devil\n[deck]\nextra: joker")
    write("club/a.rules", "extends: base\n[cover]\npiles: 9")
    write("club/b.rules", "extends: base.rules\n[cover]\nwild: joker")
    rules = load_rules(write("club/both/c.rules", "extends: ../a, ../b"))
    assert (len(rules.deck.faces), rules.program.cover.piles, rules.program.cover.wild) == (53, 9, 1 << 52)


def test_plus_is_the_same_as_two_parents():
    both = rules_from_text("extends: tarocchi-must-trump, tarocchi-judgement-high")
    assert both.program == load_rules("tarocchi-must-trump+tarocchi-judgement-high").program
    assert [each.name for each in differences(load_rules("tarocchi"), both)] == ["trumps", "ruff"]


def test_unrelated_parents_that_disagree_have_to_be_settled():
    parents = "tarocchi-judgement-high", "tarocchi-magician-high"
    with pytest.raises(RulesError, match=r"`trumps` is set differently here and at .*judgement-high"):
        load_rules("+".join(parents))
    settled = rules_from_text(f"extends: {', '.join(parents)}\n[deck]\ntrumps: 1..21")
    assert lines(settled, "deck")["trumps"] == "1..21"
    assert load_rules("+".join(parents), {"trumps": "1..21"}).program == settled.program


def test_parents_that_agree_need_no_settling(write):
    write("a.rules", "extends: tarocchi\n[tricks]\nlead: off\nruff: must play  TRUMPS when suit is set")
    assert "lead" not in lines(load_rules("a+tarocchi-traditional"), "tricks")


def test_lines_that_build_on_inherited_add_up(write):
    write("a.rules", "extends: tarocchi\n[score]\nscore: inherited + 6")
    write("b.rules", "extends: tarocchi\n[score]\nscore: 2 * Inherited")
    write("c.rules", "extends: tarocchi\n[score]\nscore: tricks won")
    assert lines(load_rules("a+b"), "score")["score"] == "2 * ((points(won cards)) + 6)"
    assert lines(load_rules("c+a"), "score")["score"] == "(tricks won) + 6"
    with pytest.raises(RulesError, match="set differently"):
        load_rules("a+c")
    assert load_rules("beat-the-devil", {"piles": "inherited + 1"}).program.cover.piles == 9
    longer = "[bid]\nladder: inherited < slam\n[score]\nmultiplier: contract"
    assert rules_from_text(f"extends: french-tarot\n{longer}").contracts[3:] == ("garde contre", "slam")


def test_set_replaces_lines_as_a_variant_does():
    nine = load_rules("beat-the-devil-nine").program
    assert load_rules("beat-the-devil", {"piles": 9}).program == nine
    assert load_rules("beat-the-devil", {"cover.piles": 9}).program == nine
    assert load_rules("beat-the-devil:piles=9").program == nine
    assert load_rules("tarocchi", {"lead": "off"}).program == load_rules("tarocchi-free-lead").program
    with pytest.raises(RulesError, match="Did you mean `piles`"):
        load_rules("beat-the-devil", {"pile": 9})


def test_set_asks_for_the_section_where_a_name_is_in_two(write):
    write("a.rules", "extends: hearts\n[discard]\nwho: everyone\ncount: 1")
    with pytest.raises(RulesError, match=r"`discard\.count` or `pass\.count`"):
        load_rules("a", {"count": 2})
    assert load_rules("a", {"pass.count": 2}).program.passing.count == 2


def test_titles_and_examples_are_not_inherited():
    child = rules_from_text("extends: tarocchi", "ours")
    assert (len(load_rules("tarocchi").examples), child.examples, child.title) == (5, (), "ours")
    assert load_rules("tarocchi", {"lead": "off"}).examples == ()


@pytest.mark.parametrize(
    ("deck", "size"),
    [("standard", 52), ("tarot", 78), ("french-tarot", 78), ("piquet", 32), ("family-tarot", 78)],
)
def test_a_deck_drops_the_inherited_one(deck, size):
    assert len(rules_from_text(f"extends: beat-the-devil-knights\ndeck: {deck}").deck.faces) == size


def test_a_deck_can_have_128_cards():
    assert len(rules_from_text("extends: beat-the-devil\ndeck: piquet\n[deck]\ncopies: 4").deck.faces) == 128


def test_aliases_carry_rules_between_decks():
    assert named("french-tarot", "fool, page of hearts") == "jack of hearts, excuse"
    assert named("tarocchi", "excuse, valet of cups") == "page of cups, fool"
    assert {named("tarocchi", name) for name in ("judgement", "judgment", "angel")} == {"trump 20"}
    assert named("tarocchi:deck=family-tarot,each=19", "king of cups") == "father of cups"


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("5 of cups, trump 5", "5 of cups, trump 5"),
        ("5 except (swords, wands, coins)", "5 of cups"),
        ("rank(trump 5)", "trump 5"),
        ("2..3 of cups", "3 of cups, 2 of cups"),
        ("queen..king of cups", "queen of cups, king of cups"),
        ("fool, kings except kings of (swords, wands, cups)", "king of coins, fool"),
        ("trumps above sun", "trump 20, trump 21"),
        ("cups above 1 of cups except courts", "nothing"),
        ("trump 1..2 above king of cups", "trump 1, trump 2"),
        ("trump 1..2 above nothing", "trump 1, trump 2"),
        ('"wheel of fortune"', "trump 10"),
    ],
)
def test_sets_of_cards(text, cards):
    assert named("tarocchi", text) == cards


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 0.5", 6.5),
        ("min(3, 1, 2) + max(1, 4) + abs(-2)", 7),
        ("round(2.5) + 10 * round(-2.5)", -27),
        ("round up(2.1) + round down(2.9) + remainder(7, 4)", 8),
        ("face value(won cards)", 1 + 13),
        ("(0..1: 5, 2: 6, else: 7) by count(won cards)", 6),
        ("(spades: 1, else: 2) by won cards", 2),
        ("if any kings of won cards and not 1 < bid < 3 then 1 else 2", 1),
        ("sum(bid) + 100 * team(bid) + 1000 * opponents(bid)", 1809),
        ("most(bid) - least(bid) + anyone(bid = 5) + everyone(bid > 0)", 6),
        ("bid of who(bid = 5) + previous x", 5),
    ],
)
def test_values(text, value):
    given = "won cards: ace of clubs, king of hearts\nbid: 3\nbid of partner: 5\nbid of left: 1"
    holds(f"extends: spades\n[score]\nx: {text}\n[example]\n{given}\nthen x: {value}")


@pytest.mark.parametrize("one", ["1", "bid"], ids=["folded", "in play"])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("remainder({}, 0.1)", 0),
        ("remainder(-7 * {}, 4) + 10 * remainder(7 * {}, -4)", -9),
        ("remainder(5.5 * {}, 2)", 1.5),
        ("round down(-0.5 * {}) + 10 * round down(7 * {} / 2)", 29),
        ("min({}, 2) + 10 * max({}, 2) + 100 * ({} < 1) + 1000 * ({} = 1)", 1021),
    ],
)
def test_a_value_is_the_same_whether_or_not_it_is_constant(text, value, one):
    holds(f"extends: spades\n[score]\nx: {text.replace('{}', one)}\n[example]\nbid: 1\nthen x: {value}")


def test_later_points_override_and_a_buried_line_is_warned_of():
    assert sum(rules_from_text("extends: hearts\n[points]\nace of hearts: 5").deck.points) == 30
    assert warnings("extends: hearts\n[points]\nspades: 2") == [
        "`spades` buries the earlier line `queen of spades`"
    ]


def test_score_lines_use_one_another_in_any_order_but_not_in_a_circle():
    holds("extends: whist\n[score]\na: b + 1\nb: c * 2\nc: 3\n[example]\nthen a: 7")
    with pytest.raises(RulesError, match="a → b → a"):
        rules_from_text("extends: whist\n[score]\na: b\nb: a")


def test_a_team_adds_its_scores_and_counts_the_team_score_once():
    given = "tricks won: 2\ntricks won of partner: 3"
    holds(f"extends: whist\n[score]\nscore: tricks won\nteam score: 100\n[example]\n{given}\nthen score: 105")


def test_previous_reads_the_hand_before():
    holds(
        "extends: spades\n[example]\nprevious bags: 9\nbid: 1\ntricks won: 3\nthen bags: 1\nthen penalty: 100"
    )


@pytest.mark.parametrize(
    ("trick", "hand", "legal"),
    [
        ("nothing", "trump 3, fool", "trump 3, fool"),
        ("nothing", "trump 3, 5 of cups, fool", "5 of cups, fool"),
        ("1 of cups", "trump 3, 5 of cups, fool", "5 of cups, fool"),
        ("1 of cups", "trump 3, 5 of swords, fool", "trump 3, fool"),
        ("1 of cups", "5 of wands, 5 of swords", "5 of wands, 5 of swords"),
    ],
)
def test_duties_narrow_in_order_around_what_is_set_aside(trick, hand, legal):
    holds(f"extends: tarocchi-must-trump\n[example]\ntrick: {trick}\nhand: {hand}\nthen legal: {legal}")


@pytest.mark.parametrize(
    ("variant", "duty"),
    [
        ("french-tarot-5", "may play kings when partner is winning"),
        ("french-tarot-5", "must play kings when defender"),
        ("french-tarot", "must play suit(talon)"),
        ("whist", "must play kings when anyone(holding(ace of clubs))"),
        ("whist", "must play kings when holder(ace of clubs) = left"),
        ("whist\n[names]\npeek: count(aces of hand of partner)", "must play kings when peek > 0"),
    ],
)
def test_a_duty_may_not_read_what_is_hidden(variant, duty):
    with pytest.raises(RulesError, match="hidden from the player"):
        rules_from_text(f"extends: {variant}\n[tricks]\nx: {duty}")


def test_known_sides_and_scores_may_be_read():
    open_duty = rules_from_text("extends: french-tarot\n[tricks]\nx: may play kings when partner is winning")
    any_score = rules_from_text(
        "extends: french-tarot-5\n[score]\nx: count(kings of (talon, dealt hand of left))"
    )
    assert "x" in lines(open_duty, "tricks") and "x" in any_score.line_names


def test_all_errors_are_reported_each_in_its_own_file(write):
    write("parent.rules", "extends: hearts\n[deal]\neach 13")
    write("child.rules", "extends: parent\n[tricks]\nx: must play spaeds\n[score]\ny: bogus\nz: 1 +")
    with pytest.raises(RulesError) as caught:
        load_rules("child")
    places = [(problem.span.file, problem.span.line) for problem in caught.value.problems]
    assert places == [("child.rules", 3), ("child.rules", 5), ("child.rules", 6), ("parent.rules", 3)]


@pytest.mark.parametrize(
    ("parent", "section", "name"),
    [
        ("hearts", "score", "taken"),
        ("hearts", "deck", "clubs"),
        ("klondike", "places", "waste"),
        ("gin-rummy", "combinations", "runs"),
        ("gin-rummy", "turns", "knock"),
    ],
)
def test_a_line_that_misses_what_was_turned_off_blames_the_off(parent, section, name):
    with pytest.raises(RulesError) as caught:
        rules_from_text(f"extends: {parent}\n[{section}]\n{name}: off", "child")
    blamed = [each.span for each in caught.value.problems if f"`{name}` is turned off" in each.cause]
    assert {(span.file, span.line) for span in blamed} == {("child", 3)}


@pytest.mark.parametrize("card", ["the card", "winning card", "played card"])
@pytest.mark.parametrize("sort", ["led suit", "suit(trick)", "rank(trick)", "colour(trick)"])
def test_one_card_is_never_a_whole_suit_rank_or_colour(card, sort):
    with pytest.raises(RulesError, match=f"`{card}` is one card"):
        rules_from_text(f"extends: briscola\n[tricks]\nx: never play kings when {card} = {sort}")


def test_near_misses_and_unused_names_are_warned_of():
    assert (
        "the inherited `follow` still applies"
        in warnings("extends: whist\n[tricks]\nfolow: may play aces")[0]
    )
    assert warnings("extends: whist\n[names]\nhonours: aces") == ["`honours` is never used"]


def test_settings_in_the_wrong_place_or_sense_are_warned_of():
    assert warnings("extends: whist\n[score]\nplayers: 2") == ["here `players` is only a line to record"]
    assert warnings("extends: hearts\nuntil: score >= 100") == ["`score` is only this hand's"]


@pytest.mark.parametrize(
    ("variant", "hands", "is_capped"),
    [
        ("capped", 7, True),
        ("capped:hands=2", 2, False),
        ("capped:until=off", 1, False),
        ("capped:until=off,most hands=off", 1, False),
        ("fixed", 3, False),
        ("fixed:hands=off", 7, True),
        ("capped+short", 4, False),
        ("short+capped", 4, False),
        ("gin-rummy:hands=1", 1, False),
    ],
)
def test_an_inherited_limit_on_hands_gives_way_to_their_number(write, variant, hands, is_capped):
    write("capped.rules", "extends: whist\nuntil: running score >= 5\nmost hands: 7")
    write("fixed.rules", "extends: capped\nhands: 3")
    write("short.rules", "extends: whist\nhands: 4")
    rules = load_rules(variant)
    assert (rules.program.hands, rules.program.hands_are_capped) == (hands, is_capped)
    assert rules_from_text(rules.text).program == rules.program


@pytest.mark.parametrize("variant", ["both", "short:most hands=7", "gin-rummy:hands=2,most hands=7"])
def test_a_limit_on_hands_that_never_could_matter_is_a_mistake(write, variant):
    write("both.rules", "extends: whist\nuntil: running score >= 5\nmost hands: 7\nhands: 3")
    write("short.rules", "extends: whist\nhands: 4")
    with pytest.raises(RulesError, match="`most hands` matters only"):
        load_rules(variant)


def test_every_loop_has_a_cap():
    rules = rules_from_text("extends: hearts\nuntil: running score < -1\nmost hands: 3")
    assert check_rules(rules, 5).warnings[0].cause == "every one of 5 random games was capped"
    rules = rules_from_text("extends: hearts\n[deal]\nvoid when: yes\nredeal: yes")
    assert "every one of 5 random games was" in check_rules(rules, 5).warnings[0].cause


@pytest.mark.parametrize(
    ("trumps", "known_after"),
    [
        ("hearts above 9", "deal"),
        ("if previous tricks won > 1 then hearts else clubs", "deal"),
        ("if last to bid then hearts else clubs", "bid"),
        ("if contract > 1 then suit(called card) else clubs", "call"),
        ("if chelem then hearts else clubs", "declare"),
    ],
)
def test_trumps_are_known_once_all_their_words_are(trumps, known_after):
    rules = rules_from_text(f"extends: french-tarot-5\n[tricks]\ntrump cards: {trumps}")
    assert rules.program.tricks.trumps_after.section == known_after


def test_trumps_that_name_themselves_are_one_mistake():
    with pytest.raises(RulesError, match="no trumps") as caught:
        rules_from_text("extends: hearts\n[tricks]\ntrump cards: trumps")
    assert len(caught.value.problems) == 1


def test_points_may_take_the_face_value_through_a_name():
    text = "extends: hearts\n[names]\ntwice: 2 * face value\n[points]\n2..4 of clubs: twice"
    assert sum(rules_from_text(text).deck.points) == 26 + 18
