"""write_manuals.py MPISIM FOLDER: writes the man pages from --help, so that they cannot go stale."""

import os
import re
import subprocess
import sys
from pathlib import Path

ENVIRONMENT = {
    "MPISIM_OPTIONS": "options that mpiexec and mpirun take before their own, such as --real",
    "MPISIM_CC, MPISIM_CXX, MPISIM_FC": "the compilers for C, C++ and Fortran",
    "MPISIM_PYTHON": "the interpreter for a Python program, which must have mpi4py",
}
STATUSES = {
    "0": "the program ended well and no error was found",
    "2": "wrong usage, an unreadable input, or the source did not compile",
    "3": "an error was found",
    "124": "the time limit was reached",
    "other": "the program's own status, or the code given to MPI_Abort",
}
# These show the main help, or hand --help to the compiler.
WITHOUT_OWN_HELP = {"run", "view", "check", "scale", "cc|c++|fortran"}
HELP_COLUMN = 26


def ask(program: str, *words: str) -> str:
    english = {**os.environ, "LC_ALL": "C", "LANGUAGE": "en"}
    return subprocess.run([program, *words], env=english, text=True, stdout=subprocess.PIPE, check=True).stdout


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("~", "\\(ti")


def entries(block: str) -> dict[str, str]:
    """Reads the two columns of a list of commands or options."""
    found = {}
    for entry in re.split(r"\n(?=  \S)", block):
        split = entry.index(" ", HELP_COLUMN - 1)
        found[entry[:split].strip()] = " ".join(entry[split:].split())
    return found


def listing(items: dict[str, str]) -> list[str]:
    return [f".TP\n.B {escape(name)}\n{escape(meaning)}" for name, meaning in items.items()]


def sections_of(help_text: str) -> dict[str, list[str]]:
    usage, *blocks = help_text.strip("\n").split("\n\n")
    sections: dict[str, list[str]] = {"SYNOPSIS": [escape(" ".join(usage.split()[1:]))]}
    for block in blocks:
        if block.startswith("Example"):
            lines = block.partition(":")[2].strip().splitlines()
            title, text = "EXAMPLES", [".nf", *(escape(line.strip()) for line in lines), ".fi"]
        elif block.startswith("  "):
            title, text = "OPTIONS" if block.startswith("  -") else "COMMANDS", listing(entries(block))
        else:
            title, text = "DESCRIPTION", [".PP", *map(escape, block.splitlines())]
        sections.setdefault(title, []).extend(text)
    return sections


def write(folder: Path, name: str, summary: str, version: str, sections: dict[str, list[str]]) -> None:
    lines = [f'.TH {name.upper()} 1 "" "{version}"', ".SH NAME", f"{name} \\- {summary}"]
    for title in ("SYNOPSIS", "COMMANDS", "DESCRIPTION", "OPTIONS", "EXIT STATUS", "ENVIRONMENT",
                  "EXAMPLES", "SEE ALSO"):
        if title in sections:
            lines += [f".SH {title}", *sections[title]]
    (folder / f"{name}.1").write_text("\n".join(lines) + "\n", encoding="utf-8")


def main(program: str, folder: Path) -> None:
    version, main_help = ask(program, "--version").strip(), ask(program, "--help")
    pages = []
    for use, summary in entries(main_help.split("\n\n")[1]).items():
        command = use.split()[0]
        if command not in WITHOUT_OWN_HELP:
            sections = sections_of(ask(program, command, "--help"))
            write(folder, f"mpisim-{command}", summary, version, {**sections, "SEE ALSO": ["mpisim(1)"]})
            pages.append(f"mpisim-{command}(1)")
    write(folder, "mpisim", "simulate, view and check MPI programs", version,
          {**sections_of(main_help), "EXIT STATUS": listing(STATUSES), "ENVIRONMENT": listing(ENVIRONMENT),
           "SEE ALSO": [escape(", ".join(pages))]})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
