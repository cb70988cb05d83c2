"""A recipe's examples have to show its effect, so they must fail on the game without the recipe."""

import re

import pytest
from manual import ROOT, blocks

from trionfi.desk.checking import check_rules
from trionfi.desk.idle import idle_rules
from trionfi.engine.rules.load import rules_from_text
from trionfi.grammar.problems import RulesError

RECIPES = [block for block in blocks(ROOT / "docs/cookbook.md") if block.language == "rules"]
each_recipe = pytest.mark.parametrize("recipe", RECIPES, ids=lambda block: block.title)


@each_recipe
def test_the_examples_hold_only_with_the_house_rule(recipe):
    assert check_rules(rules_from_text(recipe.text)).examples > 0
    parent = re.search("(?m)^extends:.*", recipe.text)[0]
    with pytest.raises(RulesError):
        check_rules(rules_from_text(f"{parent}\n{recipe.text[recipe.text.index('[example') :]}"))


@each_recipe
def test_random_games_come_to_an_end(recipe):
    warnings = idle_rules(rules_from_text(recipe.text), 20)
    assert "every one of" not in getattr(next(warnings, None), "cause", "")
