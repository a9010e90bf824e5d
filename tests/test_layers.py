"""Includes point down the lists here, as docs/architecture.md says, so no two folders include each other."""

import os
import re
import sys
from importlib import import_module

from support import ROOT

LIBRARY = "libmpi_sim"
# From the top down. A folder may include those in later rows, but no other in its own row.
SHARED = [["job"], ["model/algorithms"], ["model"], ["base"]]
TOOLS = [
    ["cli"],
    ["cli/learn", "cli/model"],
    ["cli/commands"],
    ["cli/options"],
    ["cli/output"],
    ["lessons/engine/grading/libarchive"],
    ["lessons/engine/grading", "lessons/engine/site"],
    ["lessons/engine"],
    ["visualizer"],
    ["visualizer/export"],
    ["visualizer/panes", "visualizer/terminal"],
    ["visualizer/pictures"],
    ["visualizer/steps"],
    ["checker/search"],
    ["checker/causes"],
    ["checker"],
    ["launcher"],
    ["launcher/assembler", "launcher/build", "launcher/confinement", "launcher/pmix"],
    ["tracer/file"],
    ["tracer/analysis"],
    ["tracer"],
    ["model/tools"],
    ["base/tools"],
    *SHARED,
]
INSIDE_LIBRARY = [[f"{LIBRARY}/{name}".rstrip("/") for name in row] for row in [
    ["bindings", "stand_ins", "stand_ins/redirection"],
    ["init", "verify"],
    ["io", "dynamic", "mpit", "python"],
    ["rma"],
    ["comm"],
    ["coll"],
    ["p2p"],
    ["datatype"],
    ["objects"],
    ["runtime"],
    [""],
    ["instrumentation"],
    ["include"],
]]
DEVICES = [[f"{LIBRARY}/{name}".rstrip("/") for name in row] for row in [
    ["sim/libc"],
    ["sim/explore", "sim/threads"],
    ["sim", "ucx", "openmp", "light"],
    [""],
    ["instrumentation"],
]]
FORTRAN = [[f"{LIBRARY}/{name}"] for name in ("bindings/fortran/f08", "bindings/fortran", "instrumentation", "include")]
STAND_INS = [[f"{LIBRARY}/stand_ins/fortran"], [f"{LIBRARY}/stand_ins", f"{LIBRARY}/bindings/fortran"]]
ORDERS = [TOOLS, INSIDE_LIBRARY + SHARED, DEVICES + SHARED, FORTRAN, STAND_INS]
TOP_FOLDERS = ["base", "checker", "cli", "job", "launcher", "lessons/engine", LIBRARY, "model", "tracer", "visualizer"]
SOURCES = [path for top in TOP_FOLDERS for path in sorted((ROOT / top).rglob("*"))
           if path.suffix in (".c", ".h", ".def")]


def folder_of(path):
    return os.path.relpath(path.parent, ROOT)


def may_include(folder, other):
    return folder == other or any(folder in row and any(other in lower for lower in order[place + 1:])
                                  for order in ORDERS for place, row in enumerate(order))


def includes():
    """Each source with each of our headers that it names."""
    for source in SOURCES:
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', source.read_text(), re.M):
            places = [start / name for start in (source.parent, ROOT, ROOT / LIBRARY / "include")]
            if header := next((place for place in places if place.is_file()), None):
                yield source, header


def test_every_folder_has_its_place():
    assert {folder_of(source) for source in SOURCES} == {name for order in ORDERS for row in order for name in row}


def test_the_orders_agree():
    folders = {folder_of(source) for source in SOURCES}
    assert [(a, b) for a in folders for b in folders if a < b and may_include(a, b) and may_include(b, a)] == []


def test_includes_point_down():
    assert [f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}" for source, header in includes()
            if not may_include(folder_of(source), folder_of(header))] == []


def test_only_the_command_line_ends_the_process():
    """The rest returns its errors. A forked child may call _exit."""
    tops = ("checker", "launcher", "lessons", "model", "tracer")
    below = [source for source in SOURCES if folder_of(source).split("/")[0] in tops]
    assert [str(source.relative_to(ROOT)) for source in below
            if re.search(r"\b(exit|quick_exit|refuse\w*)\(", source.read_text())] == []


def test_only_the_terminal_includes_curses():
    """No header may, or it would pass curses on to others."""
    users = [source for source in SOURCES if re.search(r'#\s*include\s*[<"].*(curses|\bterm)\.h', source.read_text())]
    assert {(folder_of(source), source.suffix) for source in users} == {("visualizer/terminal", ".c")}


def test_a_search_for_an_mpi_function_finds_its_implementation():
    """The comment above each implementation begins with the functions that the table gives to it."""
    sys.path.insert(0, str(ROOT / LIBRARY / "bindings"))
    rows = {f"MPI_{row.name}": row.implementation for row in import_module("generate_bindings").read_functions()}
    table = {name: own for name, own in rows.items() if not name.endswith("_c") or own != rows[name[:-2]]}
    heading = re.compile(r"^/\* (MPI_\w+(?:,[\s*]+MPI_\w+)*)(?:\.[^/]*|\s+)\*/\n(?!static)\w[\w *]*?(\w+)\(", re.M)
    named = {name: implementation for source in SOURCES if source.suffix == ".c"
             for names, implementation in heading.findall(source.read_text())
             for name in re.findall(r"\w+", names)}
    assert named == table
