"""A pickled object, as the data pane shows it."""

from __future__ import annotations

import io
import pickle
import sys

from .sources import clipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_TEXT = 60
SAFE_MODULES = ("numpy", "collections", "array", "fractions", "decimal")
SAFE_BUILTINS = ("set", "frozenset", "range", "slice", "complex", "bytearray", "list", "dict", "int", "float")


class Instance(dict):  # type: ignore[type-arg]
    """Stands in for a class whose code might do anything."""

    def __init__(self, *arguments: object, **named: object) -> None:
        self.arguments = arguments

    def __new__(cls, *arguments: object, **named: object) -> Instance:
        self = super().__new__(cls)
        self.arguments = arguments
        return self

    def __setstate__(self, state: object) -> None:
        self.update(state if isinstance(state, dict) else {})

    def __repr__(self) -> str:
        parts = [*map(repr, self.arguments), *(f"{key}={value!r}" for key, value in self.items())]
        return f"{type(self).__name__}({', '.join(parts) or '...'})"


class Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        is_safe = name in SAFE_BUILTINS if module == "builtins" else module.partition(".")[0] in SAFE_MODULES
        return super().find_class(module, name) if is_safe and module in sys.modules else type(name, (Instance,), {})


def describe(data: memoryview) -> tuple[bytes]:
    value = Reader(io.BytesIO(data)).load()
    numpy = sys.modules.get("numpy")
    if not numpy or isinstance(value, str):
        return clipped(repr(value), LONGEST_TEXT),
    with numpy.printoptions(threshold=8, edgeitems=2, precision=4):
        return clipped(" ".join(repr(value).split()), LONGEST_TEXT),
