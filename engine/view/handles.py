"""A view and a world as compiled code holds them: addresses that open only to the words of the table."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model, unbox

from trionfi.engine.native.access import address_of, struct_at
from trionfi.engine.native.lowering import ADDRESS, I64
from trionfi.engine.native.primitives import primitive
from trionfi.engine.native.routines import Native, inline
from trionfi.engine.native.structs import from_python
from trionfi.engine.view.viewpoint import Viewpoint

_ADDRESS_BITS = 48  # a world's handle has its serial number above its address
_ADDRESS_MASK = (1 << _ADDRESS_BITS) - 1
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
_at = struct_at(Viewpoint)


# For the engine's own code, which may look behind a view.
behind: Callable[[object], Viewpoint] = primitive(ViewHandle, gives=Viewpoint)(lambda _builder, view: view)


@inline
def handle_of(world: Viewpoint) -> WorldHandle:
    return _as_world((world.serial << _ADDRESS_BITS) | address_of(world))


@inline
def _check_serial(handle: int) -> None:
    if _at(handle & _ADDRESS_MASK).serial != (handle >> _ADDRESS_BITS):
        raise RuntimeError("a compiled strategy has one world at a time, and has sampled another since")


def _open(context: Any, builder: Any, _from: Any, _to: Any, handle: Any) -> Any:
    """Inside a `try`, Numba goes on to the statement's end after an error, so the address has to be sound."""
    assert isinstance(_check_serial, Native)
    _check_serial.emit(context, builder, [handle])
    return builder.inttoptr(builder.and_(handle, I64(_ADDRESS_MASK)), ADDRESS)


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
