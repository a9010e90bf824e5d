"""No false alarm, no false "no mistake found", and no false claim that a run repeats."""

import os
import random
import re

import pytest
from support import PLAIN, ROOT, SANITIZED, WINDOW, thinned
from test_check_findings import FAULTY, MACROS, ON_THE_HEAP

GATHER = """if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, W);
    for (int i = 0; !rank && i < size - 1; i++) MPI_Recv(&data[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, W, &status);"""
HEADERS = "".join(f"#include <{name}.h>\n" for name in (
    "errno", "semaphore", "stdatomic", "sys/random", "sys/resource", "sys/stat", "sys/times", "sys/wait", "threads"))
BUDGET = ["--poll-budget", 20000]
PROBE = "MPI_Iprobe(MPI_ANY_SOURCE, 9, W, &flag, &status)"


def notes(result):
    return " ".join(finding["message"] for finding in result.report["findings"] if finding["severity"] == "note")


# Each is valid MPI that leaves the ranks' variables as they were.
DISGUISES = {
    "output": r'for (int i = 0; i < 40000 / size; i++) printf("a line that is long enough, number %d\n", i);',
    "timings": r'for (int i = 0; i < 3; i++) printf("%d\n%f\n", (int)(MPI_Wtime() * 1e9), MPI_Wtime());',
    "notes": "{ MPI_Aint at; " + "MPI_Address(&rank, &at); " * 70 + "}",
    "traffic": """for (int i = 0, got; i < 300; i++) { MPI_Allreduce(&i, &got, 1, MPI_INT, MPI_SUM, W);
        MPI_Sendrecv(&i, 1, MPI_INT, (rank + 1) % size, 77, &got, 1, MPI_INT, (rank + size - 1) % size, 77, W, 0); }""",
    "buffers": "for (int i = 200; i > 0; i--) share(data + 90000 + i, 1);",
    "transfers": """{ MPI_Win win; MPI_Win_create(data + 90000, 12000, 4, MPI_INFO_NULL, W, &win); FENCE;
        for (int i = 0; i < 3000; i++) MPI_Put(data + 99999, 1, MPI_INT, rank, i, 1, MPI_INT, win);
        FENCE; MPI_Win_free(&win); }""",
}
FLAGS = ["-O0", "-O1", "-O2", "-O3", "-O2 -D_FORTIFY_SOURCE=2"]
MISTAKES = FAULTY if SANITIZED else {**FAULTY, **ON_THE_HEAP}


@pytest.mark.parametrize("seed", thinned(range(int(os.environ.get("DISGUISED_PROGRAMS", 20))), 7))
def test_disguised_mistake_is_never_passed(shell, seed):
    draw = random.Random(seed)
    name = draw.choice(sorted(MISTAKES))
    ranks, verdict, body, _ = MISTAKES[name]
    disguise = "\n".join(DISGUISES[key] for key in draw.sample(sorted(DISGUISES), 3))
    source = shell.source(f"{disguise}\n{body}\n", MACROS)
    result = shell.check("-n", ranks, *BUDGET, "--cflags", draw.choice(FLAGS), source)
    is_incomplete = result.verdict in ("ok", "unchecked") and not result.report["complete"]
    assert result.verdict == verdict or is_incomplete, (name, result.stderr)


BEYOND_A_CAP = {
    "a small array after many buffers": ("buffer-overrun", """static int few[2];
        for (int i = 200; i > 0; i--) share(data + i, 1);
        share(few, 3);"""),
    "a variable far up the stack": ("buffer-overrun", "int few[2] = {0}; descend(few, 40);"),
    "a variable where another one lay": ("type-mismatch", "share_ints(); share_floats();"),
    "the last member of a long structure": ("type-mismatch", """struct { int a[4]; double b[4]; } s[4] = {0};
        int lengths[8]; MPI_Aint at[8]; MPI_Datatype types[8], type;
        for (int i = 0; i < 8; i++) { lengths[i] = 4; at[i] = i / 2 * sizeof *s + i % 2 * 16;
            types[i] = i == 7 ? MPI_LONG : i % 2 ? MPI_DOUBLE : MPI_INT; }
        MPI_Type_create_struct(8, lengths, at, types, &type); MPI_Type_commit(&type); MPI_Bcast(s, 1, type, 0, W);"""),
    "thousands of collective calls under way": ("collective-mismatch", """static MPI_Request all[5000];
        for (int i = 0; i < 5000; i++) MPI_Ibcast(data, 0, MPI_INT, i == 0 ? rank : 0, W, &all[i]);
        MPI_Waitall(5000, all, MPI_STATUSES_IGNORE);"""),
    "a store long before a transfer": ("rma-race", """MPI_Win win;
        MPI_Win_create(data, 20000, 4, MPI_INFO_NULL, W, &win); FENCE;
        if (rank) for (int i = 0; i < 5000; i++) MPI_Put(&size, 1, MPI_INT, 0, i, 1, MPI_INT, win);
        if (rank) MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        FENCE; MPI_Win_free(&win);"""),
}
SHARING = MACROS + """static void descend(int *at, int n) { if (n) descend(at, n - 1); else share(at, 3); }
    static void share_ints(void) { int items[4] = {0}; share(items, 4); }
    static void share_floats(void) { float items[4] = {0}; share(items, 4); }"""


@pytest.mark.parametrize("name", thinned(BEYOND_A_CAP, 3))
def test_mistake_is_found_however_much_comes_first(shell, name):
    verdict, body = BEYOND_A_CAP[name]
    assert shell.check(shell.source(body, SHARING)).verdict == verdict


def test_each_line_that_leaks_is_named(shell):
    source = shell.source("for (int i = 0; i < 600; i++) SEND(1, 1 - rank, 0);\nSEND(1, 1 - rank, 1);")
    (leak,) = shell.check(source).report["findings"]
    assert len({place["line"] for place in leak["where"]}) == 2


@pytest.mark.parametrize("ending, verdict, says", [
    ("if (!rank) return MPI_Finalize(), data[0] - 1;", "race", "exit status depends"),
    (r'if (!rank) printf("%f\n%d\n%f\n", MPI_Wtime(), data[0], MPI_Wtime());', "race", "prints"),
    (r'if (!rank) usleep(data[0] * 400000), printf("rate %.0f\n", 0.2 / MPI_Wtime());', "ok", "all 2"),
    (r'for (int i = 0; !rank && i < 2; i++) fprintf(stderr, "from %d at %f\n", data[i], MPI_Wtime());',
     "race", "kept-in-arrival-order")])
def test_race_is_told_from_a_timing(shell, ending, verdict, says):
    result = shell.check("-n", 3, shell.source(GATHER + ending))
    assert result.verdict == verdict and says in result.stderr, result.stderr


@pytest.mark.parametrize("body, note, is_complete", [
    ("pthread_t t[40]; for (int i = 0; i < 40; i++) pthread_create(t + i, 0, idle, 0);"
     "for (int i = 0; i < 40; i++) pthread_join(t[i], 0);", "not all threads", False),
    ("IRECV(data, 1, 0); MPI_Cancel(&request); WAIT;", "MPI_Cancel", False),
    ("""MPI_File f; MPI_File_open(W, "f", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &f);
        MPI_File_write_shared(f, data, 1, MPI_INT, &status); MPI_File_close(&f);""", "shared file pointer", False),
    (WINDOW + "MPI_Win_lock_all(MPI_MODE_NOCHECK, win); MPI_Win_unlock_all(win); MPI_Win_free(&win);", "trust", True),
    *([] if SANITIZED else [("for (int i = 0; i < 5000; i++) free(malloc(1 << 20));", "frees too much", False)])])
def test_what_is_left_out_is_named(shell, body, note, is_complete):
    result = shell.check(shell.threaded_source(body, MACROS + "static void *idle(void *p) { return p; }"))
    assert (result.verdict, result.report["complete"]) == ("ok", is_complete) and note in notes(result), result.stderr


ENDING_LOOPS = {
    "a search": f"for (long key = 0; key * 7 != 700000; key++) {PROBE};",
    "a walk by pointer": f"for (char *p = (char *)data; p != (char *)data + 100000; p++) {PROBE};",
    "a sum of fractions": f"for (float x = 0; x < 1; x += 1e-5f) {PROBE};",
    "a search in the C library": f"""char text[20] = "";
        for (int i = 100000; strcmp(text, "199999"); sprintf(text, "%d", i++)) {PROBE};""",
    "a rare look at the count": f"for (long n = 1; n & 255 || n < 100000; n++) {PROBE};",
    "a time limit": f"for (time_t start = time(0); time(0) < start + 2;) {PROBE};",
    "a child process": f"""pid_t child = fork(); if (!child) usleep(100000), _exit(0);
        while (!waitpid(child, 0, WNOHANG)) {PROBE};""",
    "a thread": f"pthread_t t; pthread_create(&t, 0, work, 0); while (!done) {PROBE}; pthread_join(t, 0);",
    "a timer": f"signal(SIGALRM, ring); ualarm(100000, 0); while (!done) {PROBE};",
}
WORKERS = HEADERS + """int flag; static atomic_int done; static void ring(int number) { done = number; }
    static void *work(void *p) { usleep(100000); done = 1; return p; }"""


@pytest.mark.parametrize("is_built", [False, True])
@pytest.mark.parametrize("name", thinned(ENDING_LOOPS, 3))
def test_loop_that_ends_is_no_deadlock(shell, name, is_built):
    # The other rank waits for it in a loop that nothing else could end.
    source = shell.threaded_source(f"if (rank) {{ while (!flag) {PROBE}; RECV(1, 0, 9); }} "
                                   f"else {{ {ENDING_LOOPS[name]} SEND(1, 1, 9); }}", WORKERS)
    assert (shell.run(*BUDGET, shell.build(source, "-O2", "-pthread"), env=PLAIN) if is_built
            else shell.check(*BUDGET, "--max-executions", 2, source)).verdict == "ok"


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize("loop", thinned([
    f"for (long polls = 0; !flag; polls++) {PROBE}; ", f"while (!flag) {{ {PROBE}; usleep(1000); data[7]++; }}",
    "for (int i = 0; !flag; i = (i + 1) % 5) MPI_Iprobe(0, i, W, &flag, &status);",
    f"while (!flag) {{ for (int i = 0; i < 50; i++) data[i] = i; {PROBE}; }}"], 4))
def test_endless_loop_is_a_deadlock(shell, loop, command):
    result = shell.run(*BUDGET, "--timeout", 60, shell.source(loop, WORKERS), command=command)
    assert result.verdict == "deadlock" and "endless polling loop" in result.stderr, result.stderr


@pytest.mark.parametrize("look", ['access("f", F_OK)', '!fopen("f", "r")', 'stat("f", &(struct stat){0})'])
def test_rank_that_waits_for_a_file_gives_way(shell, look):
    source = shell.source(f'if (rank) sleep(5), fclose(fopen("f", "w")); else while ({look}) continue;', HEADERS)
    result = shell.check(shell.build(source, "-O2"), env=PLAIN)
    assert (result.verdict, result.report["complete"], result.report["repeatable"]) == ("ok", True, True)


TIMED_WAITS = r"""
static sem_t semaphore; static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static void *post(void *p) { usleep(20000); sem_post(&semaphore); return p; }
static void *tell(void *p) { pthread_mutex_lock(&mutex); usleep(20000); pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex); return p; }
static struct timespec *in(int seconds) { static struct timespec t; clock_gettime(CLOCK_REALTIME, &t);
    t.tv_sec += seconds; t.tv_nsec += 1000000; t.tv_sec += t.tv_nsec / 1000000000; t.tv_nsec %= 1000000000; return &t; }
#define MUST(test) if (!(test)) MPI_Abort(W, __LINE__)
"""


def test_timed_waits_last_until_their_deadline(shell):
    shell.output(shell.source("""pthread_t t; double start = MPI_Wtime(); sem_init(&semaphore, 0, 0);
        MUST(sem_timedwait(&semaphore, in(0)) && errno == ETIMEDOUT && MPI_Wtime() - start >= 0.001);
        pthread_create(&t, 0, post, 0); MUST(!sem_timedwait(&semaphore, in(60))); pthread_join(t, 0);
        pthread_mutex_lock(&mutex); MUST(pthread_cond_timedwait(&condition, &mutex, in(0)) == ETIMEDOUT);
        pthread_create(&t, 0, tell, 0); MUST(!pthread_cond_timedwait(&condition, &mutex, in(60))); pthread_join(t, 0);
        pthread_create(&t, 0, post, 0); MUST(!pthread_timedjoin_np(t, 0, in(60)));""", HEADERS + TIMED_WAITS))


def test_timed_waits_in_cxx(shell):
    shell.output("-n", 1, shell.source("""using namespace std::chrono; std::mutex mutex; std::condition_variable told;
        auto sum = std::async(std::launch::async, [] { usleep(20000); return 7; });
        if (sum.wait_for(seconds(60)) != std::future_status::ready) MPI_Abort(W, 1);
        std::unique_lock<std::mutex> lock(mutex);
        if (told.wait_for(lock, milliseconds(1), [] { return false; })) MPI_Abort(W, 2);
        std::promise<int> never;
        if (never.get_future().wait_for(milliseconds(1)) != std::future_status::timeout) MPI_Abort(W, 3);""",
                                       "#include <condition_variable>\n#include <future>", name="a.cpp"))


def test_platform_with_no_latency(shell):
    platform = re.sub(r"(?m)^(latency|overhead|handshake) *=.*", r"\1 = 0 ns",
                      (ROOT / "platforms/laptop.ini").read_text())
    (shell.folder / "instant.ini").write_text(platform)
    source = shell.source("""for (int i = 0; i < 3; i++) MPI_Sendrecv(data, 8192, MPI_INT, rank ^ 1, 0,
            data + 9000, 8192, MPI_INT, rank ^ 1, 0, W, &status);
        MPI_Allreduce(MPI_IN_PLACE, data, 100000, MPI_INT, MPI_SUM, W);""")
    for per_node in (1, 4):
        shell.output("--platform", "instant.ini", "-n", 4, "-N", per_node, source)


@pytest.mark.parametrize("overhead, verdict, says", [(512, "ok", "no mistake"), (128, "ok", "not portable"),
                                                     (100, "invalid-argument", "they fit here")])
def test_attached_buffer_is_judged_by_real_libraries(shell, overhead, verdict, says):
    result = shell.check(shell.source(
        f"""static char room[2 * (400 + {overhead})]; MPI_Buffer_attach(room, sizeof room);
        for (int i = 0; i < 2; i++) MPI_Bsend(data, 100, MPI_INT, 1 - rank, 0, W);
        MPI_Barrier(W); RECV(100, 1 - rank, 0); RECV(100, 1 - rank, 0); MPI_Buffer_detach(data, &size);"""))
    assert result.verdict == verdict and says in " ".join(result.stderr.split()), result.stderr


FORTRAN = """use mpi
    real :: x, t
    call MPI_Init(i); call random_seed(); call random_number(x); call cpu_time(t); print *, x, t; call MPI_Finalize(i)
    end"""
SOURCES_OF_CHANGE = {
    "getrandom": (True, r'getrandom(data, 4, 0); printf("%d\n", data[0]);'),
    "times": (True, r'printf("%ld\n", (long)times(&(struct tms){0}));'),
    "random_device": (True, r'printf("%u\n", std::random_device()());'),
    "random_number": (True, FORTRAN),
    "getrusage": (False, r'struct rusage u; getrusage(RUSAGE_SELF, &u); printf("%ld\n", u.ru_maxrss);'),
    "getpid": (False, r'srand(getpid()); printf("%d\n", rand());'),
    "urandom": (False, r'fread(data, 4, 1, fopen("/dev/urandom", "r")); printf("%d\n", data[0]);'),
    "address": (False, r'printf("%p\n", (void *)&rank);'),
    "command": (False, 'system("date +%N");'),
    "openmp": (True, '\n#pragma omp parallel for schedule(dynamic) num_threads(2)\n'
                     'for (int i = 0; i < 9; i++) data[i]++;'),
}


@pytest.mark.parametrize("name", thinned(SOURCES_OF_CHANGE, 3))
def test_run_repeats_or_says_that_it_may_not(shell, name):
    repeats, body = SOURCES_OF_CHANGE[name]
    source = shell.source(body, "#include <random>", name="a.cpp") if "std::" in body else shell.source(body, HEADERS)
    if body == FORTRAN:
        (shell.folder / (source := "a.f90")).write_text(body)
    words = ["--cflags", "-fopenmp" if name == "openmp" else "", source]
    results = [shell.run(*words), shell.run(*words, command="run" if repeats else "check")]
    assert [result.report["repeatable"] for result in results] == [repeats, repeats]
    if repeats:
        assert results[0].stdout == results[1].stdout
    if name.startswith(("random", "getrandom")):
        assert len(set((results[0].stdout + shell.output("--seed", 1, *words)).splitlines())) == 4


def test_check_notices_an_address_that_is_printed_as_a_number(shell):
    result = shell.check(shell.source(r'printf("%ld\n", (long)&rank);'))
    assert not result.report["repeatable"] and "not repeatable" in notes(result)
