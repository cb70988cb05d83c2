"""The actions: the one table from which the grammar, the checker, the script and the docs all draw."""

from collections.abc import Callable

from trionfi.base.problems import did_you_mean, mistake
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Counter, Owner, Sight
from trionfi.engine.rules.code.script import ALL_SEATS, Do, Query
from trionfi.engine.rules.expressions.piles import cards_in, counter_value, needed_piles, query, query_of
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.deed import TO_PILES, Deed, Verb, hidden
from trionfi.grammar import tree
from trionfi.grammar.sentences import VOCABULARY

_Write = Callable[[Deed], None]


def _cards(deed: Deed) -> Node:
    """Alone, a player has to be able to follow all that happens."""
    cards, sight = deed.value(Kind.CARDS), deed.sight
    if deed.at.game.players == 1 and not (sight.is_counted(cards) or sight.is_known(cards)):
        raise hidden(deed.action.span, sight, sight.read_by(cards))
    return cards


def _told(deed: Deed, node: Node) -> Node:
    return deed.check_known(node, deed.action.span) if deed.at.game.players == 1 else node


def _transfer(deed: Deed, do: Do, cards: Node, piles: Node) -> None:
    writer, at, sight, graph = deed.writer, deed.at, deed.sight, deed.at.graph
    targets = sight.among(deed.piles or piles)
    if do in (Do.DEAL, Do.SHUFFLE) and not deed.chooses_target:  # they go across, from the left
        writer.plan.told_apart |= targets
    # They are gathered so too, which after a shuffle matters only in solving a patience.
    is_gathered = not deed.picked and (do != Do.SHUFFLE or at.game.players == 1)
    if is_gathered and any(pile.is_ordered for pile in sight.piles(targets)):
        writer.plan.told_apart |= sight.within(cards)
    _told(deed, deed.piles or piles)
    sources = sight.within(deed.picked.among if deed.picked else cards)
    if not (deed.exits.refill and query_of(cards) == Query.TOP):
        writer.write(do, at, sources=sources, cards=cards, piles=piles)
        return
    # If the pile runs out, a `when` line may fill it again, and the rest then come from that.
    owed, (source, wanted, _) = writer.plan.own_counter("owed", at.game.teams), cards.operands
    writer.set(at, owed, graph.apply(Op.SUBTRACT, wanted, graph.apply(Op.COUNT, cards)))
    writer.write(do, at, sources=sources, cards=cards, piles=piles)
    left = counter_value(at, owed).node
    with writer.provided(at, graph.apply(Op.LESS, graph.zero, left)):
        deed.exits.refill()
        writer.write(do, at, cards=query(graph, Query.TOP, source, left), piles=piles)
    writer.set(at, owed, graph.zero)


def _moving(do: Do) -> _Write:
    def write(deed: Deed) -> None:
        assert deed.target
        _transfer(deed, Do.MOVE_UNDER if deed.preposition == "under" else do, _cards(deed), deed.target)

    return write


def _shuffle(deed: Deed) -> None:
    cards = _cards(deed)
    piles = deed.target or needed_piles(deed.at, cards, deed.action.span)
    if deed.preposition == "into":
        cards = deed.at.graph.apply(Op.EITHER, cards, cards_in(deed.at, piles))
    _transfer(deed, Do.SHUFFLE, cards, piles)


def _turning(do: Do) -> _Write:
    def write(deed: Deed) -> None:
        cards = _cards(deed)
        piles = deed.sight.piles(deed.sight.within(deed.picked.among if deed.picked else cards))
        if do == Do.TURN_DOWN and any(pile.sight in (Sight.FACE_UP, Sight.TOP_FACE_UP) for pile in piles):
            cause = "cards can be turned down only in a place that is `face down` or `private`"
            raise mistake(deed.action.span, cause, "Move them to such a place.")
        deed.writer.write(do, deed.at, cards=cards)

    return write


def _show(deed: Deed) -> None:
    at, cards = deed.at, _cards(deed)
    seat = deed.writer.node(deed.object, Kind.PLAYER, at) if deed.object else at.graph.number(ALL_SEATS)
    deed.writer.write(Do.SHOW, at, cards=cards, number=seat)


def _counter(deed: Deed, expr: tree.Expr | None) -> tuple[Counter, Node]:
    """`chips`, or `chips of left`; and which cell that is."""
    assert expr
    at, counters, owner = deed.at, deed.writer.plan.counters, deed.at.me
    if isinstance(expr, tree.Binary) and expr.operator == "of":
        counter = counters.get(expr.left.key) if isinstance(expr.left, tree.Name) else None
        if counter and counter.owner == Owner.PILE:
            return counter, _cell_of_pile(deed, counter, expr.right)
        owner, expr = deed.writer.node(expr.right, Kind.PLAYER, at), expr.left
    if not (isinstance(expr, tree.Name) and expr.key in counters):
        known = [key for key in counters if not key.startswith("#")]
        mend = did_you_mean(expr.span.text, known, "Give it a first value under `[counters]`.")
        raise mistake(expr.span, f"`{expr.span.brief}` is not a counter", mend)
    if counters[expr.key].owner == Owner.PILE:
        raise mistake(
            expr.span, f"each pile has its own `{expr.written}`", f"Write `{expr.written} of target`."
        )
    return counters[expr.key], _cell(at, counters[expr.key], _told(deed, owner))


def _cell_of_pile(deed: Deed, counter: Counter, place: tree.Expr) -> Node:
    at, graph = deed.at, deed.at.graph
    piles = needed_piles(at, deed.writer.node(place, Kind.CARDS, at), place.span)
    if at.game.players == 1:  # a position's key, and the solver, take twins for alike whatever they count
        deed.writer.plan.told_apart |= deed.sight.among(piles)
    piles = graph.apply(Op.BOTH, _told(deed, piles), graph.cards(deed.writer.plan.all_piles))
    index = graph.apply(Op.COUNT, query(graph, Query.PILES_BEFORE, piles))
    cell = graph.apply(Op.ADD, index, graph.number(counter.cells[0]))
    return graph.choose(graph.apply(Op.ANY, piles), cell, graph.nobody)


def _cell(at: Scope, counter: Counter, owner: Node) -> Node:
    return at.for_player(owner, lambda its: at.graph.number(counter.cells[its.seat]), at.graph.nobody)


def _set(deed: Deed) -> None:
    counter, cell = _counter(deed, deed.action.subject)
    deed.writer.set(deed.at, counter, _told(deed, deed.value(Kind[counter.kind])), cell=cell)


def _adding(sign: int) -> _Write:
    def write(deed: Deed) -> None:
        (counter, cell), graph = _counter(deed, deed.object), deed.at.graph
        if Kind[counter.kind] != Kind.NUMBER:
            raise mistake(deed.action.span, f"`{counter.name}` is not a number", "Use `set`.")
        amount = graph.apply(Op.MULTIPLY, graph.number(sign), _told(deed, deed.value(Kind.NUMBER)))
        deed.writer.set(deed.at, counter, amount, Do.ADD, cell)

    return write


def _own(deed: Deed, name: str) -> Counter:
    return deed.writer.plan.counters[f"#{name} {deed.at.stage}"]


def _give_turn(deed: Deed) -> None:
    player = deed.value(Kind.PLAYER) if deed.expr else deed.at.me
    deed.writer.set(deed.at, _own(deed, "next"), deed.at.graph.apply(Op.ADD, player, deed.at.graph.one))


def _skip(deed: Deed) -> None:
    skipped = _own(deed, "skipped")
    deed.writer.set(
        deed.at, skipped, deed.at.graph.one, cell=_cell(deed.at, skipped, deed.value(Kind.PLAYER))
    )


def _reverse(deed: Deed) -> None:
    turned = _own(deed, "reversed")
    deed.writer.set(deed.at, turned, deed.at.graph.negated(counter_value(deed.at, turned).node))


def _start(deed: Deed) -> None:
    assert deed.action.subject
    deed.exits.start_stage(deed.action.subject, deed.at)


def _void(deed: Deed) -> None:
    deed.writer.set(deed.at, deed.writer.plan.counters["#void"], deed.at.graph.one)
    deed.writer.jump(deed.at, deed.exits.hand_end)


def _nothing(_deed: Deed) -> None:
    pass


CARDS, NUMBER, PLAYER = Kind.CARDS, Kind.NUMBER, Kind.PLAYER

# fmt: off
_TABLE = (
    Verb("move", "move a card of hand to pile",
         "The cards go as they lie, on top or `under`. Moved to a row that is not chosen from, they take its "
         "first empty pile.",
         _moving(Do.MOVE), CARDS, (*TO_PILES, "under"), has_target=True, chooses_target=True),
    Verb("deal", "deal top 3 of stock to waste", "One at a time from the top, and across a row.",
         _moving(Do.DEAL), CARDS, TO_PILES, has_target=True),
    Verb("turn over", "turn over waste onto stock", "The same as `deal`.",
         _moving(Do.DEAL), CARDS, TO_PILES, has_target=True),
    Verb("shuffle", "shuffle pile into stock",
         "`into` mixes them with what is there, and `onto` does not. Alone, it shuffles a place.",
         _shuffle, CARDS, ("", *TO_PILES), has_target=True),
    Verb("swap", "swap a card of hand with a pile of grid",
         "They change places with that pile's top card; with all of a hand, or of a pile `in any order`.",
         _moving(Do.SWAP), CARDS, ("with",), has_target=True, chooses_target=True),
    Verb("turn up", "turn up top 5 of columns", "They lie face up until they are moved.",
         _turning(Do.TURN_UP), CARDS),
    Verb("turn down", "turn down grid", "Who saw them still knows them.", _turning(Do.TURN_DOWN), CARDS),
    Verb("show", "show top(stock) to me", "They are seen where they lie: by everyone, without `to`.",
         _show, CARDS, ("", "to")),
    Verb("choose", "choose a card of hand", "Only makes the choice, for the lines that follow from the move.",
         _nothing, CARDS),
    Verb("set", "set wanted to a suit", "Changes a counter: one's own, or `chips of left`.",
         _set, None, ("to",), chooses_object=True),
    Verb("add", "add 2 to chips", "Raises a counter.", _adding(1), NUMBER, ("to",)),
    Verb("subtract", "subtract 2 from chips", "Lowers a counter.", _adding(-1), NUMBER, ("from",)),
    Verb("pass", "pass", "Does nothing.", _nothing),
    Verb("go again", "go again", "The player has the next turn too.", _give_turn, own_counters=("next",)),
    Verb("give the turn to", "give the turn to left", "That player has the next turn.",
         _give_turn, PLAYER, own_counters=("next",)),
    Verb("skip", "skip next player", "That player misses a turn: only one, however often it is said.",
         _skip, PLAYER, own_counters=("skipped",)),
    Verb("reverse", "reverse", "Turns go round the other way.", _reverse, own_counters=("reversed",)),
    Verb("end the turn", "end the turn", "At once, whatever steps are left.",
         lambda deed: deed.writer.jump(deed.at, deed.exits.turn_end)),
    Verb("end the stage", "end the stage", "At once, after its `at end` lines.",
         lambda deed: deed.writer.jump(deed.at, deed.exits.stage_end)),
    Verb("end the hand", "end the hand", "It is scored at once.",
         lambda deed: deed.writer.jump(deed.at, deed.exits.hand_end)),
    Verb("void the hand", "void the hand", "It is thrown in at once, and nobody scores.", _void),
    Verb("start", "start challenge", "That stage is played now, and then this one goes on.", _start, NUMBER),
)
# fmt: on
VERBS = {verb.name: verb for verb in _TABLE}
VOCABULARY.verbs = VERBS.keys()
