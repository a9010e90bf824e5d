"""The line and the method from which MPI is called."""

from __future__ import annotations

import _ast
import os
import sys

from .sources import dotted, is_library, own_frames, path_of, source_of, spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    Place = tuple[bytes, int, str, str, int]

# As in job/python_records.h.
UNKNOWN, BUFFER, OBJECT, OBJECT_COLLECTIVE = range(4)

OBJECT_COLLECTIVES = ("bcast gather scatter allgather alltoall reduce allreduce scan exscan "
                      "neighbor_allgather neighbor_alltoall").split()
OBJECT_METHODS = ("send bsend ssend recv sendrecv isend ibsend issend irecv probe iprobe mprobe improbe wait test "
                  "waitany testany waitall testall waitsome testsome").split()

places: dict[tuple[int, int, str], tuple[CodeType, Place]] = {}


def _method_name(call: Any, frame: FrameType) -> str:
    name = dotted(call.func)
    if not isinstance(call.func, _ast.Name):
        return name
    # A method may have been kept in a variable.
    value = frame.f_locals.get(name, frame.f_globals.get(name))
    return str(value.__name__) if type(value).__name__ in ("method", "builtin_function_or_method") else name


def _is_of_mpi4py(method: str) -> bool:
    mpi = sys.modules.get("mpi4py.MPI")
    classes = "Cartcomm Intercomm Prequest Message Win File Datatype Group Status".split()
    return any(hasattr(owner, method) for owner in (mpi, *(getattr(mpi, name, None) for name in classes)))


def _method_at(frame: FrameType, offset: int, line: int, function: str) -> str:
    calls = spanning(source_of(frame).calls, line)
    if calls and hasattr(frame.f_code, "co_positions"):
        _, end_line, _, end_column = next(span for i, span in enumerate(frame.f_code.co_positions()) if 2 * i >= offset)
        if end_column is not None:
            return next((_method_name(call, frame) for call in calls
                         if (call.end_lineno, call.end_col_offset) == (end_line, end_column)), "")
    # Before Python 3.11 only the line is known.
    names = [name for name in (_method_name(call, frame) for call in calls) if _is_of_mpi4py(name.rpartition(".")[2])]
    wanted = function.lower().replace("mprobe", "mprobe recv")
    return max(names, key=lambda name: (name.rpartition(".")[2].lower() in wanted, ".Get_" not in name), default="")


def place_at(frame: FrameType, offset: int, line: int, function: str, is_direct: bool) -> Place:
    method = _method_at(frame, offset, line, function)
    name = method.rpartition(".")[2]
    style = (UNKNOWN if not is_direct or name == "Barrier"
             else OBJECT_COLLECTIVE + OBJECT_COLLECTIVES.index(name) if name in OBJECT_COLLECTIVES
             else OBJECT if name in OBJECT_METHODS
             else BUFFER if name[:1].isupper() and _is_of_mpi4py(name) else UNKNOWN)
    return os.fsencode(path_of(frame.f_code)), line, method, frame.f_code.co_name, style


def find_call(innermost: FrameType, function: str) -> tuple[Place, bool]:
    """Give the program's own line that leads to this function of MPI, and whether it is in that frame."""
    frame = next(own_frames(innermost), innermost)
    key = id(frame.f_code), frame.f_lasti, function
    if key not in places:
        places[key] = frame.f_code, place_at(frame, frame.f_lasti, frame.f_lineno or 0, function, frame is innermost)
    return places[key][1], frame is innermost


def own_path(code: CodeType) -> tuple[bytes] | None:
    return None if is_library(code.co_filename) else (os.fsencode(path_of(code)),)
