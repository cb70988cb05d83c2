"""A game in words, move by move, with every card open."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trionfi.base.text import numerals
from trionfi.engine.machine.move_names import move_name
from trionfi.engine.machine.moves import ITEM_BITS, MoveKind, split, split_turn
from trionfi.engine.play.game import Game, HandResult
from trionfi.engine.play.positions import stage_of
from trionfi.engine.play.sights import Before, cards_in_words, in_words
from trionfi.engine.players.player import Player
from trionfi.engine.rules.basics import Card, Cards, Move, Phase, Seat
from trionfi.engine.rules.code.script import LOOKED_AT, Do, Pick
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

VERDICTS = {1.0: "You win!", 0.5: "You share first place.", 0.0: "You lose."}  # by outcome


class Heading(str):
    """A line that opens or sums up a part of the game."""


@dataclass(frozen=True)
class Story:
    lines: list[str]
    scores: tuple[float, ...]


def tell(
    rules: Rules, players: Sequence[Player], seed: int, deal: int, stock: Sequence[Card] | None = None
) -> Story:
    """Play that deal as a tournament does."""
    game = Game(rules, seed, deal, stock, pause=True)
    return Story([str(line) for line in narrate(game, players)], game.scores)


def narrate(game: Game, players: Sequence[Player]) -> Iterator[str]:
    """Play a game that pauses after each hand to its end, telling it as it goes."""
    while True:
        yield from _opening(game)
        while game.turn is not None:
            yield from _move(game, game.choose(players[game.turn]))
        yield from _closing(game, game.results[-1])
        if game.is_over:
            break
        game.next_hand()
    yield Heading(_verdict(game))


def does(mover: Seat, verb: str, seat: Seat | None = None) -> str:
    """As that seat would hear it."""
    return f"you {verb}" if mover == seat else f"seat {mover} {verb}{'es' if verb.endswith('s') else 's'}"


def tell_move(game: Game, move: Move, seat: Seat | None = None) -> str:
    """Make a move of a game without places, and tell it as that seat sees it."""
    state, mover, name, (kind, card) = game.state, game.state.turn, game.view.name(move), split(move)
    game.play(move)
    if kind >= MoveKind.COVER:
        return name
    if (kind, name) == (MoveKind.BID, "pass"):
        return does(mover, "pass", seat)
    is_hidden = kind == MoveKind.PASS or (kind == MoveKind.DISCARD and not (state.shown[mover] >> card) & 1)
    return f"{does(mover, kind.verb, seat)} {'a card' if is_hidden and seat not in (None, mover) else name}"


def _opening(game: Game) -> Iterator[str]:
    rules, state = game.rules, game.state
    if rules.players > 1:
        yield Heading(f"Hand {state.hand_number}, dealt by seat {state.dealer}")
    elif rules.has(Phase.TURNS) and rules.several_hands:
        yield Heading(f"Hand {state.hand_number}")
    if rules.has(Phase.TURNS):
        rows = _deal(game) if game.turn is None else in_words(rules, game.table())
        yield from (f"  {row}" for row in rows)
        yield from stage_heading(game, "")
    elif rules.has(Phase.DEAL):
        for seat in range(rules.players):
            yield f"  seat {seat} is dealt {_dealt(game, state.dealt_hand[seat])}"
        for name, cards in (("talon", state.talon), ("turned up", state.turned)):
            if cards:
                yield f"  {name}: {rules.deck.describe(cards)}"
    elif state.piles:
        yield f"Laid out: {_tops(game)}"


def _deal(game: Game) -> Iterator[str]:
    """Of a hand that was over before anyone had a move."""
    state, cards = game.state, sorted(range(len(game.rules.deck.faces)), key=game.state.token.__getitem__)
    for number, pile in enumerate(game.rules.program.table.piles):
        if dealt := [card for card in cards if state.dealt_to[card] == number]:
            yield f"{pile.name}: {cards_in_words(game.rules, dealt, len(dealt))}"
    yield Heading("Nobody has a move to make. At the end:")
    yield from in_words(game.rules, game.table())


def stage_heading(game: Game, earlier: str) -> Iterator[Heading]:
    """If play has come to another stage than that one, in a game that has several."""
    has_several = game.turn is not None and len(game.rules.program.table.stage_names) > 2
    if has_several and (section := stage_of(game.rules, game.state)) != earlier:
        yield Heading(tree.stage_name(section).capitalize())


def tell_turn(game: Game, move: Move, seat: Seat | None = None) -> Iterator[str]:
    """Make a move of a game with places, and tell it with all that follows, as that seat sees it."""
    rules, state, view, (offer, _, target, _) = game.rules, game.state, game.view, split_turn(move)
    table, mover, name = rules.program.table, state.turn, view.name(move)
    before, section = Before(rules, state, seat), stage_of(rules, state)
    cards = list(view.cards(move)) if table.offer_picks[offer] in LOOKED_AT else []
    game.play(move)
    if cards and seat is not None and not (state.witnesses[state.history_length - 1] >> seat) & 1:
        name, cards = move_name(rules, move | ITEM_BITS), []
    who = "you: " if mover == seat else (f"seat {mover}: " if rules.players > 1 else "")
    yield f"  {who}{name}"
    is_plain = table.offer_picks[offer] != Pick.RUN or len(cards) == 1
    changes = before.changes(cards if is_plain else (), target if table.offer_targets[offer] else None)
    yield from (f"    {row}" for row in changes)
    yield from stage_heading(game, section)


def _dealt(game: Game, cards: Cards) -> str:
    """A packet for a battle is told from the top, and a hand is sorted."""
    deck, state = game.rules.deck, game.state
    if not game.rules.has(Phase.BATTLE):
        return deck.describe(cards)
    return ", ".join(deck.faces[card].name for card in state.stock[: state.drawn] if (cards >> card) & 1)


def _tops(game: Game) -> str:
    return " | ".join(game.rules.deck.faces[card].name for card in game.state.tops[: game.state.piles])


def _move(game: Game, move: Move) -> Iterator[str]:
    state, kind = game.state, split(move)[0]
    if kind == MoveKind.TURN:
        yield from tell_turn(game, move)
        return
    seat, trick, had_talon = state.turn, state.trick_number, state.talon_taker
    if kind == MoveKind.PLAY and state.trick_size == 0:
        yield Heading(f"Trick {trick}")
    if kind == MoveKind.DISCARD and had_talon == seat and not state.discards[seat]:
        yield f"  seat {seat} takes the talon"
    told = tell_move(game, move)
    yield f"{told}: {_tops(game)} ({state.stock_left} left)" if kind >= MoveKind.COVER else f"  {told}"
    if kind == MoveKind.PLAY and state.trick_number > trick:
        yield f"  seat {state.trick_winners[trick - 1]} wins the trick"


def why_lost(game: Game) -> str:
    """For a patience with places that has just been lost."""
    state, table = game.state, game.rules.program.table
    if not (table and table.repeats and game.outcomes == (0,)) or state.is_capped:
        return ""
    if state.repetitions >= table.repeats:
        return f"The same position has come up {table.repeats} times."
    is_stuck = table.script[state.cursor].do == Do.END_HAND and not game.rules.several_hands
    return "No move is left." if is_stuck else ""


def _closing(game: Game, result: HandResult) -> Iterator[str]:
    if reason := why_lost(game):
        yield reason
    if result.is_void:
        yield "The hand is void."
        return
    if game.rules.has(Phase.BATTLE):
        held = [hand.bit_count() for hand in game.state.hand[: game.rules.players]]
        yield f"After {game.state.rounds} rounds and {game.state.ties} ties, cards held: {numerals(held)}"
    yield Heading(f"Score: {numerals(result.scores)}")
    for name, values in result.lines.items():
        yield f"  {name}: {numerals(values)}"


def _verdict(game: Game) -> str:
    outcomes, capped = game.outcomes, " It was stopped at its cap." if game.state.is_capped else ""
    if outcomes is None:
        return f"The game is void.{capped}"
    if game.rules.players == 1:
        return f"The game is {'won' if outcomes[0] else 'lost'}.{capped}"
    first = [f"seat {seat}" for seat, outcome in enumerate(outcomes) if outcome]
    verdict = "Won by" if 1 in outcomes else "First place is shared by"
    return f"Final score: {numerals(game.scores)}. {verdict} {', '.join(first) or 'nobody'}.{capped}"
