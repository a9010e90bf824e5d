#!/usr/bin/env python3
"""Print one of the files of a stand-in for another MPI: generate_stand_ins.py open_mpi|mpich NAME."""

import re
import sys
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator

from fortran_arguments import CHANGES_HANDLE, HANDLES
from generate_bindings import HERE, Function, Parameter, read_functions, table_lines

ABIS = ["open_mpi", "mpich"]
# The conversion of each integer that is not a plain number, by the pattern "function parameter".
CONVERSIONS = {
    r"\w+ (dest|source|root|target_rank|rank_source|rank_dest|ranks[12])|Win_\w+ rank": "rank",
    r"\w+ (required|provided)": "thread_level", r"\w+_compare result": "comparison", r"Topo_test status": "topology",
    r"\w+ split_type": "split_type", r"\w+ order": "order", r"\w+ distribs": "distribution",
    r"\w+ combiner": "combiner", r"\w+ typeclass": "type_class", r"\w+ keyval": "key",
    r"\w+ assertion": "assertion", r"\w+ lock_type": "lock_type", r"\w+ amode": "access_mode",
    r"\w+ whence": "whence", r"File_set_view disp": "displacement",
    r"(?!Abort)\w+ (errorcode|errorclass|err)": "error", r"\w+ verbosity": "verbosity", r"\w+ bind": "binding",
    r"\w+ scope": "scope", r"\w+ var_class": "variable_class", r"\w+ cb_safety": "safety",
    r"\w+ ordering": "ordering", r"T_pvar_(?!handle)\w+ handle": "variable", r"\w+ \w*weights": "weights",
    r"\w+ (\w*buf|buffer|origin_addr|result_addr)": "buffer",
}
# The program's room for these strings may be smaller than ours.
STRINGS = {"Error_string string": "ERROR_STRING", "Info_get_nthkey key": "INFO_KEY",
           **{f"{owner}_get_name {owner.lower()}_name": "OBJECT_NAME" for owner in ("Comm", "Type", "Win")}}
# What follows a call that has succeeded, mostly to mend a result whose meaning depends on other arguments.
AFTERWARDS = {r"(Comm_get_attr|Attr_get|Win_get_attr)": "attribute_out(keyval, attribute_val, *flag)",
              r"\w*(Buffer_detach|detach_buffer)(_c)?": "detached_out(buffer_addr)",
              r"Type_get_contents(_c)?": "contents_out(handle_in(datatype), integers)",
              r"Init(_thread)?": "loading_note_lateness()"}
BY_HAND = re.compile(r"Status_(c|f|f08)2(c|f|f08)|Get_version|Abi_get_version")


@dataclass
class Section:
    form: str
    name: str
    rows: dict[str, str] = field(default_factory=dict)


def read_sections(abi: str) -> list[Section]:
    sections: list[Section] = []
    for line in table_lines("abis.def"):
        if heading := re.fullmatch(r"\[(\w+) ?(\w*)\]", line):
            sections.append(Section(heading[1], heading[2]))
        else:
            name, *values = (cell.strip() for cell in line.split("|"))
            if values[ABIS.index(abi)] != "-":
                sections[-1].rows[name] = values[ABIS.index(abi)]
    return sections


def our_numbers() -> dict[str, int]:
    text = "".join((HERE.parent / "include" / name).read_text() for name in ("mpi.h", "mpi_constants.h"))
    return {name: int(value) for name, value in re.findall(r"\bMPI_(\w+) (?:= |\()?(-?\d+)\)?,?$", text, re.M)}


def permutation(pairs: dict[int, int]) -> dict[int, int]:
    """A number that means nothing to them must mean nothing to us, and come back as it was."""
    return pairs | dict(zip(sorted(set(pairs.values()) - set(pairs)), sorted(set(pairs) - set(pairs.values()))))


def conversion(name: str, form: str, pairs: dict[int, int]) -> Iterator[str]:
    yield f"static inline int {name}(int value)\n{{"
    if form == "bits":
        moved = "".join(f" | (value & {given} ? {result} : 0)" for given, result in pairs.items())
        yield f"    return (value & ~{sum(pairs)}){moved};\n}}"
    else:
        cases = "".join(f"    case {given}: return {result};\n" for given, result in pairs.items() if given != result)
        yield f"    switch (value) {{\n{cases}    default: return value;\n    }}\n}}"


def conversions(section: Section) -> Iterator[str]:
    ours, rows = our_numbers(), section.rows
    inward = permutation({int(value, 0): ours[name] for name, value in rows.items() if value[0] != "="})
    outward = {result: given for given, result in inward.items()}
    outward |= {ours[name]: int(rows[value[1:]], 0) for name, value in rows.items() if value[0] == "="}
    yield from conversion(f"{section.name}_in", section.form, inward)
    yield from conversion(f"{section.name}_out", section.form, outward)


def constants(abi: str) -> Iterator[str]:
    yield f"#pragma once\n#define IS_{abi.upper()} 1"
    handles = []
    for section in read_sections(abi):
        if section.form == "handles":
            handles += [f"X(MPI_{name}, {section.name.upper()}, {value.replace(' ', ', ')})"
                        for name, value in section.rows.items()]
        else:
            yield from (f"#define THEIR_{name} ({value})" for name, value in section.rows.items() if value[0] != "=")
        if section.form in ("choice", "bits"):
            yield from conversions(section)
    yield " \\\n    ".join(["#define EACH_HANDLE(X)", *handles])


@dataclass(frozen=True)
class Argument:
    declaration: str
    value: str  # what our own function is given
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def their_type(c_type: str) -> str:
    return "their_file" if c_type == "MPI_File" else "their_handle" if c_type in HANDLES else \
        "struct their_status" if c_type == "MPI_Status" else c_type


def length_of(function: Function, parameter: Parameter) -> str:
    if stated := re.fullmatch(r"check_array\(.*, (\w+)\)", parameter.check):
        return stated[1]
    lengths = {"infos": "is_root(comm, root) ? count : 0", "datatypes": "num_elements ? *num_elements : 0",
               "statuses": function.parameters[0].name}
    sends = parameter.name == "sendtypes"
    return lengths.get(parameter.name) or (
        f"neighbor_count(comm, {str(sends).lower()})" if "eighbor" in function.name else
        f"{'buffer_in(sendbuf) == MPI_IN_PLACE ? 0 : ' * sends}peer_count(comm)")


def array(plain: Argument, name: str, c_type: str, length: str, start: str, end: str, given: str = "") -> Argument:
    """`start` and `end` are statements about the entry `i`."""
    return replace(plain, value=f"our_{name}", before=[
        f"ROOM({name}_room);", f"int64_t {name}_count = {given or name} ? ({length}) : 0;",
        f"{c_type} *our_{name} = {given or name} ? room_take(&{name}_room, {name}_count, sizeof({c_type})) : NULL;",
        f"for (int64_t i = 0; i < {name}_count; i++) {start};"],
        after=[f"for (int64_t i = 0; i < {name}_count; i++) {end};"] if end else [])


def converted(function: Function, parameter: Parameter, plain: Argument, c_type: str, kind: str) -> Argument:
    """A result is stored only if the call has given one."""
    name, declaration = parameter.name, parameter.declaration
    inward = "message_in" if c_type == "MPI_Message" else f"{kind}_in"
    is_input = declaration.startswith("const")
    is_read = is_input or CHANGES_HANDLE.fullmatch(function.name) or (name == "message" and "recv" in function.name) \
        or function.name.endswith("free_keyval")
    unset = "UNSET_HANDLE" if kind == "handle" else f"({c_type})UNSET"
    if "[]" in declaration:
        first = f"{inward}({name}[i])" if is_read else unset
        return array(plain, name, c_type, length_of(function, parameter), f"our_{name}[i] = {first}",
                     "" if is_input else f"if (our_{name}[i] != {first}) {name}[i] = {kind}_out(our_{name}[i])")
    if "*" in declaration:
        first = f"{name} ? {inward}(*{name}) : {unset}" if is_read else unset
        return replace(plain, value=f"{name} ? &our_{name} : NULL",
                       before=[f"{c_type} old_{name} = {first}, our_{name} = old_{name};"],
                       after=[f"if (our_{name} != old_{name}) *{name} = {kind}_out(our_{name});"])
    return replace(plain, value=f"{inward}({name})")


def status(function: Function, parameter: Parameter, plain: Argument) -> Argument:
    name = parameter.name
    if name == "statuses":
        return array(plain, name, "MPI_Status", length_of(function, parameter), "status_unset(&our_statuses[i])",
                     "status_out(&our_statuses[i], &statuses[i])", "has_status(statuses)")
    if parameter.declaration.startswith("const"):
        return replace(plain, value="status_in(status, &our_status)", before=["MPI_Status our_status;"])
    return replace(plain, value="has_status(status) ? status_unset(&our_status) : NULL",
                   before=["MPI_Status our_status;"],
                   after=["if (has_status(status)) status_out(&our_status, status);"])


def callback(function: Function, name: str, c_type: str) -> Argument:
    shape = c_type.removeprefix("MPI_").replace("_function", "").lower()
    shape = {"copy": "comm_copy_attr", "delete": "comm_delete_attr"}.get(shape, shape.replace("conversion", name))
    if any(parameter.name == "extra_state" for parameter in function.parameters):
        return Argument(f"procedure *{name}", f"{name} ? adapt_{shape} : NULL")
    adapter = "reduction_adapter" if shape.startswith("user") else "handler_adapter"
    return Argument(f"procedure *{name}", f"({c_type} *){adapter}((struct callback){{.function = {name}}})")


def argument_for(function: Function, parameter: Parameter) -> Argument:
    name, place = parameter.name, f"{function.name} {parameter.name}"
    c_type = parameter.declaration.removeprefix("const ").split()[0]
    plain = Argument(parameter.declaration.replace(c_type, their_type(c_type), 1), name)
    kind = next((kind for pattern, kind in CONVERSIONS.items() if re.fullmatch(pattern, place)), "")
    if c_type in HANDLES:
        return converted(function, parameter, plain, c_type, "handle")
    if c_type == "MPI_Status":
        return status(function, parameter, plain)
    if "_function" in c_type and not c_type.startswith("MPI_T_"):
        return callback(function, name, c_type)
    if name == "extra_state":
        procedures = ", ".join(p.name for p in function.parameters if "_function" in p.declaration)
        keeper = "callbacks_for_request" if function.name == "Grequest_start" else "callbacks_for_good"
        return replace(plain, value=f"{keeper}((struct their_callbacks){{{{{procedures}}}, extra_state, NULL}})")
    if name == "errcodes":
        processes = "1, &maxprocs" if function.name == "Comm_spawn" else "count, maxprocs"
        return replace(plain, after=[f"if (error && is_root(comm, root)) spawn_errors_out(error, {name}, "
                                     f"{processes});"])
    if limit := STRINGS.get(place):
        length = "resultlen" if any(p.name == "resultlen" for p in function.parameters) else "NULL"
        return replace(plain, value=f"{name} ? our_{name} : NULL", before=[f"char our_{name}[MPI_MAX_{limit}];"],
                       after=[f"if (!error) string_out(our_{name}, {name}, THEIR_MAX_{limit}, {length});"])
    if kind in ("buffer", "weights"):
        return replace(plain, value=f"{kind}_in({name})")
    return converted(function, parameter, plain, c_type, kind) if kind else plain


def body_of(function: Function, arguments: list[Argument]) -> Iterator[str]:
    if function.implementation == "handle_to_integer":
        yield "return handle_to_fortran(handle);"
        return
    if function.implementation == "handle_from_integer":
        yield f"return handle_from_fortran({function.leading[0]}, number);"
        return
    call = f"our_{function.name}({', '.join(argument.value for argument in arguments if argument.value)})"
    if "returns" in function.flags:
        yield f"return {call};"
        return
    yield "NOTE_CALLER();"
    yield from (line for argument in arguments for line in argument.before)
    yield f"int error = {call};"
    yield from (line for argument in arguments for line in argument.after)
    yield from (f"if (!error) {step};" for pattern, step in AFTERWARDS.items() if re.fullmatch(pattern, function.name))
    yield "return error ? error_out(error) : MPI_SUCCESS;"


def name_as_extension(abi: str, function: Function) -> str:
    """What follows MPIX_ in the name under which the library had a function before the standard did."""
    if abi == "open_mpi":
        return function.name * ("persists" in function.flags and function.name == function.plain_name)
    return function.name.replace("Remove", "Delete") * function.name.startswith("Remove_error")


def entry_points(abi: str) -> Iterator[str]:
    yield '#include "libmpi_sim/stand_ins/stand_in.h"\n'
    for function in read_functions():
        if BY_HAND.fullmatch(function.name):
            continue
        arguments = [argument_for(function, parameter) for parameter in function.parameters]
        declarations = ", ".join(argument.declaration for argument in arguments) or "void"
        result = their_type(function.flags.get("returns", "int"))
        yield f"OURS({function.name});"
        yield f"{'HOT ' * ('hot' in function.flags)}ENTRY({result}, MPI_{function.name}, {declarations})\n{{"
        yield from (f"    {line}" for line in body_of(function, arguments))
        yield "}"
        if extension := name_as_extension(abi, function):
            yield f"ALIAS(MPIX_{extension}, MPI_{function.name});"


def renaming(abi: str) -> Iterator[str]:
    """For objcopy, so that our own entry points make way for the stand-in's."""
    for function in read_functions():
        yield f"PMPI_{function.name} our_{function.name}\nMPI_{function.name} our_alias_{function.name}"


OUTPUTS: dict[str, Callable[[str], Iterator[str]]] = {
    "their_constants.h": constants,
    "entry_points.c": entry_points,
    "renaming": renaming,
}

if __name__ == "__main__":
    print("\n".join(OUTPUTS[sys.argv[2]](sys.argv[1])))
