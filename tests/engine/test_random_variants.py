"""Random variants either play cleanly or are refused with a proper error."""

import random

import numpy as np
import pytest
from invariants import play_checked
from playing import line, play

from trionfi.base.problems import RulesError
from trionfi.engine.play.errors import PlayError, StrategyError
from trionfi.engine.play.game import Game
from trionfi.engine.rules.load import rules_from_text

FIXED = [
    "hearts",
    "spades",
    "kings",
    "ace of clubs",
    "7..9",
    "courts",
    "red",
    "jokers",
    "(all cards except clubs)",
]
OWN = ["hand", "dealt hand", "highest(hand)", "shown cards", "suit(turned card)"]
IN_TRICKS = [
    "led suit",
    "played cards",
    "won cards",
    "last trick",
    "(led suit above winning card)",
    "rank(trick)",
]


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.one = lambda *choices: self.random.choice(choices)
        self.rows = []

    def maybe(self, *rows, chance=0.4):
        if self.random.random() < chance:
            self.rows += rows
            return True
        return False

    def cards(self, words):
        first, second = self.one(*FIXED, *words), self.one(*words or FIXED)
        return self.one(first, first, f"({first}, {second})", f"({first} except {second})")

    def condition(self, words):
        return self.one(
            f"count({self.cards(words)}) > {self.one(0, 1, 3)}", "dealer", f"holding({self.cards([])})"
        )

    def duties(self, verb, words):
        for index in range(self.one(0, 1, 2, 3)):
            when = self.one("", f" when {self.condition(words)}")
            self.rows.append(
                f"d{index}: {self.one('must', 'must not', 'may')} {verb} {self.cards(words)}{when}"
            )

    def text(self):
        deck, size = self.one(("standard", 54), ("piquet", 34), ("french-tarot", 80))
        self.rows = [f"deck: {deck}"]
        self.maybe(self.one("hands: 3", "until: running score > 9\nmost hands: 4"), chance=0.25)
        copies = self.one(1, 1, 2) if size < 60 else 1
        cards = ["[deck]", "extra: big joker > little joker", f"copies: {copies}"]
        self.one(self.tricks, self.tricks, self.tricks, self.cover, self.battle)(cards, size * copies)
        return "\n".join([*self.rows, ""])

    def battle(self, deck, size):
        players = self.one(2, 3, 5)
        self.rows += [f"players: {players}", *deck, "[deal]", f"each: {size // players}"]
        self.rows += [self.one("rest: unused", "rest: dealer"), "[battle]", "most rounds: 300"]
        self.maybe(f"face down: {self.one(0, 3, 40)}")
        self.maybe(f"winnings: {self.one('in order', 'winner first')}")

    def cover(self, deck, _size):
        self.rows += ["players: 1", *deck, "[cover]", f"piles: {self.one(3, 8, 13, 20, 'as needed')}"]
        matches = [
            "2 or more with same rank",
            "3 with same suit",
            "2 adding to 11",
            "1 king",
            "2 or more courts",
        ]
        matches += ["king + queen", "2 with neighbouring ranks and same colour", "3 or more with same suit"]
        self.rows += [
            f"m{n}: match {match}" for n, match in enumerate(self.random.sample(matches, self.one(1, 2, 3)))
        ]
        self.maybe(f"laid out: {self.one(1, 3)}")
        if self.maybe(f"wild: {self.one('jokers', '7')}"):
            self.maybe("wild matches: forced")
        self.maybe("last cards: placed by choice")
        self.maybe(
            "each match: cards in match", "showing matches: score", "[score]", "score: points from matches"
        )

    def tricks(self, deck, size):
        players, talon = self.one(2, 3, 4, 4, 5, 6, 8), self.one(0, 2, 3)
        self.rows.append(f"players: {players}")
        has_teams = players % 2 == 0 and self.maybe("teams: 2", chance=0.3)
        each = max(2, self.one((size - talon) // players, 3, 4))
        self.rows += [
            *deck,
            "[points]",
            "courts: 1.5",
            "[deal]",
            f"each: {each}",
            f"talon: {talon}",
            "rest: unused",
        ]
        self.maybe(f"turn up: {self.one('next card', 'last card')}")
        self.maybe("void when: holding all(jokers)", f"redeal: {self.one('yes', 'no')}", chance=0.2)
        if self.maybe("[bid]", "ladder: low < high < top", f"rounds: {self.one('one', 'until all pass')}"):
            self.maybe("all pass: play on")
            self.maybe(f"shy: must not bid top when {self.condition(OWN)}")
            if not has_teams and self.maybe("[call]", "partner holds: aces > kings", chance=0.6):
                self.maybe("secret: no")
                self.maybe("suit from: hearts, spades, nothing")
        else:
            self.maybe("[bid]", "numbers: 0..hand size", "hook: must not bid 1 when last to bid")
        if self.maybe("[pass]", "count: 2", f"to: {self.one('left', 'cycle(right, nobody)')}"):
            self.duties("pass", OWN)
        takes = ["who: after dealer", f"takes: {self.one('talon', 'talon unseen')}"]
        if self.maybe("[discard]", *(takes if talon else ["who: everyone", "count: 1"])):
            self.maybe(f"shown: {self.cards([])}")
            self.duties("discard", OWN)
        self.maybe("[declare]", "boast: may announce", "meld: may show 2 courts else jokers")
        self.rows += ["[tricks]", "follow: must play led suit"]
        for setting in ("trump cards", "never wins", "completes a sweep"):
            self.maybe(f"{setting}: {self.one(*FIXED)}")
        self.maybe(
            "kept by owner: jokers",
            "owner pays: 1",
            f"in the last trick: {self.one('kept', 'changes sides')}",
        )
        self.maybe("ties: last wins")
        self.maybe("suit set by: first suit card")
        self.maybe("leader: holder(big joker)")
        self.duties("play", self.one(IN_TRICKS, IN_TRICKS, [*IN_TRICKS, "hand"]))
        self.rows += ["[score]", "kept: previous kept + tricks won"]
        self.rows.append(
            f"score: {self.one('points(won cards)', 'team(tricks won)', '1 / tricks won', 'kept')}"
        )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_random_variants(seed):
    author, played = Author(seed), 0
    for _ in range(40):
        text = author.text()
        try:
            rules = rules_from_text(text)
            play_checked(Game(rules, seed), author.random)
            play(rules, 100)
            play(rules, 1, "ismcts:sims=4")
            played += 1
        except RulesError as error:
            assert all(problem.span and problem.cause for problem in error.problems), text
        except PlayError as error:
            assert not isinstance(error, StrategyError), f"{text}\n{error}"
            assert "1 / tricks won" in text or "more matches" in str(error), text
    assert played >= 20


def test_the_vm_agrees_with_constant_folding():
    """The compiler works each formula out on constants, and the VM on values that cannot be folded."""
    numbers = [
        "remainder({0}, {1})",
        "min({0}, {1}) - max({0}, {1})",
        "round({0} / {1})",
        "round up({0}) * abs({1})",
    ]
    numbers += ["{0} <= {1}", "{0} = {1}", "(1..3: 5, else: 7) by ({0} + {1})", "round down({0})"]
    sets = ["points({0} above {1})", "face value(highest({0}))", "face value(lowest({0} except {1}))"]
    sets += ["count(suit({0}) except rank({1}))", "{0} = {1}"]
    generator = random.Random(1)
    parts = [
        "trumps",
        "trump 7",
        "(trump 3, king of cups)",
        "queen of cups",
        "(6 of swords, fool)",
        "pages",
        "nothing",
    ]
    for _ in range(25):
        rows = []
        for index, form in enumerate(numbers + sets):
            is_set = form in sets
            values = generator.choices(parts if is_set else ["(-7)", "(-2.5)", "0.5", "2", "3", "11"], k=2)
            unfolded = [
                f"(if tricks won < 99 then {value} else {'cups' if is_set else 99})" for value in values
            ]
            rows += [f"folded {index}: {form.format(*values)}", f"run {index}: {form.format(*unfolded)}"]
        rules = rules_from_text("\n".join(["extends: tarocchi", "[score]", *rows]))
        played = play(rules, 1)
        for index, row in enumerate(rows[::2]):
            assert np.array_equal(
                line(played, rules, f"folded {index}"), line(played, rules, f"run {index}")
            ), row
