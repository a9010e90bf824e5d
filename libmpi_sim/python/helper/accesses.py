"""What a statement is about to do, as far as that is certain from its text and its variables.

A check cannot see the loads and stores of NumPy's compiled code, so it works out which parts of which arrays the
statement reads and writes. Whatever is in doubt is left out.
"""

from __future__ import annotations

import _ast
import sys

from .sources import Source, dotted, source_of, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Iterator

    Access = tuple[int, int, int, int, bool]  # address, bytes, count, stride, whether it writes

READING_BUILTINS = "abs all any float int list max min print repr round sorted str sum tuple".split()
READING_FUNCTIONS = ("abs all allclose any argmax argmin array array_equal average concatenate copy cos cumsum dot exp "
                     "hstack log matmul max maximum mean min minimum norm roll sin sort sqrt square stack std sum "
                     "vstack").split()
READING_METHODS = "all any argmax argmin copy dot flatten max mean min std sum tobytes tolist".split()
PICKLING_METHODS = "send bsend ssend isend ibsend issend sendrecv gather allgather reduce allreduce".split()
# The place of a rank among a method's arguments, by its name.
PEERS = {"dest": "send bsend ssend rsend isend ibsend issend sendrecv sendrecv_replace send_init".split(),
         "source": "recv irecv recv_init".split()}
ARITHMETIC = {_ast.Add: int.__add__, _ast.Sub: int.__sub__, _ast.Mult: int.__mul__, _ast.FloorDiv: int.__floordiv__,
              _ast.Mod: int.__mod__}
# Parts of these may be run later, never, or with other variables.
UNCERTAIN = (_ast.Lambda, _ast.ListComp, _ast.SetComp, _ast.DictComp, _ast.GeneratorExp, _ast.NamedExpr, _ast.Yield,
             _ast.YieldFrom, _ast.Await)
MOST_RUNS = 64
UNKNOWN = object()

peers: dict[Source, list[tuple[Any, str, Any]]] = {}


def _is_array(value: object) -> bool:
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)


def _is_communicator(value: object) -> bool:
    return type(value).__module__ == "mpi4py.MPI" and type(value).__name__.endswith("comm") and bool(value)


def _certain_parts(node: Any) -> Iterator[Any]:
    """It and those beneath it that are evaluated whenever it is."""
    yield node
    children: list[Any] = [getattr(node, field, None) for field in node._fields]
    if isinstance(node, (_ast.BoolOp, _ast.IfExp)):
        children = node.values[:1] if isinstance(node, _ast.BoolOp) else [node.test]
    elif isinstance(node, _ast.Compare):
        children = [node.left, node.comparators[0]]
    for child in children:
        for part in child if isinstance(child, list) else [child]:
            if isinstance(part, _ast.AST):
                yield from _certain_parts(part)


class Statement:
    def __init__(self, frame: FrameType) -> None:
        self.frame, self.source = frame, source_of(frame)
        found = self.source.statements.get(frame.f_lineno, [])
        self.node: Any = found[0] if len(found) == 1 else None
        self.main: Any = (self.node.test if isinstance(self.node, (_ast.If, _ast.While, _ast.Assert))
                          else self.node.value if isinstance(self.node, (_ast.Expr, _ast.Assign, _ast.AugAssign,
                                                                         _ast.Return)) else None)
        is_certain = self.main and not any(isinstance(node, UNCERTAIN) for node in walk(self.main))
        self.parts = list(_certain_parts(self.main)) if is_certain else []

    def value(self, node: Any) -> Any:
        """Without running any of the program's code. An element of an array comes as a view of it."""
        if isinstance(node, _ast.Constant) or node is None:
            return getattr(node, "value", None)
        if isinstance(node, _ast.Name):
            code, variables = self.frame.f_code, self.frame.f_locals
            is_local = node.id in variables or node.id in code.co_varnames + code.co_cellvars + code.co_freevars
            return (variables if is_local else self.frame.f_globals).get(node.id, UNKNOWN)
        if isinstance(node, _ast.Call) and not node.args and dotted(node.func).endswith((".Get_rank", ".Get_size")):
            return self.attribute(self.value(node.func.value), node.func.attr[4:])  # type: ignore[attr-defined]
        if isinstance(node, _ast.Attribute):
            return self.attribute(self.value(node.value), node.attr)
        if isinstance(node, _ast.Subscript):
            return self.item(self.value(node.value), self.value(node.slice))
        if isinstance(node, _ast.Tuple):
            return tuple(map(self.value, node.elts))
        if isinstance(node, _ast.Slice):
            return slice(*map(self.value, (node.lower, node.upper, node.step)))
        if isinstance(node, _ast.UnaryOp) and isinstance(node.op, _ast.USub):
            return -operand if type(operand := self.value(node.operand)) is int else UNKNOWN
        if isinstance(node, _ast.BinOp) and type(node.op) in ARITHMETIC:
            left, right = self.value(node.left), self.value(node.right)
            return ARITHMETIC[type(node.op)](left, right) if type(left) is type(right) is int else UNKNOWN
        return UNKNOWN

    @staticmethod
    def attribute(owner: Any, name: str) -> Any:
        if _is_array(owner) and name in ("T", "shape", "size") or name in ("rank", "size") and _is_communicator(owner):
            return getattr(owner, name)
        is_plain = type(owner).__dictoffset__ and not hasattr(type(owner), name)
        return object.__getattribute__(owner, "__dict__").get(name, UNKNOWN) if is_plain else UNKNOWN

    @staticmethod
    def item(owner: Any, index: Any) -> Any:
        if type(owner) in (list, tuple, dict) and type(index) in (int, str):
            return owner[index]
        indices = index if type(index) is tuple else (index,)
        bounds = [bound for part in indices
                  for bound in ((part.start, part.stop, part.step) if type(part) is slice else (part,))]
        if not _is_array(owner) or not all(bound is None or bound is ... or type(bound) is int for bound in bounds):
            return UNKNOWN
        return owner[indices if ... in indices else (*indices, ...)]

    def read_by(self, call: Any) -> list[Any] | None:
        """The expressions that it reads, or None if it may do anything."""
        name = dotted(call.func).rpartition(".")[2]
        callee, owner = self.value(call.func), self.value(getattr(call.func, "value", None))
        if name in ("len", "range", *READING_BUILTINS) and isinstance(call.func, _ast.Name) and callee is UNKNOWN:
            return list(call.args) if name in READING_BUILTINS else []
        if not isinstance(call.func, _ast.Attribute) or {word.arg for word in call.keywords} - {"axis", "dtype"}:
            return None
        if type(owner) is type(sys) and owner.__name__ in ("numpy", "numpy.linalg") and name in READING_FUNCTIONS:
            return list(getattr(call.args[0], "elts", call.args[:1])) if call.args else []
        return [call.func.value] if _is_array(owner) and name in READING_METHODS else None

    def reads(self) -> Iterator[Any]:
        for node in self.parts:
            if isinstance(node, _ast.BinOp):
                yield from (node.left, node.right)
            elif isinstance(node, _ast.Compare) and not isinstance(node.ops[0], (_ast.Is, _ast.IsNot)):
                yield from (node.left, node.comparators[0])
            elif isinstance(node, (_ast.UnaryOp, _ast.FormattedValue)):
                yield node.operand if isinstance(node, _ast.UnaryOp) else node.value
            elif isinstance(node, _ast.Subscript) and _is_array(view := self.value(node)):
                is_view = any(getattr(part, "value", None) is ... for part in walk(node.slice))
                yield from [node] * (view.ndim == 0 and view.dtype.names is None and not is_view)
            elif isinstance(node, _ast.Call):
                is_pickled = (getattr(node.func, "attr", "") in PICKLING_METHODS and
                              _is_communicator(self.value(getattr(node.func, "value", None))))
                yield from node.args[:1] if is_pickled else self.read_by(node) or []

    def writes(self) -> list[Any]:
        if isinstance(self.node, _ast.AugAssign):
            return [self.node.target]
        if isinstance(self.node, _ast.Assign):
            return [target for target in self.node.targets
                    if isinstance(target, _ast.Subscript) and _is_array(self.value(target.value))]
        is_filled = isinstance(self.main, _ast.Call) and getattr(self.main.func, "attr", "") in ("fill", "sort")
        return [self.main.func.value] if is_filled else []

    def accesses(self) -> Iterator[tuple[Any, bool]]:
        """Any other call may complete the operation, and only the outermost comes after all reads."""
        others = [call for call in walk(self.main) if isinstance(call, _ast.Call) and self.read_by(call) is None]
        if not self.parts or others not in ([], [self.main]):
            return
        written = [view for view in map(self.value, self.writes()) if _is_array(view)]
        yield from ((view, True) for view in written if not others or isinstance(self.node, _ast.Expr))
        yield from ((self.value(node), False) for node in [*self.reads(), *[self.main] * bool(written)])


def _runs(view: Any, writes: bool) -> list[Access]:
    address, run = view.__array_interface__["data"][0], view.itemsize
    outer: list[tuple[int, int]] = []
    for stride, length, is_reversed in sorted((abs(s), n, s < 0) for s, n in zip(view.strides, view.shape) if s):
        address -= stride * (length - 1) * is_reversed
        if stride == run and not outer:
            run *= length
        elif length > 1:
            outer.append((length, stride))
    starts = [address]
    for length, stride in outer[1:]:
        starts = [start + i * stride for start in starts for i in range(min(length, MOST_RUNS))][:MOST_RUNS]
    return [(start, run, *(outer[0] if outer else (1, run)), writes) for start in starts]


def of_arrays(frame: FrameType) -> list[Access]:
    return [run for view, writes in Statement(frame).accesses() if _is_array(view) and view.size
            for run in _runs(view, writes)]


def _is_computed(source: Source, node: Any) -> bool:
    """As rank - 1 is, and MPI.PROC_NULL or a neighbour from Shift is not."""
    values = source.bindings(node.id) if isinstance(node, _ast.Name) else [node]
    return bool(values) and all(isinstance(value, _ast.BinOp) and isinstance(value.op, (_ast.Add, _ast.Sub))
                                for value in values)


def computed_peers(source: Source) -> list[tuple[Any, str, Any]]:
    """Each call that is given such a rank, with the argument's name and its expression."""
    if source not in peers:
        peers[source] = [(call, name, node) for call in source.calls if isinstance(call.func, _ast.Attribute)
                         for name, methods in PEERS.items()
                         for node in ([word.value for word in call.keywords if word.arg == name] +
                                      call.args[1:2] * (call.func.attr.lower() in methods))
                         if _is_computed(source, node)]
    return peers[source]


def peer_below_zero(frame: FrameType) -> tuple[str] | None:
    """The name of an argument that is computed as -1, which mpi4py takes for a constant of its MPI."""
    suspects = computed_peers(source_of(frame))
    statement = Statement(frame) if suspects else None
    for call, name, node in suspects:
        if (statement and call in statement.parts and type(peer := statement.value(node)) is int and peer == -1 and
                _is_communicator(statement.value(call.func.value))):
            return name,
    return None
