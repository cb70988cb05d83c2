"""The moves, limits and consequences of a stage of turns, each as a sentence.

An action is told in its own words, so a new verb or choice needs nothing here.
"""

import re
from collections.abc import Iterator

from trionfi.base.text import fold, joined
from trionfi.desk.english.cards import ITEM, quoted_title
from trionfi.desk.english.phrases import Speaker
from trionfi.desk.english.rules import rule_sentence
from trionfi.engine.rules.expressions.combinations import line_called
from trionfi.engine.rules.expressions.functions import THAT_PLAYER
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.picks import split_choice
from trionfi.engine.rules.stages.reading import is_called, steps_in
from trionfi.engine.rules.stages.verbs import VERBS
from trionfi.grammar import tree

_CHOICES = {
    "top card": "an uncovered card{}",
    "run": "a face-up card, with all the cards on it,{}",
    "pile": "a whole pile{}",
    "blind card": "an unseen card{}",
    "player": "{article} player of your choice",
    "suit": "a suit of your choice{}",
    "rank": "a rank of your choice{}",
}
_EVENTS = {
    "when": "Whenever",
    "after": "Then,",
    "at start": "At the start,",
    "at end": "At the end,",
    "before each turn": "Before each of your turns,",
    "after each turn": "After each of your turns,",
}


def turn_sentence(speaker: Speaker, line: tree.Line) -> str:
    rule = line.value
    if isinstance(rule, tree.Duty):
        return rule_sentence(speaker, line)
    if isinstance(rule, tree.Permission):
        names = {part.key for part in tree.walk(rule.when) if isinstance(part, tree.Name)}
        if rule.when and names & {"the card", "the cards", "the number", "source", "target"}:
            return f"You may {_actions(speaker, rule.actions)}, if {speaker.say(rule.when, Kind.CONDITION)}."
        return f"{_when(speaker, rule.when, 'You')} may {_actions(speaker, rule.actions)}."
    if isinstance(rule, tree.Limit):
        if not rule.cards:
            condition = speaker.say(rule.when, Kind.CONDITION) if rule.when else ""
            return f"{'Only' if rule.is_only else 'Never'}{f' when {condition}' if condition else ''}."
        return f"{_when(speaker, rule.when, 'Only' if rule.is_only else 'Never')} {speaker.one(rule.cards)}."
    assert isinstance(rule, tree.Consequence)
    conditions = [f"it is {speaker.one(rule.cards)}"] if rule.cards else []
    conditions += [speaker.say(rule.when, Kind.CONDITION)] if rule.when else []
    opening = _EVENTS.get(rule.event, f"{rule.event},")
    if conditions:
        opening = {"when": opening, "after": "If"}.get(rule.event, f"{opening} if")
        opening += f" {' and '.join(conditions)},"
    each = " This is done for each player in turn." if rule.for_each else ""
    return f"{opening} {_actions(speaker, rule.actions)}.{each}"


def stage_sentences(speaker: Speaker, lines: list[tree.Line]) -> Iterator[str]:
    """Each move with what limits it and what follows from it; then the other consequences."""
    moves = [line for line in lines if isinstance(line.value, tree.Permission)]
    rules = [(line, line.value) for line in lines if isinstance(line.value, tree.Limit | tree.Consequence)]
    first = [line for line, rule in rules if isinstance(rule, tree.Consequence) and rule.event == "at start"]
    yield from (turn_sentence(speaker, line) for line in first)
    yield from (turn_sentence(speaker, line) for line in lines if isinstance(line.value, tree.Duty))
    for move in moves:
        yield f"{quoted_title(move.name.written)}: {turn_sentence(speaker, move)}"
        for line, rule in sorted(rules, key=lambda each: isinstance(each[1], tree.Consequence)):
            if any(is_called(move, name.key) for name in rule.lines):
                yield ITEM + turn_sentence(speaker, line)
    for line, rule in rules:
        if rule.lines and not any(is_called(move, name.key) for move in moves for name in rule.lines):
            names = joined((f"“{name.written}”" for name in rule.lines), "or")  # a shorthand's own moves
            yield f"For the move {names}: {turn_sentence(speaker, line)}"
        elif not rule.lines and line not in first:
            yield turn_sentence(speaker, line)


def steps_sentence(steps: tree.Line) -> str:
    endings = {"": "", "any": " as often as you like", "maybe": " if you wish"}
    parts = (
        joined((f"“{key}”" for key in keys), "or") + endings[kind]
        for kind, keys in steps_in(steps.value.span)
    )
    return f"In your turn: {'; then '.join(parts)}."


def _when(speaker: Speaker, when: tree.Expr | None, word: str) -> str:
    if when and fold(when.span.text) == "no target":
        return f"On an empty pile, {word.lower()}"
    return f"When {speaker.say(when, Kind.CONDITION)}, {word.lower()}" if when else word


def _actions(speaker: Speaker, actions: tuple[tree.Action, ...]) -> str:
    return ", and then ".join(_action(speaker, action) for action in actions)


def _action(speaker: Speaker, action: tree.Action) -> str:
    verb, words = VERBS[action.verb.key], [action.verb.key]
    if action.subject and verb.name == "start":
        return f"play the stage “{action.subject.span.text}”"
    if verb.name == "reverse":
        return "reverse the direction of play"
    if action.subject:
        words.append(_operand(speaker, action.subject, verb.takes).removesuffix(" holds"))
    for name, expr in zip(action.prepositions, action.objects, strict=True):
        if name.key not in verb.prepositions:
            is_of_player = re.search(r"\b(a|another) player\b", action.span.text, re.I)
            teller = speaker.about(THAT_PLAYER) if is_of_player else speaker
            words.append(f"(such that {teller.say(expr, Kind.CONDITION)})")
        elif verb.has_target and (choice := split_choice(expr)):
            among = choice[1] if choice[0].key == "a pile" else None
            words += [name.key, f"one of the piles of {speaker.either(among)}" if among else expr.span.text]
        else:
            kind = speaker.kind(action.subject) if verb.chooses_object and action.subject else None
            is_plain = isinstance(expr, tree.Name) and expr.key in ("yes", "no")
            text = expr.span.text if is_plain else _operand(speaker, expr, kind)
            words += [name.key, f"whether {text}" if kind == Kind.CONDITION and not is_plain else text]
    return " ".join(words)


def _operand(speaker: Speaker, expr: tree.Expr, kind: Kind | None) -> str:
    choice = split_choice(expr)
    if not choice or choice[0].key in speaker.expressions.game.names:
        return speaker.say(expr, kind)
    (article, noun), among = choice[0].key.split(maxsplit=1), choice[1]
    if noun == "number" and among:
        return f"{speaker.say(among, Kind.BIDS)}, as you choose"
    if noun in ("card", "top card", "run") and isinstance(among, tree.Binary) and among.operator == "of":
        value = speaker.value(among.left, Kind.CARDS)
        if value and value.node.is_constant:
            text = _CHOICES.get(noun, "a card{}").format(f" from {speaker.either(among.right)}")
            text = text.replace(" card", f" card that is {speaker.one(among.left)}", 1)
            return text.removeprefix("a card that is ")
    where = f" {'among' if noun in ('suit', 'rank') else 'from'} {speaker.either(among)}" if among else ""
    if line_called(Scope(speaker.expressions.game, None), noun):
        return f"{article} “{noun}”{where}"
    return _CHOICES.get(noun, "{article} {noun}{}").format(where, article=article, noun=noun)
