"""Jobs on two nodes, in each of the three ways to start them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from lab import NODES, USER, Lab
from support import BUILD, DEADLOCK, FRAME, MPISIM, ROOT, Shell, check_causal, read_trace, wait_until

MEGABYTES = 20
RING = f"""char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(host, data);
    data[7] = rank;
    for (int i = 0; i < {MEGABYTES} * 4; i++)
        MPI_Sendrecv_replace(data, 65536, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0, W, &status);
    if (data[7] == rank) printf("%s\\n", host);"""
ALLOCATE = ["salloc", "-Q", "-N2", "-n4", "--ntasks-per-node=2"]
OURS = [MPISIM, "run", "--real", "-n", 4]
WAYS = {
    "srun": ["srun", "--mpi=pmix", "-N2", "-n4", "--ntasks-per-node=2"],
    "mpirun in an allocation": [*ALLOCATE, "mpirun", "--allow-run-as-root", "--bind-to", "none"],
    "prterun in an allocation": [*ALLOCATE, "prterun", "--allow-run-as-root", "--bind-to", "none"],
    "mpirun with a host file": ["mpirun", "--allow-run-as-root", "--bind-to", "none", "--hostfile", "hosts", "-n", 4],
    "handed to srun": [*ALLOCATE, *OURS],
    "handed to mpirun": [*OURS, "--launcher", "mpirun", "--bind-to", "none", "--hostfile", "hosts"],
    "handed to prterun": [*OURS, "--launcher", "prterun", "--bind-to", "none", "--hostfile", "hosts"],
}
HANDOVERS = [way for way in WAYS if way.startswith("handed")]
WHERE = """char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(host, data);
    MPI_Barrier(W);
    printf("%d %s\\n", rank, host);"""
# sbatch --wait looks only every few seconds.
BATCH = 'job=$(sbatch --parsable -o out -e errors "$@") && while squeue -h -j $job | grep -q .; do sleep 0.1; done'
LAUNCHERS = ["Open MPI 4", "Open MPI 5", "prterun"]
UNBOUND = {"PRTE_MCA_hwloc_default_binding_policy": "none"}


def prterun():
    return shutil.which("prterun") or pytest.skip("prterun is not on PATH")


def choose(launcher):
    """mpisim's flags and environment for it. Open MPI 5's mpirun lies beside its prterun."""
    if launcher == "srun":
        return [], {}
    path = Path(prterun()).parent if launcher != "Open MPI 4" else Path(shutil.which("mpirun")).parent
    name = "prterun" if launcher == "prterun" else "mpirun"
    if not (path / name).exists():
        pytest.skip(f"there is no {name} in {path}")
    return ["--launcher", name, "--bind-to", "none"], {"PATH": f"{path}:{os.environ['PATH']}"}


def placement(output):
    """The nodes' numbers, by rank."""
    nodes = re.findall(r"(\d+) n(\d)$", output, re.M)
    return "".join(node for _, node in sorted(nodes, key=lambda pair: int(pair[0])))


def remarks(errors):
    """PRRTE's warning is about the stand-in for ssh."""
    return [line for line in errors.splitlines() if "setpgid" not in line]


def typed(allocation, line):
    """A command and its input, that type a line into the shell that the allocation gives."""
    return ["script", "-qec", shlex.join(allocation), "/dev/null"], f"({line}) </dev/null >out 2>errors; exit\n"


@pytest.fixture(scope="module")
def lab():
    if os.geteuid() != 0:
        pytest.skip("the cluster needs root, to create network namespaces")
    for tool in ("slurmctld", "slurmd", "munged", "mpirun", "ip"):
        if not shutil.which(tool):
            pytest.skip(f"the cluster needs {tool}: install slurm-wlm, openmpi-bin and iproute2")
    if subprocess.run(["unshare", "-n", "-m", "true"]).returncode:
        pytest.skip("the cluster needs namespaces, which this system forbids")
    # pytest's own folders have names too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(folder)
        try:
            lab.up()
            yield lab
        finally:
            lab.down()


@pytest.fixture
def submit(lab, shell):
    (shell.folder / "hosts").write_text("n1 slots=2\nn2 slots=2\n")
    del shell.environment["TMPDIR"]

    def submit(way, *words, **options):
        if "prterun" in way:
            prterun()
        result = shell.command(*lab.on("ctl"), *WAYS.get(way, []), *words, patience=40, **options)
        wait_until(lab.is_idle)
        assert not list(shell.folder.glob(".mpisim*"))
        return result
    yield submit
    lab.end_jobs()


@pytest.fixture(scope="module")
def where(lab):
    """A program that prints each rank's host."""
    shell = Shell(Path(tempfile.mkdtemp(dir=lab.folder)))
    return shell.folder / shell.build(shell.source(WHERE))


@pytest.mark.parametrize("way", WAYS)
def test_data_crosses_the_link(lab, shell, submit, way):
    before = [lab.bytes_received(node) for node in NODES]
    result = submit(way, shell.build(shell.source(RING)))
    assert (result.returncode, sorted(result.stdout.split())) == (0, ["n1", "n1", "n2", "n2"]), result.stderr
    for node, start in zip(NODES, before):
        assert lab.bytes_received(node) - start > MEGABYTES << 20


@pytest.mark.parametrize("way", HANDOVERS)
def test_trace_is_merged_across_clocks(shell, submit, way):
    result = submit(way, "--trace", "trace", shell.source(RING))
    assert result.returncode == 0, result.stderr
    description, events = read_trace(shell.folder / "trace")
    assert {event.rank for event in events} == {0, 1, 2, 3} and description["end_ns"] < 600e9
    check_causal(events)


@pytest.mark.parametrize("way", HANDOVERS)
def test_deadlock_is_explained_at_the_time_limit(shell, submit, way):
    result = submit(way, "--timeout", 5, DEADLOCK)
    assert result.returncode == 124, result.stderr
    assert "ranks 0 and 1 are each waiting for the other to receive" in result.stderr, result.stderr


@pytest.mark.parametrize("way", HANDOVERS)
@pytest.mark.parametrize("ending, verdict, status", [("raise(SIGSEGV)", "crash", 3), ("MPI_Abort(W, 42)", "abort", 42),
                                                     ("exit(0)", "lifecycle", 3)])
def test_failing_rank_ends_the_job(shell, submit, way, ending, verdict, status):
    result = submit(way, "--report", "report", shell.source(f"if (rank == 3) {ending};\nMPI_Barrier(W);"))
    report = json.loads((shell.folder / "report").read_text())
    assert (report["verdict"], result.returncode) == (verdict, status), result.stderr
    assert report["findings"][0]["where"][0]["rank"] == 3


def test_trace_outlives_a_killed_mpisim(shell, submit):
    program = shell.source('MPI_Barrier(W); if (rank == 0) puts("going"); pause();')
    script = 'mkfifo lines; "$@" > lines & exec < lines; read line; kill -KILL $!; cat'
    result = submit("", *ALLOCATE, "sh", "-c", script, "sh", *OURS, "--trace", "trace", program)
    assert "mpisim itself was killed" in result.stderr
    assert {event.rank for event in read_trace(shell.folder / "trace")[1]} == {0, 1, 2, 3}


def test_srun_without_pmix_is_refused(shell, submit):
    result = submit("", "srun", "--mpi=none", "-N2", shell.build(DEADLOCK))
    assert result.returncode == 2 and "--mpi=pmix" in result.stderr


@pytest.mark.parametrize("program, case", [("point_to_point", "messages_do_not_overtake"),
                                           ("collective_properties", "allreduce"),
                                           ("windows", "three_ways_to_count_lose_nothing"),
                                           ("files", "every_form_through_interleaved_views")])
def test_library_case_on_two_nodes(submit, program, case):
    result = submit("", "srun", "--mpi=pmix", "-N2", "-n3", BUILD / "tests" / program, case)
    assert result.stdout == f"{case} passed\n", result.stderr


# PRRTE's daemons then write their requests to remote.log.
LOGGED = "--leave-session-attached --prtemca pmix_server_verbose 2"
REMOTE_GET = "DMODX REQ"


def test_prrte_loses_a_lookup_beside_a_remote_get(lab, shell, submit):
    version = shell.command(prterun(), "--version").stdout.split()[2]
    source = ROOT / "tests/cluster/lost_lookup.c"
    built = shell.command("sh", "-c", 'cc "$0" $(pkg-config --cflags --libs pmix)', source)
    assert built.returncode == 0, built.stderr
    job = ["prterun", "--allow-run-as-root", "--bind-to", "none", *LOGGED.split(), "--host", "n1:1,n2:2", "-n", 3]
    zeroed = {"MALLOC_PERTURB_": "255"}
    (lab.folder / "remote.log").write_text("")
    assert submit("", *job, "./a.out", "lookup", env=zeroed).stdout == "answered\n"
    outcome = submit("", *job, "./a.out", "get", env=zeroed).stdout
    assert REMOTE_GET in (lab.folder / "remote.log").read_text()
    if outcome == "answered\n" and version != "3.0.14":
        pytest.skip(f"PRRTE {version} does not lose it")
    assert outcome == "never answered\n"


@pytest.mark.parametrize("handed_over", [False, True])
@pytest.mark.parametrize("case, ranks", [("spawned_world_merges_with_its_parents", 2),
                                         ("children_of_different_parents_meet", 2),
                                         ("several_commands_with_their_own_arguments", 1),
                                         ("clients_find_a_published_port", 4)])
def test_processes_under_prrte(lab, shell, submit, handed_over, case, ranks):
    (shell.folder / "hosts").write_text("n1 slots=2\nn2 slots=4\n")
    (lab.folder / "remote.log").write_text("")
    start = [MPISIM, "run", "--real", "--trace", "trace", "--launcher-flags", LOGGED]
    start = start if handed_over else ["prterun", "--allow-run-as-root", *LOGGED.split()]
    prterun()
    result = submit("", *start, "--bind-to", "none", "--hostfile", "hosts", "-n", ranks, BUILD / "tests/processes",
                    case, env=UNBOUND)
    assert (result.returncode, result.stdout) == (0, f"{case} passed\n"), result.stderr
    _, once_names_are_used = re.split("pmix:server (?:range|PUBLISH)", (lab.folder / "remote.log").read_text(),
                                      maxsplit=1)
    assert REMOTE_GET not in once_names_are_used
    if handed_over and "port" not in case:
        description, events = read_trace(shell.folder / "trace")
        assert len({event.rank for event in events}) == description["ranks"] > ranks


def test_srun_says_that_it_cannot_spawn(submit):
    result = submit("", "srun", "--mpi=pmix", "-N2", BUILD / "tests/processes", "children_of_different_parents_meet")
    assert result.returncode != 0 and "srun never can" in result.stderr


@pytest.mark.parametrize("script", sorted((ROOT / "examples/cluster").glob("*.sh")), ids=lambda path: path.stem)
def test_job_script(shell, submit, script):
    program = shell.build(shell.source(RING), name="a.out")
    path = {"PATH": f"{MPISIM.parent}:{os.environ['PATH']}", "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
            "PRTE_MCA_hwloc_default_binding_policy": "none"}
    if script.stem == "pbs":
        (shell.folder / "nodes").write_text("n1\nn1\nn2\nn2\n")
        output = submit("", "sh", script, env={**path, "PBS_NODEFILE": "nodes", "PBS_O_WORKDIR": "."}).stdout
    else:
        submit("", "sh", "-c", BATCH, "sh", script, program, env=path)
        output = (shell.folder / "out").read_text()
    assert sorted(output.split()) == ["n1", "n1", "n2", "n2"]


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("hosts, flags, expected", [
    ("n1\nn2\n", "-n 4", "1212"),
    ("n1\nn2 max_slots=3\n", "-n 5 -N 3 --oversubscribe --tag-output", "11122"),
    ("n1:1\nn2:1\n", "-n 3 --oversubscribe --launcher-flags '--map-by node'", "121"),
    ("n1:1\nn2\nn2\n", "-n 1 -host n2 PROGRAM : -n 1 -host n1", "21")])
def test_hosts_and_flags_reach_each_launcher(shell, submit, where, launcher, hosts, flags, expected):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("a bare name must have two cores")
    (shell.folder / "hosts").write_text(hosts)
    choice, env = choose(launcher)
    words = [where if word == "PROGRAM" else word for word in shlex.split(flags)]
    result = submit("", MPISIM, "mpiexec", "--real", *choice, "--hostfile", "hosts", *words, where, env=env)
    assert (result.returncode, remarks(result.stderr)) == (0, [])
    assert placement(result.stdout) == expected


@pytest.mark.parametrize("launcher, flags, expected", [("srun", "-N 1", "12"), ("srun", "-n 2 -N 2", "11"),
                                                       ("prterun", "-N 1", "12")])
def test_ranks_per_node_in_an_allocation(submit, where, launcher, flags, expected):
    choice, env = choose(launcher)
    result = submit("", *ALLOCATE, MPISIM, "mpiexec", *choice, *flags.split(), where, env=env)
    assert (result.returncode, remarks(result.stderr)) == (0, [])
    assert placement(result.stdout) == expected


SHELL_STEP = ["srun", "-N2", "--ntasks-per-node=2", "--pty", "bash", "--norc"]


@pytest.mark.parametrize("launcher", ["srun", *LAUNCHERS])
def test_hand_over_from_a_steps_shell(shell, submit, where, launcher):
    choice, env = choose(launcher)
    # Where Slurm binds tasks, it leaves the shell such a mask, which would then hold for every rank.
    rank = ["sh", "-c", 'test "${SLURM_CPU_BIND#*mask}" = "$SLURM_CPU_BIND" && exec "$0"', where]
    job = shlex.join(map(str, [*OURS, *choice, *rank]))
    command, line = typed(SHELL_STEP, f"SLURM_CPU_BIND=quiet,mask_cpu:0x1 {job}")
    result = submit("", *command, input=line, env={**env, "SLURM_MPI_TYPE": "pmix"})
    assert (result.returncode, remarks((shell.folder / "errors").read_text())) == (0, [])
    assert placement((shell.folder / "out").read_text()) == "1122"


@pytest.mark.parametrize("kind", ["none", "pmix"])
def test_other_commands_in_a_steps_shell(shell, submit, where, kind):
    ours, where = shlex.quote(str(MPISIM)), shlex.quote(str(where))
    commands = f"{where} && {ours} run {where} && {ours} run --real --launcher local {where}"
    command, line = typed(SHELL_STEP, commands)
    result = submit("", *command, input=line, env={"SLURM_MPI_TYPE": kind})
    assert (result.returncode, (shell.folder / "errors").read_text()) == (0, "")
    assert sorted((shell.folder / "out").read_text().splitlines()) == [
        "0 localhost", "0 localhost", "0 n1", "1 localhost", "1 n1"]


@pytest.mark.parametrize("wrapper", [[], ["sh", "-c", '"$0"; exit'], ["gdb", "-q", "-batch", "-ex", "run"]], ids=len)
def test_task_with_a_terminal_is_still_a_rank(submit, where, wrapper):
    if wrapper and not shutil.which(wrapper[0]):
        pytest.skip(f"needs {wrapper[0]}")
    command, _ = typed(["srun", "--mpi=pmix", "-N2", "--pty", *wrapper, str(where)], "")
    assert "0 n1" in submit("", *command).stdout


def test_srun_without_pmix_is_refused_in_a_steps_shell(shell, submit, where):
    command, line = typed(SHELL_STEP, shlex.join(["srun", "--overlap", str(where)]))
    assert submit("", *command, input=line).returncode == 2
    assert "--mpi=pmix" in (shell.folder / "errors").read_text()


@pytest.fixture(scope="module")
def home(lab):
    """An ordinary user's, with a copy of mpisim."""
    home = lab.folder / "home"
    for part in ("bin", "include", "lib", "share"):
        shutil.copytree(BUILD / part, home / "mpisim" / part, symlinks=True)
    (home / "where.c").write_text(FRAME.format(before="", start="MPI_Init(&argc, &argv)",
                                               body=f"if (getuid() != {USER}) abort(); {WHERE}"))
    (home / "job.sh").write_text("#!/bin/sh\nmpisim run --real -n 4 where.c\n")
    subprocess.run(["chown", "-hR", f"{USER}:{USER}", home], check=True)
    return home


@pytest.mark.parametrize("way", ["salloc", "salloc's interactive step", "sbatch", "sbatch --wrap", "srun --pty"])
def test_ordinary_user_from_the_login_node(home, submit, way):
    job, request = "mpisim run --real -n 4 where.c", ["-N2", "--ntasks-per-node=2"]
    command, line = {"salloc": typed(["salloc", *request, "bash"], job),
                     "salloc's interactive step": typed(["salloc", *request], job),
                     "sbatch": (["sh", "-c", BATCH, "sh", *request, "job.sh"], ""),
                     "sbatch --wrap": (["sh", "-c", BATCH, "sh", *request, "--wrap", job], ""),
                     "srun --pty": typed(SHELL_STEP, job)}[way]
    for name in ("out", "errors"):
        (home / name).unlink(missing_ok=True)
    result = submit("", "setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", "env", f"--chdir={home}",
                    f"HOME={home}", f"PATH={home}/mpisim/bin:/usr/bin:/bin", "SHELL=/bin/bash", *command, input=line)
    assert (result.returncode, (home / "errors").read_text()) == (0, ""), result.stdout
    assert placement((home / "out").read_text()) == "1122"
    assert not list(home.glob(".mpisim*"))
