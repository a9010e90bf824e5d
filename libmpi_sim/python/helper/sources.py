"""The program's source files, as trees."""

from __future__ import annotations

import _ast
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Iterator

LIBRARY_FOLDER = os.path.dirname(os.__file__) + os.sep
HELPER_FOLDER = os.path.dirname(__file__) + os.sep

first_folder = os.getcwd()
sources: dict[str, Source] = {}
paths: dict[str, str] = {}


def walk(node: Any) -> Iterator[Any]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(reversed(node))
        elif isinstance(node, _ast.AST):
            yield node
            waiting.extend(getattr(node, field, None) for field in reversed(node._fields))


def spanning(nodes: list[Any], line: int) -> list[Any]:
    return [node for node in nodes if node.lineno <= line <= node.end_lineno]


def dotted(node: Any) -> str:
    if isinstance(node, _ast.Name):
        return node.id
    if isinstance(node, _ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}".removeprefix("self.").lstrip(".")
    return dotted(node.value) + "[...]" if isinstance(node, _ast.Subscript) else ""


class Source:
    def __init__(self, path: str) -> None:
        filters = sys.modules["_warnings"].filters
        self.text, self.nodes = b"", []
        # The compiler's warnings are the program's to show.
        filters.insert(0, ("ignore", None, Warning, None, 0))
        try:
            with open(path, "rb") as file:
                self.text = file.read()
            self.nodes = list(walk(compile(self.text, path, "exec", _ast.PyCF_ONLY_AST)))
        except (OSError, SyntaxError, ValueError, RecursionError):
            pass
        finally:
            del filters[0]
        self.calls, self.loops = self.all_of(_ast.Call), self.all_of(_ast.While)
        self.statements: dict[int, list[Any]] = {}
        for node in self.all_of(_ast.stmt):
            self.statements.setdefault(node.lineno, []).append(node)

    def all_of(self, kind: type) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def imports(self) -> list[str]:
        return ([alias.name for node in self.all_of(_ast.Import) for alias in node.names] +
                [name for node in self.all_of(_ast.ImportFrom) if node.module and not node.level
                 for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))])

    def bindings(self, name: str) -> list[Any]:
        """What the file assigns to that name, in any function. None stands for what is not plain to see."""
        values: dict[Any, Any] = {}
        for node in self.all_of(_ast.Assign):
            for target in node.targets:
                is_parallel = (isinstance(target, _ast.Tuple) and isinstance(node.value, _ast.Tuple) and
                               len(target.elts) == len(node.value.elts))
                values.update(zip(target.elts, node.value.elts) if is_parallel else [(target, node.value)])
        return [values.get(node) for node in self.nodes
                if isinstance(node, _ast.arg) and node.arg == name or
                isinstance(node, _ast.Name) and node.id == name and not isinstance(node.ctx, _ast.Load)]


def path_named(name: str) -> str:
    if name not in paths:
        paths[name] = os.path.normpath(os.path.join(first_folder, name))
    return paths[name]


def path_of(code: CodeType) -> str:
    return path_named(code.co_filename)


def source_at(path: str) -> Source:
    if path not in sources:
        sources[path] = Source(path)
    return sources[path]


def source_of(frame: FrameType) -> Source:
    return source_at(path_of(frame.f_code))


def is_library(path: str) -> bool:
    """Code that has no file, such as a data class's methods, counts too."""
    return (path.startswith((LIBRARY_FOLDER, HELPER_FOLDER, "<")) or path.endswith((".pyx", ".pxi")) or
            "/site-packages/" in path or "/dist-packages/" in path)


def own_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if not is_library(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def clipped(text: str, length: int) -> bytes:
    short = text if len(text) <= length else text[:length - 3] + "..."
    return short.replace("\0", " ").encode(errors="backslashreplace")
