"""Every example does what its opening comment says. The keys of that comment:

ranks, verdict, prints  how to run it, the simulator's verdict, and a piece of its output
check                   the verdict of `mpisim check`, where that is another
cflags                  more flags for the compiler
spawns, spawned         the program that it starts; or that it is such a program
real, openmpi           "no, ..." if it cannot run there; "differs, ..." if it rightly prints something else
"""

import os
import re
import shutil

import pytest
from support import DEADLOCK, MPISIM, ROOT, SANITIZED, header

EXAMPLES = [path for path in sorted((ROOT / "examples").glob("*/*.c")) if "spawned" not in header(path)]
CORRECT_CASES = [case for case in sorted((ROOT / "tests/cases").glob("*.c")) if header(case)["verdict"] == "ok"]
STRICT_C = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror"]
# Naming the components keeps Open MPI on shared memory and loopback, and spares it a slow search for networks.
OPEN_MPI = ("mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --timeout 60 --mca pml ob1 "
            "--mca btl self,vader,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "
            "--mca osc sm,pt2pt --mca mpi_yield_when_idle 1").split()


def build(shell, example, *compiler):
    """Gives the command, which ends with the path of any program that it spawns."""
    wanted = header(example)
    sources = [example, example.with_name(wanted["spawns"])] if "spawns" in wanted else [example]
    for source in sources:
        result = shell.command(*compiler, *wanted.get("cflags", "").split(), "-o", source.stem, source, "-lm")
        assert result.returncode == 0, result.stderr
    return [f"./{source.stem}" for source in sources]


def steady_lines(output):
    return sorted(line for line in output.splitlines() if not re.search(r"\d (us|MB/s)\b|\bhost\b", line))


def run_as_promised(shell, wanted, *words, patience=()):
    """Gives the output, if the program is meant to end."""
    if wanted["verdict"] == "ok":
        output = shell.output(*words)
    elif wanted["verdict"] == "unsafe":
        output = shell.output(*words)
        assert shell.run(*patience, "--eager-limit", 0, *words).verdict == "deadlock"
    else:
        assert shell.run(*patience, *words).verdict == wanted["verdict"]
        return ""
    assert wanted["prints"] in output
    return output


@pytest.mark.parametrize("example", EXAMPLES[::4] if SANITIZED else EXAMPLES, ids=lambda path: path.stem)
def test_example(shell, example):
    wanted = header(example)
    ranks, judgement = ["-n", wanted["ranks"]], wanted.get("check", wanted["verdict"])
    command = build(shell, example, MPISIM, "cc", *([] if SANITIZED else STRICT_C))
    files = sorted(shell.folder.iterdir())
    simulated = steady_lines(run_as_promised(shell, wanted, *ranks, *command))
    if SANITIZED:
        return

    # Only a source file gets all of the checks on memory.
    checked = shell.check(*ranks, "--max-executions", 20, "--cflags", wanted.get("cflags", ""), example, *command[1:])
    assert checked.verdict == judgement, checked.stderr
    if judgement == "ok":
        assert (checked.returncode, checked.report["findings"]) == (0, []) or "notes" in wanted, checked.stderr

    def compare(place, output):
        assert judgement != "ok" or place in wanted or steady_lines(output) == simulated
        assert sorted(shell.folder.iterdir()) == files

    if not wanted.get("real", "").startswith("no"):
        compare("real", run_as_promised(shell, wanted, "--real", *ranks, *command, patience=["--timeout", 2]))

    if judgement == "ok" and not wanted.get("openmpi", "").startswith("no"):
        if not shutil.which("mpicc.openmpi"):
            pytest.skip("all but the comparison with Open MPI passed: install libopenmpi-dev")
        build(shell, example, "mpicc.openmpi")
        result = shell.command(*OPEN_MPI, *ranks, *command, env={"HWLOC_PLUGINS_PATH": os.devnull})
        assert result.returncode == 0 and wanted["prints"] in result.stdout, result.stderr
        compare("openmpi", result.stdout)


@pytest.mark.parametrize("case", CORRECT_CASES, ids=lambda path: path.stem)
def test_correct_case(shell, device, case):
    result = shell.command(ROOT / "tests/score-cases", "real" if device else "run", case, env={"MPISIM": str(MPISIM)})
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("count, verdict", [(16384, "ok"), (16385, "deadlock")])
def test_eager_limit_is_exact(shell, device, count, verdict):
    source = shell.source(f"""
        MPI_Send(data, {count}, MPI_BYTE, 1 - rank, 0, W);
        MPI_Recv(data, {count}, MPI_BYTE, 1 - rank, 0, W, &status);""")
    assert shell.run(*device, "--timeout", 30 if verdict == "ok" else 3, source).verdict == verdict


def test_larger_eager_limit_hides_the_deadlock(shell, device):
    assert "rank 0 received 101" in shell.output(*device, "--eager-limit", "32KiB", DEADLOCK)


def test_issend_beats_bsend_which_beats_one_bsend(shell):
    issend, bsend, one_bsend = (shell.run("-n", 3, ROOT / f"examples/jp/mode0{n}.c").report["virtual_seconds"]
                                for n in (5, 4, 3))
    assert issend < bsend < one_bsend
