"""Puts a game's deal and its stages together, in their order."""

from dataclasses import replace

from trionfi.base.problems import RulesError, did_you_mean, mistake
from trionfi.engine.rules.basics import Phase, Seat, set_of
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import MOST_COUNTS, MOST_KEPT_SETS, Lasting, Owner, Sight
from trionfi.engine.rules.code.script import MOST_MOVES, Do, TableRules
from trionfi.engine.rules.expressions.combinations import check_line
from trionfi.engine.rules.expressions.piles import neighbours
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.sections import top
from trionfi.engine.rules.stages.cues import cues_of, is_pass
from trionfi.engine.rules.stages.dealing import write_deal
from trionfi.engine.rules.stages.goal import distance_to
from trionfi.engine.rules.stages.reading import Stage, is_called
from trionfi.engine.rules.stages.shapes import assemble_combination
from trionfi.engine.rules.stages.turns import Turns, reset
from trionfi.engine.rules.stages.writer import Label, Writer
from trionfi.grammar import tree

_MOST_REPEATS = 100


class Stages:
    """Made before the score is compiled, since that may read the counters which the stages keep."""

    def __init__(self, build: Build) -> None:
        game = build.expressions.game
        assert game.plan
        self._build, self._top, self._end = build, Reader(build, top.SCHEMA), Label()
        self._writer, self._at = Writer(build, game.plan), Scope(game, Phase.TURNS)
        stages = [Stage(build, section) for section in build.resolved.sections if tree.is_stage(section)]
        self._turns = {stage.name: Turns(self._writer, stage, self._end, self._start) for stage in stages}
        self._order = self._read_order()
        self._count_moves(stages)
        if any(action.verb.key == "void the hand" for stage in stages for action in stage.actions):
            game.is_void = self._at.real("counts", game.plan.own_counter("void", game.teams).cells[0])
        last = self._order[-1].stage.reader
        game.plan.goal = last.expr("until") if last.has("until") else None

    def _named(self, expr: tree.Expr) -> Turns:
        if not (isinstance(expr, tree.Name) and expr.key in self._turns):
            mend = did_you_mean(expr.span.text, self._turns, f"The stages are: {', '.join(self._turns)}.")
            raise mistake(expr.span, f"there is no stage called `{expr.span.brief}`", mend)
        return self._turns[expr.key]

    def _start(self, name: tree.Expr, caller: Scope) -> None:
        self._named(name).enter(caller)

    def _read_order(self) -> list[Turns]:
        for turns in self._turns.values():
            self._mark_started(turns, [])
        order = [turns for turns in self._turns.values() if not turns.is_started]
        if self._top.has("order"):
            parts = tree.items_of(self._top.expr("order"))
            items = [item for part in parts for item in tree.items_of(tree.ungrouped(part))]
            starts_with_deal = items[0].span.text.casefold() == "deal"
            order = list(map(self._named, items[1:] if starts_with_deal else items))
        elif len(order) > 1:
            mend = f"At the top, write `order: {', '.join(turns.stage.name for turns in order)}`."
            raise mistake(order[1].stage.reader.span(), "the stages need an order", mend)
        for turns in self._turns.values():
            if turns not in order and not turns.is_started:
                cause = f"the stage `{turns.stage.name}` is never played"
                played = (each.stage.name for each in self._turns.values() if each is not turns)
                mend = did_you_mean(
                    turns.stage.name, played, "Add it to `order`, or `start` it from another."
                )
                raise mistake(turns.stage.reader.span(), cause, mend)
        return order

    def _mark_started(self, turns: Turns, chain: list[Turns]) -> None:
        names = [
            action.subject for action in turns.stage.actions if action.verb.key == "start" and action.subject
        ]
        for started, name in {self._named(name): name for name in names}.items():
            if started in (*chain, turns):
                raise mistake(
                    name.span, f"the stage `{started.stage.name}` would be started from within itself"
                )
            if not started.is_started:
                started.is_started = True
                self._mark_started(started, [*chain, turns])

    def _count_moves(self, stages: list[Stage]) -> None:
        """Those that `times(…)` asks about."""
        moves = [line for stage in stages for line in stage.moves]
        for call in tree.walk(tuple(line.value for line in self._build.resolved.all_lines())):
            name = call.arguments[0] if isinstance(call, tree.Call) and call.function.key == "times" else None
            if isinstance(name, tree.Name) and any(is_called(move, name.key) for move in moves):
                self._writer.plan.own_counter(f"times {name.key}", self._at.game.teams)

    def _win(self, seat: Seat = 0) -> Node | None:
        """The line `win` of `[score]`."""
        line, at = self._build.resolved.line("score", "win"), Scope(self._at.game, Phase.SCORE, seat)
        return self._writer.condition(tree.expression_of(line), at) if line else None

    def _goal(self) -> Node | None:
        """What wins a patience: the end of its last stage; or else `win`, which then ends that stage."""
        game, last = self._at.game, self._order[-1]
        if game.players > 1:
            return None
        if last.stage.reader.has("until"):
            return last.stage.reader.node("until", Kind.CONDITION, last.seats[0])
        last.goal = self._win() if game.hands == 1 else None
        return last.goal

    def _gaps(self) -> list[Node]:
        game, line = self._at.game, self._build.resolved.line
        if game.players == 1 or line("score", "score") or line("score", "team score"):
            return []
        return [distance_to(game.graph, win) for seat in range(game.players) if (win := self._win(seat))]

    def compile(self) -> TableRules:
        writer, at, plan, graph = self._writer, self._at, self._writer.plan, self._at.graph
        goal, fresh, dealing = self._goal(), Label(), Label()
        writer.jump(at, fresh)
        writer.mark(dealing)
        with self._build.gathering():
            write_deal(writer, at)
        for turns in self._order:
            turns.enter(None)
        writer.mark(self._end)
        writer.write(Do.END_HAND, at)
        for turns in self._turns.values():
            turns.write()
        for turns in self._turns.values():
            turns.write_return()
        # The counters come last, when it is known which the engine needs.
        writer.mark(fresh)
        with self._build.gathering():
            counters = plan.counters.values()
            with writer.provided(at, graph.equals(at.integer("hand_number"), 1)):
                reset(writer, at, [each for each in counters if each.lasting == Lasting.GAME])
            reset(writer, at, [each for each in counters if each.lasting != Lasting.GAME])
        writer.jump(at, dealing)
        for line in plan.combinations.values():
            with self._build.gathering():
                check_line(line, replace(at, move="choice"), writer.node)
        if plan.counts > MOST_COUNTS or plan.kept > MOST_KEPT_SETS:
            limits = f"{MOST_COUNTS} numbers and {MOST_KEPT_SETS} sets of cards"
            raise mistake(self._top.span(), f"the counters of all the players pass the limits of {limits}")
        if not self._build.is_sound:
            raise RulesError([])
        return self._rules(distance_to(graph, goal) if goal else graph.zero)

    def _rules(self, distance: Node) -> TableRules:
        writer, plan, players = self._writer, self._writer.plan, self._at.game.players
        script = writer.script(["", *(turns.stage.section for turns in self._turns.values())])
        private = [(number, pile) for number, pile in enumerate(plan.piles) if pile.sight == Sight.PRIVATE]
        win, hand, deck = self._win(), plan.places.get("hand"), self._at.game.deck
        outcomes = [distance, win] if win else [distance]
        values = [value for value in deck.face_values if value] or [0]
        return TableRules(
            piles=tuple(
                replace(pile, twins=1 << number) if pile.twins & plan.told_apart else pile
                for number, pile in enumerate(plan.piles)
            ),
            needs_settling=any(pile.covers or pile.sight == Sight.TOP_FACE_UP for pile in plan.piles),
            private_piles=tuple(
                set_of(number for number, pile in private if (pile.owners >> seat) & 1)
                for seat in range(players)
            ),
            hands=tuple(hand.rows[seat].number if hand else -1 for seat in range(players)),
            rows=plan.rows,
            counts=plan.counts,
            kept=plan.kept,
            script=script,
            tables=tuple(entry for table in plan.tables for entry in table),
            combinations=tuple(assemble_combination(writer, each, deck) for each in plan.in_use),
            heights=deck.heights,
            following=neighbours(deck, 1, wraps=True),
            lowest_value=min(values),
            ranks=int(max(values) - min(values)) + 1,
            pile_counts=tuple(each.cells[0] for each in plan.counters.values() if each.owner == Owner.PILE),
            telling_counts=writer.cells_read("counts", *outcomes),
            telling_kept=writer.cells_read("kept", *outcomes),
            distance=writer.formula(distance),
            is_puzzle=players == 1 and not (win and plan.goal),
            gaps=tuple(map(writer.formula, self._gaps())),
            cues=tuple(cues_of(writer, seat) for seat in self._at.everyone()),
            has_tricks=plan.has_tricks,
            most_moves=self._top.integer("most moves", 1, MOST_MOVES),
            repeats=self._top.integer("repeats", 2, _MOST_REPEATS) if players == 1 else 0,
            stage_names=("deal", *self._turns),
            offer_names=tuple(name for name, _ in writer.offers.values()),
            offer_passes=tuple(is_pass(action, name) for action, (name, _) in writer.offers.items()),
            offer_targets=tuple(number in writer.aimed for number in range(len(writer.offers))),
            offer_picks=tuple(pick for _, pick in writer.offers.values()),
        )
