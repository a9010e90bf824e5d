"""The compiler wrappers of other MPIs, whose programs run on our stand-ins."""

from support import MPICH, needs

# Each has a part of its command's name to fill in, and the name under which `needs` knows it.
WRAPPERS = {"openmpi": ("mpi{}.openmpi", "Open MPI"), "mpich": ("mpi{}.mpich", "Debian's MPICH"),
            "mpich5": (f"{MPICH}/bin/mpi{{}}", "MPICH")}
DEBIAN_WRAPPERS = ["openmpi", "mpich"]
OWNERS = {"openmpi": "Open MPI", "mpich": "MPICH", "mpich5": "MPICH"}


def wrap(shell, wrapper, *words, language="cc", output="program"):
    pattern, need = WRAPPERS[wrapper]
    needs(need, *["gfortran"] * (language == "fort"), *["c++"] * (language == "cxx"))
    result = shell.command(pattern.format(language), "-g", "-o", output, *words, env={"MPICH_CC": "gcc"})
    assert result.returncode == 0, result.stderr
    return shell.folder / output
