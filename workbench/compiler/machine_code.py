"""LLVM's text as machine code. That is most of the wait, so the code is kept on disk, under a hash of the text."""

from functools import cache, lru_cache
from typing import Any

import llvmlite.binding as llvm

from workbench.base.store import Store

_PROGRAMS = Store("programs", most=500)  # chosen; one takes about 30 KB
_SPEED_LEVEL = 2


@lru_cache(maxsize=64)
def engine_for(text: str) -> Any:
    """The text holds all that the code depends on, every global's value included, so what is kept is never stale."""
    target, cpu, features = _target()
    machine = target.create_target_machine(cpu=cpu, features=features, opt=_SPEED_LEVEL, jit=True)
    key = repr((llvm.llvm_version_info, machine.triple, cpu, features, _SPEED_LEVEL, text))
    kept = _PROGRAMS.get(key)
    module = llvm.parse_assembly("" if kept else text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    if not kept:
        _optimise(module, machine)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.set_object_cache(lambda _, code: _PROGRAMS.put(key, code), lambda _: kept)
    engine.finalize_object()
    return engine


def _optimise(module: Any, machine: Any) -> None:
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=_SPEED_LEVEL)
    tuning.loop_vectorization = tuning.slp_vectorization = False  # a game's loops are too short to gain
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)


@cache
def _target() -> tuple[Any, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()), llvm.get_host_cpu_name(), _features()


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:
        return ""
