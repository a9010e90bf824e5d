"""Large, deep and hostile runs; damaged input; the debugger."""

import os
import random
import re
import resource
import signal

import pytest
from support import DEADLOCK, EXCHANGE, ROOT, SANITIZED

MUTANTS = int(os.environ.get("MUTANTS", 25 if SANITIZED else 60))


def test_datatypes_nest_to_the_stated_depth(shell):
    program = shell.build(shell.source("""MPI_Datatype type = MPI_INT; data[0] = 7;
        for (int i = 0; i < atoi(argv[1]); i++) MPI_Type_vector(1, 1, 2, type, &type);
        MPI_Type_commit(&type);
        MPI_Sendrecv(data, 1, type, 0, 0, data + 1, 1, type, 0, 0, MPI_COMM_SELF, &status);
        printf("%d", data[1]);"""))
    assert shell.output("-n", 1, program, 1000).strip() == "7"
    assert "at most 1000 deep" in shell.run("-n", 1, program, 1001).stderr


def test_deep_queues_match_in_order(shell):
    """Each message must go to the first receive that fits it, whichever side waits."""
    shell.output("-n", 3, "--timeout", 100, shell.source("""enum { N = 3000 }; static MPI_Request all[2 * N];
        for (int round = 0; round < 5; round++) {
            for (int i = 0; i < N && rank && round < 4; i++) MPI_Send(&i, 1, MPI_INT, 0, i / 2, W);
            for (int i = 0; i < N && !rank && round == 4; i++)
                MPI_Irecv(&data[i], 1, MPI_INT, i % 2 ? 1 : MPI_ANY_SOURCE, (N - 1 - i) / 2, W, &all[i]);
            MPI_Barrier(W);
            for (int i = 0; i < N && rank == 1 && round == 4; i++) MPI_Send(&i, 1, MPI_INT, 0, i / 2, W);
            if (!rank && round == 4) MPI_Waitall(N, all, MPI_STATUSES_IGNORE);
            for (int i = 0; i < N && !rank && round == 4; i++) if (data[i] != ((N - 1 - i) ^ 1)) abort();
            for (int from = 2; from > 0 && !rank && round < 4; from--)
                for (int i = 0; i < N; i++) {
                    int wanted = round == 1 ? i : (N - 1 - i) ^ 1;
                    RECV(1, round == 2 && from == 1 ? MPI_ANY_SOURCE : from, round == 1 ? MPI_ANY_TAG : wanted / 2);
                    if (data[0] != wanted || status.MPI_SOURCE != from) abort();
                }
            MPI_Barrier(W);
        }"""))


@pytest.mark.skipif(SANITIZED, reason="it takes long there")
def test_many_ranks_with_few_files(shell):
    source = shell.source("""static int mine; mine += rank; MPI_Allreduce(&mine, data, 1, MPI_INT, MPI_SUM, W);
        if (rank == 1199) printf("%d\\n", data[0]);
        if (argc > 1 && rank == 700) *(volatile int *)0 = 1;
        MPI_Barrier(W);""")

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))

    assert shell.output("-n", 1200, source, preexec_fn=few_files) == f"{1199 * 600}\n"
    place = shell.run("-n", 1200, source, "crash").report["findings"][0]["where"][0]
    assert (place["rank"], place["file"]) == (700, "program.c")


def test_failed_write_keeps_the_old_file(shell):
    shell.output("--trace", "trace", EXCHANGE)
    (shell.folder / "old.csv").write_text("mine")

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    result = shell.mpisim("export", "-o", "old.csv", "trace", preexec_fn=little_room)
    assert result.returncode == 2 and "cannot write 'old.csv'" in result.stderr
    assert {path.name: path.read_text() for path in shell.folder.glob("old*")} == {"old.csv": "mine"}
    assert "No space left" in shell.mpisim("run", "--trace", "/dev/full", EXCHANGE).stderr


@pytest.mark.parametrize("name, comment", [("課題 1.c", "送信".encode("shift_jis")),
                                           ("моя задача.c", "посылка".encode("cp1251"))])
def test_names_and_encodings(shell, name, comment):
    (shell.folder / "a b").mkdir()
    text = DEADLOCK.read_bytes().replace(b"1, 8, MPI_COMM_WORLD);", b"1, 8, MPI_COMM_WORLD); /* " + comment + b" */")
    (shell.folder / "a b" / name).write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    errors = shell.run(f"a b/{name}").stderr
    assert f"{name}:28" in errors and "/* \ufffd" in errors


def mutants(sample, draw):
    for _ in range(MUTANTS):
        data = bytearray(sample)
        for _ in range(draw.randint(1, 4)):
            at, source = draw.randrange(len(data) + 1), draw.randrange(len(sample))
            data[at:at + draw.choice([0, 1, 9])] = draw.choice([
                b"", bytes([draw.randrange(256)]), sample[source:source + 30], b"9" * draw.randint(1, 25),
                b"\n", b"0", b"-", b"```\n", b"%n%s", b"inf"])
        yield bytes(data)


@pytest.mark.parametrize("name, sample, words", [
    ("input", re.sub(rb" *#.*", b"", (ROOT / "platforms/phi.ini").read_bytes() + b"hop_latency = 1 ns\nuplinks = 1\n"),
     ["model", "bcast", "-n", 30, "--bytes", "1M", "--platform", "input"]),
    ("input", b"[network]\ntopology = torus\nshape = 3x2x2\nengines = 2\n",
     ["model", "bcast", "-n", 9, "-N", 1, "--bytes", "1M", "--platform", "input"]),
    ("input", b"cn331:2\ncn331-mic0 slots=3 # a\nother max_slots=4\n",
     ["model", "bcast", "-n", 9, "--bytes", 8, "--platform", "phi", "--hostfile", "input"]),
    ("en.md", re.search(rb"````markdown\n(.*?)````", (ROOT / "docs/lessons.md").read_bytes(), re.S)[1],
     ["learn", "--list", "./"]),
    (None, b"rbcqab", ["run", "--replay"]),
    (None, b"m1048577:1048578,c1048576:1", ["run", "--pick"]),
], ids=["platform", "torus", "hosts", "lesson", "replay", "pick"])
def test_damaged_input_is_read_or_refused(shell, name, sample, words):
    (shell.folder / "exchange.c").write_text("if (rank == 0)\nMPI_Finalize")
    (shell.folder / "solution.c").write_text("")
    program, statuses = [] if name else [shell.build(EXCHANGE)], set()
    for data in [sample, *mutants(sample, random.Random(2))]:
        if name:
            (shell.folder / name).write_bytes(data)
        result = shell.mpisim(*words, *([] if name else [os.fsdecode(data.replace(b"\0", b""))]), *program)
        assert result.returncode == 0 or (result.returncode == 2 and result.stderr.startswith("mpisim: ")), (
            data, result.stderr)
        statuses.add(result.returncode)
    assert 2 in statuses and (0 in statuses or "--replay" in words)


@pytest.mark.skipif(SANITIZED, reason="the leak checker cannot run under a debugger")
def test_one_rank_in_gdb(shell):
    source = shell.source(
        'if (rank == 0) { data[0] = 41; SEND(1, 1, 0); RECV(1, 1, 0); printf("got %d\\n", data[0]); }\n'
        "else { RECV(1, 0, 0); SEND(1, 0, 0); }")
    result = shell.run("--gdb", 1, source,
                       input="break PMPI_Send\ncontinue\ndelete\nshell sleep 1.5\n"
                             "print data[0]\nset var data[0] = 42\ncontinue\n")
    assert "= 41" in result.stdout and "got 42" in result.stdout \
        and result.verdict == "ok" and result.report["repeatable"]
    assert shell.run("--gdb", 1, source, input="quit\n").verdict == "interrupted"


@pytest.mark.skipif(SANITIZED, reason="valgrind cannot run a sanitized program")
def test_ranks_under_valgrind(shell):
    program = shell.build(shell.source(
        "int *few = malloc(4); if (rank) few[1] = 0; MPI_Bcast(data, 9, MPI_INT, 0, W); free(few);"))
    result = shell.run("valgrind", "-q", program)
    assert result.verdict == "ok" \
        and re.findall(r"== (Invalid \w+|Conditional|Syscall|Use of)", result.stderr) == ["Invalid write"]


def test_mpiexec_starts_a_program_that_has_no_mpi(shell):
    result = shell.mpisim("mpiexec", "-np", 3, "sh", "-c", "echo here; exit 5")
    assert (result.returncode, result.stdout) == (5, "here\n" * 3)


def test_forked_ranks_are_whole_processes(shell):
    """The C library must know each one's own id, and nothing of how it was started may show."""
    output = shell.output("-n", 70, shell.source("""clockid_t clock; pthread_getcpuclockid(pthread_self(), &clock);
        pid_t parent = getppid(); MPI_Bcast(&parent, 1, MPI_INT, 0, W);
        printf("%d %d %d\\n", ~(clock >> 3) == getpid(), parent == getppid(), \
!getenv("LD_BIND_NOW") && !getenv("MPISIM_BULK_FORK"));"""))
    assert output == "1 1 1\n" * 70
