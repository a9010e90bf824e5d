import os
import re

import pytest
from support import EXCHANGE, MPICH, ROOT, SANITIZED, check_causal, needs, read_trace

plain_build_only = pytest.mark.skipif(SANITIZED, reason="another MPI needs a plain build")
VERSION = """char text[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(text, data);
    MPI_Allreduce(&size, data, 1, MPI_INT, MPI_SUM, W);
    usleep(1000);
    if (rank == 0) printf("%.5s %d\\n", text, data[0]);"""


def test_lines_stay_whole(shell):
    output = shell.output("--real", "-n", 4, shell.source("""for (int i = 0; i < 20000; i++) {
        printf("%d%s", rank, i % 50 == 49 ? "\\n" : "");
        fflush(stdout); }"""))
    assert sorted(output.splitlines()) == [digit * 50 for digit in "0123" for _ in range(400)]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_ranks_get_cores_of_their_own(shell):
    source = shell.source('cpu_set_t set; sched_getaffinity(0, sizeof set, &set); printf("%lu\\n", *(long *)&set);')
    first, second = map(int, shell.output("--real", source).split())
    assert not first & second
    assert len(set(shell.output("--real", "--bind-to", "none", source).split())) == 1


def test_unknown_transport_is_named(shell):
    result = shell.run("--real", EXCHANGE, env={"UCX_TLS": "carrier-pigeon"})
    assert result.returncode == 3 and "check UCX_TLS" in result.stderr


def test_rank_that_leaves_early_is_named(shell):
    result = shell.run("--real", shell.source("if (rank) exit(7); RECV(1, 1, 0);"))
    assert result.returncode == 7 and "rank 1 ended with status 7" in result.stderr


def test_no_message_arrives_before_it_left(shell):
    shell.output("--real", "-n", 4, "--trace", "trace", shell.source("""for (int i = 0; i < 200; i++)
        MPI_Sendrecv_replace(data, i * i, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0, W, &status);"""))
    description, events = read_trace(shell.folder / "trace")
    assert description["real"]
    check_causal(events)


@pytest.mark.parametrize("contents", [b"localhost:2\n", b"\xef\xbb\xbf# mine\r\n\r\n localhost  slots = 2 \r\n",
                                      b"localhost\nLOCALHOST"])
def test_host_file_of_this_machine(shell, contents):
    (shell.folder / "hosts").write_bytes(contents)
    assert shell.output("--real", "--hostfile", "hosts", EXCHANGE)


@pytest.mark.parametrize("flags, cause", [(["--oversubscribe", "-n", 3], "max_slots allow 2"),
                                          (["-N", 2, "--launcher-flags", "--map-by node"], "give only one")])
def test_impossible_placement_is_refused(shell, flags, cause):
    needs("mpirun")
    (shell.folder / "hosts").write_text("localhost slots=1 max_slots=2\n")
    result = shell.mpisim("run", "--real", "--launcher", "mpirun", "--hostfile", "hosts", *flags, EXCHANGE)
    assert result.returncode == 2 and cause in result.stderr
    assert not list(shell.folder.glob(".mpisim*"))


def test_bad_host_line_is_named(shell):
    (shell.folder / "hosts").write_text("localhost\nlocalhost slots=many\n")
    result = shell.mpisim("run", "--real", "--hostfile", "hosts", EXCHANGE)
    assert result.returncode == 2 and "hosts:2" in result.stderr


@plain_build_only
def test_our_executable_runs_on_mpich(shell):
    needs("MPICH")
    program = shell.build(shell.source(VERSION))
    result = shell.command(MPICH / "bin/mpiexec", "-launcher", "fork", "-localhost", "127.0.0.1", "-n", 3, program,
                           env={"LD_LIBRARY_PATH": str(MPICH / "lib"), "UCX_TLS": "sm,self", "FI_PROVIDER": "shm"})
    assert (result.returncode, result.stdout) == (0, "MPICH 9\n"), result.stderr


@plain_build_only
def test_mpichs_executable_runs_on_us(shell, device):
    needs("MPICH")
    shell.command(MPICH / "bin/mpicc_abi", shell.source(VERSION), "-o", "theirs", env={"MPICH_CC": "gcc"})
    assert shell.output(*device, "-n", 3, "theirs") == "mpisi 9\n"


@plain_build_only
def test_constants_have_the_abis_values(shell):
    needs("MPICH")
    names = re.findall(r"#define (MPI_\w+)", (ROOT / "libmpi_sim/include/mpi_constants.h").read_text())
    theirs = (MPICH / "include/mpi_abi.h").read_text()
    shared = [name for name in names if re.search(rf"\b{name}\b", theirs)]
    assert len(shared) > 300
    ours = "".join((ROOT / "libmpi_sim/include" / name).read_text() for name in ("mpi.h", "mpi_constants.h"))
    constants = set(re.findall(r"^(?:#define |\s+)(MPI_[A-Z0-9_]+)(?: +=| +\S)", theirs, re.M))
    assert not constants - set(re.findall(r"\w+", ours))
    source = shell.source("".join(f'printf("{name} %ld\\n", (long){name});\n'
                                  for name in [*shared, "sizeof(MPI_Status)", "sizeof(MPI_Count)"]))
    shell.command(MPICH / "bin/mpicc_abi", source, "-o", "theirs", env={"MPICH_CC": "gcc"})
    assert shell.output("-n", 1, "theirs") == shell.output("-n", 1, source)


@pytest.mark.parametrize("limit", [0.02, 0.05, 0.1, 0.2, 0.3])
def test_job_stopped_while_starting_still_ends(shell, limit):
    assert shell.run("--real", "-n", 3, "--timeout", limit,
                     shell.source("RECV(1, (rank + 1) % size, 0);")).returncode in (3, 124)
