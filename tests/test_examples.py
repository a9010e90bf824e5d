"""Every example does what its opening comment says. The keys of that comment:

ranks, verdict, prints  how to run it, the simulator's verdict, and a piece of its output
check                   the verdict of `mpisim check`, where that is another
notes                   the kinds of note that it draws on purpose
cflags                  more flags for the compiler
spawns, spawned         the program that it starts; or that it is such a program
beside, started         the ranks and name of a second program in its job; or that it is such a program
real, openmpi           "no, ..." if it cannot run there; "differs, ..." if it rightly prints something else
"""

import os
import re

import pytest
from rank_kinds import agreed
from support import DEADLOCK, MPISIM, ROOT, SANITIZED, header, needs, open_mpi_launcher, thinned

EXAMPLES = [path for path in sorted((ROOT / "examples").glob("*/*.c"))
            if not {"spawned", "started"} & set(header(path))]
# Open MPI is slow to start.
ON_OPEN_MPI = EXAMPLES[::1 if os.environ.get("OPEN_MPI_EXAMPLES") == "all" else 3]
CORRECT_CASES = [case for case in sorted((ROOT / "tests/cases").glob("*.c")) if header(case)["verdict"] == "ok"]
PLAIN_BUILD_ONLY = pytest.mark.skipif(SANITIZED, reason="tests an example, not the library")
STRICT_C = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def job(example, prepare):
    """The launcher's words, with each source file replaced by what `prepare` makes of it."""
    wanted = header(example)
    words = ["-n", wanted["ranks"], prepare(example)]
    if "spawns" in wanted:
        # mpisim finds the source of a missing executable by itself.
        words.append(str(prepare(example.with_name(wanted["spawns"]))).removesuffix(".c"))
    if "beside" in wanted:
        ranks, name = wanted["beside"].split()
        words += [":", "-n", ranks, prepare(example.with_name(name))]
    return words


def build(shell, example, *compiler):
    def compile(source):
        result = shell.command(*compiler, *header(source).get("cflags", "").split(), "-o", source.stem, source, "-lm")
        assert result.returncode == 0, result.stderr
        return f"./{source.stem}"
    return job(example, compile)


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


@pytest.mark.parametrize("example", thinned(EXAMPLES, 6), ids=lambda path: path.stem)
def test_example(shell, example):
    wanted = header(example)
    judgement = wanted.get("check", wanted["verdict"])
    command = build(shell, example, MPISIM, "cc", *([] if SANITIZED else STRICT_C))
    logs = [shell.folder / name for name in re.findall(r'MPE_Finish_log\("(.*?)"', example.read_text())]
    files = sorted([*shell.folder.iterdir(), *logs])
    simulated = steady_lines(run_as_promised(shell, wanted, *command))
    assert sorted(shell.folder.iterdir()) == files
    if SANITIZED:
        return

    text = example.read_text()
    if not {"spawns", "beside"} & set(wanted) and not re.search("pthread_|#pragma omp|getpid", text):
        # A dynamic window is traced by its addresses.
        agreed(shell, *([] if "MPI_Win_attach" in text else ["--trace", "trace"]), *command)
        (shell.folder / "trace").unlink(missing_ok=True)

    checked = shell.check("--max-executions", 20, "--cflags", wanted.get("cflags", ""), *job(example, str))
    assert checked.verdict == judgement, checked.stderr
    if judgement == "ok":
        # An unfreed handle is only a note, but students copy what they see.
        notes = {finding["kind"] for finding in checked.report["findings"]} - {"unchecked"}
        assert (checked.returncode, notes) == (0, set(wanted.get("notes", "").split())), checked.stderr

    def compare(place, output):
        assert judgement != "ok" or place in wanted or steady_lines(output) == simulated
        assert sorted(shell.folder.iterdir()) == files

    if not wanted.get("real", "").startswith("no"):
        compare("real", run_as_promised(shell, wanted, "--real", *command, patience=["--timeout", 2]))

    if judgement == "ok" and example in ON_OPEN_MPI and not wanted.get("openmpi", "").startswith("no"):
        needs("Open MPI")  # last, so that all else is tested without it
        build(shell, example, "mpicc.openmpi")
        result = shell.command(*open_mpi_launcher(), "--timeout", 60, *command,
                               env={"HWLOC_PLUGINS_PATH": os.devnull})
        assert result.returncode == 0 and wanted["prints"] in result.stdout, result.stderr
        compare("openmpi", result.stdout)


@pytest.mark.parametrize("case", thinned(CORRECT_CASES, 3), ids=lambda path: path.stem)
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


@PLAIN_BUILD_ONLY
@pytest.mark.parametrize("name, faster, slower", [
    ("protocols", r"b\).*Send took", r"d\).*Send took"),
    ("ibarrier", "rank 0 with MPI_Ibarrier: idle", "rank 0 with MPI_Barrier: idle"),
    ("overlap", "with Test, Wait", "Allreduce, compute"),
    ("file_subarray", "collective:", "independent:"),
    ("jacobi2d5poverlap", "overlapped: 20 steps took", "waiting first: 20 steps took")])
def test_example_saves_the_time_that_it_claims(shell, name, faster, slower):
    output = shell.output(*job(ROOT / f"examples/jp/{name}.c", str))
    short, long = (float(re.search(rf"\b{label} +([\d.]+) us", output)[1]) for label in (faster, slower))
    assert short < 0.95 * long


@PLAIN_BUILD_ONLY
def test_scaling_estimates_recover_alpha(shell):
    output = shell.output("-n", 4, ROOT / "examples/jp/scaling_estimates.c")
    assert [float(alpha) for alpha in re.findall(r"alpha ([\d.]+)", output)] == pytest.approx([0.05, 0.1], rel=0.05)


@PLAIN_BUILD_ONLY
def test_machinefile_names_the_granted_coprocessors(shell):
    (shell.folder / "nodes").write_text("cn331\ncn332\n")
    qstat = shell.folder / "qstat"
    qstat.write_text("""#!/bin/sh
printf '%b\\n' 'Job Id: 7[1].server' '    exec_vnode = (cn331[0]:ncpus=1:nmics=1+cn331[1]:nmics=1)+(cn3' \\
    '\\t32[1]:ncpus=1:nmics=1)' '    Job_Name = other[0]'
""")
    qstat.chmod(0o755)
    result = shell.command(ROOT / "examples/ru/make_machinefile.sh", 3, env={
        "PATH": f"{shell.folder}:{os.environ['PATH']}", "PBS_NODEFILE": "nodes", "PBS_JOBID": "7[1].server"})
    assert result.stdout.split() == ["cn331", "cn332", "cn331-mic0:3", "cn331-mic1:3", "cn332-mic1:3"], result.stderr


@PLAIN_BUILD_ONLY
def test_batch_script(shell):
    result = shell.command(ROOT / "examples/ru/batch_run.sh", ROOT / "examples/ru/vector_lecture.c",
                           env={"PATH": f"{MPISIM.parent}:{os.environ['PATH']}"})
    assert result.returncode == 0 and "equal to the serial result" in result.stdout, result.stderr
