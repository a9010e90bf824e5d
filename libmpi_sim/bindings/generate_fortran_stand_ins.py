#!/usr/bin/env python3
"""Print a file of a stand-in's Fortran part: generate_fortran_stand_ins.py open_mpi|mpich NAME.

That part is our own Fortran bindings, compiled against an mpi.h with the other library's types, so that they call
the stand-in's entry points. They are given the names that the other library's modules use.
"""

import re
import sys
from dataclasses import replace
from typing import Callable, Iterator

from fortran_arguments import HANDLES, arguments_of
from generate_f08 import DESCRIBED, arguments_in_f08, generics
from generate_fortran import FUNCTIONS, HEADERS, alias, binding, c_function, definitions_in
from generate_stand_ins import name_as_extension, read_sections

SIZES = {f"{name}{bits}": bits // 8 * (2 if name == "complex" else 1)
         for name, all_bits in (("int", (8, 16, 32, 64)), ("real", (32, 64, 128)), ("complex", (32, 64, 128)))
         for bits in all_bits}
MPICH_SIZES = {"ch": 1, "ch1": 1, "cx": 8, "cx8": 8, "cx16": 16, "d": 8, "i": 4, "i1": 1, "i2": 2, "i4": 4, "i8": 8,
               "l": 4, "l4": 4, "r": 4, "r4": 4, "r8": 8}
CALLBACKS = [*(f"mpi_{owner}_{what}_fn" for owner in ("comm", "type", "win")
               for what in ("dup", "null_copy", "null_delete")), "mpi_conversion_fn_null", "mpi_conversion_fn_null_c"]


def header(abi: str) -> Iterator[str]:
    """Only what the bindings pass to the entry points has their values."""
    sections = read_sections(abi)
    values = {name: value for section in sections for name, value in section.rows.items()}
    text = (HEADERS / "mpi.h").read_text()
    text = re.sub(r"typedef struct \{.*?\} MPI_Status;",
                  f"typedef struct {{ int integers[{values['F_STATUS_SIZE']}]; }} MPI_Status;", text, flags=re.S)
    if abi == "mpich":
        text = re.sub(r"struct MPI_ABI_(?!File)\w+ \*", "int ", text)
    lines = ['#include "mpi_constants.h"', f"#undef MPI_IN_PLACE\n#define MPI_IN_PLACE ((void *){values['IN_PLACE']})"]
    for name, value in (row for section in sections if section.form == "handles" for row in section.rows.items()):
        cast, first = definitions_in("mpi_constants.h")[f"MPI_{name}"].partition(")")[0], value.split()[0]
        lines += [f"extern char {first}[];"] * (abi == "open_mpi")
        lines.append(f"#undef MPI_{name}\n#define MPI_{name} {cast}){first})")
    yield text.replace(lines[0], "\n".join(lines))


def sizeof_routines(sizes: dict[str, int]) -> Iterator[str]:
    for size in set(sizes.values()):
        yield (f"static void size_is_{size}(void *x, int *size, int *ierror)\n"
               f"{{\n    (void)x;\n    *size = {size};\n    if (ierror) *ierror = MPI_SUCCESS;\n}}")
    yield from (alias(name, f"size_is_{size}") for name, size in sizes.items())


def comparisons(equal: list[str], unequal: list[str]) -> Iterator[str]:
    """`{}` stands for each kind of handle."""
    for target, operator, patterns in (("are_equal", "==", equal), ("are_unequal", "!=", unequal)):
        yield f"static int {target}(const int *a, const int *b)\n{{\n    return *a {operator} *b;\n}}"
        yield from (alias(pattern.format(handle[4:].lower()), target) for pattern in patterns for handle in HANDLES)


def status_copies(names: list[str]) -> Iterator[str]:
    """`{}` stands for each direction. Both forms of a status are C's."""
    yield ("static void copy_status(const MPI_Status *from, MPI_Status *to, int *ierror)\n"
           "{\n    *to = *from;\n    if (ierror) *ierror = MPI_SUCCESS;\n}")
    yield from (alias(name.format(f"{prefix}mpi_status_{way}"), "copy_status")
                for name in names for prefix in ("", "p") for way in ("f2f08", "f082f"))


def open_mpi_f08() -> Iterator[str]:
    """Its procedures take the same bytes as those of mpif.h, apart from the address of a detached buffer."""
    for function in FUNCTIONS:
        name = f"mpi_{function.name.lower()}_"
        target = "detach_in_f08" if function.name == "Buffer_detach" else f"p{name}"
        if target != f"p{name}":
            yield "static"
            yield from c_function(function, target, arguments_in_f08(function))
        yield from (alias(f"{prefix}{name}f08_", target) for prefix in ("", "p"))
    yield from status_copies(["{}_", "{}_f08_"])
    modules = ["__mpi_f08_types_MOD_", "__mpi_types_MOD_"]
    yield from comparisons(*([f"{module}ompi_{{}}_op_{operator}" for module in modules] for operator in ("eq", "ne")))
    yield from sizeof_routines({f"{prefix}mpi_sizeof_{name}_{f'r{rank}' if rank else 'scalar'}_": size
                                for name, size in (SIZES | {"character": 1, "logical": 4}).items()
                                for rank in range(16) for prefix in ("", "p")})


def mpich_f08() -> Iterator[str]:
    for function in (form for forms in generics().values() for form in forms):
        # It passes a string as usual, even beside a descriptor.
        usual = {argument.name: argument for argument in arguments_of(function) if argument.pointee == "char"}
        arguments = [usual.get(argument.name, argument) for argument in arguments_in_f08(function)]
        ending = "_f08ts_" if any(argument.fortran_type == DESCRIBED for argument in arguments) else "_f08_"
        stem = function.name.lower() + ending
        if ending == "_f08_" and function in FUNCTIONS and arguments_of(function) == [
                replace(ours, fortran_type=other.fortran_type, shape=other.shape)
                for ours, other in zip(arguments, arguments_of(function))]:
            target = f"pmpi_{function.name.lower()}_"
            yield alias(f"pmpir_{stem}", target)
        else:
            target = f"pmpir_{stem}"
            yield from c_function(function, target, arguments)
        # MPICH 4.0 names the large-count forms in another way than its successors.
        older = [f"{function.plain_name.lower()}{ending}large_"] * (function.name != function.plain_name)
        yield from (alias(prefix + stem, target) for prefix in ("mpi_", "pmpi_"))
        yield from (alias(prefix + name, target) for name in older for prefix in ("mpi_", "pmpir_"))
    yield from status_copies(["__mpi_f08_types_MOD_{}"])
    forms = ["__mpi_constants_MOD_{}#",
             *(f"__mpi_f08_types_MOD_mpi_{{}}_{form}" for form in ("#", "f08_#_f", "f_#_f08"))]
    yield from comparisons(*([form.replace("#", operator) for form in forms] for operator in ("eq", "neq")))
    described = {f"x{name}": size for name, size in SIZES.items()} | {"character": 1, "logical": 4}
    yield from sizeof_routines(
        {f"__mpi_sizeofs_MOD_mpi_sizeof_{name}{v}": size for name, size in MPICH_SIZES.items() for v in ("", "v")} |
        {f"__mpi_f08_types_MOD_mpi_sizeof_{name}": size for name, size in described.items()})


def calls(abi: str) -> Iterator[str]:
    yield f'#include "libmpi_sim/bindings/fortran/{"f08/sections.h" if abi == "mpich" else "fortran.h"}"'
    yield '#include "libmpi_sim/bindings/fortran/predefined.c"\n'
    for function in FUNCTIONS:
        yield from binding(function)
        if extension := name_as_extension(abi, function):
            yield alias(f"mpix_{extension.lower()}_", f"pmpi_{function.name.lower()}_")
    yield from open_mpi_f08() if abi == "open_mpi" else mpich_f08()
    yield from (alias(f"__mpi_f08_callbacks_MOD_{name}", f"{name.removesuffix('_c')}_") for name in CALLBACKS)
    yield from (alias(f"{prefix}_f_sync_reg_{ending}_", "pmpi_f_sync_reg_")
                for prefix in ("mpi", "pmpi", "pmpir") for ending in ("f08", "f08ts"))


OUTPUTS: dict[str, Callable[[str], Iterator[str]]] = {"mpi.h": header, "calls.c": calls}

if __name__ == "__main__":
    print("\n".join(OUTPUTS[sys.argv[2]](sys.argv[1])))
