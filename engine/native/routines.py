"""`@inline` and `@routine`: the two ways in which the engine's functions are compiled.

Numba optimises a callee again inside each of its callers, so compile time grows with the depth of
calls. Here an inline function is only translated, and optimised where it is used. A routine is
optimised once, cached, and called by its address. Types come from the annotations.
"""

import contextlib
import functools
import gc
import typing
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import binding
from numba import config, from_dtype, types
from numba.core import cgutils, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from trionfi.engine.native import cache
from trionfi.engine.native.layout import shape_of
from trionfi.engine.native.libraries import Optimised, Translated, WithoutArrays
from trionfi.engine.native.notice import announced
from trionfi.engine.native.structs import type_of
from trionfi.engine.native.widths import Copy, copy_in

F = TypeVar("F", bound=Callable[..., Any])
_USUAL_FLAGS = {"no_cfunc_wrapper": True, "error_model": "numpy"}
_ROUTINES: dict[str, "Routine"] = {}


@contextlib.contextmanager
def own_settings() -> Iterator[None]:
    """Sets aside NUMBA_DISABLE_JIT and NUMBA_BOUNDSCHECK, which a user may have set for other programs."""
    with global_compiler_lock:
        theirs = config.DISABLE_JIT, config.BOUNDSCHECK
        config.DISABLE_JIT, config.BOUNDSCHECK = False, None
        collects = gc.isenabled()
        gc.disable()  # it would take a tenth of the time, and find little
        try:
            yield
        finally:
            config.DISABLE_JIT, config.BOUNDSCHECK = theirs
            if collects:
                gc.enable()


def numba_type(annotation: Any) -> Any:
    if annotation in (None, type(None)):
        return types.none
    if isinstance(item := getattr(annotation, "__metadata__", [None])[0], np.dtype):
        return from_dtype(item)[::1]  # `Annotated[Any, dtype]` is a NumPy array
    return getattr(annotation, "numba_type", None) or type_of(shape_of(annotation))


class Native:
    """Something that compiled code can call, with one fixed signature."""

    def __init__(self, name: str, gives: Any, takes: Sequence[Any]) -> None:
        self.__name__ = name
        self.signature = signature = numba_type(gives)(*map(numba_type, takes))
        native = self

        class Template(AbstractTemplate):  # type: ignore[misc]
            key = native

            def generic(self, given: Any, keywords: Any) -> Any:
                if keywords or len(given) != len(takes):
                    return None
                return signature if all(map(self.context.can_convert, given, signature.args)) else None

        self._numba_type_ = types.Function(Template)
        lower_builtin(self, *signature.args)(
            lambda context, builder, _, values: self.emit(context, builder, values)
        )

    def __repr__(self) -> str:
        return f"{self.__name__}{self.signature}"

    def emit(self, context: Any, builder: Any, values: Any) -> Any:
        raise NotImplementedError


class _Function(Native):
    def __init__(self, function: Callable[..., Any], **options: object) -> None:
        hints = typing.get_type_hints(function, include_extras=True)
        super().__init__(function.__name__, hints.pop("return"), list(hints.values()))
        self.function = function
        self._options = options
        self.__doc__ = function.__doc__

    def _compile(self, library: Any) -> Any:
        flags = compiler.Flags()
        for name, value in (_USUAL_FLAGS | self._options).items():
            setattr(flags, name, value)
        contexts = cpu_target.typing_context, cpu_target.target_context
        takes, gives = self.signature.args, self.signature.return_type
        with own_settings():
            passes = compiler.Compiler if flags.nrt else WithoutArrays
            return compiler.compile_extra(*contexts, self.function, takes, gives, flags, {}, library, passes)


class Inline(_Function):
    """Translated when first needed, once for each kind of copy that calls it."""

    def __init__(self, function: Callable[..., Any], has_short_sets: bool = False, **options: object) -> None:
        super().__init__(function, no_compile=True, no_cpython_wrapper=True, forceinline=True, **options)
        self._has_short_sets = has_short_sets
        self._translations: dict[Copy, Any] = {}

    def __call__(self, *arguments: object) -> Any:
        return self._entry(*arguments)

    @functools.cached_property
    def _entry(self) -> Callable[..., Any]:
        return Routine(self.function).entry

    def translated(self, copy: Copy) -> Any:
        if copy not in self._translations:
            self._translations[copy] = self._compile(Translated(self.__name__, copy))
        return self._translations[copy]

    def emit(self, context: Any, builder: Any, values: Any) -> Any:
        copy = copy_in(builder)
        translated = self.translated(copy._replace(has_short_sets=True) if self._has_short_sets else copy)
        context.add_linking_libs([translated.library])
        return context.call_internal(builder, translated.fndesc, self.signature, values)


class Routine(_Function):
    """Compiled, or loaded from the cache, when first needed."""

    def __init__(
        self, function: Callable[..., Any], symbol: str = "", is_cached: bool = True, **options: object
    ) -> None:
        super().__init__(function, **options)
        self.symbol = symbol or f"{function.__module__}.{function.__name__}"
        kinds = (self.signature.return_type, *self.signature.args)
        self._options["no_cpython_wrapper"] = not all(map(_crosses, kinds))
        self._is_cached = is_cached
        # Numba names machine code after the function and a counter, which two processes can share.
        function.__qualname__ = self.symbol if is_cached else f"{self.symbol}.uncached"
        if is_cached:
            _ROUTINES[self.symbol] = self

    @functools.cached_property
    def entry(self) -> Callable[..., Any]:
        """What Python calls."""
        return cast("Callable[..., Any]", self._loaded.entry_point)

    @functools.cached_property
    def address(self) -> int:
        return int(self._loaded.library.get_pointer_to_function(self._loaded.fndesc.llvm_func_name))

    def link(self) -> int:
        """Make it known to compiled code. Returns its address."""
        binding.add_symbol(self.symbol, self.address)
        return self.address

    def __call__(self, *arguments: object) -> Any:
        return self.entry(*arguments)

    @functools.cached_property
    def _loaded(self) -> Any:
        with global_compiler_lock:
            if self._options.get("nrt"):
                rtsys.initialize(cpu_target.target_context)
            if not self._is_cached:
                return self._compile(Optimised(self.symbol))
            if kept := cache.fetch(self.symbol):
                return _rebuild(*kept)
            with announced(), cache.compiling(self.symbol):
                if kept := cache.fetch(self.symbol):  # another process got there first
                    return _rebuild(*kept)
                result = self._compile(Optimised(self.symbol))
                cache.keep(self.symbol, (called_in(result.library._final_module), result._reduce()))
                return result

    def emit(self, context: Any, builder: Any, values: Any) -> Any:
        self.link()
        shape = context.call_conv.get_function_type(self.signature.return_type, self.signature.args)
        callee = cgutils.get_or_insert_function(builder.module, shape, self.symbol)
        return call(context, builder, callee, self.signature, values)


class _Hot(Routine):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._inline = Inline(function)

    def emit(self, context: Any, builder: Any, values: Any) -> Any:
        return (self._inline.emit if copy_in(builder).is_fixed else super().emit)(context, builder, values)


def _crosses(kind: Any) -> bool:
    """Whether values of the type can go between Python and compiled code."""
    return getattr(kind, "crosses_to_python", True)


def called_in(module: Any) -> list[str]:
    return [each.name for each in module.functions if each.name in _ROUTINES]


def link_all(called: list[str]) -> None:
    for symbol in called:
        _ROUTINES[symbol].link()


def _rebuild(called: list[str], reduced: Any) -> Any:
    link_all(called)
    return compiler.CompileResult._rebuild(cpu_target.target_context, *reduced)


def call(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Call in Numba's own convention, which lets exceptions through, except in a kernel."""
    if copy_in(builder).is_fixed:
        with builder.goto_entry_block():
            result, error = (builder.alloca(kind.pointee) for kind in callee.function_type.args[:2])
        builder.call(
            callee, [result, error, *context.get_arg_packer(signature.args).as_arguments(builder, values)]
        )
        return context.get_returned_value(builder, signature.return_type, builder.load(result))
    status, result = context.call_conv.call_function(
        builder, callee, signature.return_type, signature.args, values
    )
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


def inline(function: F) -> F:
    """For small or hot functions. A call from Python makes a routine of one."""
    return cast("F", Inline(function))


def with_short_sets(function: F) -> F:
    """A copy of an inline function, and of the inline ones that it calls, as `widths.py` describes."""
    assert isinstance(function, Inline)
    return cast("F", Inline(function.function, has_short_sets=True))


def with_ints(function: Callable[..., float], name: str) -> Callable[..., int]:
    """A copy of an inline function that takes and gives integers in place of floats."""
    assert isinstance(function, Inline)
    copy = FunctionType(function.function.__code__, function.function.__globals__, name)
    copy.__annotations__ = {
        key: int if kind is float else kind for key, kind in function.function.__annotations__.items()
    }
    return cast("Callable[..., int]", Inline(copy))


def routine(function: F) -> F:
    """For larger functions, and those that Python calls."""
    return cast("F", Routine(function))


def hot_routine(function: F) -> F:
    """A routine that is inline in the code for one variant, where most of it folds away."""
    return cast("F", _Hot(function))


def allocating_routine(function: F) -> F:
    """A routine that may make arrays and lists."""
    return cast("F", Routine(function, nrt=True))


def long_routine(function: F) -> F:
    """A routine that lets other threads run meanwhile."""
    return cast("F", Routine(function, release_gil=True))


def load(function: Callable[..., Any]) -> Routine:
    """A decorated routine as what it is, compiled and ready."""
    assert isinstance(function, Routine)
    function.link()
    return function
