"""The places, counters, combinations and deal of a game with places, in words."""

from collections import Counter
from collections.abc import Iterator

from trionfi.base.text import joined
from trionfi.desk.english.cards import ITEM, amount, quoted_title
from trionfi.desk.english.names import PARTICIPLES
from trionfi.desk.english.phrases import Speaker
from trionfi.desk.english.rules import match_phrase
from trionfi.engine.rules.basics import MOST_CARDS, members
from trionfi.engine.rules.cards.ranges import numbers_between
from trionfi.engine.rules.code.places import Lasting, Owner, Sight
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

_SIGHTS = {
    Sight.FACE_UP: "face up",
    Sight.TOP_FACE_UP: "dealt face down; a card is turned up once nothing covers it",
    Sight.FACE_DOWN: "face down",
    Sight.PRIVATE: "seen only by the owner",
}


def place_sentences(rules: Rules) -> Iterator[str]:
    assert rules.outline.plan
    for key, place in rules.outline.plan.places.items():
        piles = [rules.program.table.piles[number] for number in members(place.rows[0].piles)]
        if not piles or (key == "hand" and key not in (line.name.key for line in rules.own_lines("places"))):
            continue
        single = "one pile" if piles[0].is_ordered else "loose cards"
        size = amount(len(piles), "pile") if len(piles) > 1 else single
        size += f" of at most {amount(piles[0].room, 'card')}" if piles[0].room < MOST_CARDS else ""
        rows = [sum(pile.y == y for pile in piles) for y in range(piles[-1].y + 1)]
        if len(rows) > 1:
            size = f"rows of {joined(map(str, rows))} cards"
            if any(its.covers for its in piles):
                size += ", each card covering those that it touches in the row above"
        whose = f" for {place.owner.value}" if place.owner != Owner.TABLE else ""
        name = place.name + (" cards" if key.endswith(PARTICIPLES) else "")
        yield f"The {name}: {size}{whose}, {_SIGHTS[piles[0].sight]}."


def counter_sentences(rules: Rules, speaker: Speaker) -> Iterator[str]:
    written = {line.name.written for line in rules.own_lines("counters")}
    assert speaker.expressions.game.plan
    groups: dict[Lasting, dict[str, list[str]]] = {}
    for counter in speaker.expressions.game.plan.counters.values():
        if counter.start and counter.name in written:
            is_condition = counter.kind == Kind.CONDITION.name
            start = counter.start.span.text if is_condition else speaker.say(counter.start)
            whose = "" if counter.owner == Owner.TABLE else f"{counter.owner.value}'s "
            groups.setdefault(counter.lasting, {}).setdefault(start, []).append(f"{whose}“{counter.name}”")
    for lasting, by_start in groups.items():
        when = lasting.value if lasting == Lasting.GAME else lasting.value.replace("the", "each")
        yield f"Keep track of these. At the start of {when}:"
        for start, names in by_start.items():
            yield f"{ITEM}{joined(names)} {'are' if len(names) > 1 else 'is'} {start}."


def combination_sentences(rules: Rules, speaker: Speaker) -> Iterator[str]:
    for line in rules.own_lines("combinations"):
        if isinstance(line.value, tree.Match):
            text = match_phrase(speaker, line.value)
        else:
            text = _joined(tree.expression_of(line))
        yield f"{quoted_title(line.name.written)}: {text}."


def _joined(expr: tree.Expr) -> str:
    match expr := tree.ungrouped(expr):
        case tree.Chain():
            return f"from the best, {joined(map(_joined, expr.items), 'or')}"
        case tree.Listing():
            return joined(map(_joined, expr.items), "or")
        case tree.Binary(operator="+"):
            terms = Counter(map(_joined, tree.terms_of(expr)))
            return " with ".join(f"{times} of {term}" if times > 1 else term for term, times in terms.items())
        case tree.Binary():
            return f"{_joined(expr.left)} or {_joined(expr.right)}"
    return f"“{expr.span.text}”"


def deal_sentences(rules: Rules, speaker: Speaker) -> Iterator[str]:
    lines = [(line, tree.expression_of(line)) for line in rules.sections["deal"]]
    named = [(line, expr) for line, expr in lines if line.name.key != "rest" and _are_cards(speaker, expr)]
    each = speaker.about("each player")
    for line, expr in named:
        whom = "each player" if line.name.key == "each" else each.say(line.name)
        yield f"Take out, for {whom}, {speaker.say(expr, Kind.CARDS)}."
    dealt = [pair for pair in lines if pair not in named]
    for line, expr in sorted(dealt, key=lambda pair: {"each": 0, "rest": 2}.get(pair[0].name.key, 1)):
        name, where = expr if line.name.key == "rest" else line.name, "to each player"
        if place := speaker.place(name):
            where = f"{'across' if place.rows[0].piles.bit_count() > 1 else 'to'} {each.say(name)}"
        if line.name.key == "rest" or expr.span.text.casefold() == "all":
            where = "among the players" if line.name.key == "each" else where
            yield f"Deal {'the rest' if len(lines) > 1 else 'all the cards'} {where}."
        elif isinstance(expr, tree.Listing) or tree.is_range(expr):
            sizes = (str(size) for item in tree.items_of(expr) for size in _numbers(speaker, item))
            yield f"Deal {where}, so that they have {joined(sizes)} cards."
        elif isinstance(expr, tree.Number):
            where = where.replace("across", "to the first pile of", 1) if expr.value == 1 else where
            yield f"Deal {amount(expr.value, 'card')} {where}."
        else:
            yield f"The number of cards dealt {where} is {speaker.say(expr, Kind.NUMBER)}."


def _numbers(speaker: Speaker, item: tree.Expr) -> range:
    first, last = (float(speaker.expressions.constant(end, Kind.NUMBER)) for end in tree.ends_of(item))
    return numbers_between(first, last, item.span)


def _are_cards(speaker: Speaker, expr: tree.Expr) -> bool:
    ends = (end for item in tree.items_of(expr) for end in tree.ends_of(item))
    return expr.span.text.casefold() != "all" and any(speaker.kind(end) == Kind.CARDS for end in ends)
