"""The functions: the one table from which the checker, `explain` and the docs all draw."""

from collections.abc import Callable
from dataclasses import dataclass

from trionfi.base.problems import mistake
from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions import pile_functions
from trionfi.engine.rules.expressions.arguments import Arguments
from trionfi.engine.rules.expressions.combinations import finding
from trionfi.engine.rules.expressions.scope import Kind, Scope, Value
from trionfi.engine.rules.expressions.words import WORDS, Extent

THAT_PLAYER = "that player"
_Build = Callable[[Arguments, Scope], Value]


@dataclass(frozen=True)
class Function:
    """Its phrase is like a word's, with places for the arguments.

    `{all}` lists them, `{first}` and `{last}` pick one, and `{turns}` has them follow each other. Of a set of
    cards, `{one}` is any one of them, and `{counted}` is what follows "the number of".
    """

    name: str
    takes: Kind | str  # the kind of its one argument, or else the arguments as the manual names them
    meaning: str
    phrase: str
    build: _Build
    phase: Phase | None = None  # this and the next two are as for a word
    extent: Extent | None = None
    with_places: bool = False
    about: str = ""  # whom the argument is about, if not the player

    @property
    def usage(self) -> str:
        return f"{self.name}({self.takes.name.lower() if isinstance(self.takes, Kind) else self.takes})"


def _operation(op: Op, takes: Kind, gives: Kind) -> _Build:
    return lambda arguments, at: Value(gives, at.graph.apply(op, arguments.one(takes, at)))


def _over_list(op: Op) -> _Build:
    def build(arguments: Arguments, at: Scope) -> Value:
        _, nodes = arguments.each(Kind.NUMBER, at)
        if len(nodes) < 2:
            raise mistake(
                arguments.call.span,
                f"`{arguments.call.function.key}` needs two or more numbers",
                "To compare the players, use `most(…)` or `least(…)`.",
            )
        return Value(Kind.NUMBER, at.graph.reduce(op, nodes))

    return build


def _over_players(op: Op, kind: Kind) -> _Build:
    return lambda arguments, at: Value(
        kind, at.graph.reduce(op, (arguments.one(kind, player) for player in at.everyone()))
    )


def _points(arguments: Arguments, at: Scope) -> Value:
    if not any(at.game.deck.points):
        raise mistake(arguments.call.span, "no card is worth any points here", "Give them in `[points]`.")
    return _operation(Op.POINTS, Kind.CARDS, Kind.NUMBER)(arguments, at)


def _holding(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CONDITION, at.meets(arguments.one(Kind.CARDS, at), at.held()))


def _holding_all(arguments: Arguments, at: Scope) -> Value:
    return Value(Kind.CONDITION, at.graph.is_within(arguments.one(Kind.CARDS, at), at.held()))


def _holder(arguments: Arguments, at: Scope) -> Value:
    cards = arguments.one(Kind.CARDS, at)
    return Value(Kind.PLAYER, at.first_of(at.everyone(), lambda player: at.meets(cards, player.held())))


def _minus(number: Node, at: Scope) -> Node:
    return at.graph.apply(Op.SUBTRACT, at.graph.zero, number)


def _abs(arguments: Arguments, at: Scope) -> Value:
    number = arguments.one(Kind.NUMBER, at)
    return Value(Kind.NUMBER, at.graph.apply(Op.MAX, number, _minus(number, at)))


def _round(arguments: Arguments, at: Scope) -> Value:
    graph = at.graph
    size = graph.apply(Op.FLOOR, graph.apply(Op.ADD, _abs(arguments, at).node, graph.number(0.5)))
    is_negative = graph.apply(Op.LESS, arguments.one(Kind.NUMBER, at), graph.zero)
    return Value(Kind.NUMBER, graph.choose(is_negative, _minus(size, at), size))


def _round_up(arguments: Arguments, at: Scope) -> Value:
    negated = _minus(arguments.one(Kind.NUMBER, at), at)
    return Value(Kind.NUMBER, _minus(at.graph.apply(Op.FLOOR, negated), at))


def _remainder(arguments: Arguments, at: Scope) -> Value:
    _, nodes = arguments.each(Kind.NUMBER, at)
    if len(nodes) != 2:
        raise mistake(arguments.call.span, "`remainder` needs two numbers", "Write `remainder(bags, 10)`.")
    if nodes[1] is at.graph.zero and at.is_general:
        raise mistake(arguments.call.arguments[-1].span, "this divides by zero")
    return Value(Kind.NUMBER, at.graph.apply(Op.REMAINDER, *nodes))


def _cycle(arguments: Arguments, at: Scope) -> Value:
    graph, (kind, nodes) = at.graph, arguments.each(None, at)
    earlier_hands = graph.apply(Op.SUBTRACT, WORDS["hand number"].build(at), graph.one)
    place = graph.apply(Op.REMAINDER, earlier_hands, graph.number(len(nodes)))
    cases = ((graph.equals(place, index), node) for index, node in enumerate(nodes[:-1]))
    return Value(kind, graph.first(cases, nodes[-1]))


def _who(arguments: Arguments, at: Scope) -> Value:
    return Value(
        Kind.PLAYER, at.first_of(at.everyone(), lambda player: arguments.one(Kind.CONDITION, player))
    )


def _has_most(arguments: Arguments, at: Scope) -> Value:
    graph, own = at.graph, arguments.one(Kind.NUMBER, at)
    is_clear = (
        graph.either(at.is_with(other), graph.apply(Op.LESS, arguments.one(Kind.NUMBER, other), own))
        for other in at.others()
    )
    return Value(Kind.CONDITION, graph.reduce(Op.MIN, [graph.one, *is_clear]))


def _gathered(arguments: Arguments, at: Scope, counts: Callable[[Scope], Node]) -> Value:
    graph, kind = at.graph, Kind.CARDS if arguments.are_cards(at) else Kind.NUMBER
    op, none = (Op.EITHER, graph.nothing) if kind == Kind.CARDS else (Op.ADD, graph.zero)
    players = [player for player in at.everyone() if counts(player) is not graph.zero]
    parts = (graph.choose(counts(player), arguments.one(kind, player), none) for player in players)
    return Value(kind, graph.reduce(op, parts))


def _sum(arguments: Arguments, at: Scope) -> Value:
    return _gathered(arguments, at, lambda _player: at.graph.one)


def _team(arguments: Arguments, at: Scope) -> Value:
    return _gathered(arguments, at, at.is_with)


def _opponents(arguments: Arguments, at: Scope) -> Value:
    if at.game.players == 1 or len(set(at.game.teams)) == 1:
        raise mistake(arguments.call.span, "nobody has opponents in this game")
    return _gathered(arguments, at, lambda player: at.graph.negated(at.is_with(player)))


NUMBER, CONDITION, PLAYER, CARDS = Kind.NUMBER, Kind.CONDITION, Kind.PLAYER, Kind.CARDS

TURNS, _FINDS = Phase.TURNS, "combination, cards"

# fmt: off
_TABLE = (
    Function("count", CARDS, "How many cards.",
             "the number of {counted}", _operation(Op.COUNT, CARDS, NUMBER)),
    Function("points", CARDS, "Their `[points]`, added up.", "the points in {all}", _points),
    Function("face value", CARDS, "Their face values, added up.",
             "the face value of {all}", _operation(Op.FACE_VALUE, CARDS, NUMBER)),
    Function("suit", CARDS, "All the cards of their suits.",
             "the suit of {all}", _operation(Op.SUITS, CARDS, CARDS), extent=Extent.SORT),
    Function("rank", CARDS, "All the cards of their ranks.",
             "the rank of {all}", _operation(Op.RANKS, CARDS, CARDS), extent=Extent.SORT),
    Function("highest", CARDS, "The highest of them; all, if they tie.",
             "the highest of {all}", _operation(Op.HIGHEST, CARDS, CARDS)),
    Function("lowest", CARDS, "The lowest of them; all, if they tie.",
             "the lowest of {all}", _operation(Op.LOWEST, CARDS, CARDS)),
    Function("trick", NUMBER, "The cards of that trick, once it is finished.",
             "trick number {all}", _operation(Op.TRICK, NUMBER, CARDS), Phase.TRICKS),
    Function("winner", NUMBER, "Who won that trick; nobody until it is finished.",
             "the winner of trick number {all}", _operation(Op.WINNER, NUMBER, PLAYER), Phase.TRICKS),
    Function("holding", CARDS, "The player holds any of them; in `[score]`, held one for the tricks.",
             "{you} {hold|holds} {one}", _holding, Phase.DEAL, with_places=True),
    Function("holding all", CARDS, "The player holds all of them.",
             "{you} {hold|holds} all of {all}", _holding_all, Phase.DEAL, with_places=True),
    Function("holder", CARDS, "Who holds one of them, or nobody.",
             "whoever holds {one}", _holder, Phase.DEAL, with_places=True),

    Function("min", "a, b, …", "The smallest.", "the smaller of {all}", _over_list(Op.MIN)),
    Function("max", "a, b, …", "The largest.", "the larger of {all}", _over_list(Op.MAX)),
    Function("abs", NUMBER, "The number without its sign.", "{all} without its sign", _abs),
    Function("round", NUMBER, "The nearest whole number; a half goes away from zero.",
             "{all}, rounded", _round),
    Function("round down", NUMBER, "The whole number at or below it.",
             "{all}, rounded down", _operation(Op.FLOOR, NUMBER, NUMBER)),
    Function("round up", NUMBER, "The whole number at or above it.", "{all}, rounded up", _round_up),
    Function("remainder", "a, b", "What is left of a after taking out b as often as it goes.",
             "what is left over from {first} after dividing by {last}", _remainder),
    Function("cycle", "a, b, …", "a in the first hand, b in the second, and so on, round and round.",
             "{turns}, in turn from hand to hand", _cycle),

    Function("anyone", CONDITION, "It holds for at least one player.",
             "for at least one player, {all}", _over_players(Op.MAX, CONDITION), about="someone"),
    Function("everyone", CONDITION, "It holds for every player.",
             "for every player, {all}", _over_players(Op.MIN, CONDITION), about="everyone"),
    Function("most", NUMBER, "Its largest value among the players.",
             "the highest, for any player, of {all}", _over_players(Op.MAX, NUMBER), about=THAT_PLAYER),
    Function("least", NUMBER, "Its smallest value among the players.",
             "the lowest, for any player, of {all}", _over_players(Op.MIN, NUMBER), about=THAT_PLAYER),
    Function("has most", NUMBER, "It is larger for the player than for any opponent. A tie does not do.",
             "{all} is higher than for any opponent", _has_most),
    Function("who", CONDITION, "The first player, from seat 0, for whom it holds; or nobody.",
             "the first player for whom this is so: {all}", _who, about=THAT_PLAYER),
    Function("sum", "x", "x added up over all the players. Sets of cards are joined.",
             "the total, over each player, of {all}", _sum, about=THAT_PLAYER),
    Function("team", "x", "x added up over the player's side.",
             "the total, over each player on {your} side, of {all}", _team, about=THAT_PLAYER),
    Function("opponents", "x", "x added up over the other sides.",
             "the total, over each of {your} opponents, of {all}", _opponents, about=THAT_PLAYER),

    Function("top", CARDS, "Those that nothing covers. `top 3 of stock`, or `top (n + 1) of stock`, is that "
             "many from each pile.",
             "the top of {all}", pile_functions.top, TURNS),
    Function("bottom", "place", "The bottom card of each of its piles.",
             "the bottom of {all}", pile_functions.bottom, TURNS),
    Function("spaces", "place", "How many of its piles are empty.",
             "the number of spaces in {all}", pile_functions.spaces, TURNS),
    Function("pile", "place, n", "Its nth pile. `pile(cards)` is the piles in which those cards lie.",
             "pile ({all})", pile_functions.pile, TURNS),
    Function("position", "cards, place", "In which of its piles they lie, from 1.",
             "the position of {first} in {last}", pile_functions.position, TURNS),
    Function("distance", "a, b", "How many piles a lies to the right of b. Empty ones do not count.",
             "the number of piles that {first} lies to the right of {last}", pile_functions.distance, TURNS),
    Function("run", "way", "From the top of each pile, the face-up cards that are built that way.",
             "the cards at the top of a pile that run {all}", pile_functions.run, TURNS),
    Function("colour", CARDS, "All the cards of their colours.",
             "the colour of {all}", pile_functions.colour, TURNS, extent=Extent.SORT),
    Function("one higher", CARDS, "All the cards whose face value is one more.",
             "one rank higher than {all}", pile_functions.next_rank(1), TURNS),
    Function("one lower", CARDS, "All the cards whose face value is one less.",
             "one rank lower than {all}", pile_functions.next_rank(-1), TURNS),
    Function("times", "move", "How often anyone has made that move in this hand.",
             "the number of times that the move {all} was made", pile_functions.times, TURNS),

    Function("forms", _FINDS, "All those cards together make it.",
             "{last} make one of {first}", finding(Query.FORMS, CONDITION), TURNS),
    Function("kind", _FINDS, "Which of the kinds in `a > b > c` they make, from 1 for the lowest; or 0.",
             "the kind among {first} of {last}", finding(Query.KIND, NUMBER), TURNS),
    Function("value", _FINDS, "A number to compare: by that kind, then part by part by the highest cards.",
             "the strength among {first} of {last}", finding(Query.VALUE, NUMBER), TURNS),
    Function("best", _FINDS, "The highest `value` that any of the cards make.",
             "the strength of the best of {first} in {last}", finding(Query.BEST, NUMBER), TURNS),
    Function("ways", _FINDS, "In how many ways some of the cards make it.",
             "the number of {first} in {last}", finding(Query.WAYS, NUMBER), TURNS),
    Function("longest", _FINDS, "The most cards that make it; or 0.",
             "the length of the longest of {first} in {last}", finding(Query.LONGEST, NUMBER), TURNS),
    Function("longest ways", _FINDS, "In how many ways that many do.",
             "the number of the longest {first} in {last}", finding(Query.LONGEST_WAYS, NUMBER), TURNS),
    Function("on top", "combination, place", "The most cards from the top of a pile that make it; or 0.",
             "the length of the longest of {first} on top of {last}", finding(Query.ON_TOP, NUMBER), TURNS),
    Function("melding", _FINDS, "The cards that are part of one.",
             "the cards of {last} that are in one of {first}", finding(Query.MELDING, CARDS), TURNS),
    Function("deadwood", _FINDS, "The cards that are left when those with the most points are melded.",
             "the cards of {last} left over by the best {first}", finding(Query.DEADWOOD, CARDS), TURNS),
)
# fmt: on
FUNCTIONS = {function.name: function for function in _TABLE}
