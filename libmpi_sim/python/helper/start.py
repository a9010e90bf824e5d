"""A rank's start and end."""

from __future__ import annotations

import _ast
import _weakref
import faulthandler
import gc
import os
import sys

from . import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

# They do nothing that shows when they are imported.
EARLY_MODULES = ("numpy argparse array collections copy csv dataclasses datetime decimal enum fractions functools "
                 "hashlib heapq itertools json math operator pathlib random re socket statistics string struct "
                 "traceback typing").split()
# Likewise, but a program may prepare for them through its environment.
LARGE_MODULES = ["scipy", "pandas", "matplotlib"]
HELPERS, HELPERS_OF_CHECKS = ["places"], ["accesses", "arrays", "exceptions", "loops"]

early_modules: set[str] = set()
has_loaded_mpi = False


def _try_import(name: str) -> None:
    try:
        __import__(name)
    except Exception:  # it is no module, or the program will meet the error itself
        pass


def _import_early(path: str, folder: str) -> None:
    source = sources.source_at(sources.path_named(path))
    if accesses := sys.modules.get(f"{__package__}.accesses"):
        accesses.computed_peers(source)
    allowed = EARLY_MODULES + ([] if b"environ" in source.text else LARGE_MODULES)
    names = source.imports()
    names += [f"numpy.{part}" for part in ("random", "fft") if "numpy" in names and f".{part}.".encode() in source.text]
    for name in names:
        own = os.path.join(folder, *name.split("."))
        for file in (own + ".py", os.path.join(own, "__init__.py")):
            if file not in sources.sources and os.path.isfile(file):
                _import_early(file, folder)
        if name.partition(".")[0] in allowed:
            _try_import(name)


def _hides_a_module(folder: str) -> bool:
    """A library that imports `token` would run a student's token.py."""
    usual = {*os.listdir(sources.LIBRARY_FOLDER), *EARLY_MODULES, *LARGE_MODULES, "mpi4py", "select"}
    return any(name.endswith(".py") and (name in usual or name[:-3] in usual) for name in os.listdir(folder))


def _begins_with_mpi(script: str) -> bool:
    """Whether nothing that could matter to mpi4py runs before the script imports its MPI."""
    nodes = sources.source_at(script).nodes
    for statement in nodes[0].body if nodes else []:
        if isinstance(statement, _ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom):
            names = [f"{statement.module}.{alias.name}" for alias in statement.names]
        elif isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant):
            continue
        else:
            return False
        if names == ["mpi4py.MPI"]:
            return True
        if not {name.partition(".")[0] for name in names} <= {*EARLY_MODULES, *LARGE_MODULES, "os", "sys", "time"}:
            return False
    return False


def _has_usual_options() -> bool:
    options = sys.modules["mpi4py"].rc
    return (options.initialize is True and options.finalize is None and
            not any(name.startswith("MPI4PY_RC") for name in os.environ))


def _load_mpi() -> None:
    """All but MPI_Init, which is each rank's own."""
    global has_loaded_mpi
    options = sys.modules["mpi4py"].rc
    options.initialize, options.finalize = False, True
    _try_import("mpi4py.MPI")
    options.initialize, options.finalize = True, None
    has_loaded_mpi = "mpi4py.MPI" in sys.modules


def prepare(imports_early: bool, is_checked: bool, runs_file: bool) -> None:
    """Do once what every rank and execution would do."""
    script = next((os.path.abspath(word) for word in sys.argv if os.path.isfile(word)), None)
    folder = os.path.dirname(os.path.realpath(script)) if script else os.curdir
    if not imports_early or not os.access(folder, os.R_OK) or _hides_a_module(folder):
        return
    helpers = [f"{__package__}.{name}" for name in HELPERS + HELPERS_OF_CHECKS * is_checked]
    for name in ["mpi4py", "pickle", "atexit", *helpers]:
        _try_import(name)
    if is_checked:
        # Reductions of objects then use collective calls, which can be compared, and not messages.
        sys.modules["mpi4py"].rc.fast_reduce = False
    if script:
        _import_early(script, folder)
    if script and runs_file and _has_usual_options() and _begins_with_mpi(script):
        _load_mpi()
    early_modules.update(sys.modules.keys() - {"__main__"})
    # A collection would touch every object, and a forked copy would then copy every page.
    gc.freeze()


def begin(is_simulated: bool, is_checked: bool, stack_file: int, stop_signal: int, at_exit: Any) -> None:
    """Go on as one rank."""
    stdout: Any = sys.stdout
    if stdout:
        stdout.reconfigure(line_buffering=True)
    faulthandler.enable(stack_file, all_threads=False)
    faulthandler.register(stop_signal, stack_file, all_threads=False, chain=True)
    for name in ("random", "numpy.random") if is_simulated else ():
        if hasattr(sys.modules.get(name), "seed"):
            sys.modules[name].seed()
    if is_checked and early_modules:
        sys.modules["atexit"].register(at_exit)


def finish_loading() -> None:
    if has_loaded_mpi:
        sys.modules["mpi4py.MPI"].Init_thread()


def end_quickly() -> object:
    """End the program's own objects, but not the libraries', which takes longer than most executions.

    Give what is left to call, or None if Python is to end in its own way.
    """
    mpi = sys.modules.get("mpi4py.MPI")
    if not mpi or not _has_usual_options():
        return None
    own = ["__main__"] + [name for name in sys.modules.keys() - early_modules - {"__main__"}
                          if not sources.is_library(getattr(sys.modules[name], "__file__", None) or "<")]
    # As in Python's own ending, a first collection orders the objects, so that a file is flushed before it is closed.
    gc.collect()
    witnesses = [_weakref.ref(vars(sys.modules.pop(name)).setdefault("_witness", lambda: 0)) for name in own]
    gc.collect()
    if any(witness() for witness in witnesses):
        return None
    sys.stdout.flush()
    sys.stderr.flush()
    return bool if mpi.Is_finalized() else mpi.Finalize


def import_code() -> CodeType:
    code: CodeType = sys.modules["_frozen_importlib"]._find_and_load.__code__
    return code


def numpy_table() -> object:
    module = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
    return module._ARRAY_API
