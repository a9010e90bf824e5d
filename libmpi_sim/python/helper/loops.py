"""Whether a polling loop makes progress."""

from __future__ import annotations

import _ast
import gc
import sys

from .sources import dotted, is_library, own_frames, source_of, spanning, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

MOST_VALUES = 100000
WAITING_CALLS = ("sleep test testall testany testsome iprobe improbe get_status get_source get_tag status "
                 "len print").split()


def _mere_counters(frame: FrameType) -> set[str]:
    """The variables that the innermost while loop only adds to, and so cannot end it."""
    loops = spanning(source_of(frame).loops, frame.f_lineno)
    nodes = list(walk(loops[-1:]))
    counters = {node.target.id for node in nodes
                if isinstance(node, _ast.AugAssign) and isinstance(node.target, _ast.Name)}
    calls_own_code = any(isinstance(node, _ast.Call) and isinstance(node.func, _ast.Name) and
                         node.func.id in frame.f_globals for node in nodes)
    read = {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Load)}
    return set() if calls_own_code else counters - read


def _only_waits(frame: FrameType) -> bool:
    """Whether the while loop around it calls nothing that could tell it of a clock or a file."""
    loops = spanning(source_of(frame).loops, frame.f_lineno)
    return bool(loops) and all(dotted(node.func).rpartition(".")[2].lower() in WAITING_CALLS
                               for node in walk(loops[-1]) if isinstance(node, _ast.Call))


def state(innermost: FrameType, has_read_clock_or_file: bool) -> int:
    """Hash the values that the program can reach, or give 0 if some of its state cannot be seen."""
    frames = list(own_frames(innermost))
    # A for loop keeps its place where no variable shows it.
    if not any(spanning(source_of(frame).loops, frame.f_lineno) for frame in frames):
        return 0
    if has_read_clock_or_file and not _only_waits(frames[0]):
        return 0
    counters = _mere_counters(frames[0])
    waiting = [value for frame in frames for scope in (frame.f_locals, frame.f_globals)
               for name, value in scope.items() if name not in counters and not name.startswith("__")]
    parts: list[object] = [frame.f_lasti for frame in frames]
    if "random" in sys.modules:
        parts.append(sys.modules["random"].getstate())
    if "numpy.random" in sys.modules:
        waiting.append(sys.modules["numpy.random"].get_state())
    seen: dict[int, object] = {}
    while waiting:
        value = waiting.pop()
        kind = type(value)
        if len(parts) > MOST_VALUES:
            return 0
        if value is None or isinstance(value, (int, float, complex, str, bytes, range)):
            parts.append((kind.__name__, repr(value) if isinstance(value, (float, int)) else value))
        elif id(value) not in seen:
            seen[id(value)] = value
            if hasattr(kind, "__next__") and not hasattr(kind, "fileno"):
                return 0
            if kind.__name__ == "module":
                is_own = not is_library(getattr(value, "__file__", None) or "<")
                waiting += [item for name, item in vars(value).items() if is_own and not name.startswith("__")]
            elif kind.__name__ == "Generator":
                waiting.append(value.bit_generator.state)
            elif kind.__name__ in ("Random", "RandomState"):
                waiting.append(value.__getstate__())
            elif hasattr(kind, "tobytes") and not kind.__module__.startswith("mpi4py"):
                parts.append(value.tobytes())
            elif not callable(value):
                members = [member for member in gc.get_referents(value) if not isinstance(member, type)]
                parts.append(bytes(value) if kind is bytearray else len(members))
                waiting += members
    return hash(tuple(parts)) | 1
