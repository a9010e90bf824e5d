#!/usr/bin/env python3
"""Print one of the files that come from functions.def: generate_bindings.py NAME."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Iterator

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Parameter:
    name: str
    declaration: str
    object_type: str = ""
    check: str = ""
    first: bool = False
    hidden: bool = False
    is_numbers: bool = False

    @property
    def argument(self) -> str:
        return f"{self.name}_object" if self.object_type else f"NUMBERS({self.name})" if self.is_numbers else self.name


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Parameter]
    implementation: str
    leading: list[str]
    trailing: list[str]
    flags: dict[str, str]

    @property
    def plain_name(self) -> str:
        """That of the usual form, if this is a large-count one."""
        return self.name.removesuffix("_c")

    def signature(self, prefix: str) -> str:
        declarations = ", ".join(p.declaration for p in self.parameters) or "void"
        return f"{self.flags.get('returns', 'int')} {prefix}{self.name}({declarations})"


def table_lines(name: str) -> Iterator[str]:
    lines = (HERE / name).read_text().splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def read_roles() -> dict[str, Parameter]:
    roles = {}
    for line in table_lines("roles.def"):
        names, declaration, object_type, check = (cell.strip() for cell in line.split(" |"))
        roles[names.split()[0]] = Parameter(names.split()[-1], declaration, object_type,
                                            check.removesuffix(" first"), check.endswith(" first"))
    return roles


def in_form(text: str, is_large: bool) -> str:
    return re.sub(r"(\w+)\|(\w+)", r"\2" if is_large else r"\1", text)


def parse_parameter(text: str, roles: dict[str, Parameter], is_large: bool) -> Parameter:
    if text.startswith("~"):
        return replace(parse_parameter(text[1:], roles, is_large), hidden=True)
    if text == "...":
        return Parameter("", text)
    words = text.split()
    if role := roles.get(words[0]):
        name = words[1] if len(words) > 1 else role.name
        result = f", &{name}_object" if role.object_type else ""
        given = f"&{name}" if role.check.endswith(" amends") else name
        return replace(role, name=name, declaration=in_form(role.declaration, is_large).replace("$", name),
                       check=role.check and f'{role.check.split()[0]}("{name}", {given}{result})')
    found = re.fullmatch(r"(.*?)(\w+)(?:\[(\w*)\](\[\d\])?)?(\??)", in_form(text, is_large))
    if not found:
        sys.exit(f"functions.def: cannot read the parameter '{text}'")
    c_type, name, length, inner, optional = found.groups()
    if length is not None:
        is_numbers = "|" in text or c_type == "const MPI_Aint "
        return Parameter(name, f"{c_type}{name}[]{inner or ''}", is_numbers=is_numbers,
                         check=length and f'check_array("{name}", {name}, {length})')
    if "*" not in c_type or "void" in c_type or optional:
        return Parameter(name, c_type + name)
    return Parameter(name, c_type + name, check=f'check_given("{name}", {name} != NULL)',
                     is_numbers=text.startswith("int|"))


def forms_of(function: Function, roles: dict[str, Parameter]) -> Iterator[Function]:
    """The row itself, and its alias, twin and persistent form."""
    flags, name = function.flags, function.name
    if alias := flags.get("alias"):
        yield replace(function, name=alias)
    if "twin" not in flags:
        yield function
        return
    yield replace(function, trailing=["NULL"])
    hints, request = (parse_parameter(text, roles, False) for text in ("~hints", "MPI_Request *request"))
    twin_flags = {"traced": "", "nonblocking": "", "kind": flags.get("kind", "other")}
    yield replace(function, name=(flags["twin"] or "I") + name.lower(), parameters=[*function.parameters, request],
                  flags=twin_flags)
    if "persistent" in flags:
        yield replace(function, name=f"{name}_init", parameters=[*function.parameters, hints, request],
                      flags=twin_flags | {"persists": ""})


def read_functions() -> Iterator[Function]:
    roles = read_roles()
    for line in table_lines("functions.def"):
        found = re.fullmatch(r"(\w+)\((.*?)\) = (\w+)(?:\((.*)\))?(.*)", line)
        if not found:
            sys.exit(f"functions.def: cannot read '{line}'")
        name, listed, implementation, leading, words = found.groups()
        flags = {word.partition("=")[0]: word.partition("=")[2] for word in words.split()}
        for suffix in ["", "_c"] if "large" in flags else [""]:
            parameters = [parse_parameter(text, roles, (name + suffix).endswith("_c"))
                          for text in listed.split(", ") if text]
            kept = {flag: value for flag, value in flags.items() if not suffix or flag not in ("hot", "shortcut")}
            function = Function(name, parameters, implementation, [leading] if leading else [], [], kept)
            yield from (replace(form, name=form.name + suffix) for form in forms_of(function, roles))


def entry_point(function: Function) -> Iterator[str]:
    parameters = function.parameters
    arguments = [*function.leading, *(p.argument for p in parameters if not p.hidden), *function.trailing]
    invocation = f"{function.implementation}({', '.join(arguments)})"
    yield f"EXPORTED {'HOT ' * ('hot' in function.flags)}{function.signature('PMPI_')}\n{{"
    yield from (f"    (void){p.name};" for p in parameters if p.hidden and p.name)
    if "direct" in function.flags:
        yield f"    return {invocation};"
    elif "tool" in function.flags:
        yield f"    RETURN_IF_ERROR(tools_enter());\n    return tools_leave({invocation});"
    else:
        flags = [f"CALL_{flag.upper()}" for flag in ("traced", "polls", "anytime", "persists")
                 if flag in function.flags]
        if "shortcut" in function.flags:
            caller = f"call_site_at(program_address(__builtin_return_address(0)), FUNCTION_{function.name.upper()})"
            names = ", ".join(p.name for p in parameters)
            yield f"    if ({function.implementation}_shortcut({caller}, {names}))\n        return MPI_SUCCESS;"
        if "anytime" in function.flags:
            yield "    __attribute__((cleanup(startup_unlock), unused)) bool is_locked = startup_lock();"
        yield "    struct call call;"
        yield from (f"    {p.object_type} *{p.argument} = NULL;" for p in parameters if p.object_type)
        yield (f"    call_begin(&call, FUNCTION_{function.name.upper()}, "
               f"{' | '.join(flags) or 0}, __builtin_return_address(0));")
        if modern := function.flags.get("use"):
            yield f'    report_removed_name("MPI_{function.name}", "MPI_{modern}");'
        if any(p.declaration == "MPI_Request *request" for p in parameters):
            yield "    verify_request_variable(request);"
        yield "    int error = MPI_SUCCESS;"
        checks = [p.check for p in sorted(parameters, key=lambda p: not p.first) if p.check]
        yield from (f"    if (!error)\n        error = {step};" for step in [*checks, invocation])
        yield "    return call_end(&call, error);"
    yield "}"
    yield f'EXPORTED {function.signature("MPI_")} __attribute__((weak, alias("PMPI_{function.name}")));\n'


def bindings(functions: list[Function]) -> Iterator[str]:
    yield '#include "libmpi_sim/bindings/implementations.h"\n'
    for function in functions:
        yield from entry_point(function)


def prototypes(functions: list[Function]) -> Iterator[str]:
    yield from (f"MPISIM_CALL {function.signature('MPI_')};" for function in functions)
    # Parsing every parameter a second time would add milliseconds to each file that a student compiles.
    yield from (f"MPISIM_CALL __typeof__(MPI_{function.name}) PMPI_{function.name};" for function in functions)


def watched_calls(functions: list[Function]) -> Iterator[str]:
    def is_buffer(parameter: Parameter) -> bool:
        return bool(re.fullmatch(r"(const )?void \*(\w*buf|buffer|\w+_addr|base)", parameter.declaration))

    for function in functions:
        if any(map(is_buffer, function.parameters)):
            names = ", ".join(p.name for p in function.parameters)
            arguments = ", ".join(f"MPISIM_BUFFER({p.name})" if is_buffer(p) else p.name for p in function.parameters)
            yield f"#define MPI_{function.name}({names}) MPI_{function.name}({arguments})"


def link_stub(functions: list[Function]) -> Iterator[str]:
    for prefix in ("MPI_", "PMPI_"):
        yield from (f"void {prefix}{function.name}(void) {{}}" for function in functions)


def function_ids(functions: list[Function]) -> Iterator[str]:
    yield "enum function {\n    FUNCTION_NONE,"
    yield from (f"    FUNCTION_{function.name.upper()}," for function in functions)
    yield "    FUNCTION_COUNT\n};"


def function_table(functions: list[Function]) -> Iterator[str]:
    yield '#include "model/function.h"\n\nconst struct function_row function_table[FUNCTION_COUNT] = {'
    yield '    {"", KIND_OTHER, false, FUNCTION_NONE},'
    for function in functions:
        kind, is_nonblocking = function.flags.get("kind", "other"), "nonblocking" in function.flags
        yield (f'    {{"MPI_{function.name}", KIND_{kind.upper()}, {str(is_nonblocking).lower()}, '
               f"FUNCTION_{function.plain_name.upper()}}},")
    yield "};"


OUTPUTS: dict[str, Callable[[list[Function]], Iterator[str]]] = {
    "bindings.c": bindings,
    "mpi_functions.h": prototypes,
    "mpi_watched_calls.h": watched_calls,
    "link_stub.c": link_stub,
    "function_ids.h": function_ids,
    "function_table.c": function_table,
}

if __name__ == "__main__":
    print("/* Generated from libmpi_sim/bindings/functions.def. */")
    print("\n".join(OUTPUTS[sys.argv[1]](list(read_functions()))))
