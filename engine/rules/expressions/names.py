"""What a name in an expression stands for. A file's own names come before the built-in words."""

from dataclasses import replace

from trionfi.base.problems import Problem, RulesError, Span, did_you_mean, mistake, nearest
from trionfi.engine.rules.basics import MOST_REMEMBERED, NOBODY, UNSAYABLE, Phase
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Owner
from trionfi.engine.rules.expressions.functions import FUNCTIONS
from trionfi.engine.rules.expressions.piles import SEQUENCE, counter_value, next_in_turn, plan_of, sequence
from trionfi.engine.rules.expressions.scope import Compiler, Kind, Outline, Scope, Value
from trionfi.engine.rules.expressions.words import WORDS, Word, word_called
from trionfi.engine.rules.guesses import card_spelled_out, table_mend
from trionfi.grammar import tree

_STRAY_WORDS = {
    **dict.fromkeys(("if", "unless"), "A duty's condition starts with `when`, or `when not`."),
    **dict.fromkeys(("the", "a", "an", "my", "your"), "Leave that word out."),
    **dict.fromkeys(("plus", "minus", "times", "equals"), "Write a sign: `+`, `-`, `*` or `=`."),
    **dict.fromkeys(
        ("on", "during"), "A duty's condition starts with `when`, as in `when trick number = 1`."
    ),
    "in": "Write `of`, as in `kings of hand`.",
}
_SEQUENCES = [
    f"{way} in {kin}" for way in ("up", "down") for kin in ("suit", "alternate colours", "any suit")
]
_IN_TURN = {"next player": 1, "previous player": -1}
_BEFORE_OR_AFTER_OF = (Kind.CARDS, Kind.PLAYER)


class _Untimely(RulesError):
    """A word that is sound in itself, but cannot be known where it is used."""


def _untimely(span: Span, cause: str, mend: str = "") -> RulesError:
    return _Untimely([Problem(span, cause, mend)])


class Names:
    def __init__(self, game: Outline, compiler: Compiler) -> None:
        self._game, self._compiler = game, compiler
        self._open: list[tree.Line] = []  # the lines being worked out, to find circles

    def value(self, name: tree.Name, wanted: Kind | None, at: Scope) -> Value:
        game, graph, key = self._game, self._game.graph, name.key
        word = word_called(key)
        line = (game.score_lines.get(key) if at.phase == Phase.SCORE else None) or game.names.get(key)
        # In `bid: bid` the second is the built-in word.
        is_on_table = game.plan and (key in game.plan.places or key in game.plan.counters)
        is_other = word or game.deck.find(key) or is_on_table
        if line and not (self._open[-1:] == [line] and is_other):
            return self.line(line, wanted, at, name.span)
        if game.plan and (value := self._of_places(name, at)):
            return value
        if key in game.contracts or (key == "pass" and game.contracts):
            return Value(Kind.NUMBER, graph.number(game.contracts.get(key, 0)))
        if key in game.declarations:
            check_known(name, Phase.DECLARE, at)
            which = graph.cards(1 << game.declarations.index(key))
            return Value(Kind.CONDITION, at.meets(at.cards("declared", at.seat), which))
        if key in game.deck.names or (not word and game.deck.find(key) is not None):
            return self.cards(key, name.span)
        if word:
            return self._word(word, name, at)
        raise self._unknown(name, wanted, at)

    def cards(self, key: str, span: Span) -> Value:
        cards = self._game.deck.find(key)
        if cards is None:
            mend = f"Did you mean `trump {key}`?" if self._game.deck.find(f"trump {key}") else ""
            raise mistake(span, f"the deck has no `{key}`", mend, missing=key)
        if not cards:
            raise mistake(
                span, f"`{key}` is removed from the deck", "Leave it out here, or turn this line `off`."
            )
        return Value(Kind.CARDS, self._game.graph.cards(cards))

    def line(self, line: tree.Line, wanted: Kind | None, at: Scope, used_at: Span) -> Value:
        """The value of a line in `[names]` or `[score]`."""
        self._game.used.add(line)
        if line in self._open:
            circle = " → ".join(other.name.written for other in [*self._open[self._open.index(line) :], line])
            mend = (
                "Write `inherited` for the value that a line replaces, or `previous x` for the hand before."
            )
            raise mistake(used_at, f"these lines depend on each other in a circle: {circle}", mend)
        self._open.append(line)
        try:
            if line.section == "score":
                return self._compiler.value(tree.expression_of(line), None, replace(at, hand_scores=()))
            return self._compiler.value(tree.expression_of(line), wanted, at)
        except _Untimely as error:
            if line.section != "names" or any(other.section == "names" for other in self._open[:-1]):
                raise
            (inner,) = error.problems
            cause = f"{inner.cause}; `{line.name.written}` uses it at {inner.span!r}"
            raise mistake(used_at, cause, inner.mend) from None
        finally:
            self._open.pop()

    def previous(self, whole: tree.Unary, at: Scope) -> Value:
        """A number from the hand before. Scoring stores it, by its place in `remembered`."""
        game, expr = self._game, whole.operand
        key = expr.key if isinstance(expr, tree.Name) else expr.span.text
        own = (*game.names, *game.score_lines, *game.contracts, *game.declarations)
        if key == "player" and key not in own:
            return self.value(tree.Name(whole.span, "previous player"), None, at)
        remembered = self._game.remembered
        remembered.setdefault(key, expr)
        if len(remembered) > MOST_REMEMBERED:
            del remembered[key]
            raise mistake(expr.span, f"`previous` is used on more than {MOST_REMEMBERED} values, the limit")
        place = list(remembered).index(key) * self._game.players + at.seat
        is_folded = at.phase == Phase.SCORE and not self._game.has_past
        return Value(Kind.NUMBER, at.graph.starting_zero if is_folded else at.real("previous", place))

    def _of_places(self, name: tree.Name, at: Scope) -> Value | None:
        """A place, a counter, a way to build, or `next player`. None for any other name."""
        plan, key, phrase = plan_of(at), name.key, SEQUENCE.fullmatch(name.key)
        if not (phrase or key in plan.places or key in plan.counters or key in _IN_TURN):
            return None
        if at.phase is None:
            cause = f"`{name.written}` changes in play, but this has to be fixed before the deal"
            raise mistake(name.span, cause)
        if key in plan.places:
            return Value(Kind.CARDS, at.cards("lying", plan.places[key].rows[at.seat].number))
        if key in plan.counters and plan.counters[key].owner == Owner.PILE:
            cause = f"each pile has its own `{name.written}`"
            raise mistake(name.span, cause, f"Write `{name.written} of target`.")
        if key in plan.counters:
            return counter_value(at, plan.counters[key])
        if phrase and at.move != "choice":
            cause = f"`{name.written}` says what fits on a move's target"
            raise mistake(name.span, cause, f"Use it in a limit, as in `build only {name.written}`.")
        if phrase:
            return Value(Kind.CARDS, sequence(at, phrase))
        rule, players = plan.sitting_out.get(at.stage), replace(at, move="").everyone()
        out = [self._compiler.node(rule, Kind.CONDITION, each) if rule else at.graph.zero for each in players]
        return Value(Kind.PLAYER, next_in_turn(at, out, _IN_TURN[key]))

    def _word(self, word: Word, name: tree.Name, at: Scope) -> Value:
        if word.name == "trump cards" and Phase.TRICKS in self._game.phases:
            self._check_trumps(name, at)
        else:
            check_known(name, word.phase, at, word.with_places)
        if word.is_fleeting and word.phase == Phase.TURNS:
            if at.move != "choice" and (word.name == "stuck" or not at.move):
                cause = f"`{name.written}` means something only in a move and its limits"
                raise _untimely(name.span, cause + ("" if word.name == "stuck" else ", and `after` it"))
        elif word.is_fleeting and word.phase is not None and not at.is_move_in(word.phase):
            cause = f"`{name.written}` means something only for a move in `[{word.phase.section}]`"
            raise _untimely(name.span, cause, "Did you mean `last trick`?" if word.name == "trick" else "")
        if word.name == "hand" and at.phase == Phase.SCORE and Phase.TRICKS in self._game.phases:
            mend = "Did you mean `won cards`, `dealt hand` or `playing hand`?"
            raise _untimely(name.span, "every `hand` is empty by the time of scoring", mend)
        return Value(word.kind, word.build(at))

    def _check_trumps(self, name: tree.Name, at: Scope) -> None:
        """Trumps are known before the tricks, as soon as they are turned up or chosen."""
        if at.trump_cards() is at.graph.nothing:
            raise mistake(
                name.span, "this game has no trumps", "Name them in `[tricks]`: `trump cards: spades`."
            )
        if self._game.fixed_trumps is None:
            settled = self._game.trumps_after
            check_known(name, settled, at)
            if at.phase == settled and settled not in (Phase.DEAL, Phase.CALL):
                raise _untimely(
                    name.span, f"`{name.written}` is not known until `[{settled.section}]` is over"
                )

    def _unknown(self, name: tree.Name, wanted: Kind | None, at: Scope) -> RulesError:
        game, key = self._game, name.key
        unnamed, not_in_deck = f"nothing is called `{name.written}`", f"the deck has no `{name.written}`"
        if key in game.score_lines:
            mend = f"Move it to `[names]`, or use `previous {key}` for the hand before."
            return mistake(
                name.span, f"`{name.written}` is a line of `[score]`, which is not worked out yet", mend
            )
        if game.plan and (mend := table_mend(key)):
            return mistake(name.span, unnamed, mend, missing=key)
        if key in _IN_TURN:
            cause = f"only a game with places has a `{key}`"
            return mistake(name.span, cause, "Write `left`, `right` or `after me`.")
        if key in FUNCTIONS:
            return mistake(name.span, f"`{key}` needs parentheses", f"Write `{FUNCTIONS[key].usage}`.")
        cards = [*game.deck.names, *game.deck.common_names]
        words = [word.name for word in WORDS.values() if word.phase is None or word.phase in game.phases]
        known = [*game.names, *game.contracts, *game.declarations, *cards, *words]
        known += [*game.plan.places, *game.plan.counters, *_IN_TURN, *_SEQUENCES] if game.plan else []
        known += game.score_lines if at.phase == Phase.SCORE else ()
        if wanted == Kind.CARDS:
            known = [each for each in known if each not in words or WORDS[each].kind in _BEFORE_OR_AFTER_OF]
        if spelled := card_spelled_out(key):
            return mistake(name.span, not_in_deck, f"Write it out: `{spelled}`.", missing=key)
        mend = _split(key, set(known)) or did_you_mean(key, known)
        stray = next((word for word in key.split() if word in _STRAY_WORDS and word != key), None)
        if stray and not nearest(key, (each for each in known if stray in each.split())):
            is_choice = stray in ("if", "unless") and at.viewer is None
            mend = "A choice is written `if … then … else …`." if is_choice else _STRAY_WORDS[stray]
            return mistake(name.span, f"`{stray}` does not fit here", mend)
        if game.plan and not mend:
            mend = "Give it a line under `[places]`, `[counters]` or `[names]`."
        elif wanted == Kind.CARDS and nearest(key, known) in (None, *cards):
            suits = ", ".join(game.deck.suits) or "none"
            mend = mend or f"Its suits are {suits}. To add a card, write `extra: {key}` under `[deck]`."
            return mistake(name.span, not_in_deck, mend, missing=key)
        return mistake(name.span, unnamed, mend or "Define it in `[names]`.", missing=key)


def _split(key: str, known: set[str]) -> str:
    """A mend for two names that ran together, as in `queen spades`."""
    words = key.split()
    for cut in range(1, len(words)):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        if first in FUNCTIONS and second in known:
            return f"Did you mean `{first}({second})`?"
        if first in known and second.startswith("is "):
            return f"Did you mean `{first} = {second.removeprefix('is ')}`?"
        if first in known and second in known:
            return f"Did you mean `{first} of {second}` or `{first}, {second}`?"
    return ""


def check_known(name: tree.Name, phase: Phase | None, at: Scope, with_places: bool = False) -> None:
    """Refuse a word whose phase the game lacks, or has not reached."""
    if phase is None:
        return
    if at.phase is None:
        cause = f"`{name.written}` changes in play, but this has to be fixed before the deal"
        mend = f"Write a fixed value. `each`, `talon` and `to` may use `hand number`. {UNSAYABLE}"
        raise _untimely(name.span, cause, mend)
    if at.game.plan and (phase == Phase.TURNS or with_places):
        return
    if at.game.plan and phase == Phase.DEAL:
        mend = "Give it a line under `[places]` or `[counters]`."
        if name.key == "dealt hand" and at.game.plan.has_tricks:
            mend = "`playing hand` is the cards that a player holds or has played to a trick."
        raise mistake(
            name.span, f"a game with places has no `{name.written}` of itself", mend, missing=name.key
        )
    if phase not in at.game.phases:
        cause = f"`{name.written}` needs a `[{phase.section}]` section, and this game has none"
        raise mistake(name.span, cause, "Add the section, or do without the word.")
    if at.phase < phase:
        raise _untimely(name.span, f"`{name.written}` is not known until `[{phase.section}]`")
    if at.names_trumps:  # they are known once all their words are
        at.game.trumps_after = max(at.game.trumps_after, phase)


def check_visible(node: Node, span: Span, at: Scope) -> None:
    """Refuse what the player, or the whole table, cannot know."""
    if at.viewer is None or node.private_to <= {at.viewer} - {NOBODY}:
        return
    if at.viewer == NOBODY:
        raise _untimely(span, f"`{span.text}` is not known to everyone, and this line has to be")
    cause = f"`{span.text}` is hidden from the player here"
    raise _untimely(span, cause, "Legal moves may depend only on what the player knows.")
