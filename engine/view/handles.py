"""A view and a world as compiled code holds them: addresses that open only to the words of the table."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion
from numba.extending import models, register_model, unbox

from trionfi.engine.native.primitives import address_of, primitive
from trionfi.engine.native.routines import Native, inline
from trionfi.engine.native.sets import I64
from trionfi.engine.native.structs import ADDRESS, from_python
from trionfi.engine.view.viewpoint import Viewpoint

_ADDRESS_BITS = 48  # a world's handle has its serial number above its address
SERIALS = 1 << 15


class ViewType(types.Type):  # type: ignore[misc]
    pass


class WorldType(types.Type):  # type: ignore[misc]
    crosses_to_python = False

    def can_convert_to(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if other == VIEW else None


VIEW, WORLD = ViewType("View"), WorldType("World")


class ViewHandle:
    numba_type = VIEW


class WorldHandle:
    numba_type = WORLD


_as_world: Callable[[int], WorldHandle] = primitive(int, gives=WorldHandle)(lambda _builder, bits: bits)
_at: Callable[[int], Viewpoint] = primitive(int, gives=Viewpoint)(
    lambda builder, bits: builder.inttoptr(bits, ADDRESS)
)


# For the engine's own code, which may look behind a view.
behind: Callable[[object], Viewpoint] = primitive(ViewHandle, gives=Viewpoint)(lambda _builder, view: view)


@inline
def handle_of(world: Viewpoint) -> WorldHandle:
    return _as_world(world.serial << _ADDRESS_BITS | address_of(world))


@inline
def _opened(handle: int) -> Viewpoint:
    world = _at(handle & (1 << _ADDRESS_BITS) - 1)
    if world.serial != handle >> _ADDRESS_BITS:
        raise RuntimeError("a compiled strategy has one world at a time, and has sampled another since")
    return world


def _open(context: Any, builder: Any, _from: Any, _to: Any, handle: Any) -> Any:
    assert isinstance(_opened, Native)
    return _opened.emit(context, builder, [handle])


def _from_python_view(kind: Any, view: Any, context: Any) -> Any:
    """So that plain Python can pass its view to a routine."""
    address = context.pyapi.call_method(view, "_address")
    with cgutils.if_unlikely(context.builder, cgutils.is_null(context.builder, address)):
        context.builder.ret(context.pyapi.get_null_object())
    native = from_python(kind, address, context)
    context.pyapi.decref(address)
    return native


register_model(ViewType)(lambda manager, kind: models.PrimitiveModel(manager, kind, ADDRESS))
register_model(WorldType)(lambda manager, kind: models.PrimitiveModel(manager, kind, I64))
lower_cast(WorldType, ViewType)(_open)
unbox(ViewType)(_from_python_view)
