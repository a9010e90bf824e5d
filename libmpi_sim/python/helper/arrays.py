"""The NumPy array that a buffer lies in."""

from __future__ import annotations

import _ast
import sys

from .sources import dotted, source_of, spanning, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def array_at(frame: FrameType, address: int) -> tuple[str, str, str, int, int, int] | None:
    """Find the array that holds this address among the variables that the call's line names."""
    array_type = sys.modules["numpy"].ndarray
    calls = spanning(source_of(frame).calls, frame.f_lineno)
    found = []
    for name in dict.fromkeys(dotted(node) for node in walk(calls) if isinstance(node, (_ast.Name, _ast.Attribute))):
        owners = frame.f_locals, frame.f_globals, getattr(frame.f_locals.get("self"), "__dict__", {})
        value = next((owner[name] for owner in owners if name in owner), None)
        for array in value[:4] if type(value) in (list, tuple) else [value]:  # type: ignore[index]
            if type(array) is not array_type:
                continue
            whole = array.base if type(array.base) is array_type else array
            start = whole.__array_interface__["data"][0]
            if whole.flags.owndata and start <= address < start + whole.nbytes:
                found.append((name, array.dtype.name, array.dtype.kind, array.itemsize, start, start + whole.nbytes))
    # Which of two views the call was given is not known.
    is_viewed = any(dotted(call.func).endswith(("view", "frombuffer")) for call in calls)
    return found[0] if len({array[1] for array in found}) == 1 and not is_viewed else None
