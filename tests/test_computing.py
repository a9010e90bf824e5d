"""What computing costs in virtual time: instructions, library routines, and programs with no counter."""

import platform
import re

import pytest
from support import BUILD, MPISIM, ROOT, SANITIZED, needs

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="elsewhere only blocks are counted")
counts_instructions = pytest.mark.skipif(SANITIZED, reason="a sanitized program counts blocks")
# A sanitized library needs gcc's runtime.
COMPILERS = ["gcc"] if SANITIZED else ["gcc", "clang"]
compilers = pytest.mark.parametrize("compiler", COMPILERS)

TIMED = """#include <math.h>
#define TIME(work) do { double start = MPI_Wtime(); work; printf("%.3f\\n", (MPI_Wtime() - start) * 1e6); } while (0)
"""
# Only the library costs anything.
LIBRARY_ONLY = """[computing]
instruction = 0
copied_byte = 1 ns
scanned_byte = 2 ns
sorting_step = 3 ns
random = 4 us
exponential = 5 us
trigonometric = 6 us
power = 7 us
array_element = 8 ns
matmul_step = 9 ns
"""


def times_us(output):
    return [float(word) for word in output.split()]


@counts_instructions
@compilers
def test_cost_follows_the_code_as_it_was_optimised(shell, compiler):
    source = shell.source("""TIME(add()); TIME(mix());""", TIMED + """
        int a[4096], b[4096];
        __attribute__((noinline)) void add(void) { for (int i = 0; i < 4096; i++) a[i] += b[i]; }
        #define MIX a[i] = (a[i] ^ a[i] >> 3) * 5 + b[i];
        __attribute__((noinline)) void mix(void) { for (int i = 0; i < 4096; i++) { MIX MIX MIX MIX MIX MIX } }""")
    plain, scalar, vector = (times_us(shell.output("-n", 1, "--platform", "instructions", "--cflags", flags, source,
                                                   env={"MPISIM_CC": compiler})) for flags in ("-O0", "-O1", "-O3"))
    assert plain[0] > 1.5 * scalar[0] and scalar[0] > 2.5 * vector[0]
    assert plain[1] > 3 * plain[0] and scalar[1] > 3 * scalar[0]
    # By default a basic block takes 1 ns, and an unoptimised loop has two.
    by_blocks = times_us(shell.output("-n", 1, source, env={"MPISIM_CC": compiler}))
    assert by_blocks == pytest.approx([2 * 4.096] * 2, rel=0.01)


@counts_instructions
@compilers
def test_counting_changes_no_result(shell, compiler):
    """The kernel is long enough to give way to the other rank, with vector registers in use."""
    def results(clock):
        output = shell.output("-n", 2, "--compute", clock, "--cflags", "-O3 -march=native",
                              ROOT / "bench/workloads/kernels.c", "mandelbrot", env={"MPISIM_CC": compiler})
        return sorted(line.split()[::2] for line in output.splitlines())
    assert results("counted") == results("free") != []


@pytest.mark.parametrize("compiler, options", [
    *((compiler, []) for compiler in COMPILERS), ("gcc", ["--sanitize"]),
    ("gcc", ["--cflags", "-O1 -fno-builtin -D_FORTIFY_SOURCE=2"])])
def test_c_library_is_charged_from_the_platform(shell, compiler, options):
    (shell.folder / "mine.ini").write_text(LIBRARY_ONLY)
    source = shell.source("""
        size_t bytes = 10000 * size;
        TIME(memset(one, 'x', bytes)); TIME(memcpy(other, one, bytes / 2)); TIME(sink = strlen(one));
        TIME(sink = strcmp(one, other)); TIME(qsort(data, 1024, sizeof *data, order));
        TIME(sink = rand()); TIME(sink = logf(sink)); TIME(sink = sin(sink)); TIME(sink = pow(sink, sink));""",
                          TIMED + """char one[20000], other[20000]; volatile double sink;
                          int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }""")
    output = shell.output("-n", 1, "--platform", "mine.ini", *options, source, env={"MPISIM_CC": compiler})
    assert times_us(output) == pytest.approx([10, 5, 20, 10, 30.72, 4, 5, 6, 7], abs=0.05)


def test_library_calls_are_charged_beside_a_checks_hooks(shell):
    (shell.folder / "mine.ini").write_text(LIBRARY_ONLY)
    source = shell.source("TIME(memset(data, 1, 10000 * size));", TIMED)
    output = shell.output("-n", 1, "--platform", "mine.ini", "--replay", "r", source)
    assert times_us(output) == pytest.approx([10], abs=0.05)


def test_fortran_intrinsics_are_charged_from_the_platform(shell):
    (shell.folder / "mine.ini").write_text(LIBRARY_ONLY)
    (shell.folder / "p.f90").write_text("""use mpi
        double precision :: a(40, 50), b(50, 60), c(40, 60), t(4)
        call MPI_Init(i); b = 1
        t(1) = MPI_Wtime(); call random_number(a)
        t(2) = MPI_Wtime(); c = matmul(a, b)
        t(3) = MPI_Wtime(); a(1, :) = sum(b, i + 2)
        t(4) = MPI_Wtime(); print *, (t(2:) - t(:3)) * 1e6
        call MPI_Finalize(i)
        end""")
    assert times_us(shell.output("-n", 1, "--platform", "mine.ini", "p.f90")) == pytest.approx(
        [2000 * 4, 120000 * 0.009, 3000 * 0.008], rel=0.02)


@compilers
def test_optimised_polling_loop_may_count_but_not_compare(shell, compiler):
    source = shell.source("""int done = 0; static volatile int polls;
        MPI_Irecv(data, 1, MPI_INT, 0, 0, W, &request);
        while (!done && ++polls < 200000 * size) MPI_Test(&request, &done, &status);
        MPI_Cancel(&request); MPI_Wait(&request, &status);""")
    endless = shell.source("""int done = 0; static volatile int polls;
        MPI_Irecv(data, 1, MPI_INT, 0, 0, W, &request);
        for (; !done; polls++) MPI_Test(&request, &done, &status);""", name="endless.c")
    options = ["-n", 1, "--poll-budget", 10000, "--timeout", 20, "--cflags", "-O2"]
    assert shell.run(*options, source, env={"MPISIM_CC": compiler}).verdict == "ok"
    assert shell.run(*options, endless, env={"MPISIM_CC": compiler}).verdict == "deadlock"


def test_bad_cost_is_refused(shell):
    (shell.folder / "mine.ini").write_text("[computing]\npower = 3 GHz\n")
    result = shell.mpisim("run", "--platform", "mine.ini", shell.source(""))
    assert result.returncode == 2 and "mine.ini:2: power takes a time such as 100 ps" in result.stderr


def foreign(shell, body):
    """Built as for another MPI with the standard's ABI, without our wrappers."""
    needs("cc")
    built = shell.command("cc", "-o", "foreign", shell.source(body, TIMED), f"-I{BUILD}/include/mpisim",
                          f"-L{BUILD}/lib/mpisim", "-lmpi_abi", *["-fsanitize=address"] * SANITIZED)
    assert built.returncode == 0, built.stderr
    return "./foreign"


WORK = "for (volatile int i = 0; i < 3000000; i++) continue"


def test_program_with_a_timer_and_no_counter_is_measured(shell):
    """Rank 1 reads no clock, and may have finished before rank 0 first does."""
    program = foreign(shell, f"MPI_Barrier(W); if (rank) {{ {WORK}; MPI_Barrier(W); }} else TIME(MPI_Barrier(W));")
    result = shell.run(program)
    assert times_us(result.stdout)[0] > 100
    assert result.stderr.count("not repeatable") == 1 and not result.report["repeatable"]
    for result in shell.run("--compute", "free", program), shell.check(program):
        assert result.report["repeatable"] and "measured" not in result.stderr


def test_a_measured_rank_computes_nothing_while_it_waits(shell):
    """Rank 0 computes in many short stretches, and rank 1 waits for each."""
    body = """double outside = 0;
        for (int turn = 0; turn < 2000; turn++) {
            double start = MPI_Wtime();
            for (volatile int i = 0; rank == 0 && i < 30000; i++) continue;
            outside += MPI_Wtime() - start;
            MPI_Barrier(W);
        }
        printf("%d %f\\n", rank, outside);"""
    result = shell.run("--compute", "measured", shell.source(body))
    busy = {int(rank): float(seconds) for rank, seconds in map(str.split, result.stdout.splitlines())}
    assert busy[0] > 3 * busy[1], busy


def test_program_with_neither_is_measured_only_for_scale(shell):
    program = foreign(shell, WORK + ";")
    result = shell.run(program)
    assert result.report["repeatable"] and result.report["virtual_seconds"] < 1e-5 and result.stderr == ""
    result = shell.mpisim("scale", "--ranks", "1,2", "--csv", "times.csv", program)
    assert result.stderr.count("not repeatable") == 1
    assert float((shell.folder / "times.csv").read_text().splitlines()[1].split(",")[1]) > 1e-4


def test_offloading_costs_what_its_lesson_says(shell):
    output = shell.output("--platform", "phi", "-host", "cn331:1,cn331-mic0:1", "-n", 2, ROOT / "examples/ru/offload.c")
    host, card, offloaded = (int(us) for us in re.findall(r"takes (\d+) us", output))
    assert card / host == pytest.approx(2, abs=0.1) and offloaded - card == pytest.approx(300, abs=10)


def test_scale_finds_the_serial_share_of_a_makefile_build(shell):
    """The serial part is in an archive, and the parallel part is not."""
    loop = "for (int i = 0; i < steps; i++) sink += sin(i);"
    (shell.folder / "setup.c").write_text(
        f"#include <math.h>\nextern volatile double sink;\nvoid set_up(int steps) {{ {loop} }}\n")
    shell.source(f"""
        if (rank == 0) set_up(100000);
        MPI_Barrier(W);
        int steps = 800000 / size;
        {loop}
        MPI_Barrier(W);""", "#include <math.h>\nvolatile double sink; void set_up(int);")
    (shell.folder / "Makefile").write_text(
        f"CC = '{MPISIM}' cc\nCFLAGS = -O2\nLDLIBS = -lm\nprogram: program.o libsetup.a\n"
        "libsetup.a: setup.o\n\tar rcs $@ $^\n")
    built = shell.command("make", env={"MAKEFLAGS": ""})
    assert built.returncode == 0, built.stderr
    result = shell.mpisim("scale", "./program")
    assert "repeatable" not in result.stderr
    assert float(re.search(r"alpha = ([\d.]+)", result.stdout)[1]) == pytest.approx(1 / 8, rel=0.1)
