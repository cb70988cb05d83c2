"""Mangled files are read or refused with a proper error; those that are read can be explained and checked.

Set TRIONFI_FUZZ to a larger number of rounds for a longer search.
"""

import os
import random
import re

import pytest
from manual import ROOT

from trionfi.base.problems import TrionfiError
from trionfi.desk.checking import check_rules
from trionfi.desk.english.handout import handout
from trionfi.engine.rules.expressions.functions import FUNCTIONS
from trionfi.engine.rules.expressions.words import WORDS
from trionfi.engine.rules.load import rules_from_text
from trionfi.engine.rules.section_table import schemas
from trionfi.grammar.tree import RESERVED_WORDS

ROUNDS = int(os.environ.get("TRIONFI_FUZZ", "120"))
SAMPLES = [path.read_text("utf-8") for path in sorted((ROOT / "variants").rglob("*.rules"))]
SIGNS = [*'()[],:+-*/<>="#\n\t\\\0é中²٣', "..", "0", "1", "0.5", "200", "1/0", "\x1b[31m"]
PIECES = [
    *WORDS,
    *FUNCTIONS,
    *RESERVED_WORDS,
    *(s.name for schema in schemas().values() for s in schema.settings),
]
FORMS = (
    *(
        "{} + {}",
        "{} * {}",
        "{} / {}",
        "{} of {}",
        "{} except {}",
        "{} above {}",
        "{}, {}",
        "{}..{}",
        "{} = {}",
    ),
    *("{} < {}", "{} and {}", "not {}", "any {}", "no {}", "after {}", "previous {}", "-{}"),
    *("if {} then {} else {}", "({}: {}, else: {}) by {}", "match 2 {}", "must play {} when {}"),
)


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(
            chance.choice([list(WORDS), ["0", "1", "2", "0.5", "kings", "hearts", "inherited"]])
        )
    form = chance.choice(FORMS) if chance.random() < 0.7 else chance.choice(list(FUNCTIONS)) + "({})"
    return re.sub("{}", lambda _: f"({expression(chance, depth - 1)})", form)


def mangle_words(chance):
    words = re.findall(r"\w+|\W", chance.choice(SAMPLES))
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 2)] = [chance.choice(chance.choice([SIGNS, PIECES, words, [""]]))]
    return "".join(words)


def mangle_lines(chance):
    rows = chance.choice(SAMPLES).splitlines()
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(rows))
        rows[at : at + chance.randint(0, 1)] = [chance.choice(chance.choice(SAMPLES).splitlines())]
    return "\n".join(rows)


def mangle_values(chance):
    rows = chance.choice(SAMPLES).splitlines()
    at = chance.choice([index for index, row in enumerate(rows) if ":" in row and row[0] not in "#["])
    rows[at] = f"{rows[at].partition(':')[0]}: {expression(chance, 2)}"
    return "\n".join(rows)


def add_setting(chance):
    schema = chance.choice(list(schemas().values()))
    name = chance.choice(["x", "kings", *(setting.name for setting in schema.settings)])
    parent = chance.choice(["spades", "hearts", "war", "elevens", "french-tarot-5", "oh-hell", "tarocchi"])
    heading = f"[{schema.name}]" if schema.name else ""
    return f"extends: {parent}\n{heading}\n{name}: {expression(chance, 2)}"


@pytest.mark.parametrize("mangle", [mangle_words, mangle_lines, mangle_values, add_setting])
@pytest.mark.slow
def test_nothing_gives_a_traceback(mangle):
    accepted = 0
    for seed in range(ROUNDS):
        text = mangle(random.Random(seed))
        try:
            rules = rules_from_text(text)
        except TrionfiError as error:
            assert "error: " in str(error) and not re.search(r"\$END|Token|_[A-Z]{2}", str(error)), text
            continue
        except Exception as error:
            raise AssertionError(text) from error
        accepted += 1
        try:
            assert rules_from_text(rules.text).deck.faces == rules.deck.faces
            assert handout(rules).startswith(rules.title)
            try:
                check_rules(rules)
            except TrionfiError as error:
                assert "error: " in str(error)
        except Exception as error:
            raise AssertionError(text) from error
    assert 0 < accepted < ROUNDS
