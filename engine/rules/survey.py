"""Finds what expressions need to know of the whole game, before any of them is compiled."""

import contextlib
from dataclasses import replace

from trionfi.base.problems import RulesError, mistake
from trionfi.engine.rules.basics import MOST_PLAYERS, UNSAYABLE, Phase
from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.graph import MOST_STEPS_WITH_PLACES
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Outline
from trionfi.engine.rules.inheritance.resolved import Resolved
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.section_table import OF_PLACES, reader_of
from trionfi.engine.rules.sections import bid
from trionfi.engine.rules.sections.top import read_hands, read_teams
from trionfi.engine.rules.stages.ladders import read_ladders
from trionfi.engine.rules.stages.layout import read_layout
from trionfi.grammar import tree

# The ways to play the cards, and the phases that may come before each.
_GO_WITH: dict[Phase, tuple[Phase, ...]] = {
    Phase.TRICKS: tuple(phase for phase in Phase if phase < Phase.TRICKS),
    Phase.COVER: (),
    Phase.BATTLE: (Phase.DEAL,),
}


def seats_only(resolved: Resolved) -> Outline:
    """The outline before there are cards, so that the deck and the teams can depend on `players`."""
    game = Outline(Deck((), {}, {}, ()), names={line.name.key: line for line in resolved.lines("names")})
    if line := resolved.line("", "players"):
        with contextlib.suppress(RulesError):  # `survey` reports it
            players = Expressions(game).constant(tree.expression_of(line), Kind.NUMBER)
            if players in range(1, MOST_PLAYERS + 1):
                return replace(game, players=int(players), teams=tuple(range(int(players))))
    return game


def survey(build: Build, top: Reader) -> None:
    """Fills in the outline."""
    game, resolved = build.expressions.game, build.resolved
    problems = len(resolved.problems)
    game.teams = read_teams(top)
    if len(resolved.problems) > problems or not top.has("players"):
        raise RulesError([])
    game.is_clockwise = not top.says("direction", "anticlockwise") and top.chose("direction", "clockwise")
    game.hands = read_hands(top)
    game.has_past = game.hands > 1 or resolved.has_past
    game.phases = _with_places(top) if resolved.has_places else _phases(top)
    game.score_lines = {line.name.key: line for line in resolved.lines("score") if line.name.key != "best"}
    game.declarations = tuple(line.name.key for line in resolved.lines("declare"))

    bidding, calling = reader_of(build, Phase.BID), reader_of(build, Phase.CALL)
    ladder = bid.read_ladder(bidding)
    game.contracts |= {name.key: value for name, value in ladder.items()}
    game.sides_by_bidding = (
        bidding.has("ladder") and not top.has("teams") and bidding.chose("sides", "taker against the rest")
    )
    game.secret_sides = calling.has("partner holds") and calling.is_yes("secret")
    shown = {value: name.written for name, value in ladder.items() if not name.key.isdecimal()}
    values = range(1, max(ladder.values(), default=0) + 1)
    game.contract_names = tuple(shown.get(value, str(value)) for value in values)


def _with_places(top: Reader) -> tuple[Phase, ...]:
    resolved = top.build.resolved
    for section in (phase.section for phase in Phase if Phase.DEAL < phase < Phase.SCORE):
        if section in resolved.sections:
            cause = f"`[{section}]` does not go with places and turns"
            mend = f"Is this the right section? To drop it, write `{section}: off` at the top. {UNSAYABLE}"
            raise mistake(resolved.headings[section].span, cause, mend)
    top.game.graph.most_steps = MOST_STEPS_WITH_PLACES
    if not any(map(tree.is_stage, resolved.sections)):
        raise mistake(
            resolved.headings["places"].span, "nothing is played in this game", "Add `[turns]` or `[tricks]`."
        )
    read_layout(top.build)
    read_ladders(top.build)
    return (Phase.TURNS,)


def _phases(top: Reader) -> tuple[Phase, ...]:
    resolved, players = top.build.resolved, top.game.players
    phases = tuple(phase for phase in Phase if phase.section in resolved.sections and phase != Phase.SCORE)
    strays = [resolved.headings[schema.name] for schema in OF_PLACES if schema.name in resolved.sections]
    settings = [setting.name for setting in top.schema.settings if setting.needs_places]
    strays += [line.name for line in resolved.lines("") if line.name.key in settings]
    if strays:
        cause = f"`{strays[0].written}` is for a game with `[turns]`, and this one has none"
        raise mistake(strays[0].span, cause, "Write its moves under `[turns]`.")
    played = [phase for phase in phases if phase in _GO_WITH]
    if not played:
        mend = "Add `[turns]`, `[tricks]`, `[cover]` or `[battle]`; or write `extends: tarocchi`."
        top.fail("", "nothing is played in this game", mend)
        raise RulesError([])
    main = played[0]
    for phase in phases:
        if phase != main and phase not in _GO_WITH[main]:
            is_own = resolved.headings[phase.section].span.file in resolved.own_files
            odd, other = (phase.section, main.section) if is_own else (main.section, phase.section)
            mend = f"Is this the right section? To drop the other, write `{other}: off` at the top."
            raise mistake(resolved.headings[odd].span, f"`[{odd}]` does not go with `[{other}]`", mend)
    if (main == Phase.COVER) != (players == 1):
        cause = "a patience is for 1 player" if players > 1 else f"`[{main.section}]` needs 2 or more players"
        raise mistake(top.span("players"), cause, f"Write `players: {1 if players > 1 else 2}`.")
    if main != Phase.COVER and Phase.DEAL not in phases:
        top.fail("", "no cards are dealt", "Add `[deal]` with a line such as `each: 13`.")
        raise RulesError([])
    return phases
