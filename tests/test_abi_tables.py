"""libmpi_sim/bindings/abis.def against the headers of the libraries that it describes."""

import re
import sys

import pytest
from support import ROOT, SANITIZED, needs
from wrappers import WRAPPERS, wrap

sys.dont_write_bytecode = True
sys.path.append(str(ROOT / "libmpi_sim/bindings"))
from generate_stand_ins import read_sections  # noqa: E402

pytestmark = pytest.mark.skipif(SANITIZED, reason="nothing of the build is run")
# A release may be built without these, and then gives the null handle.
OPTIONAL = {"INTEGER16", "REAL2", "COMPLEX4", "LOGICAL16"}


def rows_of(wrapper):
    return [(section.form, name, value) for section in read_sections("open_mpi" if wrapper == "openmpi" else "mpich")
            for name, value in section.rows.items() if value[0] != "="]


def agreement(name, value):
    """As a condition in C."""
    if value.startswith("ompi"):
        return f"(void *)MPI_{name} == &{value.split()[0]}"
    return f"(int)(long)MPI_{name} == (int){value}" + f" || MPI_{name} == MPI_DATATYPE_NULL" * (name in OPTIONAL)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_values_are_those_of_the_header(shell, wrapper):
    (shell.folder / "empty.c").write_text("#include <mpi.h>\n")
    header = wrap(shell, wrapper, "-E", "-dD", "empty.c").read_text()
    rows = rows_of(wrapper)
    words = set(re.findall(r"\w+", header))
    known = [(form, name, value) for form, name, value in rows
             if f"MPI_{name}" in words and (value.split()[0] in words or not value.startswith("ompi"))]
    assert len(known) > 0.85 * len(rows)
    checks = "".join(f'if (!({agreement(*row[1:])})) puts("{row[1]}");\n' for row in known)
    (shell.folder / "main.c").write_text(f"#include <mpi.h>\n#include <stdio.h>\nint main(void)\n{{\n{checks}}}\n")
    result = shell.command(wrap(shell, wrapper, "main.c"))
    assert (result.returncode, result.stdout) == (0, "")


def test_open_mpis_numbers_for_fortran(shell):
    needs("Open MPI")
    (shell.folder / "empty.f90").write_text("include 'mpif.h'\nend\n")
    result = shell.command("mpifort.openmpi", "-fsyntax-only", "-fdump-fortran-original", "empty.f90")
    theirs = dict(re.findall(r"symtree: 'mpi_(\w+)'(?:(?!symtree).)*?value: (-?\d+)", result.stdout, re.S))
    ours = {name.lower(): value.split()[1] for form, name, value in rows_of("openmpi")
            if form == "handles" and name.lower() in theirs}
    assert len(ours) > 90 and ours == {name: theirs[name] for name in ours}
