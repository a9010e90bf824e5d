"""Programs that were built for Open MPI or MPICH: how the stand-in is chosen, what is said, and what is refused."""

import re

import pytest
from support import BUILD, MPISIM, ROOT, SANITIZED, WINDOW, needs
from wrappers import DEBIAN_WRAPPERS, OWNERS, wrap

pytestmark = pytest.mark.skipif(SANITIZED, reason="another MPI's wrapper does not link the sanitizers")
both = pytest.mark.parametrize("wrapper", DEBIAN_WRAPPERS)

GREETING = """char text[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(text, data);
    MPI_Allreduce(&rank, data, 1, MPI_INT, MPI_SUM, W);
    if (rank == 0) printf("%.6s %d\\n", text, *data);"""
# It deadlocks if rank 2's message comes first.
RACE = """if (rank > 0) SEND(1, 0, 0);
    if (rank == 0) RECV(1, MPI_ANY_SOURCE, MPI_ANY_TAG);
    if (rank == 0) MPI_Recv(data, 1, MPI_INT, 2, 0, W, MPI_STATUS_IGNORE);"""
SLEEP = """time_t before = time(NULL);
    sleep(1000);
    if (rank == 0) printf("%ld\\n", (time(NULL) - before) / 10);"""
CALLER = "int work(int, char **);\nint main(int argc, char **argv) { return work(argc, argv); }\n"
LOADER = """#include <dlfcn.h>
int main(int argc, char **argv)
{
    return ((int (*)(int, char **))dlsym(dlopen("./libwork.so", RTLD_LAZY), "work"))(argc, argv);
}
"""


def compile_plainly(shell, text, *flags, output="program"):
    (shell.folder / "plain.c").write_text(text)
    result = shell.command("cc", "plain.c", *flags, "-o", output)
    assert result.returncode == 0, result.stderr
    return f"./{output}"


def reached(shell, wrapper, way, body):
    """The command of a program that comes to MPI in this way."""
    source = shell.source(body)
    if way in ("library", "dlopen"):
        wrap(shell, wrapper, "-shared", "-fPIC", "-Dmain=work", source, output="libwork.so")
        return [compile_plainly(shell, CALLER, "-L.", "-lwork", "-Wl,-rpath,$ORIGIN") if way == "library" else
                compile_plainly(shell, LOADER, "-ldl")]
    program = wrap(shell, wrapper, source)
    if way == "rpath":
        folder = re.search(r"libmpi(ch)?\.so\S+ => (.*)/", shell.command("ldd", program).stdout)[2]
        wrap(shell, wrapper, source, f"-Wl,--disable-new-dtags,-rpath,{folder}")
    return ["sh", "-c", "./program; exit $?"] if way == "script" else [program]


WAYS = [("openmpi", "direct"), ("mpich", "direct"), ("mpich", "library"), ("openmpi", "dlopen"), ("mpich", "dlopen"),
        ("openmpi", "rpath"), ("openmpi", "script")]


@pytest.mark.parametrize("wrapper, way", WAYS)
def test_every_way_to_mpi_leads_to_ours(shell, wrapper, way):
    command = reached(shell, wrapper, way, GREETING)
    assert shell.output("-n", 3, *command) == "mpisim 3\n"
    assert shell.output("--real", "-n", 3, *command) == "mpisim 3\n"


@pytest.mark.parametrize("wrapper, way", WAYS)
def test_check_finds_a_race_at_its_line(shell, wrapper, way):
    result = shell.check("-n", 3, *reached(shell, wrapper, way, RACE))
    assert result.verdict == "deadlock" and re.search(r"program.c:\d+ .*MPI_Recv\(data, 1, MPI_INT, 2", result.stderr)


@pytest.mark.parametrize("wrapper, way", [pair for pair in WAYS if "dlopen" not in pair])
def test_clocks_are_virtual(shell, wrapper, way):
    assert shell.output("-n", 2, "--timeout", 20, *reached(shell, wrapper, way, SLEEP)) == "100\n"


@pytest.mark.parametrize("name", ["libmpich.so", "whole path"])
def test_library_that_is_opened_by_its_link(shell, device, name):
    listing = shell.command("ldd", wrap(shell, "mpich", shell.source(""))).stdout
    folder = re.search(r"libmpich\.so\S+ => (.*/)", listing)[1] if name == "whole path" else ""
    program = compile_plainly(shell, f"""#include <dlfcn.h>
        #define CALL(name, ...) ((int (*)(__VA_ARGS__))dlsym(library, name))
        int main(void)
        {{
            void *library = dlopen("{folder}libmpich.so", RTLD_NOW);
            int size;
            CALL("MPI_Init", void *, void *)(0, 0);
            CALL("MPI_Comm_size", int, int *)(0x44000000, &size);
            return CALL("MPI_Finalize", void)() + size - 2;
        }}""", "-ldl")
    assert shell.output(*device, "-n", 2, program) == ""


def test_script_starts_a_program_with_much_thread_local_storage(shell):
    library = compile_plainly(shell, "__thread char own[4096];\nchar *work(void) { return own; }", "-shared", "-fPIC",
                              "-ftls-model=initial-exec", output="libwork.so")
    program = shell.build(shell.source("*work() = 1;", "char *work(void);"), library)
    assert shell.output("-n", 2, "sh", "-c", f"{program}; exit $?") == ""


def test_clocks_of_a_program_that_loads_mpi_late(shell):
    late = shell.check("-n", 2, *reached(shell, "mpich", "dlopen", ""))
    advice = re.search(r"sleeps and clocks are real.*option (-x \S+)\.", late.stderr, re.S)[1].split()
    early = shell.check("-n", 2, "--timeout", 20, *advice, *reached(shell, "mpich", "dlopen", SLEEP))
    assert early.stdout == "100\n" and "clocks are real" not in early.stderr


def test_program_without_lines_is_told_of_the_flag(shell):
    source = shell.source("RECV(1, 1 - rank, 0);")
    for command in ("run", "check"):
        assert "with -g" in shell.run("-n", 2, wrap(shell, "openmpi", "-g0", source), command=command).stderr
    assert "with -g" not in shell.run("-n", 2, wrap(shell, "openmpi", source)).stderr


@pytest.mark.parametrize("wrapper, names", [("openmpi", ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"]),
                                            ("mpich", ["MPI_LOCALRANKID", "MPI_LOCALNRANKS"])])
@pytest.mark.parametrize("ranks", [2, 70])
def test_variables_of_that_librarys_launcher(shell, wrapper, names, ranks):
    source = shell.source(f"""if (atoi(getenv("{names[0]}")) != rank || atoi(getenv("{names[1]}")) != size) abort();""")
    assert shell.output("-n", ranks, wrap(shell, wrapper, source)) == ""


def test_size_is_known_before_mpi_is_imported(shell):
    """Debian's h5py chooses its parallel build by it."""
    needs("Debian's mpi4py")
    (shell.folder / "main.py").write_text("import os\nprint(os.environ['OMPI_COMM_WORLD_SIZE'])\nimport mpi4py.MPI\n")
    assert shell.output("-n", 3, "/usr/bin/python3", "main.py") == "3\n" * 3


@both
def test_view_and_profile(shell, wrapper):
    program = wrap(shell, wrapper, shell.source("if (rank == 0) usleep(900000);\nMPI_Barrier(W);"))
    viewed = shell.mpisim("view", "-n", 4, program)
    assert viewed.returncode == 0 and "MPI_Barrier" in viewed.stdout
    profiled = shell.run("-n", 4, program, command="profile")
    assert profiled.report["cause"] in ("serial-section", "load-imbalance"), profiled.stderr


@both
def test_check_says_that_it_does_not_see_memory(shell, wrapper):
    result = shell.check("-n", 2, wrap(shell, wrapper, shell.source(GREETING)))
    assert result.verdict == "ok" and "unchecked" in [finding["kind"] for finding in result.report["findings"]]


@pytest.mark.parametrize("wrapper, call, text", [
    ("openmpi", "SEND(1, -3, 0)", "dest is -3"), ("mpich", "SEND(1, -4, 0)", "dest is -4"),
    ("openmpi", "SEND(1, rank - 1, 0)", "dest is -1"),
    ("mpich", "SEND(1, MPI_ANY_SOURCE, 0)", "MPI_ANY_SOURCE, which only a receive may use"),
    ("mpich", "MPI_Send(data, 1, W, 0, 0, MPI_INT)", "is not a valid"),
    ("openmpi", "MPI_Comm one, other; MPI_Comm_dup(W, &one); other = one; MPI_Comm_free(&one); MPI_Barrier(other)",
     "freed")])
def test_finding_shows_what_the_program_passed(shell, wrapper, call, text):
    assert text in shell.run("-n", 1, wrap(shell, wrapper, shell.source(f"{call};"))).stderr


def test_three_interfaces_share_a_job(shell, device):
    source = shell.source(GREETING)
    assert shell.output(*device, "-n", 1, wrap(shell, "openmpi", source, output="a"), ":", "-n", 2,
                        wrap(shell, "mpich", source, output="b"), ":", "-n", 1, shell.build(source)) == "mpisim 6\n"


def test_handler_of_a_communicator_may_be_set_while_it_forms(shell):
    """As mpi4py does."""
    source = shell.source("""MPI_Comm copy; MPI_Comm_idup(W, &copy, &request);
        MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
        if (argc > 1) MPI_Comm_rank(copy, data);
        MPI_Wait(&request, &status);
        printf("%d", MPI_Bcast(data, 1, MPI_INT, 9, copy) == MPI_ERR_ROOT);""")
    program = wrap(shell, "mpich", source)
    assert shell.run("-n", 2, program).stdout == "11"
    assert "before its MPI_Comm_idup has completed" in shell.run("-n", 2, program, "early").stderr


def test_transfer_leaves_when_its_origin_polls(shell, device):
    """As mpi4py's mutex needs."""
    source = shell.source(WINDOW + """MPI_Win_lock_all(0, win);
        if (rank == 0) PUT(1, 0);
        while (!*(volatile int *)data) MPI_Win_sync(win);
        if (rank == 1) PUT(0, 0);
        MPI_Win_unlock_all(win); MPI_Win_free(&win);""")
    assert shell.output(*device, "-n", 2, "--timeout", 20, wrap(shell, "openmpi", source)) == ""


def test_what_a_rank_sends_itself_is_there_at_once(shell, device):
    """As mpi4py's mutex and its tests need."""
    source = shell.source(WINDOW + """MPI_Message message; int done;
        MPI_Win_lock_all(0, win);
        MPI_Fetch_and_op(&(int){5}, &size, MPI_INT, rank, 0, MPI_REPLACE, win);
        if (size != 0) abort();
        MPI_Barrier(W);
        MPI_Accumulate(&(int){7}, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_REPLACE, win);
        MPI_Win_flush(1 - rank, win); MPI_Barrier(W); MPI_Win_unlock_all(win); MPI_Win_free(&win);
        MPI_Request receive;
        MPI_Issend(data, 1, MPI_INT, rank, 0, W, &request);
        MPI_Mprobe(rank, 0, W, &message, &status);
        MPI_Imrecv(data + 1, 1, MPI_INT, &message, &receive);
        MPI_Test(&receive, &done, &status);
        printf("%d%d", done, data[1]);
        MPI_Wait(&request, &status);""")
    assert shell.output(*device, "-n", 2, wrap(shell, "mpich", source)) == "1717"


@both
def test_cxx_classes(shell, wrapper):
    (shell.folder / "empty.cpp").write_text("#include <mpi.h>\n")
    if "namespace MPI" not in wrap(shell, wrapper, "-E", "empty.cpp", language="cxx").read_text():
        pytest.skip("this release has no classes")
    (shell.folder / "main.cpp").write_text("""#include <iostream>
        #include <mpi.h>
        static void add(const void *in, void *out, int, const MPI::Datatype &type)
        { if (type == MPI::INT) *(int *)out += *(const int *)in; }
        int main()
        {
            MPI::Init();
            MPI::Op op;
            op.Init(add, true);
            int rank = MPI::COMM_WORLD.Get_rank(), sum;
            MPI::COMM_WORLD.Dup().Reduce(&rank, &sum, 1, MPI::INT, op, 0);
            if (rank == 0) std::cout << sum;
            MPI::Finalize();
        }""")
    assert shell.run("-n", 4, wrap(shell, wrapper, "main.cpp", language="cxx")).stdout == "6"


@both
def test_fortran_and_c_share_handles_and_statuses(shell, wrapper):
    (shell.folder / "main.f").write_text("""      include 'mpif.h'
      integer status(MPI_STATUS_SIZE), copy
      call MPI_Init(ierror)
      call MPI_Comm_dup(MPI_COMM_WORLD, copy, ierror)
      call pass(copy, MPI_INTEGER, MPI_STATUS_IGNORE)
      call pass(copy, MPI_INTEGER, status)
      call MPI_Get_count(status, MPI_INTEGER, n, ierror)
      print '(2i2)', status(MPI_TAG), n
      call MPI_Finalize(ierror)
      end
""")
    (shell.folder / "pass.c").write_text("""#include <mpi.h>
        #include <stdio.h>
        void pass_(MPI_Fint *comm, MPI_Fint *type, MPI_Fint *result)
        {
            MPI_Status status;
            MPI_Sendrecv_replace((int[3]){0}, 3, MPI_Type_f2c(*type), 0, 7, 0, 7, MPI_Comm_f2c(*comm), &status);
            if (result != MPI_F_STATUS_IGNORE) MPI_Status_c2f(&status, result);
            else puts("ignored");
        }""")
    part = wrap(shell, wrapper, "-c", "pass.c", output="pass.o")
    output = shell.run("-n", 1, wrap(shell, wrapper, "main.f", part, language="fort")).stdout
    assert sorted(output.splitlines()) == [" 7 3", "ignored"]


@pytest.mark.parametrize("wrapper, interface", [("openmpi", "include 'mpif.h'"), ("mpich", "use mpi")])
@pytest.mark.parametrize("status, ending, text", [("status(MPI_STATUS_SIZE)", "", "ierror"),
                                                  ("status(3)", ", e", "too small to hold a status")])
def test_fortran_calls_are_held_to_that_library(shell, wrapper, interface, status, ending, text):
    (shell.folder / "main.f90").write_text(f"""{interface}
        integer :: e, n = 0, {status}
        call MPI_Init(e)
        call MPI_Recv(n, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, status{ending})
        call MPI_Finalize(e)
        end""")
    errors = shell.check("-n", 1, wrap(shell, wrapper, "-O0", "main.f90", language="fort")).stderr
    assert text in errors and "main.f90:4 " in errors


@both
def test_fortran_deadlock_has_its_line(shell, wrapper):
    program = wrap(shell, wrapper, "-O0", ROOT / "tests/fortran/mistakes.f90", language="fort")
    result = shell.run("-n", 2, program, "deadlock")
    assert result.verdict == "deadlock" and "call MPI_Recv(i, 1, MPI_INTEGER, 1 - rank" in result.stderr


def refusal(shell, *words):
    result = shell.mpisim("run", "-n", 2, *words)
    assert result.returncode == 2, result.stderr
    return result.stderr


def test_extension_is_refused_when_it_is_called(shell):
    program = wrap(shell, "mpich", shell.source("if (argc > 1) MPIX_Comm_revoke(W);"))
    assert shell.output("-n", 2, program) == ""
    result = shell.mpisim("run", "-n", 2, program, "revoke")
    assert result.returncode != 0 and "uses MPIX_Comm_revoke, which is MPICH's own" in result.stderr


def test_private_name_is_refused_beforehand(shell):
    program = wrap(shell, "openmpi", shell.source("return ompi_mpi_param_check;", "extern char ompi_mpi_param_check;"))
    assert "needs ompi_mpi_param_check, which is Open MPI's own" in refusal(shell, program)


def test_built_in_library_is_refused(shell):
    program = compile_plainly(shell, "int PMPI_Init_thread(void) { return 0; }\n"
                              "int main(void) { return PMPI_Init_thread(); }", "-static")
    assert "has an MPI library built into it" in refusal(shell, program)


def test_older_release_is_refused(shell):
    library = compile_plainly(shell, "int work(void) { return 0; }", "-shared", "-Wl,-soname,libmpi.so.20",
                              output="libmpi.so.20")
    errors = refusal(shell, compile_plainly(shell, CALLER, library))
    assert "Open MPI (libmpi.so.20)" in errors and 'eval "$(mpisim env)"; make clean; make' in errors


def test_two_libraries_are_refused(shell):
    wrap(shell, "mpich", "-shared", "-fPIC", "-Dmain=work", shell.source(""), output="libwork.so")
    program = wrap(shell, "openmpi", shell.source("work();", "int work(void);"), "./libwork.so")
    assert "linked with two MPI libraries" in refusal(shell, program)


@both
def test_the_systems_library_is_not_shadowed(shell, wrapper):
    program = wrap(shell, wrapper, shell.source("", start="""char text[MPI_MAX_LIBRARY_VERSION_STRING];
        MPI_Get_library_version(text, data); return puts(text) < 0"""))
    result = shell.command("sh", "-c", 'eval "$("$1" env)" && "$2"', "-", MPISIM, program)
    assert result.stdout.startswith(OWNERS[wrapper])
    # What is installed keeps this layout, and no loader or linker looks in lib/mpisim by itself.
    assert not [*(BUILD / "lib").glob("*.so*"), *(BUILD / "lib/mpisim").glob("libmpi.so"),
                *(BUILD / "lib/mpisim").glob("libmpich.so")]
