"""Assembles a combination, with the shortcuts that the search for it may take."""

import random
from typing import Any

from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.places import DraftCombination, DraftShape, Plan, Run
from trionfi.engine.rules.code.script import Combination, Part, Shape
from trionfi.engine.rules.stages.writer import Writer


def assemble_combination(writer: Writer, draft: DraftCombination, deck: Deck) -> Combination:
    part, *others = draft.parts
    has_kin = not others and part.wild.constant == 0
    is_plain = part.cards.constant == deck.everything and not part.total and part.run == Run.NONE
    is_by_rank = writer.plan.table_at(part.kin)[: len(deck.faces)] == deck.same_rank
    return Combination(
        shapes=tuple(_shape(writer, shape) for shape in draft.shapes),
        keys=_keys(writer.plan, draft, deck) if draft.is_fixed else (),
        kin=part.kin if has_kin else -1,
        of_a_rank=part.least if has_kin and is_plain and is_by_rank else 0,
    )


def _shape(writer: Writer, shape: DraftShape) -> Shape:
    parts = []
    for part in shape.parts:
        nodes = {"cards": part.cards, "wild": part.wild, "total": part.total or writer.graph.zero}
        fields: dict[str, Any] = vars(part) | {name: writer.formula(node) for name, node in nodes.items()}
        parts.append(Part(**fields, has_total=part.total is not None))
    least, most = sum(part.least for part in parts), sum(part.most for part in parts)
    return Shape(tuple(parts), shape.kind, least, most)


def _keys(plan: Plan, draft: DraftCombination, deck: Deck) -> tuple[int, ...]:
    """Random numbers, whose sum for some cards stands for them in the memory of answers."""
    sets = {node.constant for node in draft.nodes if node.is_set}
    sets.update(*(plan.table_at(part.kin) for part in draft.parts))
    traits = [
        (face.strength, deck.face_values[card], *((cards >> card) & 1 for cards in sets))
        for card, face in enumerate(deck.faces)
    ]
    chance = random.Random(0)
    keys = {each: chance.getrandbits(63) for each in traits}
    return tuple(keys[each] for each in traits)
