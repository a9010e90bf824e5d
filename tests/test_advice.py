"""A program that does not build gets advice only if it fits."""

import pytest

from support import EXCHANGE

MAIN = "#include <mpi.h>\nint main(int argc, char **argv)\n{{\n{}\n}}\n"
CLASSES = MAIN.format("MPI::Init(argc, argv);\nint rank = MPI::COMM_WORLD.Get_rank();\nMPI::COMM_WORLD.Barrier();")
FORTRAN = "program p\n{}\nimplicit none\ninteger :: e\ncall {}(MPI_COMM_WORLD, e)\nend\n"
CASES = [
    ("a.cpp", CLASSES, "removed in MPI 3.0, so call the C functions: MPI::Init -> MPI_Init(&argc, &argv); "
     "MPI::COMM_WORLD.Get_rank -> MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI::COMM_WORLD.Barrier -> MPI_Barrier"),
    ("a.c", "int main(void) { MPI_Barrier(MPI_COMM_WORLD); }", "add #include <mpi.h>"),
    ("a.c", MAIN.format("MPI_Isendreceive(0);"), "this library has no MPI_Isendreceive"),
    ("a.cpp", MAIN.format("MPI_barrier(MPI_COMM_WORLD);"), "MPI_barrier is spelt MPI_Barrier"),
    ("a.c", "int part;", "none of the files has a main program"),
    ("a.c", "int omp_get_thread_num(void);\n" + MAIN.format("return omp_get_thread_num();"), "--cflags -fopenmp"),
    ("a.c", MAIN.format("return missing;"), None),
    ("a.c", MAIN.format("MPI_Barrier(MPI_COMM_WORD);"), None),
    ("a.c", "void helper(void);" + MAIN.format("helper();"), None),
    ("a.f90", FORTRAN.format("use mpi_f08", "MPI_Comm_dup"), "the arguments of MPI_Comm_dup do not fit"),
    ("a.f90", FORTRAN.format("", "MPI_Barrier"), "add `use mpi`"),
    ("a.f90", FORTRAN.format("use mpi", "MPI_Barier"), "this library has no mpi_barier"),
]


def advice_in(result):
    return [line for line in result.stderr.splitlines()
            if line.startswith("mpisim: ") and "did not compile" not in line]


@pytest.mark.parametrize("name, text, advice", CASES)
def test_advice_fits_the_failure(shell, name, text, advice):
    (shell.folder / name).write_text(text)
    result = shell.mpisim("run", name)
    assert result.returncode == 2
    assert [advice in line for line in advice_in(result)] == ([True] if advice else [])


@pytest.mark.parametrize("name, text, advice", CASES[:4])
def test_clang_gets_the_same_advice(shell, name, text, advice):
    (shell.folder / name).write_text(text)
    # With the usual linker, since gold crashes as it looks for a line in clang's debug information.
    clang = {"MPISIM_CC": "clang", "MPISIM_CXX": "clang++", "COMPILER_PATH": "/usr/bin"}
    assert advice in shell.mpisim("run", name, env=clang).stderr


def test_wrapper_advises_too(shell):
    (shell.folder / "a.c").write_text("#include <math.h>\n" + MAIN.format("return tanh(argc);"))
    result = shell.mpisim("cc", "a.c", "-fno-sanitize=all")
    assert result.returncode == 1 and "tanh is in the mathematics library: put -lm" in result.stderr


def test_several_sources_get_advice(shell):
    (shell.folder / "a.c").write_text("int part;")
    (shell.folder / "b.cpp").write_text(CLASSES)
    (advice,) = advice_in(shell.mpisim("check", "a.c", "b.cpp"))
    assert "the MPI:: classes were removed" in advice


def test_missing_compiler(shell):
    for command in ("run", "cc"):
        result = shell.mpisim(command, EXCHANGE, env={"MPISIM_CC": "absent -O2"})
        assert result.returncode == 2 and "it is named in MPISIM_CC" in result.stderr
        assert "apt install gcc" in shell.mpisim(command, EXCHANGE, env={"PATH": "/absent", "MPISIM_CC": ""}).stderr
