"""The lines at the top of a file: who plays, and for how long."""

from trionfi.engine.rules.basics import MOST_HANDS, MOST_PLAYERS, Seat
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree

SCHEMA = Schema(
    "",
    "The lines above the first section.",
    (
        Setting("game", '"Beat the Devil"', "The title."),
        Setting("extends", "tarocchi", "Shipped variants, or paths from this file, whose lines it inherits."),
        Setting("deck", "standard", "A shipped deck or a deck file, in place of the inherited `[deck]`."),
        Setting("players", "4", "How many play.", required=True),
        Setting("teams", "2", "Fixed teams, seated in turn, so that partners sit opposite."),
        Setting("direction", "clockwise | counterclockwise", "Which way play goes round.", "clockwise"),
        Setting("hands", "10", "How many hands make a game. The deal moves on after each.", "1"),
        Setting("until", "running score >= 100", "The game ends once this holds for anyone after a hand."),
        Setting("most hands", "50", "With `until`: a game still going after so many is capped.", "200"),
        Setting("order", "deal, swapping, turns", "The order in which the stages come.", needs_places=True),
        Setting(
            "most moves",
            "500",
            "A hand still going after so many moves is capped.",
            "20000",
            needs_places=True,
        ),
        Setting(
            "repeats", "2", "A patience is lost when a position comes up so often.", "3", needs_places=True
        ),
    ),
)
NAMES = Schema(
    "names",
    "Names of your own, for use anywhere in the file.",
    own_lines="A name and any value: `oudlers: trump 21, trump 1, excuse`.",
    own_types=(tree.Expr,),
)


def read_teams(reader: Reader) -> tuple[Seat, ...]:
    """Each seat's team, named by its lowest seat."""
    players = reader.game.players = reader.integer("players", 1, MOST_PLAYERS)  # `teams` may depend on it
    teams = reader.integer("teams", 2, MOST_PLAYERS) if reader.has("teams") else players
    if players % teams:
        reader.fail(
            "teams",
            f"{players} players do not make {teams} equal teams",
            "For each alone: `teams: off`.",
            [reader.build.resolved.line("", "players")],
        )
    return tuple(seat % teams for seat in range(players))


def read_hands(reader: Reader) -> int:
    """The most hands that a game can have."""
    if reader.has("most hands") and (reader.has("hands") or not reader.has("until")):
        cause = "`most hands` matters only with `until` and without `hands`"
        reader.fail("most hands", cause, "Remove it, and give the number of hands with `hands`.")
    is_open = reader.has("until") and not reader.has("hands")
    return reader.integer("most hands" if is_open else "hands", 1, MOST_HANDS)
