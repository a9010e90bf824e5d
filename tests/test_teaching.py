"""What the simulator makes visible about windows, threads, files and new processes."""

import pytest
from support import WINDOW, read_trace


@pytest.mark.parametrize("opening, closing", [
    ("MPI_Win_fence(0, win);", "MPI_Win_fence(0, win);"),
    ("MPI_Win_post(other, 0, win); MPI_Win_start(other, 0, win);", "MPI_Win_complete(win); MPI_Win_wait(win);")])
def test_transfers_land_only_in_the_closing_call(shell, opening, closing):
    output = shell.output(shell.source(WINDOW + f"""int got = 0; data[1] = 7; {opening}
        PUT(1 - rank, 0); MPI_Get(&got, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, win);
        MPI_Barrier(W); sleep(rank);
        printf("early %d %d\\n", data[0], got); {closing}
        printf("late %d %d\\n", data[0], got); MPI_Win_free(&win);"""))
    assert sorted(output.splitlines()) == 2 * ["early 0 0"] + 2 * ["late 2 7"]


def test_lock_does_not_wait_for_a_target_that_computes(shell):
    output = shell.output(shell.source(WINDOW + """double start = MPI_Wtime();
        if (rank) for (volatile int i = 0; i < 1000000; i++) continue;
        else { LOCK(1); PUT(1, 0); MPI_Win_unlock(1, win); }
        MPI_Comm_rank(W, &rank);
        printf("%d %f\\n", rank, MPI_Wtime() - start); MPI_Win_free(&win);"""))
    origin, target = (float(line.split()[1]) for line in sorted(output.splitlines()))
    assert origin < target / 20


def test_timeline_tells_an_epoch_in_order(shell, device):
    source = shell.source(WINDOW + "if (rank) { LOCK(0); PUT(0, 3); MPI_Win_unlock(0, win); } MPI_Win_free(&win);")
    text = " ".join(shell.mpisim("view", *device, source).stdout.split())
    places = [text.index(sentence) for sentence in (
        "Rank 1 has the exclusive lock on rank 0's window", "Rank 1 issues MPI_Put for 4 B at byte 12",
        "Rank 1 calls MPI_Win_unlock", "Rank 1's MPI_Put (4 B) lands in rank 0's window", "Rank 1 has released")]
    assert places == sorted(places) and "for MPI_Win_" not in text


def test_collective_write_is_one_access_and_faster(shell):
    source = shell.source("""MPI_File file; MPI_Datatype mine;
        MPI_File_open(W, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        MPI_Type_vector(100, 1, size, MPI_INT, &mine); MPI_Type_commit(&mine);
        MPI_File_set_view(file, 4 * rank, MPI_INT, mine, "native", MPI_INFO_NULL);
        (argc > 1 ? MPI_File_write_all : MPI_File_write)(file, data, 100, MPI_INT, &status);
        MPI_File_close(&file);""")
    alone = shell.run("-n", 4, "--trace", "alone", source).report["virtual_seconds"]
    together = shell.run("-n", 4, "--trace", "together", source, "all").report["virtual_seconds"]
    assert together < alone / 50
    assert shell.mpisim("view", "alone").stdout.count("in 100 separate accesses") == 4
    assert shell.mpisim("view", "together").stdout.count("to the file in one access") == 1


def test_spawned_source_file_gets_lanes_and_lines(shell, device):
    shell.source("MPI_Comm parent; MPI_Comm_get_parent(&parent); MPI_Barrier(parent);", name="worker.c")
    source = shell.source("""MPI_Comm children;
        MPI_Comm_spawn("./worker", MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, W, &children, MPI_ERRCODES_IGNORE);
        MPI_Barrier(children);""")
    shell.output(*device, "-n", 1, "--trace", "trace", source)
    description, events = read_trace(shell.folder / "trace")
    assert {event.rank for event in events} == {0, 1, 2}
    assert "worker.c" in [source["name"] for source in description["sources"]]
    assert "shown here as ranks 1 to 2" in shell.mpisim("view", "trace").stdout


def test_finding_says_who_a_spawned_rank_is(shell, device):
    result = shell.run(*device, "-n", 1, shell.source("""MPI_Comm other; MPI_Comm_get_parent(&other);
        if (other == MPI_COMM_NULL)
            MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, W, &other, MPI_ERRCODES_IGNORE);
        if (rank == 1) SEND(1, 5, 0);"""))
    assert result.verdict == "invalid-argument" and "is rank 1 in the world that rank 0 spawned" in result.stderr


@pytest.mark.parametrize("level", ["FUNNELED", "SERIALIZED", "MULTIPLE"])
def test_openmp_inside_a_rank(shell, device, level):
    construct = "master" if level == "FUNNELED" else "single"
    source = shell.source(f"""long sum = 0;
        #pragma omp parallel num_threads(3)
        {{
            #pragma omp for reduction(+ : sum)
            for (int i = 0; i < 1000; i++) sum += i;
            #pragma omp {construct}
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, W);
        }}
        printf("%ld\\n", sum);""", start=f"MPI_Init_thread(&argc, &argv, MPI_THREAD_{level}, data)")
    assert shell.output(*device, "--cflags", "-fopenmp", source) == 2 * "999000\n"


LISTENER = "void *listen(void *unused) { RECV(1, 1 - rank, 0); return unused; }"


def test_true_deadlock_among_threads(shell, device):
    source = shell.threaded_source("""pthread_t thread; pthread_create(&thread, NULL, listen, NULL);
        pthread_join(thread, NULL); SEND(1, 1 - rank, 0);""", LISTENER)
    result = shell.run(*device, "--timeout", 4 if device else 60, source)
    assert result.verdict == "deadlock" and "each waiting for the other to send" in result.stderr


def test_busy_sibling_is_no_deadlock(shell, device):
    source = shell.threaded_source("""pthread_t thread; pthread_create(&thread, NULL, listen, NULL);
        for (;;) continue;""", LISTENER)
    assert shell.run(*device, "--compute", "free", "--timeout", 3, source).verdict == "timeout"
