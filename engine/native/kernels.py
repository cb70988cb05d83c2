"""Compiles the interpreter together with one variant, so that LLVM folds all that the variant settles.

A *kernel* is one of the engine's functions, kept as LLVM's bitcode. In it, `game.rules` is the symbol
`@fixed`. The code for a variant defines that as a constant, and calls kernels as C functions by their names.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

from llvmlite import binding, ir
from numba.core.registry import cpu_target

from trionfi.engine.native import cache
from trionfi.engine.native.libraries import Translated
from trionfi.engine.native.notice import announced
from trionfi.engine.native.routines import Inline, Native, called_in, link_all, own_settings
from trionfi.engine.native.widths import Copy

_SECONDS_FOR_EACH = 0.3


class Kernels:
    """They must not raise."""

    def __init__(self, name: str, functions: Sequence[Callable[..., Any]], has_short_sets: bool) -> None:
        self._key = f"kernels.{name}.{has_short_sets}"
        self._functions = cast("Sequence[Inline]", functions)
        self._copy = Copy(has_short_sets, is_fixed=True)
        self.seconds = _SECONDS_FOR_EACH * len(functions)  # that compiling them takes, roughly
        self._kept: tuple[list[str], bytes] | None = None

    def is_compiled(self) -> bool:
        self._kept = self._kept or cache.fetch(self._key)
        return self._kept is not None

    def declarations(self) -> str:
        shapes = {each.__name__: _shape(each) for each in self._functions}
        return "".join(f"{ir.Function(ir.Module(), shape, name)}" for name, shape in shapes.items())

    def module(self) -> Any:
        if not self.is_compiled():
            with own_settings(), announced(), cache.compiling(self._key):
                if not self.is_compiled():  # unless another process got there first
                    self._kept = self._compile()
                    cache.keep(self._key, self._kept)
        assert self._kept
        link_all(self._kept[0])
        return binding.parse_bitcode(self._kept[1])

    def _compile(self) -> tuple[list[str], bytes]:
        context, library = cpu_target.target_context, Translated(self._key, self._copy)
        for each in self._functions:
            source = library.create_ir_module(each.__name__)
            function = ir.Function(source, _shape(each), each.__name__)
            function.attributes.add("alwaysinline")
            builder = ir.IRBuilder(function.append_basic_block())
            translated = Inline(each.function).translated(self._copy)
            library.add_linking_library(translated.library)
            arguments = builder, translated.fndesc, each.signature, function.args
            builder.ret(context.call_internal_no_propagate(*arguments)[1])
            library.add_ir_module(source)
        library.finalize()
        module = library._final_module
        _optimise(module, {each.__name__ for each in self._functions}, is_for_a_variant=False)
        return called_in(module), module.as_bitcode()


def _shape(function: Native) -> Any:
    value_type, signature = cpu_target.target_context.get_value_type, function.signature
    return ir.FunctionType(value_type(signature.return_type), map(value_type, signature.args))


def _machine() -> Any:
    triple, processor, features = cpu_target.target_context.codegen().magic_tuple()
    return binding.Target.from_triple(triple).create_target_machine(processor, features, opt=2, jit=True)


def _optimise(module: Any, public: set[str], is_for_a_variant: bool) -> None:
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in public:
            each.linkage = binding.Linkage.internal
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.slp_vectorization = False
    tuning.loop_unrolling = tuning.loop_vectorization = is_for_a_variant
    passes = binding.create_pass_builder(_machine(), tuning)
    passes.getModulePassManager().run(module, passes)


class MachineCode:
    """Assembly text, compiled with the kernels that it calls. It is freed with this object."""

    def __init__(self, text: str, kernels: Kernels, entries: set[str]) -> None:
        with own_settings():
            module, machine = kernels.module(), _machine()
            own = binding.parse_assembly(kernels.declarations() + text)
            own.triple, own.data_layout = module.triple, module.data_layout
            module.link_in(own)
            _optimise(module, entries, is_for_a_variant=True)
            self._engine = binding.create_mcjit_compiler(module, machine)
            self._engine.finalize_object()
        self.addresses: dict[str, int] = {name: self._engine.get_function_address(name) for name in entries}
