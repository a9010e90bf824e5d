"""Threads in virtual time, their deadlocks and findings, and how they are shown."""

import csv
import io
import os
import re

import pytest
from support import MPISIM, PLAIN, ROOT, SANITIZED, thinned

CASES = sorted((ROOT / "tests/cases/threads").glob("*"))[::1 if os.environ.get("THREAD_CASES") == "all" else 2]
LESSON = ROOT / "lessons/19-threads"
OPENMP = ["--cflags", "-fopenmp"]
HEADERS = "#include <omp.h>\n#include <semaphore.h>\n"
WORK = "static void work(long count) { for (volatile long i = 0; i < count; i++) continue; }\n"
DYNAMIC = r"""
    #pragma omp parallel for schedule(dynamic) num_threads(3)
    for (int i = 0; i < 12; i++) {
        work(3000 * (i % 4 + rank));
        #pragma omp critical
        printf("%d %d %d %.9f\n", rank, i, omp_get_thread_num(), omp_get_wtime());
    }
    MPI_Barrier(W);"""
EVEN_SHARES = r"""
    #pragma omp parallel for
    for (int i = 0; i < 16 / size; i++) work(1000000);
    MPI_Barrier(W);"""


@pytest.mark.parametrize("case", thinned(CASES, 4), ids=lambda case: case.stem)
def test_case(shell, case):
    if SANITIZED and re.search("never-set|freed-by-another-thread|is-cancelled", case.stem):
        pytest.skip("needs the plain build's heap, fills and stack")
    result = shell.command(ROOT / "tests/score-cases", "check", case, env={"MPISIM": str(MPISIM)})
    assert result.returncode == 0, result.stdout


def test_openmp_gives_what_libgomp_gives(shell):
    program = shell.build(ROOT / "tests/threads/constructs.c", "-fopenmp")
    expected = shell.command(program).stdout
    assert len(expected.splitlines()) == 4
    for seed in range(3):
        result = shell.run("-n", 1, "--seed", seed, program)
        assert (result.stdout, result.report["repeatable"]) == (expected, True)
    checked = shell.check("-n", 1, "--max-executions", 3, program)
    assert (checked.stdout, checked.verdict) == (expected, "ok")


def test_a_seed_gives_one_output_and_one_trace(shell):
    program = shell.build(shell.threaded_source(DYNAMIC, HEADERS + WORK), "-fopenmp")
    runs = [(shell.output("--seed", seed, "--trace", "t", program), (shell.folder / "t").read_bytes())
            for seed in (0, 0, 0, 0, 5, 5)]
    assert len(set(runs)) == 2 and runs[0] == runs[3] and runs[4] == runs[5]
    assert {line.split()[2] for line in runs[0][0].splitlines()} == {"0", "1", "2"}


def test_a_team_runs_under_the_programs_own_sanitizer(shell):
    source = shell.threaded_source(EVEN_SHARES, WORK)
    result = shell.run("--cflags", "-fopenmp -fsanitize=address", source, env={"LSAN_OPTIONS": "detect_leaks=0"})
    assert (result.verdict, result.report["repeatable"]) == ("ok", True)


def test_fortran_team_repeats(shell):
    outputs = {shell.output(*OPENMP, ROOT / "tests/threads/team.f90") for _ in range(2)}
    assert len(outputs) == 1
    assert [set(owners) for owners in re.findall(r"owners (\d+) counted 12", *outputs)] == [set("012")] * 2


@pytest.mark.parametrize("name, directive", [("a.f90", "!$omp parallel &\n!$omp shared(i)"),
                                             ("a.f", "C$OMP PARALLEL\nC$OMP& SHARED(I)")])
def test_a_fortran_directive_is_cited_by_its_first_line(shell, name, directive):
    (shell.folder / name).write_text(f"      use mpi\n      call MPI_Init(i)\n{directive}\n      print *, i\n"
                                     "!$omp end parallel\n      call MPI_Finalize(i)\n      end\n")
    assert re.search(rf"{name}:3 .*\n *starts threads here", shell.check("-n", 1, *OPENMP, name).stderr)


def test_threads_overlap_as_far_as_they_have_cores(shell):
    program = shell.build(shell.threaded_source(EVEN_SHARES, WORK), "-fopenmp")

    def seconds(ranks, per_node, *options):
        return shell.run("--platform", "k", "-n", ranks, "-N", per_node, *options, program).report["virtual_seconds"]
    pure = seconds(16, 8)
    assert seconds(4, 2) == pytest.approx(pure, rel=0.05)
    assert seconds(4, 2, "-x", "OMP_NUM_THREADS=1") == pytest.approx(4 * pure, rel=0.05)
    assert seconds(4, 4, "-x", "OMP_NUM_THREADS=4") == pytest.approx(2 * pure, rel=0.1)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_switching_leaves_each_thread_its_own_cores(shell):
    source = shell.threaded_source(r"""
        int changed = 0;
        #pragma omp parallel num_threads(3) reduction(+ : changed)
        {
            cpu_set_t own, now;
            sched_getaffinity(0, sizeof own, &own);
            for (int core = 0; omp_get_thread_num() == 2 && CPU_COUNT(&own) > 1; core++) CPU_CLR(core, &own);
            sched_setaffinity(0, sizeof own, &own);
            for (int i = 0; i < 500; i++) {
                #pragma omp barrier
                sched_getaffinity(0, sizeof now, &now);
                changed += !CPU_EQUAL(&own, &now);
            }
            #pragma omp critical
            printf("%d\n", CPU_COUNT(&now));
        }
        if (changed) MPI_Abort(W, 1);""", HEADERS + "#include <sched.h>\n")
    counts = sorted(map(int, shell.output("-n", 2, "--cflags", "-fopenmp -D_GNU_SOURCE", source).split()))
    assert counts == [1] * 2 + [len(os.sched_getaffinity(0))] * 4


def test_profile_tells_what_all_threads_do(shell):
    source = shell.threaded_source("work(1000000);" + EVEN_SHARES.replace("16 / size", "4"), WORK)
    result = shell.run("-n", 2, "-x", "OMP_NUM_THREADS=4", *OPENMP, source, command="profile")
    share = re.search(r"all 8 threads together compute for (\d+)%", result.stdout + result.stderr)
    assert share and int(share[1]) == pytest.approx(100 * 5 / 8, abs=3)


def test_sleeps_and_time_limits_are_virtual(shell):
    source = shell.threaded_source("""pthread_t t; struct timespec limit; sem_init(&never, 0, 0);
        pthread_create(&t, 0, nap, 0); clock_gettime(CLOCK_REALTIME, &limit); limit.tv_sec += 5000;
        if (!sem_timedwait(&never, &limit)) MPI_Abort(W, 1);
        pthread_join(t, 0);""", "#include <semaphore.h>\nstatic sem_t never;"
                                   "static void *nap(void *p) { sleep(3000); return p; }")
    assert shell.run(source).report["virtual_seconds"] == pytest.approx(5000)


@pytest.mark.skipif(SANITIZED, reason="cancelling a thread leaves AddressSanitizer's marks on its stack")
def test_cancelled_thread_leaves_its_wait(shell):
    shell.output(shell.threaded_source("""pthread_t t; void *result; sem_init(&never, 0, 0);
        pthread_create(&t, 0, await, 0); usleep(100); pthread_cancel(t); pthread_join(t, &result);
        if (result != PTHREAD_CANCELED) MPI_Abort(W, 1);""", "#include <semaphore.h>\nstatic sem_t never;"
                                       "static void *await(void *p) { sem_wait(&never); return p; }"))


def test_deadlock_names_each_thread_and_the_holder_of_its_lock(shell):
    result = shell.run(*OPENMP, LESSON / "turns.c")
    finding = result.report["findings"][0]
    details = {(place["rank"], *place["details"][:2]) for place in finding["where"]}
    assert finding["kind"] == "deadlock" and "holds a lock" in finding["why"]
    assert {(rank, "in thread 0", f"waits for a message from rank {1 - rank} with tag 0") for rank in (0, 1)} < details
    assert sum("critical section that thread 0 is in (since turns.c:" in wait for _, _, wait in details) == 2


def test_token_replays_an_order_of_threads(shell):
    case = ROOT / "tests/cases/threads/receive-inside-critical-section.c"
    token = shell.check(*OPENMP, case).report["findings"][0]["replay"]
    assert shell.run(*OPENMP, case).verdict == "ok"
    assert shell.run("--replay", token, *OPENMP, case).verdict == "deadlock"


@pytest.mark.parametrize("body", [
    "pthread_t t; pipe(ends); pthread_create(&t, 0, feed, 0); read(ends[0], data, 1); pthread_join(t, 0);",
    """#pragma omp parallel for ordered(1) num_threads(2)
       for (int i = 1; i < 4; i++) {
           #pragma omp ordered depend(sink: i - 1)
           data[i] = data[i - 1] + 1;
           #pragma omp ordered depend(source)
       }"""], ids=["pipe", "libgomp"])
def test_threads_that_cannot_be_scheduled_still_run(shell, body):
    source = shell.threaded_source(f"\n{body}\n", "static int ends[2];"
                                   "static void *feed(void *p) { usleep(9); write(ends[1], \"\", 1); return p; }")
    report = shell.check("-n", 1, "--max-executions", 1, *OPENMP, source).report
    assert (report["verdict"], report["repeatable"], report["complete"]) == ("ok", False, False)
    assert any("order of threads" in finding["message"] for finding in report["findings"])


def test_program_without_counters_is_scheduled_too(shell):
    program = shell.build(ROOT / "tests/cases/threads/join-before-the-send-that-it-needs.c", "-pthread")
    assert shell.run(program, env=PLAIN).verdict == "deadlock"


def test_trace_has_regions_and_waits(shell):
    shell.output("--trace", "t", *OPENMP, LESSON / "rainfall.c")
    rows = csv.DictReader(io.StringIO(shell.command(MPISIM, "export", "--format", "csv", "-o", "-", "t").stdout))
    assert {(row["rank"], row["thread"]) for row in rows if row["kind"] == "thread"} == {
        (rank, thread) for rank in "01" for thread in "01"}
    text = shell.command(MPISIM, "export", "--format", "text", "-o", "-", "t").stdout
    told = re.findall(r"Thread 1 of rank 0 (joins|waits|has stopped|leaves)", text)
    assert told == ["joins", "waits", "has stopped", "leaves"]


def test_viewer_shows_who_waits_for_which_lock(terminal):
    terminal.open(MPISIM, "view", "--step", "end", "--pane", "waits", *OPENMP, LESSON / "turns.c")
    terminal.shows("awaits lock 1 from 0.0")
    terminal.shows("thread 1, waits to enter a critical section (lock 1), which thread 0 is in")


def test_a_private_copy_is_told_from_its_original(shell):
    result = shell.check("-n", 2, *OPENMP, ROOT / "tests/cases/threads/private-copy-is-never-set.c")
    assert "private copy has no value" in result.stderr and "firstprivate" in result.stderr


def test_a_wait_names_each_holder_of_the_lock_in_turn(shell):
    body = """
    #pragma omp parallel num_threads(3)
    {
        work(3000 * omp_get_thread_num());
        #pragma omp critical
        work(20000);
    }"""
    shell.output("-n", 1, "--trace", "t", *OPENMP, shell.threaded_source(body, HEADERS + WORK))
    picture = shell.command(MPISIM, "export", "--format", "svg", "--axis", "time", "-o", "-", "t").stdout
    assert sorted(re.findall(r">awaits lock 1 from (0\.\d)<", picture)) == ["0.0", "0.0", "0.1"]
