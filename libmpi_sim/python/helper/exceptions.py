"""An exception that nothing has caught."""

from __future__ import annotations

import _ast
import os
import sys

from .places import BUFFER, OBJECT_COLLECTIVE, UNKNOWN, place_at
from .sources import clipped, is_library, path_of, source_of, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any, Callable

    from .places import Place

# As in job/python_records.h.
OTHER, FROM_MPI, NO_BUFFER, HAS_GAPS, ITEM_COUNT, ONLY_ON_ROOT, NO_RESULT, DTYPES_DIFFER = range(8)
MOST_FRAMES = 12
FILLING_METHODS = "Recv Sendrecv Bcast Scatter Scatterv Gather Gatherv Allgather Allgatherv Reduce Allreduce".split()


def _method_giving_none(step: TracebackType) -> str:
    """The method that has assigned None to a variable of the failing statement, if nothing else can have."""
    frame, source = step.tb_frame, source_of(step.tb_frame)
    variables = {**frame.f_globals, **frame.f_locals}
    names = {node.id for node in walk(source.statements.get(step.tb_lineno)) if isinstance(node, _ast.Name) and
             node.lineno == step.tb_lineno and variables.get(node.id, True) is None}
    values = source.bindings(names.pop()) if len(names) == 1 else []
    earlier = [value for value in values if value and value.lineno < step.tb_lineno]
    last: Any = earlier[-1] if earlier and all(values) else None
    return str(getattr(last.func, "attr", "")) if isinstance(last, _ast.Call) else ""


def _kind(error: BaseException, text: str, style: int, step: TracebackType) -> int:
    if type(error).__module__ == "mpi4py.MPI":
        return FROM_MPI
    if style == BUFFER and "contiguous" in text:
        return HAS_GAPS
    if style == BUFFER and "mismatch in send and receive MPI datatypes" in text:
        return DTYPES_DIFFER
    if style >= OBJECT_COLLECTIVE and text.startswith("expecting ") and " items, got " in text:
        return ITEM_COUNT
    if style == BUFFER and any(word in text for word in ("bytes-like", "expecting buffer", "message: expecting")):
        return NO_BUFFER
    method = _method_giving_none(step) if "NoneType" in text else ""
    return ONLY_ON_ROOT if method in ("gather", "reduce") else NO_RESULT if method in FILLING_METHODS else OTHER


def _lines_of(frame: FrameType, line: int) -> tuple[str, ...]:
    """As Python shows it. Its own module for that is slow to import, and may be hidden by a file of the program."""
    path, code = path_of(frame.f_code), source_of(frame).text.splitlines()[line - 1:line]
    return (f'  File "{path if is_library(path) else os.path.basename(path)}", line {line}, in {frame.f_code.co_name}',
            *(f"    {text.decode(errors='replace').strip()}" for text in code))


def describe(hook: object, kind: type[BaseException], error: BaseException,
             step: TracebackType | None) -> tuple[Place | None, int, bytes, bytes]:
    steps = []
    while step:
        steps.append(step)
        step = step.tb_next
    steps = [step for step in steps if not step.tb_frame.f_code.co_filename.endswith((".pyx", ".pxi")) and
             not step.tb_frame.f_code.co_filename.startswith("<frozen ")]
    own = [step for step in steps if not is_library(step.tb_frame.f_code.co_filename)]
    text, place, reason = str(error), None, FROM_MPI if kind.__module__ == "mpi4py.MPI" else OTHER
    if own:
        place = place_at(own[-1].tb_frame, own[-1].tb_lasti, own[-1].tb_lineno, "", own[-1] is steps[-1])
        reason = _kind(error, text, place[-1], own[-1])
        steps = steps[steps.index(own[0]):]
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        place = os.fsencode(os.path.abspath(error.filename)), error.lineno or 0, "", "", UNKNOWN
    # A recursion's frames are shown once.
    frames = list(dict.fromkeys(_lines_of(step.tb_frame, step.tb_lineno) for step in steps))[-MOST_FRAMES:]
    lines = ["Traceback (most recent call last):", *["  ..."] * (len(frames) < len(steps))]
    lines += [line for frame in frames for line in frame]
    ending = f"{kind.__name__}: {text}".splitlines()[:MOST_FRAMES] if text else [kind.__name__]
    return place, reason, clipped(ending[0], 160), b"\n".join(clipped(line, 200) for line in lines + ending)


def give_last_word(hook: Callable[..., object], *exception: object) -> None:
    """Run an excepthook of the program's own, and flush what it has printed."""
    try:
        if hasattr(hook, "__code__") and not is_library(hook.__code__.co_filename):
            hook(*exception)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
