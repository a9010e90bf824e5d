"""Ranks behave as processes, runs repeat, and nothing outlives an ending."""

import os
import signal

import pytest
from support import MPISIM, is_alive, wait_until

ARRIVALS = """
    srand(time(NULL));
    if (rank) SEND(1, 0, 0);
    for (int i = 1; i < size && !rank; i++) { RECV(1, MPI_ANY_SOURCE, 0); printf("%d ", status.MPI_SOURCE); }
    printf("| %d %d %.9f\\n", rank, rand(), MPI_Wtime());"""


def test_same_seed_repeats_byte_for_byte_and_others_differ(shell):
    program, orders = shell.build(shell.source(ARRIVALS)), set()
    for seed in range(6):
        first, second = (shell.output("-n", 5, "--seed", seed, "--trace", name, program) for name in "ab")
        assert first == second and (shell.folder / "a").read_bytes() == (shell.folder / "b").read_bytes()
        orders |= {line.split("|")[0] for line in first.splitlines()}
    assert len(orders) > 3


def test_trace_of_a_source_file_repeats(shell):
    source = shell.source(ARRIVALS)
    assert len({shell.output("--trace", name, source) for name in "ab"}) == 1
    assert (shell.folder / "a").read_bytes() == (shell.folder / "b").read_bytes()


def test_sleep_is_virtual(shell):
    assert 86400 <= shell.run(shell.source("sleep(86400);")).report["virtual_seconds"] < 86401


def test_computing_costs_in_proportion(shell):
    source = shell.source("for (volatile int i = atoi(argv[1]); i > 0; i--) continue;")
    short, long = (shell.run(source, steps).report["virtual_seconds"] for steps in (100000, 1000000))
    assert 9.5 < long / short < 10.5
    assert shell.run("--compute", "free", source, 1000000).report["virtual_seconds"] < short / 10


def test_arguments_input_stack_and_status(shell, device):
    result = shell.run(*device, "-x", "WORD=a b", shell.source("""
        volatile char large[7 << 20];
        large[0] = 1;
        int read = scanf("%d", data);
        printf("%d %d %d %s %s\\n", rank, read, data[0], argv[1], getenv("WORD"));
        MPI_Finalize();
        exit(rank * 5);"""), "--real ; $x", input="17\n")
    assert sorted(result.stdout.splitlines()) == ["0 1 17 --real ; $x a b", "1 -1 0 --real ; $x a b"]
    assert result.returncode == 5


def test_executable_started_directly_is_one_rank(shell):
    program = shell.build(shell.source('printf("%d of %d\\n", rank, size); if (argc > 1) RECV(1, 0, 0);'))
    assert shell.command(program).stdout == "0 of 1\n"
    stuck = shell.command(program, "stuck")
    assert stuck.returncode == 3 and "error[deadlock]" in stuck.stderr


def test_several_programs_form_one_job(shell, device):
    body = 'int *app, set; MPI_Comm_get_attr(W, MPI_APPNUM, &app, &set); printf("%s%d/%d\\n", "{}", *app, size);'
    first, second = (shell.source(body.format(name), name=f"{name}.c") for name in "ab")
    output = shell.output(*device, "--tag-output", "-n", 1, first, ":", "-n", 2, second)
    assert sorted(output.splitlines()) == ["[0] a0/3", "[1] b1/3", "[2] b1/3"]


def test_simulated_run_never_loads_ucx(shell, device):
    maps = shell.output(*device, "-n", 1, shell.source("""char command[99];
        sprintf(command, "cat /proc/%d/maps /proc/%d/maps", getpid(), getppid());
        if (system(command)) abort();"""))
    assert "libmpi_sim" in maps and ("libucp" in maps) == ("libpmix" in maps) == bool(device)


def test_rank_that_waits_for_anothers_pipe_lends_its_turn(shell):
    os.mkfifo(shell.folder / "pipe")
    result = shell.run(shell.source('close(open("pipe", rank ? O_WRONLY : O_RDONLY));'))
    assert (result.returncode, result.report["repeatable"]) == (0, False)


def start_endless_job(shell, words, **options):
    job = shell.start(MPISIM, "run", *words, shell.source("""
        MPI_Barrier(W);
        printf("%d %d\\n", rank, getpid());
        MPI_Barrier(W);
        if (rank == 0) { puts("ready"); RECV(1, 1, 6); }
        for (;;) continue;"""), **options)
    lines = [job.stdout.readline().split() for _ in range(3)]
    return job, [int(line[1]) for line in sorted(lines)[:2]]


def check_nothing_is_left(shell, pids):
    wait_until(lambda: not any(is_alive(pid) for pid in pids))
    assert [path.name for path in shell.folder.iterdir()] == ["program.c"]
    assert not list(shell.temporary.iterdir())
    with open("/proc/sysvipc/shm") as segments:
        assert not [line for line in list(segments)[1:] if int(line.split()[4]) in pids]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_says_where_each_rank_is(shell, device, number):
    job, pids = start_endless_job(shell, device)
    wait_until(lambda: int(open(f"/proc/{pids[1]}/stat").read().split()[13]) > 30)
    job.send_signal(number)
    errors = job.communicate(timeout=30)[1]
    assert job.returncode == 128 + number
    assert "waits for a message from rank 1 with tag 6" in errors and "in its own code" in errors
    check_nothing_is_left(shell, pids)


def test_killed_rank_ends_the_job_and_is_named(shell, device):
    job, pids = start_endless_job(shell, device)
    os.kill(pids[1], signal.SIGKILL)
    assert "rank 1 died of signal 9" in job.communicate(timeout=30)[1] and job.returncode == 3
    check_nothing_is_left(shell, pids)


def test_killed_launcher_takes_its_ranks(shell, device):
    job, pids = start_endless_job(shell, device)
    job.kill()
    job.communicate(timeout=30)
    check_nothing_is_left(shell, pids)


def test_trace_outlives_a_killed_process_group(shell, device):
    job, pids = start_endless_job(shell, [*device, "--trace", "trace"], start_new_session=True)
    os.killpg(job.pid, signal.SIGKILL)
    errors = job.communicate(timeout=30)[1]
    assert "mpisim itself was killed" in errors and "program.c:" in errors and "deadlock" not in errors
    story = shell.mpisim("export", "--format", "text", "-o", "-", "trace").stdout
    assert "calls MPI_Barrier" in story and f"has printed: 1 {pids[1]}" in story
    (shell.folder / "trace").unlink()
    check_nothing_is_left(shell, pids)


def test_what_a_rank_forked_ends_too(shell, device):
    pids = shell.output(*device, shell.source('int child = fork(); if (!child) pause(); printf("%d\\n", child);'))
    check_nothing_is_left(shell, [int(pid) for pid in pids.split()])


def test_closed_output_ends_the_run_quietly(shell, device):
    with shell.start(MPISIM, "run", *device, shell.source('for (;;) puts("again");')) as job:
        job.stdout.readline()
        job.stdout.close()
        assert (job.stderr.read(), job.wait(30)) == ("", 128 + signal.SIGPIPE)


def test_broken_pipe_of_a_ranks_own_is_its_crash(shell):
    result = shell.run(shell.source("if (rank == 1 && !pipe(data) && !close(data[0])) return write(data[1], data, 1);"))
    assert result.verdict == "crash" and "rank 1 died of signal 13 (SIGPIPE)" in result.stderr


def test_time_limit_is_no_deadlock(shell, device):
    result = shell.run(*device, "--timeout", 2, shell.source("if (rank) for (;;) continue; RECV(1, 1, 0);"))
    assert (result.returncode, result.verdict, result.report["complete"]) == (124, "timeout", False)
