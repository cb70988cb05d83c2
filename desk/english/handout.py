"""A variant as a handout for the table."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from trionfi.base.text import fold, joined, numeral
from trionfi.desk.english.cards import ITEM, amount, order_sentences, quoted_title, worth_sentences
from trionfi.desk.english.layout import (
    combination_sentences,
    counter_sentences,
    deal_sentences,
    place_sentences,
)
from trionfi.desk.english.phrases import Speaker
from trionfi.desk.english.rules import rule_sentence
from trionfi.desk.english.turns import stage_sentences, steps_sentence, turn_sentence
from trionfi.desk.unscored import unscored_lines
from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.cards.deck import TRUMPS
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.piles import SEQUENCE
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.load import Rules
from trionfi.engine.rules.schema import default_line
from trionfi.engine.rules.section_table import SHORTHANDS, schema_of, schemas
from trionfi.grammar import tree

_WIDTH = 80


def handout(rules: Rules) -> str:
    rows = [rules.title, "=" * min(len(rules.title), _WIDTH)]
    for heading, sentences in chapters(rules).items():
        rows += ["", heading, "-" * len(heading)]
        rows += [wrapped(text.strip(), "  • " if text.startswith(ITEM) else "") for text in sentences]
    return "\n".join([*rows, ""])


def wrapped(text: str, mark: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark), break_on_hyphens=False
    )


def chapters(rules: Rules) -> dict[str, list[str]]:
    """Its sentences, under their headings."""
    speaker = _speaker(rules)
    found = {
        "The players": _players(rules),
        "The cards": _cards(rules),
        "Terms": _terms(rules, speaker, "names"),
    }
    if rules.outline.plan:
        found |= _table(rules, speaker)
    for phase in rules.outline.phases:
        if not (rules.outline.plan and phase in (Phase.DEAL, Phase.TURNS)):
            heading = schemas()[phase.section].heading
            found[heading] = _phase(rules, replace(speaker, phase=phase), phase.section)
    scorer = replace(speaker, phase=Phase.SCORE)
    found |= {schemas()["score"].heading: _scoring(rules, scorer), "Winning": _winning(rules, scorer)}
    written = {heading: [_capital(text) for text in texts if text] for heading, texts in found.items()}
    return {heading: texts for heading, texts in written.items() if texts}


def rule_in_words(rules: Rules, section: str, name: str) -> str:
    """The sentence for one duty, move or limit."""
    line = next(line for line in rules.sections[section] if line.name.written == name)
    return turn_sentence(_speaker(rules, section), line)


def _speaker(rules: Rules, section: str = "") -> Speaker:
    phase = Phase.TURNS if rules.outline.plan else next((it for it in Phase if it.section == section), None)
    return Speaker(Expressions(rules.outline), phase)


def _table(rules: Rules, speaker: Speaker) -> dict[str, Iterator[str]]:
    stages = {tree.stage_name(key): key for key in rules.sections if tree.is_stage(key) or key in SHORTHANDS}
    order = rules.setting("", "order")
    names = [part.key for part in tree.walk(order.value) if isinstance(part, tree.Name)] if order else []
    played = [name for name in names if name != "deal"]
    sequence = f"Then come, in this order: {joined(f'“{name}”' for name in played)}." if played[1:] else ""
    found: dict[str, Iterator[str]] = {
        "The table": chain(place_sentences(rules), counter_sentences(rules, speaker)),
        "Combinations": chain(
            combination_sentences(rules, speaker), _settings(rules, speaker, "combinations")
        ),
        schemas()["deal"].heading: chain(deal_sentences(rules, speaker), [sequence]),
    }
    main = "tricks" if "tricks" in stages else next(iter(stages)) if len(stages) == 1 else "turns"
    for name in filter(stages.__contains__, dict.fromkeys([*played, *stages])):
        heading = "The play" if name == main else f"The stage “{name}”"
        found[heading] = _stage(rules, speaker, stages[name], name in played or not order)
    return found


def _stage(rules: Rules, speaker: Speaker, section: str, is_ordered: bool) -> Iterator[str]:
    lines, is_alone, plan = rules.own_lines(section), rules.players == 1, rules.outline.plan
    if not is_ordered:
        yield "This is played only when another rule says so."
    if section in SHORTHANDS and not SHORTHANDS[section].schema.heading:
        yield SHORTHANDS[section].schema.meaning
    until = rules.setting(section, "until")
    is_goal = is_alone and until and plan and until.value is plan.goal and not rules.setting("score", "win")
    yield from _settings(rules, speaker, section, ("steps", "until") if is_goal else ("steps",))
    has_moves = any(isinstance(line.value, tree.Permission) for line in lines)
    if steps := rules.setting(section, "steps"):
        yield steps_sentence(steps)
    elif has_moves and not is_alone and section not in SHORTHANDS:
        yield "Players take turns, and make one move in each."
    yield from stage_sentences(speaker, lines)


def _capital(text: str) -> str:
    return re.sub(r"^(\s*)(\w)", lambda first: first[1] + first[2].upper(), text)


def _players(rules: Rules) -> Iterator[str]:
    players, teams = rules.players, len(set(rules.teams))
    if players == 1:
        yield "A patience for one player."
        return
    if rules.sides_by_bidding and rules.outline.plan:
        sides = "Those with the same “side” play together" if rules.outline.sides else "The taker plays alone"
        yield f"{players} players. {sides}."
    elif rules.sides_by_bidding:
        has_partner = rules.setting("call", "partner holds")
        who = "and a partner play" if has_partner else "plays"
        yield f"{players} players. The highest bidder {who} against the rest."
    elif teams < players:
        seating = "partners sitting opposite" if players == 2 * teams else "seated alternately"
        yield f"{players} players in {teams} teams, {seating}."
    else:
        yield f"{players} players, each for themselves."
    if players > 2:
        yield f"Play goes {'clockwise' if rules.outline.is_clockwise else 'counterclockwise'}."


def _cards(rules: Rules) -> Iterator[str]:
    deck = rules.deck
    copies = min(deck.faces.count(face) for face in deck.faces)
    yield f"The deck has {len(deck.faces)} cards{f', {copies} of each' if copies > 1 else ''}."
    parts = [part for lines in rules.sections.values() for line in lines for part in tree.walk(line.value)]
    keys = {part.key if isinstance(part, tree.Name) else getattr(part, "operator", "") for part in parts}
    builds = any(map(SEQUENCE.fullmatch, keys)) and not rules.has(Phase.TRICKS)
    by_values = builds or keys & {"face value", "one higher", "one lower"} or "combinations" in rules.sections
    is_ranked = not builds or keys & {"above", "highest", "lowest", "value", "best"}
    yield from (ITEM + text for text in order_sentences(deck, bool(is_ranked)))
    if any(deck.points):
        yield f"The cards are worth {amount(sum(deck.points), 'point')} in all."
        yield from (ITEM + text for text in worth_sentences(deck, deck.points, "point"))
    has_sums = any(
        isinstance(line.value, tree.Match) and line.value.total for line in rules.own_lines("cover")
    )
    if has_sums or "values" in rules.sections or (rules.outline.plan and by_values):
        values = zip(deck.faces, deck.face_values, strict=True)
        odd = {
            f"{face.rank} {numeral(value)}": value for face, value in values if face.rank != numeral(value)
        }
        others = f", with {joined(sorted(odd, key=odd.__getitem__))}" if odd else ""
        yield f"Face values are as printed{others}."


def _terms(rules: Rules, speaker: Speaker, section: str) -> Iterator[str]:
    unscored = unscored_lines(rules)
    for line in rules.own_lines(section):
        value, name = tree.expression_of(line), quoted_title(line.name.written)
        kind = speaker.kind(value)
        verb = "holds when" if kind == Kind.CONDITION else "means" if kind == Kind.CARDS else "is"
        note = " This is only noted, and does not count." if line in unscored else ""
        text = "unlimited" if fold(value.span.text) == "unlimited" else speaker.say(value)
        yield f"{ITEM if section == 'score' else ''}{name} {verb} {text}.{note}"


def _phase(rules: Rules, speaker: Speaker, section: str) -> Iterator[str]:
    yield schemas()[section].opening
    yield from _settings(rules, speaker, section)
    lines = rules.own_lines(section)
    if section == "cover":
        yield "A match is:" if len(lines) == 1 else "A match is any of these:"
    elif section != "declare" and sum(getattr(line.value, "force", "may") != "may" for line in lines) > 1:
        yield "Where two of these rules cannot both be kept, the earlier one counts."
    elif section == "tricks":
        yield "Apart from this, you may play any card:" if lines else "You may play any card."
    yield from (ITEM + rule_sentence(speaker, line) for line in lines)
    qualities = (
        name.key for line in lines if isinstance(line.value, tree.Match) for name in line.value.qualities
    )
    if rules.deck.names.get(TRUMPS) and any(key.endswith("same rank") for key in qualities):
        yield "A trump is never of the same rank as a card of another suit."


def _settings(rules: Rules, speaker: Speaker, section: str, skip: tuple[str, ...] = ()) -> Iterator[str]:
    schema = schema_of(section)
    assert schema
    for setting in schema.settings:
        line, wording = rules.setting(section, setting.name), setting.wording
        tells_default = wording and (wording.always or rules.setting(section, wording.needs))
        line = line or (default_line(section, setting) if tells_default else None)
        if not line or setting.name in skip:
            continue
        value, key = tree.expression_of(line), fold(line.value.span.text)
        if wording is None:
            yield f"{setting.name}: {value.span.text}. {setting.meaning}"
        elif key in wording.special:
            yield wording.special[key]
        elif setting.name == "each" and isinstance(value, tree.Number):
            yield f"Each player is dealt {amount(value.value, 'card')}."
        elif (setting.name, key) == ("rounds", "1"):
            yield "Each player has one turn."
        elif tells_default or key != setting.default:
            yield _filled(wording.template, speaker.about(wording.subject), value)


def _filled(template: str, speaker: Speaker, value: tree.Expr) -> str:
    """Any other hole names the kind of the value: `{number}`, `{player}`."""
    items = value.items if isinstance(value, tree.Chain) else tree.items_of(value)

    def filling(hole: re.Match[str]) -> str:
        match hole[1]:
            case "anyone":
                return speaker.quantified("anyone", value)
            case "one":
                return speaker.one(value)
            case "rungs":
                written = (item.span.text.replace("..", " to ").replace(" >", ",") for item in items)
                return " ".join(joined(written).split())
            case "ranking":
                return joined(speaker.say(item, Kind.CARDS) for item in items)
            case "tiers":
                return "; or, holding them all, ".join(map(speaker.one, items))
        return speaker.say(value, Kind[hole[1].upper()])

    return re.sub(r"\{(\w+)\}", filling, template)


def _scoring(rules: Rules, speaker: Speaker) -> Iterator[str]:
    if rules.own_lines("score"):
        yield "At the end of a hand, work these out for each player:"
        yield from _terms(rules, speaker, "score")
    yield from _settings(rules, speaker, "score", skip=("win",))
    if len(set(rules.teams)) < rules.players and rules.setting("score", "score"):
        shared = ", and count the team's score once" if rules.setting("score", "team score") else ""
        yield f"Partners add their scores together{shared}."


def _winning(rules: Rules, speaker: Speaker) -> Iterator[str]:
    hands = rules.program.hands
    if until := rules.setting("", "until"):
        condition = speaker.quantified("anyone", tree.expression_of(until))
        yield f"Hands are played until {condition}, but no more than {hands}."
    elif hands > 1 or rules.has(Phase.TRICKS):
        yield f"A game is {hands} hands." if hands > 1 else "A game is one hand."
    if hands > 1:
        yield f"Scores are added up{', and the deal moves on after each hand' if rules.players > 1 else ''}."
    if win := rules.setting("score", "win"):
        yield f"You win if {speaker.say(tree.expression_of(win), Kind.CONDITION)}."
    elif rules.players == 1 and rules.outline.plan and rules.outline.plan.goal:
        yield f"You win as soon as {speaker.say(rules.outline.plan.goal, Kind.CONDITION)}."
    elif rules.has(Phase.COVER):
        yield "You win as soon as the stock is empty."
        yield "The lower your score, the better." if rules.lowest_is_best else ""
    elif rules.has(Phase.BATTLE) and not any(rules.setting("score", it) for it in ("score", "team score")):
        yield "The last player with cards wins, and scores 1. If the game is stopped, nobody scores."
    else:
        best = "lowest" if rules.lowest_is_best else "highest"
        is_by_side = len(set(rules.teams)) < rules.players or (rules.sides_by_bidding and hands == 1)
        winner = f"side with the {best} total" if is_by_side else f"{best} score"
        yield f"The {winner} wins. Equal scores share first place."
    if rules.players == 1 and rules.outline.plan:
        repeats = rules.program.table.repeats
        yield f"Play ends when no move is left, or once the same position has come up {repeats} times."
