"""Finds the shortcuts that are sound under a patience's rules. docs/solving.md says why each is."""

from dataclasses import dataclass, replace

from trionfi.engine.rules.basics import EVERYTHING, Cards, PerCard, members, set_of, union
from trionfi.engine.rules.code.bytecode import Slot
from trionfi.engine.rules.code.places import EMPTY, NO_PILE, PileSet, Sight
from trionfi.engine.rules.code.script import Do, Pick
from trionfi.engine.solver.known.survey import Line, Survey
from trionfi.engine.solver.known.terms import ANY_WAY, BURIED, OF_PILES, TOPS

NO_OFFER = NO_CELL = -1
_MOST_SHORTAGES = 48
_SINGLE_PICKS = (Pick.CARD, Pick.RUN, Pick.FIXED)
_KIN_PICKS = (Pick.SUIT, Pick.RANK)


@dataclass(frozen=True)
class Talon:
    """A stock that is turned onto a waste, and perhaps turned back. Nothing else looks at either."""

    stock: int = NO_PILE
    waste: int = NO_PILE
    turning: int = NO_OFFER
    redealing: int = NO_OFFER
    draw: int = 1
    cell: int = NO_CELL  # counts the redeals, if they are limited
    redeals: float = 0.0
    is_steady: bool = False  # turning it changes nothing about which cards the other moves allow

    @property
    def piles(self) -> PileSet:
        return (1 << self.stock) | (1 << self.waste)

    def is_turned_by(self, line: Line) -> bool:
        return line.offer.number in (self.turning, self.redealing)


@dataclass(frozen=True)
class Building:
    """Where cards have to be built on foundations."""

    founding: int = NO_OFFER
    foundations: PileSet = 0
    fitting: int = 0  # the founding's table
    bases: Cards = 0  # the cards that follow no other there; none, if no move is ever safe
    needs: PerCard[Cards] = ()  # a card is safe to found once these are home
    may_follow: bool = False  # or can go home instead of onto it
    columns: PileSet = 0  # where it is all one which of two like cards a run lies on
    carried: PerCard[Cards] = ()  # what fits on each card there
    like: PerCard[int] = ()  # the first card that carries the same
    ring: int = 0  # the fewest cards of a run that can go on its own top card


@dataclass(frozen=True)
class Shortage:
    """A deal is lost once more of these cards are in the row than there are bases left for them."""

    row: int
    cards: Cards
    bases: Cards


@dataclass(frozen=True)
class Shortcuts:
    plain: tuple[bool, ...]  # for each offer: it only moves the cards, so its outcome can be foreseen
    refilled: PileSet  # unless it leaves a space there
    reserves: PileSet  # and there is a card here
    twin: PerCard[int]  # for each pile, the first of those that it can change places with
    heaps: PileSet  # those whose buried order never matters
    top_like: PerCard[int]  # the first card that is the same as a heap's top
    talon: Talon
    building: Building
    shortages: tuple[Shortage, ...]


def find_shortcuts(survey: Survey) -> Shortcuts:
    talon = _talon(survey)
    heaps = _heaps(survey) & ~talon.piles
    plain = {line.offer.number for line in survey.lines if _is_plain(survey, line, heaps)}
    others = [line for line in survey.lines if not talon.is_turned_by(line)]
    are_plain = all(line.offer.number in plain for line in others)
    return Shortcuts(
        plain=tuple(number in plain for number in range(len(survey.table.offer_names))),
        refilled=union(survey.terms.of(step.piles).value for step in survey.refills),
        reserves=union(map(survey.sources_of, survey.refills)),
        twin=_twins(survey, heaps),
        heaps=heaps,
        top_like=_top_like(survey, heaps),
        talon=replace(talon, is_steady=all(line.is_steady for line in others)),
        building=_building(survey, others) if are_plain else Building(),
        shortages=_shortages(survey, heaps),
    )


def _is_move(survey: Survey, line: Line) -> bool:
    """Its one effect is to move its cards onto its target."""
    if not (line.is_direct and len(line.effects) == 1 + len(line.refills) and line.pick in _SINGLE_PICKS):
        return False
    step, of = line.effects[0], survey.terms.of
    is_its_own = survey.is_chosen(step) or of(step.cards) is line.cards
    return step.do == Do.MOVE and is_its_own and of(step.piles).kind == "choice.target"


def _shown(survey: Survey) -> PileSet:
    return survey.piles(sight=Sight.FACE_UP) | survey.piles(sight=Sight.TOP_FACE_UP)


def _is_plain(survey: Survey, line: Line, heaps: PileSet) -> bool:
    stacks = survey.piles(is_ordered=True) & ~heaps
    if not _is_move(survey, line) or line.targets & ~_shown(survey):
        return False
    uncovered_or_open = survey.piles(covers=0, covered_by=0) | survey.piles(sight=Sight.FACE_UP)
    if (line.sources | line.targets) & ~uncovered_or_open:
        return False
    if line.pick == Pick.FIXED:
        only_the_top = (line.sources & stacks, 0)
        return line.sources.bit_count() == 1 and survey.terms.sources(line.cards) == only_the_top
    return line.pick == Pick.CARD or not line.targets & ~stacks


def _twins(survey: Survey, heaps: PileSet) -> tuple[int, ...]:
    """Cards of several piles are gathered from the left, and a deal goes across from there."""
    piles = survey.table.piles
    apart = EVERYTHING if OF_PILES in survey.fields else heaps | survey.piles(is_ordered=False)
    for step in survey.effects:
        apart |= survey.gathered(step)
        apart |= 0 if step.do == Do.MOVE else survey.targets_of(step)
    for line in survey.lines:
        if line.pick not in (Pick.CARD, Pick.RUN, Pick.PILE, Pick.BLIND):  # which are of one pile
            apart |= EVERYTHING if line.pick in _KIN_PICKS else line.sources
    return tuple(at if pile.twins & apart else next(members(pile.twins)) for at, pile in enumerate(piles))


def _heaps(survey: Survey) -> PileSet:
    taken = union(line.sources for line in survey.lines)
    taken |= survey.looked_at(BURIED, survey.lines, survey.values)
    for step in survey.effects:
        taken |= survey.gathered(step)
        taken |= 0 if step.do in (Do.MOVE, Do.DEAL) else survey.targets_of(step)
    if any(line.pick in _KIN_PICKS for line in survey.lines):
        return 0
    alone = set_of(at for at, pile in enumerate(survey.table.piles) if pile.row == at)
    return alone & survey.piles(is_ordered=True) & ~taken


def _top_like(survey: Survey, heaps: PileSet) -> tuple[int, ...]:
    cards = range(survey.deck.size)
    if heaps & survey.looked_at(TOPS, survey.lines, survey.values):
        return tuple(cards)
    fits = [[line.fitting[card] for line in survey.lines if line.targets & heaps] for card in cards]
    return tuple(map(fits.index, fits))


def _talon(survey: Survey) -> Talon:
    for line in survey.lines:
        if talon := _turning(survey, line):
            for other in survey.lines:
                talon = _with_redeal(survey, other, talon)
            if _is_left_alone(survey, talon):
                return talon
    return Talon()


def _turning(survey: Survey, line: Line) -> Talon | None:
    terms, cards = survey.terms, line.cards
    if not (line.is_direct and line.is_free and line.pick == Pick.FIXED and len(line.effects) == 1):
        return None
    step, stock = line.effects[0], line.sources
    waste = line.targets or survey.targets_of(step)
    is_open = all(fits == survey.deck.everything for fits in _entries(survey, line))
    if stock.bit_count() != 1 or waste.bit_count() != 1 or stock == waste or not is_open:
        return None
    talon = Talon(stock.bit_length() - 1, waste.bit_length() - 1, line.offer.number)
    if _is_move(survey, line) and terms.sources(cards) == (stock, 0):
        return talon
    is_dealt = step.do == Do.DEAL and terms.of(step.cards) is cards and cards.means("TOP", stock)
    is_dealt = is_dealt and (line.offer.chooses_target or terms.of(step.piles).kind == "constant")
    if is_dealt and cards.parts[1].kind == "constant" and cards.parts[1].value >= 1:
        return replace(talon, draw=int(min(cards.parts[1].value, survey.deck.size)))
    return None


def _entries(survey: Survey, line: Line) -> list[Cards]:
    entries = (*line.fitting[: survey.deck.size], line.fitting[EMPTY])
    return [cards & survey.deck.everything for cards in entries]


def _with_redeal(survey: Survey, line: Line, talon: Talon) -> Talon:
    of, when, has_stock = survey.terms.of, line.conditions[0], ("ANY", ("lying", talon.stock))
    if not (line.is_direct and line.is_unlimited and line.pick == Pick.FIXED and line.effects):
        return talon
    *counting, step = line.effects
    is_turned_over = step.do == Do.DEAL and of(step.piles).means("constant", 1 << talon.stock)
    if not (is_turned_over and of(step.cards) is line.cards and line.cards.means("lying", talon.waste)):
        return talon
    if when.means("SUBTRACT", 1, has_stock) and not counting:
        return replace(talon, redealing=line.offer.number, cell=NO_CELL)
    if len(counting) == 1 and counting[0].do == Do.ADD and of(counting[0].number).means("constant", 1):
        cell = of(counting[0].cell)
        if cell.kind == "constant" and when.means("CHOOSE", has_stock, 0, ("LESS", ("counts", cell.value))):
            limit = when.parts[2].parts[1]
            if limit.kind == "constant":
                return replace(talon, redealing=line.offer.number, cell=int(cell.value), redeals=limit.value)
    return talon


def _is_left_alone(survey: Survey, talon: Talon) -> bool:
    """Other moves may take the top of the waste, and do nothing else with the talon."""
    terms, stock, waste = survey.terms, 1 << talon.stock, 1 << talon.waste
    others = [line for line in survey.lines if not talon.is_turned_by(line)]
    own = {id(step) for line in survey.lines if talon.is_turned_by(line) for step in line.effects}
    values = survey.values_with([step for step in survey.steps if id(step) not in own])
    touched = survey.looked_at(ANY_WAY, others, values)
    for line in others:
        sources = terms.sources(line.cards)
        takes_top = sources and not sources[1] & waste and line.pick in (Pick.CARD, Pick.RUN)
        touched |= line.targets | (line.sources & ~(waste if takes_top and line.targets else 0))
        touched |= EVERYTHING if line.pick in _KIN_PICKS else 0
        values += [line.cards, *line.masks, *line.conditions, terms.of(line.offer.piles)]
        for step in line.effects:
            touched |= 0 if terms.of(step.piles).kind == "choice.target" else survey.targets_of(step)
            touched |= survey.gathered(step)
            touched |= line.sources if step.do == Do.SWAP else 0
    fitting = survey.piles(is_ordered=True, covers=0, covered_by=0)
    roomy = all(survey.table.piles[at].room >= survey.deck.size for at in (talon.stock, talon.waste))
    return (
        not touched & talon.piles
        and roomy
        and bool(fitting & survey.piles(sight=Sight.FACE_UP) & waste and fitting & stock)
        and not any(Slot("counts", talon.cell) in value.fields for value in values)
    )


def _building(survey: Survey, lines: list[Line]) -> Building:
    """`lines` are all plain. Only tables may limit building, and only a win may end the game."""
    terms, cards, ordered = survey.terms, range(survey.deck.size), survey.piles(is_ordered=True)
    foundations = 0 if survey.goal_row is None else terms.row(survey.goal_row)
    foundings = [line for line in lines if line.targets & foundations]
    if len(foundings) != 1 or not all(test.means("SUBTRACT", 1, survey.win) for test in survey.tests):
        return Building()
    founding, builds = foundings[0], [line for line in lines if line is not foundings[0]]
    for line in lines:
        piles, is_known = terms.sources(line.cards), terms.of(line.offer.piles).kind == "constant"
        if not (piles and is_known and line.pick != Pick.FIXED):
            return Building()
        is_buried = piles[1] & (foundations if line.pick == Pick.RUN else ordered)
        if is_buried or line.sources & ~(_shown(survey) & survey.piles(covers=0, covered_by=0)):
            return Building()
    is_simple = founding.pick == Pick.CARD and founding.is_steady and all(line.is_free for line in builds)
    if not is_simple or founding.targets != foundations or founding.sources & foundations:
        return Building()
    stacks = ordered & ~survey.piles(room=1)
    carried = [
        union(_entries(survey, line)[card] for line in builds if line.targets & stacks) for card in cards
    ]
    building = Building(founding.offer.number, foundations, founding.offer.fitting, carried=tuple(carried))
    return _with_columns(survey, builds, _with_safe_moves(survey, founding, builds, building))


def _with_safe_moves(survey: Survey, founding: Line, builds: list[Line], building: Building) -> Building:
    """Every card has to go home, where it has just one place."""
    *following, on_empty = _entries(survey, founding)
    bases, needs = survey.deck.everything & ~union(following), list(building.carried)
    may_return = any(line.sources & building.foundations for line in builds)
    if not (
        survey.win.parts[1].means("constant", survey.deck.size)
        and founding.is_free
        and not survey.refills
        and survey.are_alike(building.foundations)
        and sum(map(int.bit_count, following)) == union(following).bit_count()
        and max(map(int.bit_count, following)) <= 1
        and 0 < bases.bit_count() <= building.foundations.bit_count()
        and (on_empty == bases or not may_return)  # and then the deal has to fill them
    ):
        return building
    if may_return:  # so that what a card needs, and what lies under it at home, has to stay there too
        for under, cards in enumerate(following):
            for card in members(cards):
                needs[card] |= 1 << under
        for middle in range(len(needs)):
            needs = [cards | needs[middle] if (cards >> middle) & 1 else cards for cards in needs]
    singly = all(line.pick == Pick.CARD and not line.sources & ~founding.sources for line in builds)
    return replace(building, bases=bases, needs=tuple(needs), may_follow=singly and not may_return)


def _with_columns(survey: Survey, builds: list[Line], building: Building) -> Building:
    terms, carried = survey.terms, building.carried
    if len(builds) != 1 or builds[0].pick != Pick.RUN:
        return building
    columns, sources = builds[0].targets, terms.sources(builds[0].cards)
    takes_whole_columns = sources and (sources[1] & survey.piles(is_ordered=True)) == columns
    if not (takes_whole_columns and survey.are_alike(columns)):
        return building
    if any(
        survey.sources_of(step) & columns or terms.of(step.piles).value != columns for step in survey.refills
    ):
        return building
    reached, ring = list(carried), 1
    while ring <= len(carried) and not any((cards >> card) & 1 for card, cards in enumerate(reached)):
        reached, ring = [union(carried[card] for card in members(cards)) for cards in reached], ring + 1
    if 2 * ring < len(carried):  # so many deals would meet one that few could be proved lost
        return building
    return replace(building, columns=columns, like=tuple(map(carried.index, carried)), ring=ring)


def _shortages(survey: Survey, heaps: PileSet) -> tuple[Shortage, ...]:
    """Where some piles have to be cleared onto one heap, card by card, and each card covers another."""
    terms, cards, lines = survey.terms, range(survey.deck.size), survey.lines
    cleared = survey.win.parts[1].parts[0] if survey.win.means("SUBTRACT", 1, ("ANY",)) else survey.win
    is_simple = all(_is_move(survey, line) and line.pick != Pick.RUN and not line.refills for line in lines)
    is_simple &= all(line.pick == Pick.CARD or _is_plain(survey, line, heaps) for line in lines)
    if not (cleared.kind == "lying" and is_simple and heaps.bit_count() == 1):
        return ()
    if any(line.targets != heaps for line in lines):
        return ()
    taking = [line for line in lines if line.sources & terms.within(cleared)]
    bases = [
        set_of(at for at in cards if any((line.fitting[at] >> card) & 1 for line in taking)) for card in cards
    ]
    groups = newest = set(bases)
    for _ in range(2):  # those that compete for the same cards are counted together too
        newest = {one | other for one in newest for other in set(bases) if one & other}
        groups = groups | newest if len(groups | newest) <= _MOST_SHORTAGES else groups
    return tuple(
        Shortage(cleared.value, set_of(card for card in cards if not bases[card] & ~group), group)
        for group in sorted(groups)
    )
