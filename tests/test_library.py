"""The self-checking programs in library/, on both devices."""

import re

import pytest
from support import BUILD, FINDS_LEAKS, MPICH, ROOT, SANITIZED, algorithms, needs, thinned

CASES = {f"{source.stem}.{name}": (ranks, BUILD / "tests" / source.stem, name)
         for source in sorted((ROOT / "tests/library").glob("*.c"))
         for name, ranks in re.findall(r"^CASE\((\w+), (\d+)\)", source.read_text(), re.M)}
LIGHT_CASES = [case for case in CASES if "2_gib" not in case]


def passes(shell, case, *options, arguments=(), **settings):
    ranks, program, name = CASES[case]
    output = shell.output("-n", ranks, "--timeout", 150, "--compute", "free", *options, program, name, *arguments,
                          **settings)
    assert output.endswith(f"{name} passed\n")
    return output


@pytest.mark.parametrize("case", LIGHT_CASES if SANITIZED else CASES)
def test_case(shell, device, case):
    passes(shell, case, *device, env={} if device else FINDS_LEAKS)


@pytest.mark.skipif(SANITIZED, reason="the plain build counts the same calls")
def test_every_function_is_called_by_a_case(shell):
    """The dynamic linker logs each function when it is first called."""
    called = {"MPI_Init", "MPI_Abort"}  # by every program of test_findings.py, and by one of them
    for case in LIGHT_CASES:
        passes(shell, case, "-x", "LD_DEBUG=bindings", "-x", f"LD_DEBUG_OUTPUT={shell.temporary}/log")
        for log in shell.temporary.iterdir():
            called |= set(re.findall(r"symbol `(MPI_\w+)'", log.read_text()))
            log.unlink()
    table = set(re.findall(r'"(MPI_\w+)"', (BUILD / "generated/function_table.c").read_text()))
    assert table - called == set()


def test_every_function_of_the_standard_has_both_names(shell):
    exported = set(shell.command("nm", "-D", "--defined-only", BUILD / "lib/mpisim/libmpi_sim.so").stdout.split())
    standard = (ROOT / "tests/mpi-functions.txt").read_text().split()
    assert len(standard) == 674  # the 664 of MPI 5.0, and 10 that MPI 3.0 removed
    assert not [name for name in standard if not {name, "P" + name} <= exported]


@pytest.mark.parametrize("case", thinned([case for case in LIGHT_CASES
                                          if "properties" not in case and not (SANITIZED and "are_reused" in case)], 2))
def test_case_in_another_order_and_traced(shell, case):
    passes(shell, case, "--seed", 7, "--trace", "trace")
    assert "no error was found" in shell.mpisim("view", "trace").stdout


@pytest.mark.parametrize("collective, algorithm", [pair for pair in algorithms() if "neighbor" not in pair[0]])
def test_algorithm_matches_the_reference(shell, device, collective, algorithm):
    if SANITIZED and device:
        pytest.skip("the algorithm's code is the same on both devices")
    passes(shell, f"collective_properties.{collective}", *device, "--algorithm", f"{collective}={algorithm}",
           arguments=[len(algorithm) + len(device)])


@pytest.mark.parametrize("collective", sorted({name for name, _ in algorithms() if "neighbor" not in name}))
def test_collective_needs_no_buffering(shell, collective):
    passes(shell, f"collective_properties.{collective}", "--eager-limit", 0, "--seed", 3, arguments=[99])


def test_rounding_depends_on_the_algorithm_and_not_the_device(shell):
    digests = set()
    for algorithm in ("recursive-doubling", "rabenseifner", "ring"):
        simulated, real = (passes(shell, "reductions.rounding_is_the_same_on_every_rank", *device,
                                  "--algorithm", f"allreduce={algorithm}") for device in ([], ["--real"]))
        assert simulated == real
        digests.add(real)
    assert len(digests) > 1


@pytest.mark.parametrize("case", thinned([case for case in LIGHT_CASES if case.startswith("point_to_point")], 3))
def test_case_over_tcp(shell, case):
    needs("TCP on loopback")
    passes(shell, case, "--real", env={"UCX_TLS": "tcp,self", "UCX_NET_DEVICES": "lo"})


@pytest.mark.skipif(not SANITIZED, reason="it is for the leak checker")
@pytest.mark.parametrize("case", [case for case in LIGHT_CASES if case.startswith("point_to_point")][::6])
def test_real_device_leaks_nothing(shell, case):
    passes(shell, case, "--real", env=FINDS_LEAKS)


PORTABLE = ["large_counts", "persistent", "sessions"]


@pytest.mark.skipif(SANITIZED, reason="MPICH and the sanitizers do not mix")
@pytest.mark.parametrize("name", PORTABLE)
def test_newer_calls_mean_the_same_on_mpich(shell, name):
    """Our executable runs on MPICH, and one built with MPICH's header runs here."""
    needs("MPICH")
    sources = [ROOT / "tests/library" / source for source in (f"{name}.c", "harness.c")]
    built = shell.command(MPICH / "bin/mpicc_abi", *sources, "-o", "theirs", env={"MPICH_CC": "gcc"})
    assert built.returncode == 0, built.stderr
    for ranks, ours, case in (CASES[case] for case in LIGHT_CASES if case.startswith(f"{name}.")):
        assert shell.output("-n", ranks, "theirs", case) == f"{case} passed\n"
        result = shell.command(MPICH / "bin/mpiexec", "-launcher", "fork", "-localhost", "127.0.0.1", "-n", ranks,
                               ours, case,
                               env={"LD_LIBRARY_PATH": str(MPICH / "lib"), "UCX_TLS": "sm,self", "FI_PROVIDER": "shm"})
        assert result.stdout == f"{case} passed\n", result.stderr


MALLINFO = """#include <malloc.h>
#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif"""


def test_huge_type_takes_no_memory(shell):
    assert int(shell.output("-n", 1, shell.source("""
        MPI_Datatype column, plane;
        size_t before = mallinfo2().uordblks;
        MPI_Type_vector(1 << 30, 1, 2, MPI_INT, &column);
        MPI_Type_contiguous(1000, column, &plane);
        MPI_Type_commit(&plane);
        printf("%zu", (size_t)mallinfo2().uordblks - before);""", MALLINFO))) < 4096


def test_duplicate_of_the_world_costs_the_same_for_any_size(shell):
    source = shell.source("""
        MPI_Comm copies[100];
        MPI_Comm_dup(W, copies);
        size_t before = mallinfo2().uordblks;
        for (int i = 1; i < 100; i++) MPI_Comm_dup(W, &copies[i]);
        if (rank == 0) printf("%zu", (size_t)mallinfo2().uordblks - before);""", MALLINFO)
    few, many = (int(shell.output("-n", ranks, source)) for ranks in (2, 64))
    assert many <= few + 99 * 32
