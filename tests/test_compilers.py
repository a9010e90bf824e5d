"""The verdict does not depend on the compiler, its version or its flags.

COMPILER_TRIALS sets how many pairs of a program and a compiler's setting are tried, or is "all".
"""

import os
import random
import re
import shutil

import pytest
import test_check_findings as findings
from support import PLAIN, ROOT, SANITIZED, header
from test_examples import CORRECT_CASES, EXAMPLES, job

PLAIN_BUILD_ONLY = pytest.mark.skipif(SANITIZED, reason="the program's allocator and runtime are gcc's sanitizer's")
TRIALS = os.environ.get("COMPILER_TRIALS", "2" if SANITIZED else "8")
SETTINGS = [f"{compiler} -O{level}" for compiler in ("gcc", "clang") for level in range(4)]
FORTIFIED = "-O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2"


def use(shell, setting):
    compiler, _, flags = setting.partition(" ")
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    if SANITIZED and compiler == "clang":
        pytest.skip("the sanitizer's runtime is gcc's")
    shell.environment |= {"MPISIM_CC": setting, "MPISIM_CXX": f"{'g++' if compiler == 'gcc' else 'clang++'} {flags}"}


def trials(programs):
    pairs = [(program, setting) for program in programs for setting in SETTINGS]
    return pairs if TRIALS == "all" else random.Random(1).sample(pairs, min(len(pairs), int(TRIALS)))


def lesson_programs():
    """Each of a lesson's own files, with the words of the first step that runs it and expects no finding."""
    for text in sorted(ROOT.glob("lessons/*/en.md")):
        for step in re.findall(r"^```\w+\n(.*?)^```", text.read_text(), re.M | re.S):
            said = dict(reversed(re.findall(r"^(\w+): (.*)$", step, re.M)))
            sources = " ".join([said.get("solution", ""), *re.findall(r"\S+\.c\b", said.get("given", ""))])
            command = said["case"].replace("@", sources) if "case" in said else said.get("run", "")
            words = [text.parent / word if (text.parent / word).is_file() else word
                     for word in command.replace("RANDOM", "7").split()]
            own = [word for word in words if not isinstance(word, str) and word.suffix == ".c"]
            if own and said.get("verdict", "ok") == "ok" and "ask" not in said:
                yield f"{text.parent.name}/{own[0].name}", (words, said.get("input", "").replace("RANDOM", "7"))


PROGRAMS = dict(reversed(list(lesson_programs()))) | {
    f"{path.parent.name}/{path.name}": (["--cflags", said.get("cflags", ""), *job(path, str)], said.get("stdin", ""))
    for path in EXAMPLES + CORRECT_CASES for said in [header(path)] if said.get("check", said["verdict"]) == "ok"
    and path.stem != "polling-while-a-thread-works"}  # unoptimised, its loop takes a quarter of a minute to watch


def unchecked(result):
    return " ".join(f"{note['why']} {note['fix']}" for note in result.report["findings"] if note["kind"] == "unchecked")


def cited(result, kind):
    return {place["line"] for finding in result.report["findings"] if finding["kind"] == kind
            for place in finding["where"][:1]}


def touching_lines(shell, source):
    """A check lists only the first few places of a finding, and a replay all."""
    result = shell.run("--replay", "r", "-n", 1, source)
    text = (shell.folder / source).read_text().splitlines()
    return {place["line"] for finding in result.report["findings"] for place in finding["where"]
            if not place["line"] or "&request)" not in text[place["line"] - 1]}


def marked(shell, source):
    lines = (shell.folder / source).read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if "// here" in line}


@pytest.mark.parametrize("name, setting", trials(PROGRAMS))
def test_correct_program_passes(shell, name, setting):
    def check(setting):
        use(shell, setting)
        words, input = PROGRAMS[name]
        return shell.check("--max-executions", 3, *words, input=input + "\n")
    result = check(setting)
    # A lesson may run a program whose mistake only a check shows.
    may_be_faulty = name[0].isdigit() and "solution" not in name
    assert result.verdict == "ok" or may_be_faulty and result.verdict == check("gcc").verdict, result.stderr
    assert "compiled for checking" not in unchecked(result)


@pytest.mark.parametrize("name, setting", trials([*findings.FAULTY, *([] if SANITIZED else findings.ON_THE_HEAP)]))
def test_mistake_is_found(shell, name, setting):
    use(shell, setting)
    findings.test_mistake(shell, name)


@pytest.mark.parametrize("name, setting", trials(findings.CORRECT))
def test_no_false_alarm(shell, name, setting):
    use(shell, setting)
    findings.test_no_false_alarm(shell, name)


@PLAIN_BUILD_ONLY
@pytest.mark.parametrize("command", ["run", "check"])
def test_a_null_pointer_is_a_crash_under_clang(shell, command):
    use(shell, "clang")
    source = shell.source("int *volatile nowhere = 0; *nowhere = 1; // here")
    result = shell.run(source, command=command)
    assert (result.verdict, cited(result, "crash")) == ("crash", marked(shell, source)), result.stderr


def pending(declaration, statements, call="Irecv"):
    """The statements run while the variable `it` is pending."""
    partner = "MPI_Send(%s)" if call == "Irecv" else "MPI_Recv(%s, &status)"
    return f"""{{ {declaration}; MPI_{call}(&it, sizeof it, MPI_BYTE, 0, 0, W, &request);
        {statements}
        {partner % "data, sizeof it, MPI_BYTE, 0, 0, W"};
        MPI_Wait(&request, &status); }}
    """


@pytest.mark.parametrize("setting", ["gcc", "gcc -O3", "clang", "clang -O3"])
def test_every_kind_of_access_is_seen(shell, setting):
    use(shell, setting)
    source = shell.source("".join(pending(declaration, f"{statement}; // here") for declaration, statement in [
        ("int it[4] = {0}", "sum = it[1]"), ("int it[4] = {0}", "it[rank] = 2"), ("int it[size]", "it[0] = 2"),
        ("long double it = 0", "sum = it"), ("struct big it = {0}", "kept = it"),
        ("struct big it", "it = kept"), ("struct big it = {0}", "sum = it.x[3]")]),
        "struct big { double x[9]; } kept; volatile long double sum;")
    assert touching_lines(shell, source) == marked(shell, source)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_structure_passed_by_value_is_seen_or_noted(shell, compiler):
    use(shell, compiler)
    result = shell.check("-n", 1, shell.source(pending("struct big it = {{0}}", "show(it);"), """
        struct big { double x[9]; }; static void show(struct big it) { printf("%g", it.x[0]); }"""))
    assert (result.verdict, "functions: show." in unchecked(result)) == (
        ("ok", True) if compiler == "gcc" else ("buffer-in-use", False)), result.stderr


MANY = "%d" * 40
READERS = [
    "atoi(it)", "atol(it)", "atof(it)", "strtod(it, 0)", "strtoul(it, 0, 0)", 'sscanf(it, "%d", &size)',
    'printf("%s", it)', "puts(it)", 'fprintf(null, "%Lg %*d %s", 1.0L, 2, 3, it)',
    'fprintf(null, "%2$s %1$g", 1.0, it)',
    f'fprintf(null, "{MANY}%s", {"1, " * 40}it)', 'snprintf(other, 9, "%.2s", it)', 'sprintf(other, "%s", it)',
    "fwrite(it, 1, 4, null)", "write(fileno(null), it, 4)", 'strcmp(it, "12")', 'strncmp("12", it, 2)', "strlen(it)",
    "strchr(it, 'x')", 'strstr(it, "x")', "strcpy(other, it)", "strcat(other, it)", "strdup(it)",
    "memcpy(other, it, 8)", 'memcmp(it, "12", 2)', 'fopen(it, "r")']
WRITERS = [
    "memset(it, 0, 8)", "memmove(it, other, 8)", 'strcpy(it, "5")', 'strncpy(it, "5", 4)', 'strcat(it, "5")',
    'sprintf(it, "%d", size)', 'snprintf(it, 8, "%d", size)', 'sscanf("1 2 x", "%*d %d %3[x]", &size, it)',
    "fread(it, 1, 4, zero)", "fgets(it, 4, zero)", "read(fileno(zero), it, 4)", "(qsort(it, 2, 1, order), 0)"]
LIBRARY = """volatile long sink; char other[64]; FILE *null, *zero;
    static int order(const void *one, const void *other) { return one < other; }"""
OPEN = 'null = fopen("/dev/null", "w"); zero = fopen("/dev/zero", "r");\n'


@pytest.mark.parametrize("setting", ["gcc", f"gcc {FORTIFIED}", f"clang {FORTIFIED}"])
def test_the_c_librarys_accesses_are_seen(shell, setting):
    use(shell, setting)
    source = shell.source(OPEN + "".join(
        pending('char it[8] = "12"', f"sink = (long){call}; // here", "Isend" if call in WRITERS else "Irecv")
        for call in READERS + WRITERS), LIBRARY)
    touching, wanted = touching_lines(shell, source), marked(shell, source)
    if None in touching and setting.startswith("clang"):
        # Newer glibc gives clang fortified printf functions that lie in its header and cannot be inlined.
        text = (shell.folder / source).read_text().splitlines()
        wanted = {None if "printf" in text[line - 1] else line for line in wanted}
    assert touching == wanted


def test_the_c_library_reads_exactly_as_far_as_it_must(shell):
    source = shell.source(OPEN + """char text[] = "123 5678"; MPI_Irecv(text + 4, 4, MPI_CHAR, 0, 0, W, &request);
        sink = atoi(text) + strncmp(text, "123 5", 4) + strcmp(text, "124") + !strchr(text, ' ');
        fprintf(null, "%.4s %.*s %p %%s", text, 4, text, text + 4); sscanf("x", "%d", (int *)(text + 4));
        sink = atoi(text + 3); // here
        sink = strcmp(text, "123 4"); // here
        fprintf(null, "%s", text); // here
        fprintf(null, "%.*s", 5, text); // here
        MPI_Send(data, 4, MPI_CHAR, 0, 0, W); MPI_Wait(&request, &status);""", LIBRARY)
    assert touching_lines(shell, source) == marked(shell, source)


def test_a_programs_own_function_may_have_a_librarys_name(shell):
    (shell.folder / "own.c").write_text("int read(int x) { return x + 1; }")
    (shell.folder / "main.c").write_text("""#include <mpi.h>
        int read(int); int main(void) { MPI_Init(0, 0); MPI_Finalize(); return read(-1); }""")
    result = shell.check("--cflags", "own.c", "main.c")
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr


@pytest.mark.parametrize("body, name, flags, says", [
    (pending("int it", "swab(data, data + 9, 4);"), "a.c", "", "windows: swab."),
    ("swab(data, data + 9, 4);", "a.c", "", None),
    (pending("int it", "volatile double x = size; x = cos(x) + rand();"), "a.c", "-include math.h", None),
    ("", "a.cpp", "", "not checked in C++"),
    ("MPI_Bcast((int[]){1, 2}, 2, MPI_INT, 0, W);", "a.c", "", "the type of allocated memory"),
    ("\n#ifdef MPISIM_WATCH\n#error unwilling\n#endif", "a.c", "", "#error unwilling")],
    ids=["library", "nothing pending", "harmless", "C++", "no macros", "no instrumentation"])
def test_a_note_says_what_was_not_watched(shell, body, name, flags, says):
    result = shell.check("-n", 1, "--cflags", flags, shell.source(body, name=name))
    assert result.verdict == "ok" and (says in unchecked(result) if says else not unchecked(result)), result.stderr


@pytest.mark.parametrize("setting", ["gcc -O2", "clang -O2"])
def test_cxx_algorithms_are_seen(shell, setting):
    use(shell, setting)
    source = shell.source(pending("char it[8]", "std::fill(it, it + 8, 'x'); // here")
                          + pending("int it[4]", "std::copy(data + 9, data + 13, it); // here"),
                          "#include <algorithm>", name="a.cpp")
    assert touching_lines(shell, source) == marked(shell, source)


@pytest.mark.parametrize("setting", ["gcc -O2", "clang -O2"])
@pytest.mark.parametrize("is_built", [False, True])
def test_a_shared_stack_slot_accuses_nobody(shell, setting, is_built):
    use(shell, setting)
    if is_built and SANITIZED:
        pytest.skip("the sanitizer lays out the executable's stack")
    source = shell.source("""int counts[8], few[2] = {0};
        share_weights();
        { MPI_Bcast((double[40]){0}, 40, MPI_DOUBLE, 0, W); }
        memset(counts, 0, sizeof counts); MPI_Bcast(counts, 8, MPI_INT, 0, W);
        MPI_Bcast(few, 3, MPI_INT, 0, W); // here""", """static inline void share_weights(void) {
        double weights[40] = {0}; MPI_Bcast(weights, 40, MPI_DOUBLE, 0, W); }""")
    result = shell.check("-n", 1, shell.build(source) if is_built else source, env=PLAIN)
    assert (cited(result, "buffer-overrun"), cited(result, "type-mismatch")) == (marked(shell, source), set())


def test_wildcards_fit_in_the_smallest_integer(shell):
    result = shell.check(shell.source("""signed char from = MPI_ANY_SOURCE, tag = MPI_ANY_TAG;
        if (rank) SEND(1, 0, 5); else RECV(1, from, tag);"""))
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr


def test_a_compiled_file_keeps_the_standards_wildcards(shell):
    (shell.folder / "part.c").write_text("""#include <mpi.h>
        void take(int *x) { MPI_Recv(x, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, 0); }""")
    shell.build("part.c", "-c", name="part.o")
    result = shell.check("--cflags", "part.o", shell.source("""if (rank) { SEND(1, 0, 0); SEND(1, 0, 0); }
        else { take(data); RECV(1, MPI_ANY_SOURCE, MPI_ANY_TAG); }""", "void take(int *);"))
    assert result.verdict == "ok" and "-1 by accident was not looked for" in result.stderr, result.stderr


@pytest.mark.skipif(not shutil.which("gfortran"), reason="gfortran is not installed")
def test_fortrans_wildcards_fit_in_the_smallest_integer(shell):
    (shell.folder / "a.f90").write_text("""use mpi
        integer(1) :: from = MPI_ANY_SOURCE, tag = MPI_ANY_TAG
        integer :: x = 0, y, e
        call MPI_Init(e)
        call MPI_Sendrecv(x, 1, MPI_INTEGER, 0, 5, y, 1, MPI_INTEGER, int(from), int(tag), &
                          MPI_COMM_SELF, MPI_STATUS_IGNORE, e)
        call MPI_Finalize(e)
        end""")
    assert shell.check("-n", 1, "a.f90").verdict == "ok"


@PLAIN_BUILD_ONLY
def test_an_allocator_may_read_the_clock_before_any_constructor(shell):
    """ASan's does, from gcc 14 on. The failed dlsym leaves a message that the next one would free."""
    source = shell.source("", """#include <dlfcn.h>
        #include <sys/time.h>
        #include <threads.h>
        void __libc_free(void *);
        static volatile int is_starting;
        void free(void *block) { if (is_starting) _exit(9); __libc_free(block); }
        static void start(void) { struct timespec now, none = {0}; struct timeval day;
            dlsym(RTLD_DEFAULT, "absent"); is_starting = 1;
            if (clock_gettime(CLOCK_MONOTONIC, &now) || gettimeofday(&day, 0) || time(0) < day.tv_sec || clock() < 0 ||
                nanosleep(&none, 0) || thrd_sleep(&none, 0)) _exit(8);
            is_starting = 0; }
        __attribute__((section(".preinit_array"), used)) static void (*first)(void) = start;""")
    shell.output("--cflags", "-ldl", source)
