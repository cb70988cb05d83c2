"""Every file in `variants/house-rules` loads without a warning, shows its effect in examples, and plays."""

import re
from dataclasses import replace

import pytest
from playing import play, rules_of

from trionfi.base.problems import RulesError
from trionfi.desk.checking import check_rules
from trionfi.engine.rules.inheritance.files import shipped_house_rules
from trionfi.engine.rules.load import load_rules

FILES = shipped_house_rules()


@pytest.mark.parametrize("name", FILES)
def test_house_rule(name):
    rules, text = rules_of(name), FILES[name].read_text("utf-8")
    verdict = check_rules(rules)
    assert verdict.examples and not verdict.warnings
    parent = rules_of(re.search("(?m)^extends: *(.*)", text)[1])
    with pytest.raises(RulesError):
        check_rules(replace(parent, examples=rules.examples))
    if name.startswith("gin-rummy"):  # random players seldom knock, and next to never go gin
        rules = rules_of(f"{name}:until=off")
    finished = play(rules, 20).ended == 0
    assert finished.any() if name == "war-fixed-order" else finished.mean() >= 0.9


def test_a_users_file_comes_before_a_shipped_house_rule(tmp_path):
    (tmp_path / "hearts-omnibus.rules").write_text("extends: war")
    assert load_rules("hearts-omnibus", folder=tmp_path).players == 2
