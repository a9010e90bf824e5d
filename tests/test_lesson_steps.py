"""Figures, signatures, puzzles and translated comments, and how a lesson fits a terminal."""

import re

import pytest
from small_course import SAFE_SWAP, program, write_course
from support import MPISIM


@pytest.fixture(autouse=True)
def course(shell):
    write_course(shell)


def edit(shell, name, *changes):
    text = (shell.folder / name).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (shell.folder / name).write_text(text)


def only_puzzle(shell, settings):
    (shell.folder / "hangs/ru.md").unlink()
    (shell.folder / "hangs/digits.c").write_text((shell.folder / "order/digits.c").read_text())
    (shell.folder / "hangs/en.md").write_text(f"# Hangs\n\n```puzzle\n{settings}\n```\n")


def test_verify_compiles_each_program_once(shell):
    compiler = shell.folder / "counting-cc"
    compiler.write_text(f'#!/bin/sh\necho "$@" >> {shell.folder}/compiled\nexec cc "$@"\n')
    compiler.chmod(0o755)
    shell.environment["MPISIM_CC"] = str(compiler)
    (shell.folder / "order/main.c").write_text("int part(void);\nint main(void) { return part(); }")
    (shell.folder / "order/part.c").write_text(
        "#include <mpi.h>\nint part(void) { MPI_Init(0, 0);\nreturn MPI_Finalize(); /* last */ }")
    with (shell.folder / "order/en.md").open("a") as text:
        text.writelines(f"```figure\nrun: -n {n} main.c part.c\nto: all leave /* last */\n```\n" for n in (1, 2))
    result = shell.mpisim("learn", "--verify", "order", "hangs")
    assert result.returncode == 0, result.stdout
    names = re.findall(r"\b(\w+)\.c\b", (shell.folder / "compiled").read_text())
    # An answer is built once to run, and once to be checked. The first of several files is tried alone.
    assert sorted(names) == ["digits", "main", "main", "part", "relay", "solution", "solution", "swap", "swap"]
    assert not list(shell.temporary.iterdir())


def test_untrue_figures_and_missing_comments(shell):
    edit(shell, "order/en.md", ("Allgather #2", "Allgather"), ("enters /* twice */", "enters /* twice */ #3"))
    edit(shell, "hangs/ru.md", ("TODO: mend this.", "TODO: mend that."))
    output = shell.mpisim("learn", "--verify", "order", "hangs").stdout
    for text in ["does not show '[1: 201]'", "[1: 101]", "step has 'rank 0 enters /* twice */ #3'",
                 "lacks this comment of swap.c: TODO: mend this."]:
        assert text in output


@pytest.mark.parametrize("name, old, new, complaint", [
    ("order/en.md", "function: MPI_Allgather", "function: MPI_Algather", "MPI has no function MPI_Algather"),
    ("order/en.md", "`sendcount`", "`count`", "count is no parameter of int MPI_Allgather("),
    ("order/en.md", "pane: data", "pane: dta", "no pane 'dta'"),
    ("order/en.md", "to: rank", "step: rank", "a figure takes pane and step"),
    ("hangs/en.md", "goal: hang", "goal: win", "goal takes hang|wrong|prints TEXT, not 'win'"),
    ("hangs/ru.md", "Последний.", "*/ x", "ru.md:17: a comment's text needs its translation"),
])
def test_mistake_in_a_step(shell, name, old, new, complaint):
    edit(shell, name, (old, new))
    result = shell.mpisim("learn", "--verify", name.split("/")[0])
    assert result.returncode == 3 and complaint in result.stdout


@pytest.mark.parametrize("settings, outcome", [
    ("run: -n 3 digits.c\ngoal: wrong\nmoves: 1", "hangs: proved"),
    ("run: -n 2 swap.c\ngoal: hang\nmoves: 1", "the fewest moves that solve the puzzle are 2, not 1"),
    ("run: -n 3 relay.c\ngoal: hang\nchoices: buffering", "no moves solve the puzzle; runs tried: 8"),
    ("run: -n 3 digits.c\ngoal: prints number 12", "solved before any move"),
    ("run: -n 2 --eager-limit 0 swap.c\ngoal: hang", "the verdict is deadlock, not ok"),
])
def test_a_puzzle_is_proved(shell, settings, outcome):
    only_puzzle(shell, settings)
    assert outcome in shell.mpisim("learn", "--verify", "hangs").stdout


def test_playing_a_puzzle(shell):
    """Rank 2's message can come first only while rank 1's first send is buffered."""
    only_puzzle(shell, "run: -n 3 relay.c\ngoal: hang")
    turns = " ".join(shell.mpisim("learn", "hangs", input="2\n1\n2\n1\n\n").stdout.split()).split("q stop:")
    assert "to rank 0 waits for its receive. [Buffer it]" in turns[1] and "cannot come first" in turns[2]
    assert ["Solved." in turn for turn in turns] == [False] * 4 + [True] and "The run hangs: rank 0" in turns[4]
    command = re.search(r"\$ mpisim (.*?relay.c)", turns[4])[1].replace("relay.c", "hangs/relay.c")
    assert "deadlock" in shell.mpisim(*command.split()).stderr


def test_figures_tables_and_signatures_as_text(shell):
    output = shell.mpisim("learn", "order", input="12\n" * 9).stdout
    assert re.search(r"^Call      What it does\n-{8}  -{70}\nMPI_Recv  waits until .*\n {10}\w", output, re.M)
    assert "[Picture: A dot" in output and "int MPI_Allgather(const void *sendbuf, int sendcount," in output
    timeline = output[output.index("The second round."):output.index("The digits.")]
    assert re.search(r"rank 0 .*Recv.*\n(.*\n)*rank 2 .*Send", timeline) and "Finalize" not in timeline
    assert max(len(line) for line in output.splitlines() if "dot.png" not in line) <= 80


def test_an_excerpt_closes_its_own_braces(shell):
    (shell.folder / "own").mkdir()
    (shell.folder / "own/a.c").write_text("void f(int n)\n{\n    while (n--) {\n        g(n);\n    }\n}\n")
    for start, braces in ("void f", 2), ("while", 1), ("g(n)", 0):
        (shell.folder / "own/en.md").write_text(f"# Own\n\n```show\nfile: a.c\nfrom: {start}\nto: g(n)\n```\n")
        output = shell.mpisim("learn", "--present", "own", input="\n").stdout
        assert "g(n);" in output and output.count("}") == braces


def test_comments_are_in_the_students_language(shell):
    output = shell.mpisim("learn", "--lang", "ru", "hangs", input="\ns\nq\n").stdout
    assert "/* У каждого" in output and "// Последний." in output and "/* not a comment */" in output
    copy, original = next(shell.folder.glob("mpisim-course/*/swap.c")).read_text(), \
        (shell.folder / "hangs/swap.c").read_text()
    assert "исправьте" in copy and "mend" not in copy and copy.count("\n") == original.count("\n")


def test_the_task_stays_in_reach_and_a_first_save_is_checked(shell, terminal):
    terminal.open(MPISIM, "learn", "hangs")
    terminal.shows("Enter goes on")
    terminal.shows("A move's number", ["Enter"])
    assert "Make the swap safe." in terminal.shows("Enter checks it as it is", ["s", "Enter"])
    terminal.tmux("send-keys", "l", "Enter")
    terminal.settles(lambda: "Make the swap safe." in terminal.tmux("capture-pane", "-p"), False)
    terminal.shows("Make the swap safe.", ["t", "Enter"])
    next(shell.folder.glob("mpisim-course/*/swap.c")).write_text(program(SAFE_SWAP))
    terminal.shows("It passes every case.")


def test_long_text_waits_for_its_reader(shell, terminal):
    (shell.folder / "order/en.md").write_text("# Long\n" + "".join(f"\nParagraph {n}.\n" for n in range(40)))
    terminal.open(MPISIM, "learn", "order")
    assert "Long" in terminal.shows("Paragraph 9. Enter goes on")
    assert "Paragraph 10." in terminal.shows("Paragraph 20. Enter goes on", ["Enter"])
    assert "Paragraph 21." not in terminal.shows("status 0", ["q", "Enter"])
