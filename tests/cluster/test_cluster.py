"""Jobs on two nodes, in each of the three ways to start them."""

import json
import os
import shutil
import subprocess
import tempfile
import warnings

import pytest
from lab import NODES, Lab
from support import BUILD, DEADLOCK, MPISIM, ROOT, check_causal, read_trace, wait_until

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

    def submit(way, *words, is_under_prterun=False, **options):
        if "prterun" in way and not shutil.which("prterun"):
            pytest.skip("prterun is not on PATH")
        command = [*lab.on("ctl"), *WAYS.get(way, []), *words]
        try:
            result = shell.command(*command, patience=40, **options)
        except subprocess.TimeoutExpired:
            if "prterun" not in way and not is_under_prterun:
                raise
            # A rare hang whose cause is unknown: see docs/real-mode.md. Two in a row fail.
            warnings.warn(f"a job under prterun hung, and is tried once more: {words}")
            lab.end_jobs()
            for folder in shell.folder.glob(".mpisim*"):
                shutil.rmtree(folder)
            result = shell.command(*command, patience=40, **options)
        wait_until(lab.is_idle)
        assert not list(shell.folder.glob(".mpisim*"))
        return result
    yield submit
    lab.end_jobs()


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
    assert "ranks 0 and 1 are each waiting for the other to receive" in result.stderr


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


@pytest.mark.parametrize("handed_over", [False, True])
@pytest.mark.parametrize("case, ranks", [("spawned_world_merges_with_its_parents", 2),
                                         ("children_of_different_parents_meet", 2),
                                         ("several_commands_with_their_own_arguments", 1),
                                         ("clients_find_a_published_port", 4)])
def test_processes_under_prrte(shell, submit, handed_over, case, ranks):
    if not shutil.which("prterun"):
        pytest.skip("prterun is not on PATH")
    (shell.folder / "hosts").write_text("n1 slots=2\nn2 slots=4\n")
    start = [MPISIM, "run", "--real", "--trace", "trace"] if handed_over else ["prterun", "--allow-run-as-root"]
    result = submit("", *start, "--bind-to", "none", "--hostfile", "hosts", "-n", ranks, BUILD / "tests/processes", case,
                    is_under_prterun=True, env={"PRTE_MCA_hwloc_default_binding_policy": "none"})
    assert (result.returncode, result.stdout) == (0, f"{case} passed\n"), result.stderr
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
        submit("", "sbatch", "--wait", "-o", "out", "-e", "errors", script, program, env=path)
        output = (shell.folder / "out").read_text()
    assert sorted(output.split()) == ["n1", "n1", "n2", "n2"]
