import pytest
from support import DEADLOCK, MPISIM, ROOT, header

EXAMPLES = sorted((ROOT / "examples").glob("*/*.c"))
CORRECT_CASES = [case for case in sorted((ROOT / "tests/cases").glob("*.c")) if header(case)["verdict"] == "ok"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example_does_what_its_header_says(shell, device, example):
    wanted = header(example)
    options = [*device, "-n", wanted["ranks"]]
    patience = ["--timeout", 3] if device else []
    if wanted["verdict"] == "deadlock":
        assert shell.run(*options, *patience, example).verdict == "deadlock"
        return
    assert wanted["prints"] in shell.output(*options, example)
    if wanted["verdict"] == "unsafe":
        assert shell.run(*options, *patience, "--eager-limit", 0, example).verdict == "deadlock"
    else:
        assert wanted["prints"] in shell.output(*options, "--eager-limit", 0, example)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_check_agrees_with_the_header(shell, example):
    wanted = header(example)
    assert shell.check("-n", wanted["ranks"], example).verdict == wanted.get("check", wanted["verdict"])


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
