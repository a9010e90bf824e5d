"""The library's helper in a Python rank: it knows the program's source and its values.

The C files beside it call the functions whose names have no underscore. It imports little, since
every rank waits for that, and it never runs the program's own code.
"""

from __future__ import annotations

import _ast
import faulthandler
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, TracebackType
    from typing import Any, Callable, Iterator

    Place = tuple[bytes, int, str, str, int]

# As in job/python_records.h.
UNKNOWN, BUFFER, OBJECT, OBJECT_COLLECTIVE = range(4)
OTHER, FROM_MPI, NO_BUFFER, HAS_GAPS = range(4)

OBJECT_COLLECTIVES = ("bcast gather scatter allgather alltoall reduce allreduce scan exscan "
                      "neighbor_allgather neighbor_alltoall").split()
OBJECT_METHODS = ("send bsend ssend recv sendrecv isend ibsend issend irecv probe iprobe mprobe improbe wait test "
                  "waitany testany waitall testall waitsome testsome").split()
# They do nothing that shows when they are imported.
EARLY_MODULES = ("numpy argparse array collections csv dataclasses datetime decimal enum fractions functools hashlib "
                 "heapq itertools json math pathlib pickle random re socket statistics string struct traceback "
                 "typing").split()
# Likewise, but a program may prepare for them through its environment.
LARGE_MODULES = ["scipy", "pandas", "matplotlib"]
LIBRARY_FOLDER = os.path.dirname(os.__file__) + os.sep
MOST_FRAMES, LONGEST_TEXT, MOST_VALUES = 12, 60, 100000

first_folder = os.getcwd()
sources: dict[str, Source] = {}
places: dict[tuple[int, int, str], tuple[CodeType, Place]] = {}


def _walk(node: Any) -> Iterator[Any]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(reversed(node))
        elif isinstance(node, _ast.AST):
            yield node
            waiting.extend(getattr(node, field, None) for field in reversed(node._fields))


class Source:
    def __init__(self, path: str) -> None:
        import _warnings
        self.text, nodes = b"", []
        # The compiler's warnings are the program's to show.
        _warnings.filters.insert(0, ("ignore", None, Warning, None, 0))
        try:
            with open(path, "rb") as file:
                self.text = file.read()
            nodes = list(_walk(compile(self.text, path, "exec", _ast.PyCF_ONLY_AST)))
        except (OSError, SyntaxError, ValueError):
            pass
        finally:
            del _warnings.filters[0]
        self.calls: list[Any] = [node for node in nodes if isinstance(node, _ast.Call)]
        self.loops: list[Any] = [node for node in nodes if isinstance(node, _ast.While)]
        self.imports = [alias.name for node in nodes if isinstance(node, _ast.Import) for alias in node.names]
        self.imports += [name for node in nodes if isinstance(node, _ast.ImportFrom) and node.module
                         for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))]


def _path_of(code: CodeType) -> str:
    return os.path.normpath(os.path.join(first_folder, code.co_filename))


def _source(path: str) -> Source:
    if path not in sources:
        sources[path] = Source(path)
    return sources[path]


def _is_library(path: str) -> bool:
    return (path.startswith((LIBRARY_FOLDER, "<frozen ")) or path.endswith((".pyx", ".pxi")) or
            "/site-packages/" in path or "/dist-packages/" in path)


def _own_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if not _is_library(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


# Starting

def _import_early(path: str, folder: str) -> None:
    source = _source(path)
    allowed = EARLY_MODULES + ([] if b"environ" in source.text else LARGE_MODULES)
    names = source.imports + [f"numpy.{part}" for part in ("random", "fft")
                              if "numpy" in source.imports and f".{part}.".encode() in source.text]
    for name in names:
        top = os.path.join(folder, name.partition(".")[0])
        if os.path.exists(top + ".py"):
            if top + ".py" not in sources:
                _import_early(top + ".py", folder)
        elif os.path.basename(top) in allowed and not os.path.exists(top):
            try:
                __import__(name)
            except Exception:  # it is no module, or the program will meet the error itself
                pass


def prepare(imports_early: bool) -> None:
    """Do once what every rank and execution would do."""
    if not imports_early:
        return
    sys.dont_write_bytecode = True
    __import__("mpi4py")
    for word in sys.argv:
        if os.path.isfile(word):
            path = os.path.abspath(word)
            _import_early(path, os.path.dirname(os.path.realpath(path)))
            break
    # A collection would touch every object, and a forked copy would then copy every page.
    gc.freeze()


def begin(is_simulated: bool, is_checked: bool, stack_file: int, stop_signal: int) -> None:
    """Go on as one rank."""
    stdout: Any = sys.stdout
    stdout.reconfigure(line_buffering=True)
    faulthandler.enable(stack_file, all_threads=False)
    faulthandler.register(stop_signal, stack_file, all_threads=False, chain=True)
    for name in ("random", "numpy.random") if is_simulated else ():
        if hasattr(sys.modules.get(name), "seed"):
            sys.modules[name].seed()
    if is_checked:
        # Reductions of objects then use collective calls, which can be compared, and not messages.
        sys.modules["mpi4py"].rc.fast_reduce = False


def import_code() -> CodeType:
    code: CodeType = sys.modules["_frozen_importlib"]._find_and_load.__code__
    return code


def numpy_table() -> object:
    module = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
    return module._ARRAY_API


# Places

def _dotted(node: Any) -> str:
    if isinstance(node, _ast.Name):
        return node.id
    if isinstance(node, _ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}".removeprefix("self.").lstrip(".")
    return _dotted(node.value) + "[...]" if isinstance(node, _ast.Subscript) else ""


def _method_name(call: Any, frame: FrameType) -> str:
    name = _dotted(call.func)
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
    calls = [call for call in _source(_path_of(frame.f_code)).calls if call.lineno <= line <= call.end_lineno]
    if hasattr(frame.f_code, "co_positions"):
        _, end_line, _, end_column = next(span for i, span in enumerate(frame.f_code.co_positions()) if 2 * i >= offset)
        if end_column is not None:
            return next((_method_name(call, frame) for call in calls
                         if (call.end_lineno, call.end_col_offset) == (end_line, end_column)), "")
    # Before Python 3.11 only the line is known.
    names = [name for name in (_method_name(call, frame) for call in calls) if _is_of_mpi4py(name.rpartition(".")[2])]
    wanted = function.lower().replace("mprobe", "mprobe recv")
    return max(names, key=lambda name: (name.rpartition(".")[2].lower() in wanted, ".Get_" not in name), default="")


def _place(frame: FrameType, offset: int, line: int, function: str, is_direct: bool) -> Place:
    method = _method_at(frame, offset, line, function)
    name = method.rpartition(".")[2]
    style = (UNKNOWN if not is_direct or name == "Barrier"
             else OBJECT_COLLECTIVE + OBJECT_COLLECTIVES.index(name) if name in OBJECT_COLLECTIVES
             else OBJECT if name in OBJECT_METHODS
             else BUFFER if name[:1].isupper() and _is_of_mpi4py(name) else UNKNOWN)
    return os.fsencode(_path_of(frame.f_code)), line, method, frame.f_code.co_name, style


def find_call(innermost: FrameType, function: str) -> tuple[Place, bool]:
    """Give the program's own line that leads to this function of MPI, and whether it is in that frame."""
    frame = next(_own_frames(innermost), innermost)
    key = id(frame.f_code), frame.f_lasti, function
    if key not in places:
        places[key] = frame.f_code, _place(frame, frame.f_lasti, frame.f_lineno or 0, function, frame is innermost)
    return places[key][1], frame is innermost


# Exceptions

def _exception_kind(error: BaseException, style: int) -> int:
    text = str(error)
    if type(error).__module__ == "mpi4py.MPI":
        return FROM_MPI
    if style == BUFFER and "contiguous" in text:
        return HAS_GAPS
    is_about_buffer = any(word in text for word in ("bytes-like", "expecting buffer", "message: expecting"))
    return NO_BUFFER if style == BUFFER and is_about_buffer else OTHER


def _encoded(text: str) -> bytes:
    return text.replace("\0", " ").encode(errors="backslashreplace")


def describe_exception(hook: object, kind: type[BaseException], error: BaseException,
                       trace: TracebackType | None) -> tuple[Place | None, int, bytes, bytes]:
    import traceback
    place, first, step = None, None, trace
    while step:
        if not _is_library(step.tb_frame.f_code.co_filename):
            first = first or step
            place = _place(step.tb_frame, step.tb_lasti, step.tb_lineno, "", not step.tb_next or
                           step.tb_next.tb_frame.f_code.co_filename.endswith((".pyx", ".pxi")))
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        place = os.fsencode(os.path.abspath(error.filename)), error.lineno or 0, "", "", UNKNOWN
    lines = []
    for part in traceback.format_exception(kind, error, first or trace, limit=-MOST_FRAMES):
        if part.startswith('  File "'):
            path, quote, rest = part.removeprefix('  File "').partition('"')
            if path.endswith((".pyx", ".pxi")) and "mpi4py" in path:
                continue
            part = f'  File "{path if _is_library(path) else os.path.basename(path)}{quote}{rest}'
        lines += [line for line in part.splitlines() if line.strip(" ^~")]
    summary = kind.__name__ + (": " + str(error).partition("\n")[0] if str(error) else "")
    return (place, _exception_kind(error, place[-1] if place else UNKNOWN), _encoded(_clipped(summary, 160)),
            _encoded("\n".join(_clipped(line, 200) for line in lines)))


def give_last_word(hook: Callable[..., object], *exception: object) -> None:
    """Run an excepthook of the program's own, and flush what it has printed."""
    try:
        if hasattr(hook, "__code__") and not _is_library(hook.__code__.co_filename):
            hook(*exception)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


# Values

def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length - 3] + "..."


def describe_object(data: memoryview) -> tuple[bytes]:
    """Unpickle it, but with a stand-in for each class whose code might do anything."""
    import io
    import pickle

    class Instance(dict):  # type: ignore[type-arg]
        def __init__(self, *arguments: object, **named: object) -> None:
            self.arguments = arguments

        def __setstate__(self, state: object) -> None:
            self.update(state if isinstance(state, dict) else {})

        def __repr__(self) -> str:
            parts = [*map(repr, getattr(self, "arguments", ())), *(f"{key}={value!r}" for key, value in self.items())]
            return f"{type(self).__name__}({', '.join(parts) or '...'})"

    class Reader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            is_safe = module.partition(".")[0] in ("builtins", "numpy", "collections", "array", "fractions", "decimal")
            return super().find_class(module, name) if is_safe and module in sys.modules else type(name, (Instance,), {})

    value = Reader(io.BytesIO(data)).load()
    numpy = sys.modules.get("numpy")
    if not numpy:
        return _encoded(_clipped(repr(value), LONGEST_TEXT)),
    with numpy.printoptions(threshold=8, edgeitems=2, precision=4):
        return _encoded(_clipped(" ".join(repr(value).split()) if not isinstance(value, str) else repr(value),
                                 LONGEST_TEXT)),


def array_at(frame: FrameType, address: int) -> tuple[str, str, str, int, int, int] | None:
    """Find the array that holds this address among the variables that the call's line names."""
    array_type = sys.modules["numpy"].ndarray
    calls = [call for call in _source(_path_of(frame.f_code)).calls if call.lineno <= frame.f_lineno <= call.end_lineno]
    found = []
    for name in dict.fromkeys(_dotted(node) for node in _walk(calls) if isinstance(node, (_ast.Name, _ast.Attribute))):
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
    is_viewed = any(_dotted(call.func).endswith(("view", "frombuffer")) for call in calls)
    return found[0] if len({array[1] for array in found}) == 1 and not is_viewed else None


def _mere_counters(frame: FrameType) -> set[str]:
    """The variables that the innermost while loop only adds to, and so cannot end it."""
    loops = [loop for loop in _source(_path_of(frame.f_code)).loops if loop.lineno <= frame.f_lineno <= loop.end_lineno]
    nodes = list(_walk(loops[-1:]))
    counters = {node.target.id for node in nodes
                if isinstance(node, _ast.AugAssign) and isinstance(node.target, _ast.Name)}
    calls_own_code = any(isinstance(node, _ast.Call) and isinstance(node.func, _ast.Name) and
                         node.func.id in frame.f_globals for node in nodes)
    read = {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Load)}
    return set() if calls_own_code else counters - read


def loop_state(innermost: FrameType) -> int:
    """Hash the values that the program can reach, or give 0 if some of its state cannot be seen."""
    frames = list(_own_frames(innermost))
    # A for loop keeps its place where no variable shows it.
    if not frames or not any(loop.lineno <= frame.f_lineno <= loop.end_lineno
                             for frame in frames for loop in _source(_path_of(frame.f_code)).loops):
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
                is_own = not _is_library(getattr(value, "__file__", None) or LIBRARY_FOLDER)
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
