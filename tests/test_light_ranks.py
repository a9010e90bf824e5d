"""Light ranks give what processes give. test_examples.py holds the examples to that."""

import os
import re

import pytest
from rank_kinds import agreed, outcome
from support import BUILD, MPISIM, PLAIN, ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizers need a process for each rank")

PROGRAMS = ROOT / "tests/light"
CASE = re.compile(r"^CASE\((\w+), (\d+)\)", re.M)
LIBRARY = [source for source in sorted((ROOT / "tests/library").glob("*.c"))
           if source.stem not in ("harness", "threads", "processes")]
RANDOM_PROGRAMS = int(os.environ.get("RANDOM_PROGRAMS", 40))


@pytest.mark.parametrize("source", LIBRARY, ids=lambda path: path.stem)
def test_library(shell, source):
    for name, ranks in CASE.findall(source.read_text()):
        if "2_gib" not in name:
            got = agreed(shell, "-n", ranks, "--compute", "free", BUILD / "tests" / source.stem, name, env=PLAIN)
            assert got["output"].endswith(f"{name} passed\n")


def test_random_programs(shell):
    program = shell.build(ROOT / "tests/random/programs.c", "-O2")
    for ranks, options in [(3, []), (8, ["--seed", 5, "--platform", "cluster", "-N", 2])]:
        got = agreed(shell, "-n", ranks, *options, "--trace", "trace", program, ranks * RANDOM_PROGRAMS,
                     RANDOM_PROGRAMS // 2, env=PLAIN, patience=3000)
        assert len(set(got["output"].splitlines())) == RANDOM_PROGRAMS // 2


def test_many_ranks(shell):
    source = PROGRAMS / "many_ranks.c"
    program = shell.build(source, ROOT / "tests/library/harness.c", "-O1")
    for name, ranks in CASE.findall(source.read_text()):
        assert agreed(shell, "-n", ranks, "--compute", "free", program, name, env=PLAIN)["output"] == f"{name} passed\n"


@pytest.mark.parametrize("options", [[], ["--tag-output"]], ids=["plain", "tagged"])
def test_c_library_state(shell, options):
    program = shell.build(PROGRAMS / "own_state.c", "-lm")
    got = agreed(shell, "-n", 4, *options, program, "-ab", "x,y", "-n", 5, input="42", env=PLAIN)
    assert "3: exit handler, 8" in got["output"] and "0: 100 1 42 1" in got["output"]
    assert got["left-open-2"] == b"2"


@pytest.mark.parametrize("name, shown", [("own_state.cpp", "thrown by 1 ff 0.333\n"), ("own_state.f90", " 3.00000")])
def test_other_languages(shell, name, shown):
    assert shown in agreed(shell, "-n", 3, PROGRAMS / name)["output"]


def kind_of(shell, ranks, *words, **options):
    return shell.run("-n", ranks, *words, **options).report["rank_kind"]


def test_larger_jobs_are_light_if_that_is_safe(shell):
    program = shell.build(ROOT / "bench/workloads/hello.c")
    assert [kind_of(shell, ranks, program, env=PLAIN) for ranks in (15, 16)] == ["process", "light"]
    assert kind_of(shell, 16, program, command="check", env=PLAIN) == "process"
    for call in ['chdir("/")', "fork", "signal(SIGUSR1, SIG_IGN)", 'setenv("A", "B", 1)']:
        program = shell.build(shell.source(f"if (argc > 5) {call}{'' if '(' in call else '()'};"))
        assert kind_of(shell, 16, program, env=PLAIN) == "process"
        refused = shell.mpisim("run", "-n", 30000, program, env=PLAIN)
        assert refused.returncode == 2 and f"it uses {call.split('(')[0]}" in refused.stderr


def test_too_many_ranks_are_refused(shell):
    refused = shell.mpisim("run", "-n", 250001, ROOT / "bench/workloads/hello.c")
    assert refused.returncode == 2 and "250000" in refused.stderr


MISTAKES = {
    "null pointer": "if (rank == 5) *(volatile int *)0 = 1;",
    "endless recursion": "if (rank == 5) data[0] = deeper(0);",
    "array past the stack": "if (rank == 5) data[0] = large();",
    "sent pointer": """int *volatile own = malloc(4), *other; *own = rank;
        MPI_Sendrecv((void *)&own, 8, MPI_BYTE, rank ^ 1, 0, &other, 8, MPI_BYTE, rank ^ 1, 0, W, &status);
        if (rank == 5) printf("%d", *other);""",
    "wild write": "int *volatile block = malloc(40); if (rank == 5) block[1000000] = 1;",
    "double free": "void *volatile block = malloc(9); free(block); if (rank == 5) free(block);",
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_crash_is_explained_by_processes(shell, mistake):
    program = shell.build(shell.source(
        f'printf("%d before\\n", rank); MPI_Barrier(W);\n{MISTAKES[mistake]} MPI_Barrier(W);',
        """int deeper(int n) { volatile int a[50] = {n}; return deeper(n + 1) + a[0]; }
        int large(void) { volatile char a[20 << 20]; a[0] = 1; return a[0]; }"""), "-w", "-g")
    (_, wanted), (used, got) = (outcome(shell, kind, "-n", 16, program, env=PLAIN) for kind in ("process", "auto"))
    assert (used, got["report"]["verdict"]) == ("process", "crash")
    assert (got["output"], got["status"]) == (wanted["output"], wanted["status"])
    assert got["report"]["findings"][0]["where"] == wanted["report"]["findings"][0]["where"]


def test_overrun_of_a_block_is_not_passed_over(shell):
    program = shell.build(shell.source("char *volatile text = malloc(8); if (rank == 5) memset(text, 1, 64);"), "-w")
    assert kind_of(shell, 16, program, env=PLAIN) == "process"


def test_run_that_changed_a_file_is_not_repeated(shell):
    result = shell.run("-n", 16, shell.source("""
        if (rank == 5) { FILE *log = fopen("log", "a"); fputs("once", log); fclose(log); *(volatile int *)0 = 1; }
        MPI_Barrier(W);"""))
    assert (result.verdict, (shell.folder / "log").read_text()) == ("crash", "once")


@pytest.mark.parametrize("body, verdict", [
    ("MPI_Recv(&size, 1, MPI_INT, (rank + 1) % size, 0, W, &status);", "deadlock"),
    ("if (rank == 3) MPI_Abort(W, 7); MPI_Barrier(W);", "abort"),
    ("if (rank == 3) exit(1); MPI_Barrier(W);", "lifecycle"),
    ("MPI_Send(&size, 1, MPI_INT, rank + 1, 0, W);", "invalid-argument"),
    ("for (int flag = rank; !flag;) MPI_Iprobe(1, 0, W, &flag, &status);", "deadlock")])
def test_endings(shell, body, verdict):
    got = agreed(shell, "-n", 5, "--poll-budget", 20000, "--trace", "trace", shell.build(shell.source(body)), env=PLAIN)
    assert got["report"]["verdict"] == verdict


def test_time_limit_shows_where_ranks_are(shell):
    result = shell.run("-n", 3, "--rank-kind", "light", "--timeout", 0.5, shell.source(
        "for (volatile long i = 0; rank == 1; i++); MPI_Barrier(W);"))
    assert (result.verdict, result.report["rank_kind"]) == ("timeout", "light") and "MPI_Barrier" in result.stderr


def test_memory_of_a_rank_does_not_grow_with_the_job(shell):
    program = shell.build(ROOT / "bench/workloads/objects.c", "-O1")
    script = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    few, many = (int(shell.command("python3", "-c", script, MPISIM, "run", "-n", ranks, program,
                                   env=PLAIN).stdout.split()[-1]) for ranks in (500, 2000))
    assert many < 4.5 * few
