#!/usr/bin/env python3
"""Print one of the files of the Fortran interface: generate_fortran.py NAME [watched]."""

import re
import sys
from typing import Callable, Iterator

from fortran_arguments import CHOICE, NUMBERS, Argument, arguments_of
from generate_bindings import HERE, Function, read_functions

HEADERS = HERE.parent / "include"
IN_C_ONLY = re.compile(r"^T_|_(c2f|f2c|toint|fromint|c2f08|f082c|f2f08|f082f)$")
FUNCTIONS = [function for function in read_functions()
             if function.name == function.plain_name and not IN_C_ONLY.search(function.name)]
# The common blocks are defined in libmpi_sim/bindings/fortran/special_values.c.
SENTINELS = {"BOTTOM": "integer {}", "IN_PLACE": "integer {}", "STATUS_IGNORE": "integer {}(8)",
             "STATUSES_IGNORE": "integer {}(8,1)", "ERRCODES_IGNORE": "integer {}(1)", "UNWEIGHTED": "integer {}(1)",
             "WEIGHTS_EMPTY": "integer {}(1)", "ARGV_NULL": "character {}(1)", "ARGVS_NULL": "character {}(1,1)",
             "BUFFER_AUTOMATIC": "integer {}"}
FORTRAN_ONLY = {"STATUS_SIZE": 8, "SOURCE": 1, "TAG": 2, "ERROR": 3, "INTEGER_KIND": 4, "ADDRESS_KIND": 8,
                "OFFSET_KIND": 8, "COUNT_KIND": 8}
SIZED_TYPES = [(name, kind, rank) for rank in range(8) for name, kinds in
               (("integer", (1, 2, 4, 8)), ("real", (4, 8, 16)), ("complex", (4, 8, 16))) for kind in kinds]
# A call may name its arguments, so they need the standard's names where the table has others.
LISTS = "requests statuses indices blocklengths displacements types sizes subsizes starts gsizes distribs dargs " \
        "psizes integers addresses large_counts datatypes commands errcodes"
KEYWORDS = {**{name: f"array_of_{name}" for name in LISTS.split()}, "argvs": "array_of_argv",
            "infos": "array_of_info", "assertion": "assert", "read_fn": "read_conversion_fn",
            "write_fn": "write_conversion_fn", "extent_fn": "dtype_file_extent_fn"}


def keyword_of(function: Function, name: str) -> str:
    owner = function.name.split("_")[0].lower()
    if owner in ("comm", "type", "win", "file", "session"):
        name = {"keyval": f"{owner}_keyval", "copy_fn": f"{owner}_copy_attr_fn", "function": f"{owner}_errhandler_fn",
                "delete_fn": f"{owner}_delete_attr_fn"}.get(name, name)
    exceptions = {("Comm_spawn_multiple", "maxprocs"): "array_of_maxprocs",
                  ("File_get_errhandler", "fh"): "file", ("File_set_errhandler", "fh"): "file"}
    return exceptions.get((function.name, name), KEYWORDS.get(name, name))


def has_ierror(function: Function) -> bool:
    return "returns" not in function.flags and function.name != "Pcontrol"


def has_c_pointer(function: Function) -> bool:
    return any(parameter.name == "baseptr" for parameter in function.parameters)


def alias(name: str, target: str) -> str:
    return f'extern __typeof__({target}) {name} __attribute__((weak, alias("{target}")));'


def c_function(function: Function, name: str, arguments: list[Argument]) -> Iterator[str]:
    formals = [f"{a.pointee} *{a.name}" for a in arguments] + ["MPI_Fint *ierror"] * has_ierror(function) + \
              [f"size_t {a.name}_length" for a in arguments if a.pointee == "char"]
    command_line = {"Init": ["NULL, NULL"], "Init_thread": ["NULL, NULL"], "Info_create_env": ["0, NULL"]}
    values = command_line.get(function.name, []) + [a.value for a in arguments]
    call = f"PMPI_{function.name}({', '.join(values)})"
    before = [line for argument in arguments for line in argument.before]
    uses_scratch = any("&scratch" in line for line in before)
    body = [f"return {call};"] if "returns" in function.flags else [
        *["struct scratch scratch;", "fortran_scratch_begin(&scratch);"] * uses_scratch, *before,
        "fortran_called_from(__builtin_return_address(0));", f"int error = {call};", "fortran_called_from(NULL);",
        *(line for argument in arguments for line in argument.after),
        *["fortran_scratch_end(&scratch);"] * uses_scratch,
        "if (ierror) *ierror = error;" if has_ierror(function) else "(void)error;"]
    yield f"{function.flags.get('returns', 'void')} {name}({', '.join(formals) or 'void'})\n{{"
    yield from (f"    {line}" for line in body)
    yield "}"


def binding(function: Function) -> Iterator[str]:
    name = f"mpi_{function.name.lower()}_"
    yield from c_function(function, f"p{name}", arguments_of(function))
    for other in [name, *[f"{name}cptr_", f"p{name}cptr_"] * has_c_pointer(function)]:
        yield alias(other, f"p{name}")


def bindings(are_removed: bool) -> Iterator[str]:
    yield '/* Generated from libmpi_sim/bindings/functions.def. */\n#include "libmpi_sim/bindings/fortran/fortran.h"\n'
    for function in FUNCTIONS:
        if ("use" in function.flags) == are_removed:
            yield from binding(function)
    for name, kind, rank in [] if are_removed else SIZED_TYPES:
        yield (f"void mpisim_sizeof_{name[0]}{kind}_{rank}_(void *x, int *size, int *ierror)\n"
               f"{{\n    (void)x;\n    *size = {kind * (2 if name == 'complex' else 1)};\n"
               f"    *ierror = MPI_SUCCESS;\n}}")


def definitions_in(header: str) -> dict[str, str]:
    return dict(re.findall(r"^#define (MPI\w+) (.+)$", (HEADERS / header).read_text(), re.MULTILINE))


def constant_values() -> dict[str, str]:
    values = {name: value for name, value in definitions_in("mpi.h").items() if name.startswith("MPI_")}
    values |= definitions_in("mpi_constants.h") | {f"MPI_{name}": str(value) for name, value in FORTRAN_ONLY.items()}
    if "watched" in sys.argv:
        values |= {f"MPI_{name}": definitions_in("mpi_watch.h")[f"MPISIM_WATCHED_{name}"]
                   for name in ("ANY_SOURCE", "ANY_TAG")}
    return {name: values.get(value, value) for name, value in values.items()
            if not name.startswith(("MPI_T_", "MPI_F_"))}


def declare_constant(name: str, value: str) -> Iterator[str]:
    if declaration := SENTINELS.get(name.removeprefix("MPI_")):
        yield declaration.format(name)
        yield f"common /mpisim_{name.removeprefix('MPI_').lower()}/ {name}"
    else:
        number = int(re.sub(r"\(MPI_\w+\)|[()]", "", value), 0)
        # Fortran's strings need no room for a terminator.
        number -= name.startswith("MPI_MAX_")
        yield f"integer{'(kind=8)' * ('MPI_Offset' in value)}, parameter :: {name} = {number}"


def constants() -> Iterator[str]:
    for name, value in constant_values().items():
        if "_function" not in value:
            yield from declare_constant(name, value)
        elif "_function_c" not in value:
            yield f"external {name}"
    for name in ("MPI_SUBARRAYS_SUPPORTED", "MPI_ASYNC_PROTECTS_NONBLOCKING"):
        yield f"logical, parameter :: {name} = .false."
    yield "interface MPI_Sizeof"
    for name, kind, rank in SIZED_TYPES:
        yield f"subroutine mpisim_sizeof_{name[0]}{kind}_{rank}(x, size, ierror)"
        yield f"{name}(kind={kind}) x" + f"({'1,' * (rank - 1)}*)" * (rank > 0)
        yield from ("integer size, ierror", "end subroutine")
    yield "end interface"


def include_file() -> Iterator[str]:
    """Lines start in column 7 and end by column 72, which suits both source forms."""
    yield "! MPI for Fortran, from mpisim. Generated from mpi_constants.h."
    results = [f"{NUMBERS[function.flags['returns']]}, external :: {prefix}{function.name}"
               for function in FUNCTIONS if "returns" in function.flags for prefix in ("MPI_", "PMPI_")]
    for line in [*constants(), *results]:
        if len(line) > 66:
            sys.exit(f"mpif.h: too long for fixed form: {line}")
        yield f"      {line}"


def interface(function: Function, name: str, arguments: list[Argument], takes_c_pointer: bool = False) -> Iterator[str]:
    names = [keyword_of(function, argument.name) for argument in arguments]
    result = function.flags.get("returns")
    opening = f"{NUMBERS[result]} function" if result else "subroutine"
    yield f"{opening} {name}({', '.join(names + ['ierror'] * has_ierror(function))})"
    if takes_c_pointer:
        yield "  use, intrinsic :: iso_c_binding, only: c_ptr"
    for keyword, argument in zip(names, arguments):
        if argument.fortran_type == CHOICE:
            yield f"  !GCC$ ATTRIBUTES NO_ARG_CHECK :: {keyword}"
        declared = "type(c_ptr)" if takes_c_pointer and keyword == "baseptr" else argument.fortran_type
        yield f"  {declared}{', intent(in)' * argument.is_input} :: {keyword}{argument.shape}"
    if has_ierror(function):
        yield "  integer :: ierror"
    yield f"end {'function' if result else 'subroutine'}"


def module() -> Iterator[str]:
    yield "! Generated from libmpi_sim/bindings/functions.def and mpi_constants.h.\nmodule mpi\nimplicit none"
    yield from constants()
    for prefix in ("MPI_", "PMPI_"):
        for function in FUNCTIONS:
            name, arguments = prefix + function.name, arguments_of(function)
            yield f"interface {name * has_c_pointer(function)}"
            yield from interface(function, name, arguments)
            if has_c_pointer(function):
                yield from interface(function, f"{name}_cptr", arguments, takes_c_pointer=True)
            yield "end interface"
        yield (f"interface\nsubroutine {prefix}F_sync_reg(buf)\n  !GCC$ ATTRIBUTES NO_ARG_CHECK :: buf\n"
               f"  {CHOICE} :: buf(*)\nend subroutine\nend interface")
    yield "end module"


def signatures() -> Iterator[str]:
    def form_of(argument: Argument) -> str:
        forms = {"integer": "DEFAULT_INTEGER", NUMBERS["MPI_Aint"]: f"{argument.pointee[4:].upper()}_INTEGER"}
        return "STATUS" if argument.shape.startswith("(8") else forms.get(argument.fortran_type, "OTHER")

    yield "/* Generated from libmpi_sim/bindings/functions.def. */"
    for function in filter(has_ierror, FUNCTIONS):
        formals = [f'{{"{argument.name}", FORMAL_{form_of(argument)}}}' for argument in arguments_of(function)]
        formals.append('{"ierror", FORMAL_DEFAULT_INTEGER}')
        yield f"[FUNCTION_{function.name.upper()}] = {{{len(formals)}, {{{', '.join(formals)}}}}},"


OUTPUTS: dict[str, Callable[[], Iterator[str]]] = {
    "current_calls.c": lambda: bindings(are_removed=False),
    "removed_calls.c": lambda: bindings(are_removed=True),
    "mpif.h": include_file,
    "mpi.f90": module,
    "fortran_signatures.def": signatures,
}

if __name__ == "__main__":
    print("\n".join(OUTPUTS[sys.argv[1]]()))
