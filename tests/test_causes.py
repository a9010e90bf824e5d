"""A finding names a cause only on evidence. Each cause has a page, whose example has it and whose cure does not."""

import re
import textwrap

import pytest
from support import MPISIM, ROOT, SANITIZED, thinned

KINDS = re.findall(r'\[FINDING_\w+\] = "([\w-]+)"', (ROOT / "tracer/trace.c").read_text())
CAUSES = [symbol.replace("_", "-")
          for symbol in re.findall(r"^CAUSE\(\w+, (\w+),", (ROOT / "model/causes.def").read_text(), re.M)]
CASES = sorted((ROOT / "tests/cases/causes").glob("*"))


def check_example(shell, code):
    code = textwrap.dedent(code)
    ranks = 4 if "four ranks" in code else 3 if "three ranks" in code else 2
    name = "whole.f90" if "end program" in code else "whole.cpp" if "int main" in code else None
    if name:
        (shell.folder / name).write_text(code)
    return shell.check("-n", ranks, name or shell.source(code))


def examples_of(shell, name):
    text = shell.mpisim("explain", name).stdout
    assert text.startswith(name) and max(map(len, text.splitlines())) <= 80
    return re.findall(r"(?:^    .*\n)+", text, re.M)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "crash" or not SANITIZED])
def test_page_of_a_kind_is_true(shell, kind):
    for code, verdict in zip(examples_of(shell, kind), [kind, "ok"]):
        assert check_example(shell, code).verdict == verdict


@pytest.mark.skipif(SANITIZED, reason="the heap is the sanitizer's")
@pytest.mark.parametrize("cause", CAUSES)
def test_page_of_a_cause_is_true(shell, cause):
    faulty, mended = (check_example(shell, code) for code in examples_of(shell, cause))
    first = faulty.report["findings"][0]
    assert first["cause"] == cause and first["why"] and f"mpisim explain {cause}" in faulty.stderr
    assert mended.verdict == "ok" and not any(finding["cause"] for finding in mended.report["findings"])


@pytest.mark.skipif(SANITIZED, reason="the heap is the sanitizer's")
@pytest.mark.parametrize("mode, case", [*(("check", case.name) for case in CASES),
                                        *(("built", case.name) for case in CASES[::8])])
def test_case(shell, mode, case):
    result = shell.command(ROOT / "tests/score-cases", mode, ROOT / "tests/cases/causes" / case,
                           env={"MPISIM": str(MPISIM)})
    assert result.returncode == 0, result.stdout


BCAST, BARRIER = "MPI_Bcast(data, 1, MPI_INT, 0, W);", "MPI_Barrier(W);"
REDUCE = "MPI_Reduce(data, data + 9, 1, MPI_INT, MPI_SUM, 0, W);"
SWAP = "MPI_Sendrecv_replace(data, 1, MPI_INT, rank {0} 1, 0, rank {0} 1, 0, W, &status);"
TEAM = "MPI_Comm team; MPI_Comm_split(W, rank > 0, 0, &team);"
# The cause, or None where the run does not single one out; the program; and what must be said.
SHAPES = [
    ("collective-met-by-message", f"if (rank) {REDUCE} else RECV(5, MPI_ANY_SOURCE, 0);", "MPI_Reduce on every"),
    ("collective-met-by-message", f"if (rank) {BCAST} else SEND(1, 1, 0), SEND(1, 2, 0);", "of MPI_Send"),
    (None, f"if (rank) RECV(1, 0, 0); {BCAST} if (!rank) SEND(1, 1, 0), SEND(1, 2, 0);", "synchronises"),
    ("wildcard-took-message", """if (rank) MPI_Ssend(data, 1, MPI_INT, 0, rank, W);
        else MPI_Irecv(data, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, W, &request), MPI_Wait(&request, &status),
            RECV(1, 2, 2);""", "has already taken rank 2's message, and left rank 1's"),
    (None, """if (rank) SEND(1, 0, 0);
        else RECV(1, MPI_ANY_SOURCE, 0), RECV(1, MPI_ANY_SOURCE, 0), RECV(1, 2, 0);""", "add the missing send"),
    ("loop-lengths-differ", f"for (int i = rank; i < 10; i += size) {BARRIER}\n{BCAST}", "after turn 3"),
    ("loop-lengths-differ", f"""for (int i = 0; i < 5 + rank; i++) {{
        if (rank > 0) {SWAP.format("-")}
        if (rank < size - 1) {SWAP.format("+")} }}""", "rank 0 leaves a loop after turn 5"),
    ("loop-stops-on-root-result", f"data[0] = 1; do {{ {REDUCE} }} while (data[9] > 0);\n{BARRIER}", "MPI_Allreduce"),
    ("loop-lengths-differ", f"for (int i = rank; i < 10; i += size) {REDUCE}\n{BARRIER}", "after turn 3"),
    ("loop-stops-on-root-result", f"""int worst; for (;;) {{
        MPI_Reduce(&size, &worst, 1, MPI_INT, MPI_MAX, 0, W);
        if (rank == 0 && worst < ++data[0]) break; }}\n{BARRIER}""", "alone gets the result"),
    ("loop-lengths-differ", f"""int worst; for (int i = 0; i < 3 + rank; i++) {{
        MPI_Reduce(&size, &worst, 1, MPI_INT, MPI_MAX, 0, W);
        MPI_Bcast(&worst, 1, MPI_INT, 0, W);
        if (worst < 0) break; }}\n{BARRIER}""", "after turn 3"),
    (None, "for (int i = 0; i < 3 && !rank; i++) SEND(1, 1, 0);\nwhile (rank == 1) RECV(1, 0, 0);", "missing send"),
    (None, f"if (rank) {{ {BCAST}\n{REDUCE} }} else {{\n{REDUCE}\n{BCAST} }}", "same order"),
    ("in-place-misplaced", "MPI_Allreduce(data, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, W);", "as sendbuf"),
    ("in-place-misplaced", "MPI_Scatter(MPI_IN_PLACE, 1, MPI_INT, data, 1, MPI_INT, 0, W);", "as recvbuf"),
    ("world-rank-used", TEAM + "if (rank == 1) MPI_Send(data, 1, MPI_INT, 2, 0, team);", "is rank 1 in it"),
    (None, TEAM + "if (rank == 2) MPI_Send(data, 1, MPI_INT, 2, 0, team);", "own numbering"),
    ("handle-already-freed", """MPI_Irecv(data, 1, MPI_INT, MPI_PROC_NULL, 0, W, &request);
        MPI_Wait(&request, &status); MPI_Request_free(&request);""", "MPI_Wait frees"),
    (None, "MPI_Barrier(MPI_COMM_NULL);", "stands for no object"),
    ("return-before-finalize", "if (size > 9) return 0;\nif (rank == 2) return 0;\n" + BARRIER, "one of these"),
    ("return-before-finalize", f"if (size > 9) return 0;\n{BARRIER}\nif (rank == 2) return 0;", "left main here"),
    ("return-before-finalize", 'if (argc < 2) {\nif (!rank) puts("usage");\nreturn 1;\n}', "return 1;"),
]


@pytest.mark.parametrize("cause, body, text", thinned(SHAPES, 3))
def test_cause_follows_the_evidence(shell, cause, body, text):
    result = shell.check("-n", 3, shell.source(body))
    assert result.report["findings"][0]["cause"] == cause and text in result.stderr


def test_large_tag_is_noted_unless_the_bound_was_asked_for(shell):
    use = "MPI_Sendrecv_replace(data, 1, MPI_INT, rank, 40000, rank, 40000, W, &status);"
    ask = "int *bound; MPI_Comm_get_attr(W, MPI_TAG_UB, &bound, data);"
    noted, silent = (shell.check("-n", 1, shell.source(body)) for body in (use, ask + use))
    assert noted.verdict == "ok" and "over 32767" in noted.stderr and not silent.report["findings"]


def windows(count, datatype):
    return f"""for (int i = 1; i <= {count}; i++) {{ MPI_Win win;
        MPI_Win_create(data, 8, 4, MPI_INFO_NULL, W, &win); MPI_Win_fence(0, win);
        if (i == {count}) MPI_Put(&(float){{0}}, 1, {datatype}, 0, 0, 1, {datatype}, win);
        MPI_Win_fence(0, win); MPI_Win_free(&win); }}"""


def test_type_in_a_late_window_is_compared(shell):
    assert "window holds int" in shell.check("-n", 1, shell.source(windows(300, "MPI_FLOAT"))).stderr


@pytest.mark.parametrize("ranks, body, text", [
    (1, windows(4097, "MPI_FLOAT"), "too many windows"),
    (2, """MPI_File file; MPI_File_open(W, "out", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        for (int i = 0; i < 4097; i++) MPI_File_write_at(file, 2 * i + rank, "x", 1, MPI_CHAR, &status);
        MPI_File_close(&file);""", "uses files too much")], ids=["windows", "files"])
def test_limit_makes_the_check_incomplete(shell, ranks, body, text):
    result = shell.check("-n", ranks, shell.source(body))
    assert result.verdict == "ok" and not result.report["complete"] and text in result.stderr


@pytest.mark.skipif(SANITIZED, reason="the heap is the sanitizer's")
def test_pointer_sent_among_equal_addresses_gets_a_note(shell):
    source = shell.source("int *sent = data; MPI_Bcast(&sent, sizeof sent, MPI_BYTE, 1, W);")
    apart, alike = (shell.check("-n", 2, *flags, source) for flags in ([], ["--cflags", "-no-pie"]))
    assert not apart.report["findings"] and "whether its receiver follows it" in alike.stderr


def test_loop_over_rows_is_followed_to_its_last(shell):
    body = """static int rows[199]; for (int i = 0; i < 100; i++)
        MPI_Bcast(rows + 2 * i, 2, MPI_INT, 0, W);"""
    assert shell.check("-n", 1, shell.source(body)).verdict == "buffer-overrun"


def test_put_that_races_with_itself_says_so(shell):
    body = """MPI_Win win; MPI_Win_create(data, 8, 4, MPI_INFO_NULL, W, &win); MPI_Win_fence(0, win);
        for (int i = 0; i < 2; i++) MPI_Put(&size, 1, MPI_INT, 0, rank, 1, MPI_INT, win);
        MPI_Win_fence(0, win); MPI_Win_free(&win);"""
    assert "twice in one epoch" in shell.check("-n", 2, shell.source(body)).stderr


def test_manual_lists_every_cause():
    assert sorted(re.findall(r"^\| `([\w-]+)` \|", (ROOT / "docs/causes.md").read_text(), re.M)) == sorted(CAUSES)


@pytest.mark.parametrize("ending, verdict", [("while (!seen)", "ok"), ("while (0)", "rma-race")])
def test_store_may_follow_an_accumulate_that_was_fetched(shell, ending, verdict):
    body = f"""MPI_Win win; int seen; MPI_Win_create(data, 4, 4, MPI_INFO_NULL, W, &win); MPI_Win_lock_all(0, win);
        if (rank) MPI_Accumulate(&size, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE, win);
        else {{
            do {{ MPI_Fetch_and_op(NULL, &seen, MPI_INT, 0, 0, MPI_NO_OP, win); MPI_Win_flush(0, win); }} {ending};
            data[0] = 0;
        }}
        MPI_Win_unlock_all(win); MPI_Win_free(&win);"""
    assert shell.check("-n", 2, "--max-executions", 10, shell.source(body)).verdict == verdict
