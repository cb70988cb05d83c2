"""`[declare]`: announcements, and cards shown for a bonus."""

from dataclasses import dataclass, replace

from trionfi.base.problems import mistake
from trionfi.base.text import numeral
from trionfi.engine.rules.basics import MOST_DECLARATIONS, Cards
from trionfi.engine.rules.code.bytecode import Formula
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema
from trionfi.grammar import tree

SCHEMA = Schema(
    "declare",
    "Before the first trick each player in turn may declare. A card is shown only once. "
    "A line's name is then a condition: that player declared it.",
    own_lines="`chelem: may announce when taker`, or `poignée: may show 10 trumps else excuse`, where the "
    "cards after `else` count only once the others have run out.",
    own_types=(tree.Duty, tree.Show),
    heading="Declarations",
    opening="Before the first trick each player in turn may declare. No card is shown twice.",
)


@dataclass(frozen=True)
class Declaration:
    name: str
    count: int  # cards to show
    cards: tuple[Formula, ...]  # for each seat
    filler: Cards
    is_allowed: tuple[Formula, ...]


@dataclass(frozen=True)
class DeclareRules:
    declarations: tuple[Declaration, ...]
    is_public: bool  # everyone can tell which cards each declaration is about


def read(reader: Reader) -> DeclareRules:
    if len(reader.own_lines) > MOST_DECLARATIONS:
        reader.fail("", f"there are more declarations than the limit of {MOST_DECLARATIONS}")
    declarations = []
    for line in reader.own_lines:
        with reader.build.gathering():
            declarations.append(_declaration(reader, line))
    fixed = [
        not cards.code.steps and cards.value.field == "sets" for each in declarations for cards in each.cards
    ]
    return DeclareRules(tuple(declarations), all(fixed))


def _declaration(reader: Reader, line: tree.Line) -> Declaration:
    rule, expressions, graph = line.value, reader.build.expressions, reader.game.graph
    assert isinstance(rule, tree.Duty | tree.Show)
    formula = reader.build.assembler.formula
    players = [replace(player, viewer=player.seat) for player in reader.scope.everyone()]
    allowed = [expressions.condition(rule.when, at) for at in players]
    count, cards, filler = 0.0, [graph.nothing for _ in players], 0
    if isinstance(rule, tree.Show):
        count, cards = rule.count.value, [expressions.node(rule.cards, Kind.CARDS, at) for at in players]
        filler = expressions.cards(rule.filler) if rule.filler else 0
        possible = cards[0].constant if cards[0].is_constant else reader.game.deck.everything
        most = (possible | filler).bit_count()
        if count not in range(1, most + 1):
            raise mistake(rule.count.span, f"nobody can show {numeral(count)} of these: the deck has {most}")
    elif (rule.force, rule.verb.key, rule.subject) != ("may", "announce", None):
        raise mistake(rule.span, "a declaration is `may announce`, or like `may show 10 trumps`")
    return Declaration(
        line.name.written, int(count), tuple(map(formula, cards)), filler, tuple(map(formula, allowed))
    )
