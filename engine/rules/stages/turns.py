"""Writes a stage into the script: its start, each seat's turn step by step, and its end."""

from collections.abc import Callable
from dataclasses import replace

from trionfi.engine.rules.basics import NOBODY, Seat
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Counter, Lasting, Owner
from trionfi.engine.rules.code.script import END_TURN, Do, Pick
from trionfi.engine.rules.expressions.piles import counter_value
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.deed import Exits
from trionfi.engine.rules.stages.lines import followed, write_consequence, write_move
from trionfi.engine.rules.stages.reading import Stage
from trionfi.engine.rules.stages.secrets import asks_if_stuck
from trionfi.engine.rules.stages.verbs import VERBS
from trionfi.engine.rules.stages.whereabouts import Whereabouts
from trionfi.engine.rules.stages.writer import DraftOffer, Label, Writer
from trionfi.grammar import tree


def reset(writer: Writer, at: Scope, counters: list[Counter]) -> None:
    for counter in counters:
        if counter.owner == Owner.PILE and counter.start:
            start = writer.node(counter.start, Kind[counter.kind], at)
            for cell in counter.cells:
                writer.set(at, counter, start, cell=at.graph.number(cell))
            continue
        for player in {counter.cells[each.seat]: each for each in reversed(at.everyone())}.values():
            start = writer.node(counter.start, Kind[counter.kind], player) if counter.start else at.graph.zero
            writer.set(player, counter, start)


class Turns:
    def __init__(
        self, writer: Writer, stage: Stage, hand_end: Label, start: Callable[[tree.Expr, Scope], None]
    ) -> None:
        self.writer, self.stage, self.hand_end, self._start_stage = writer, stage, hand_end, start
        self.seats = replace(stage.reader.scope, stage=stage.section).everyone()
        self.goal: Node | None = None  # what ends it, if it has no `until`
        self.is_started = False  # by another stage, whose counters it then leaves alone
        self._entries, self._turns, self._ends = ([Label() for _ in self.seats] for _ in range(3))
        self._leave, self._returns = Label(), list[Label]()
        names = {name for action in stage.actions for name in VERBS[action.verb.key].own_counters}
        names |= {"passed"} if stage.reader.has("rounds") else set()
        words = (node for line in stage.reader.lines for node in tree.walk(line.value))
        names |= {"turns" for word in words if isinstance(word, tree.Name) and word.key == "turns taken"}
        self._own = {name: self._counter(name) for name in sorted(names)}
        if stage.reader.has("sits out"):
            writer.plan.sitting_out[stage.section] = stage.reader.expr("sits out")

    def _counter(self, name: str) -> Counter:
        owner = Owner.PLAYER if name == "skipped" else Owner.TABLE
        return self.writer.plan.own_counter(
            f"{name} {self.stage.section}", self.seats[0].game.teams, owner=owner
        )

    def _setting(self, name: str, kind: Kind, at: Scope) -> Node:
        node, reader = self.stage.reader.node(name, kind, at), self.stage.reader
        with reader.build.gathering():
            followed(node, at, Whereabouts(self.writer.plan, at.seat), reader.expr(name))
        return node

    def enter(self, caller: Scope | None) -> None:
        """Play the stage here: for the dealer, or for the player who starts it."""
        writer, graph = self.writer, self.writer.graph
        at = self.seats[caller.seat if caller else 0]
        asker = at.me if caller or len(self.seats) == 1 else at.integer("dealer")

        def first(player: Scope) -> Node:
            named = self._setting("first", Kind.PLAYER, player)
            return graph.choose(graph.equals(named, NOBODY), player.along(1), named)

        is_played = at.for_player(asker, lambda its: self._setting("when", Kind.CONDITION, its), graph.one)
        with writer.provided(at, is_played):
            if self._returns:
                writer.set(at, self._counter("return"), graph.number(len(self._returns)))
            writer.jump_by(at, at.for_player(asker, first, graph.zero), self._entries)
        self._returns.append(writer.mark())
        if len(self._returns) > 1:
            writer.set(at, self._counter("return"), graph.zero)

    def write_return(self) -> None:
        """Once every place that enters the stage is written."""
        at = self.seats[0]
        self.writer.mark(self._leave)
        index = counter_value(at, self._counter("return")).node if len(self._returns) > 1 else at.graph.zero
        self.writer.jump_by(at, index, self._returns or [self.hand_end])

    def write(self) -> None:
        writer, reader = self.writer, self.stage.reader
        has_turns = bool(self.stage.moves) or reader.has("until") or reader.has("rounds") or self.goal
        for at in self.seats:
            writer.mark(self._entries[at.seat])
            reset(writer, at, [*self._own.values(), *self._lasting(Lasting.STAGE)])
            begun = Label()
            self._on("at start", at, begun, checks=True)
            writer.mark(begun)
            if has_turns:
                self._go_to_named(at)
                writer.jump(at, self._turns[at.seat])
                self._write_turn(at)
            writer.mark(self._ends[at.seat])
            for line, _ in self.stage.on("at end"):
                write_consequence(
                    writer, line, at, Exits(self._leave, self._leave, self.hand_end, self._start_stage)
                )
            writer.jump(at, self._leave)

    def _lasting(self, lasting: Lasting) -> list[Counter]:
        counters = [counter for counter in self.writer.plan.counters.values() if counter.lasting == lasting]
        return [] if self.is_started else counters

    def _context(self, at: Scope, turn_end: Label) -> Exits:
        plain = Exits(turn_end, self._ends[at.seat], self.hand_end, self._start_stage)
        return replace(plain, refill=lambda: self._triggers(at, plain)) if self.stage.on("when") else plain

    def _triggers(self, at: Scope, exits: Exits) -> None:
        for line, _ in self.stage.on("when"):
            write_consequence(self.writer, line, at, replace(exits, refill=None))

    def _on(self, event: str, at: Scope, turn_end: Label, checks: bool = False) -> None:
        for line, _ in self.stage.on(event):
            write_consequence(self.writer, line, at, self._context(at, turn_end))
        if checks or self.stage.on(event):
            self._check(at, turn_end)

    def _check(self, at: Scope, turn_end: Label) -> None:
        """The `when` lines, again as long as they move a card; then whether the stage is over."""
        writer, graph, again = self.writer, at.graph, Label()
        if self.stage.on("when"):
            writer.write(Do.JUMP_IF_MOVED, at, again)
            writer.mark(again)
            self._triggers(at, self._context(at, turn_end))
            writer.write(Do.JUMP_IF_MOVED, at, again)
        ends = (self._setting("until", Kind.CONDITION, player) for player in self.seats)
        is_over = self.goal or graph.reduce(Op.MAX, dict.fromkeys(ends))
        if self.stage.reader.has("sits out"):
            is_empty = graph.reduce(
                Op.MIN, (self._setting("sits out", Kind.CONDITION, each) for each in self.seats)
            )
            is_over = graph.either(is_over, is_empty)
        writer.jump(at, self._ends[at.seat], is_over)

    def _value(self, name: str, at: Scope) -> Node:
        return counter_value(at, self._own[name]).node if name in self._own else at.graph.zero

    def _go_to_named(self, at: Scope) -> None:
        """If the turn has been given to someone."""
        if "next" in self._own:
            nobody = Label()
            self.writer.jump_by(at, self._value("next", at), [nobody, *self._turns])
            self.writer.mark(nobody)

    def _write_turn(self, at: Scope) -> None:
        writer, graph, own = self.writer, at.graph, self._own
        turn_end, done, onward = Label(), Label(), Label()
        # 1. Is it this player's turn?
        writer.mark(self._turns[at.seat])
        reset(writer, at, [own["next"]] if "next" in own else [])
        writer.jump(at, onward, self._setting("sits out", Kind.CONDITION, at))
        if "skipped" in own:
            with writer.provided(at, self._value("skipped", at)):
                writer.set(at, own["skipped"], graph.zero)
                writer.jump(at, onward)
        # 2. The turn.
        reset(writer, at, self._lasting(Lasting.TURN))
        self._on("before each turn", at, turn_end)
        self._write_steps(at, turn_end)
        writer.mark(turn_end)
        if "turns" in own:
            writer.set(at, own["turns"], graph.one, Do.ADD)
        is_ended_early = any(action.verb.key == "end the turn" for action in self.stage.actions)
        self._on("after each turn", at, done, checks=is_ended_early or "turns" in own or not self.stage.moves)
        # 3. Who is next?
        writer.mark(done)
        self._go_to_named(at)
        writer.mark(onward)
        if "passed" in own:
            writer.set(at, own["passed"], graph.one, Do.ADD)
            rounds = self._setting("rounds", Kind.NUMBER, at)
            turns = graph.apply(Op.MULTIPLY, rounds, graph.number(len(self.seats)))
            goes_on = graph.apply(Op.LESS, self._value("passed", at), turns)
            writer.jump(at, self._ends[at.seat], graph.negated(goes_on))
        writer.jump(at, self._turns[at.seat - 1], self._value("reversed", at))
        writer.jump(at, self._turns[(at.seat + 1) % len(self.seats)])

    def _write_steps(self, at: Scope, turn_end: Label) -> None:
        writer, steps = self.writer, self.stage.steps
        asks, checks = ([Label() for _ in range(len(steps) + 1)] for _ in range(2))
        asks[-1] = turn_end
        writer.jump(at, asks[0])
        offers: list[list[DraftOffer]] = []
        for index, step in enumerate(steps):
            offers.append([])
            for line in step.moves:
                offer = write_move(writer, self.stage, line, at, self._context(at, turn_end))
                offers[-1] += [offer] if offer else []
                writer.jump(at, checks[index if step.repeats else index + 1])
        for index in range(len(steps) + 1):
            if (index and not steps[index - 1].repeats) or (index < len(steps) and steps[index].repeats):
                writer.mark(checks[index])
                self._check(at, turn_end)
                writer.jump(at, asks[index])
        for index in range(len(steps)):
            last = next(
                (later for later in range(index, len(steps)) if not steps[later].is_optional), len(steps)
            )
            open_now = {offer.number: offer for each in reversed(offers[index : last + 1]) for offer in each}
            listed = sorted(open_now.values(), key=lambda offer: (asks_if_stuck(offer.nodes), offer.number))
            listed += [DraftOffer(END_TURN, Pick.NOTHING, turn_end)] if last == len(steps) else []
            writer.mark(asks[index])
            chooser, others = self._setting("chosen by", Kind.PLAYER, at), [Label() for _ in self.seats]
            choosers = [each for each in at.others() if _may_be(chooser, each.seat)]
            for other in choosers:
                writer.jump(at, others[other.seat], at.graph.equals(chooser, other.seat))
            for each in (at, *choosers):
                writer.mark(others[each.seat])
                writer.write(Do.ASK, each, self.hand_end if len(self.seats) == 1 else None, listed)


def _may_be(player: Node, seat: Seat) -> bool:
    if player.op == Op.CHOOSE:
        return any(_may_be(branch, seat) for branch in player.operands[1:])
    return player.constant in (None, seat)
