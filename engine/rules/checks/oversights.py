"""Warns of rules that can be played as written, but hardly as their author meant."""

from trionfi.engine.rules.basics import EVERYTHING, NOBODY, Cards, Phase, set_of, union
from trionfi.engine.rules.code.bytecode import Op, Slot
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.qualities import is_run
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.expressions.words import word_called
from trionfi.engine.rules.guesses import points_mend
from trionfi.engine.rules.program import Program
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.section_table import STARTERS, reader_of
from trionfi.engine.rules.sections.tricks import trumps_of
from trionfi.grammar import tree


def warn_of_oversights(build: Build, program: Program) -> None:
    """For rules that have no error."""
    phases = build.expressions.game.phases
    for phase, name in STARTERS.items():
        if phase in phases:
            _warn_of_no_starter(reader_of(build, phase), name, program)
    if Phase.TRICKS in phases:
        _warn_of_powerless_extras(reader_of(build, Phase.TRICKS), program)
        _warn_of_free_play(reader_of(build, Phase.TRICKS))


def warn_of_unused(build: Build) -> None:
    resolved = build.resolved
    rules = (line.value for line in resolved.all_lines())
    if resolved.lines("values") and not resolved.has_places and not any(map(_uses_face_values, rules)):
        mend = "They count in sums, neighbours and `face value(…)`. What beats what is the order in `[deck]`."
        build.warn(resolved.lines("values")[0].name.span, "no rule uses the face values", mend)
    if not build.is_sound:  # the line that uses a name may be the one that failed
        return
    for line in resolved.lines("names"):
        if line not in build.expressions.game.used and line.name.span.file in resolved.own_files:
            cause = f"`{line.name.written}` is never used"
            build.warn(line.name.span, cause, points_mend(line) or "Use it in a rule, or remove it.")


def _uses_face_values(value: tree.Value) -> bool:
    if isinstance(value, tree.Match) and (value.total or is_run(value)):
        return True
    calls = (node for node in tree.walk(value) if isinstance(node, tree.Call))
    return isinstance(value, tree.Unreadable) or any(call.function.key == "face value" for call in calls)


def _warn_of_no_starter(reader: Reader, name: str, program: Program) -> None:
    if not reader.has(name) or reader.says(name, "nobody") or reader.says(name, "everyone"):
        return
    expr = reader.expr(name)
    if all(reader.node(name, Kind.PLAYER, player).constant == NOBODY for player in reader.scope.everyone()):
        cause = f"`{expr.span.brief}` is nobody in this game"
        reader.build.warn(expr.span, cause, "Name a player, such as `after dealer`.")
    parts = list(reader.game.parts_of(expr))
    calls = [part for part in parts if isinstance(part, tree.Call)]
    holders = [call for call in calls if call.function.key == "holder"]
    is_guarded = len(holders) > 1 or any(call.function.key == "holding" for call in calls)
    if not holders or (is_guarded and any(isinstance(part, tree.Choice) for part in parts)):
        return
    sets = [reader.build.expressions.node(each, Kind.CARDS, reader.scope) for each in holders[0].arguments]
    if all(cards.is_constant for cards in sets):
        named = ", ".join(each.span.brief for each in holders[0].arguments)
        if union(cards.constant for cards in sets).bit_count() <= _most_in_no_hand(reader, program):
            cause = f"in some deals nobody holds `{named}`, and then `{name}` names no player"
            mend = f"Say who it is then: `{name}: if anyone(holding({named})) then … else after dealer`."
            reader.build.warn(expr.span, cause, mend)


def _most_in_no_hand(reader: Reader, program: Program) -> int:
    """Discards count unless duties restrict them, since those may keep the card in a hand."""
    is_discarded = reader.scope.phase == Phase.TRICKS and Phase.DISCARD in reader.game.phases
    if is_discarded and not reader_of(reader.build, Phase.DISCARD).own_lines:
        held = (program.players * (each.each - program.discard.by_everyone) for each in program.deal.shares)
    else:
        held = (program.players * each.each + each.dealer_extra for each in program.deal.shares)
    return program.deck.size - min(held)


def _warn_of_powerless_extras(reader: Reader, program: Program) -> None:
    deck = reader.game.deck
    suited = union(deck.suits.values())
    chosen = union(program.call.suits) if Phase.CALL in reader.game.phases else 0

    def at_most(node: Node) -> Cards:
        if node.is_constant:
            return int(node.constant)
        if node.op == Op.SUITS:
            return suited
        if node.op in (Op.EITHER, Op.CHOOSE_SET):
            return union(bounds[part] for part in node.operands[-2:])
        if node.op == Op.BOTH:
            return bounds[node.operands[0]] & bounds[node.operands[1]]
        if node.op == Op.EXCEPT:
            return bounds[node.operands[0]] & ~(node.operands[1].constant or 0)
        return chosen if node.slot == Slot("chosen_suit") else EVERYTHING

    bounds: dict[Node, Cards] = {}
    trumps = trumps_of(reader)
    for node in reader.game.graph.sets():
        bounds[node] = at_most(node)
    extras = set_of(card for card, face in enumerate(deck.faces) if not face.suit)
    if powerless := extras & ~program.tricks.never_wins & ~union(bounds[node] for node in trumps):
        names = ", ".join(dict.fromkeys(deck.describe(powerless).split(", ")))
        *_, line = (line for line in reader.build.resolved.lines("deck") if line.name.key == "extra")
        reader.build.warn(
            line.value.span,
            f"`{names}` has no suit and is no trump, so it can never win a trick",
            f"Under `[tricks]`, add it to `trump cards`; or, if that is meant, write `never wins: {names}`.",
        )


def _warn_of_free_play(reader: Reader) -> None:
    def is_about_the_suit(line: tree.Line) -> bool:
        assert isinstance(line.value, tree.Duty)
        parts = list(reader.game.parts_of(line.value.subject))
        words = {
            word.name for part in parts if isinstance(part, tree.Name) and (word := word_called(part.key))
        }
        has_suit = any(isinstance(part, tree.Call) and part.function.key == "suit" for part in parts)
        return "led suit" in words or (has_suit and not words.isdisjoint(("trick", "winning card")))

    span = reader.span()
    if span and not reader.build.resolved.follow_is_off and not any(map(is_about_the_suit, reader.own_lines)):
        mend = "Add `follow: must play led suit`; or, if that is meant, `follow: off`."
        reader.build.warn(span, "nobody has to follow suit in this game", mend)
