"""The course: its lessons are true, and its engine marks honestly and loses nothing."""

import csv
import json
import re
import xml.etree.ElementTree as ElementTree

import pytest
from support import FRAME, MPISIM, ROOT, SANITIZED, needs

START = "int n = atoi(argv[1]); data[0] = n + rank;\n%s\nprintf(\"%%d got %%d\\n\", rank, data[50000]);"
UNSAFE = "SEND(1, rank ^ 1, 0); MPI_Recv(data + 50000, 1, MPI_INT, rank ^ 1, 0, W, &status);"
SAFE = "MPI_Sendrecv(data, 1, MPI_INT, rank ^ 1, 0, data + 50000, 1, MPI_INT, rank ^ 1, 0, W, &status);"
LESSON = r"""# Swapping <b>values</b>

```predict
run: -n 2 start.c 5
ask: value 0 got (\d+)
answer: 6
What does rank 0 get?
```

```view
run: -n 2 start.c 5
step: has received
pane: data
See the <script>values</script>.
```

```exercise
start: start.c
solution: solution.c
fails: unsafe
case: -n 2 @ 7
case: -n 4 @ RANDOM
time: 2
Make it safe.
```

```hint
One call can do both.
```

That is all.
"""


def program(exchange):
    return FRAME.format(body=START % exchange, before="", start="MPI_Init(&argc, &argv)")


@pytest.fixture
def lesson(shell):
    folder = shell.folder / "swap"
    folder.mkdir()
    for name, text in {"en.md": LESSON, "start.c": program(UNSAFE), "solution.c": program(SAFE)}.items():
        (folder / name).write_text(text)
    shell.environment |= {"HOME": str(shell.folder), "XDG_STATE_HOME": str(shell.folder / "state")}
    return folder


@pytest.mark.skipif(SANITIZED, reason="it takes long there")
def test_every_lesson_is_true(shell):
    result = shell.mpisim("learn", "--verify", patience=600)
    assert result.returncode == 0 and int(re.search(r"Lessons proved: (\d+)", result.stdout)[1]) >= 24, result.stdout
    assert not list(shell.temporary.iterdir())


@pytest.mark.parametrize("solution", sorted(ROOT.glob("lessons/[0-9]*/solution.c")), ids=lambda path: path.parent.name)
def test_a_lesson_declares_every_call_that_its_exercise_needs(solution):
    def calls_in(path):
        return set(re.findall(r"\bP?(MPI_\w+)\(", path.read_text()))
    text = solution.with_name("en.md").read_text()
    declared = " ".join(re.findall(r"^function: (.*)", text, re.M)).split()
    given = calls_in(solution.with_name(re.search(r"^start: (.*)", text, re.M)[1]))
    # Lesson 21 says that a wrapper is declared as the function that it replaces.
    wrapped = set(re.findall(r"^int (MPI_\w+)\(", solution.read_text(), re.M))
    assert calls_in(solution) - given - wrapped - set(declared) == set()


def test_a_figures_claims_are_in_english_whatever_the_language(shell):
    result = shell.mpisim("learn", "--lang", "ru", "--verify", "window-locks")
    assert result.returncode == 0, result.stdout


def test_verify_catches_what_is_untrue(shell, lesson):
    (lesson / "en.md").write_text(LESSON.replace("answer: 6", "answer: 7\nprints: 9 got\nsays: rendezvous")
                                  .replace("pane: data", "pane: dta")
                                  .replace("fails: unsafe", "fails: leak"))
    result = shell.mpisim("learn", "--verify", "swap")
    assert result.returncode == 3
    for text in ["en.md:3: the run answers '6', not '7'", "does not have '9 got'", "step has 'rendezvous'",
                 "no pane 'dta'", "fails for unsafe, not leak"]:
        assert text in result.stdout


@pytest.mark.parametrize("old, new, complaint", [
    ("ask:", "aks:", "en.md:5: this step has no setting 'aks'"),
    ("start.c 5\nask", "begin.c 5\nask", "en.md:4: the lesson has no file begin.c"),
    (r"(\d+)", "(", "en.md:5: value takes"),
    ("```view", "```veiw", "en.md:10: 'veiw' is no step"),
    ("case: -n 2 @ 7\n", "", "en.md:17: an exercise needs at least two cases"),
    ("get?\n```", "get?", "en.md:3: the block is not closed"),
    ("# Swapping", "Swapping", "en.md:1: a lesson begins with its title"),
])
def test_mistake_in_a_lesson_has_its_line(shell, lesson, old, new, complaint):
    (lesson / "en.md").write_text(LESSON.replace(old, new))
    result = shell.mpisim("learn", "swap")
    assert result.returncode == 2 and complaint in result.stderr


def test_translation_shares_the_settings(shell, lesson):
    (lesson / "en.md").write_bytes(b"\xef\xbb\xbf" + LESSON.replace("\n", "\r\n").rstrip().encode())
    (lesson / "ru.md").write_text(
        "# Обмен\n\n```predict\nЧто придёт?\n```\n```view\n```\n```exercise\n```\n```hint\n```\n")
    output = shell.mpisim("learn", "--lang", "ru", "swap", input="6\nq\n").stdout
    assert "Что придёт?" in output and "0 got 6" in output
    (lesson / "ru.md").write_text("# Обмен\n\n```view\n```\n")
    assert "ru.md:3:" in shell.mpisim("learn", "--lang", "ru", "swap").stderr


def test_whole_lesson_in_a_terminal(shell, lesson, terminal):
    terminal.open(MPISIM, "learn", "swap")
    terminal.shows("Your prediction:")
    terminal.shows("Not this time. The run answers: 6.", ["5", "Enter"])
    terminal.shows("Enter opens the viewer", ["Enter"])
    terminal.shows("[1: 6]", ["Enter"])
    terminal.shows("Enter checks it as it is", ["q"])
    terminal.shows("Not yet. A mistake was found: unsafe.", ["Enter"])
    terminal.shows("One call can do both.", ["h", "Enter"])
    next(shell.folder.glob("mpisim-course/swap-*/start.c")).write_text(program(SAFE))
    terminal.shows("It passes every case.")
    terminal.shows("MPI_Sendrecv(data", ["s", "Enter"])
    terminal.shows("status 0")
    (standing,) = json.loads((shell.folder / "state/mpisim/progress.json").read_text())["lessons"].values()
    assert standing["finished"] and standing["passed"]


def test_progress_and_edits_are_kept(shell, lesson):
    progress = shell.folder / "state/mpisim/progress.json"
    progress.parent.mkdir(parents=True)
    progress.write_text("{ torn")
    assert "Right." in shell.mpisim("learn", "swap", input="6\n\nq\n").stdout
    assert [path.read_text() for path in progress.parent.glob("*.damaged-*")] == ["{ torn"]
    copy = next(shell.folder.glob("mpisim-course/swap-*/start.c"))
    copy.write_text("mine")
    output = shell.mpisim("learn", "swap", input="\n\nq\n").stdout
    assert "What does rank 0 get?" not in output and "It does not compile." in output and copy.read_text() == "mine"
    progress.write_text('{"version": 2}')
    assert "newer mpisim" in shell.mpisim("learn", "swap", input="6\nq\n").stderr \
        and progress.read_text() == '{"version": 2}'


def test_idle_terminal_takes_nothing_back(shell, lesson):
    def standing():
        return list(json.loads((shell.folder / "state/mpisim/progress.json").read_text())["lessons"].values())

    with shell.start(MPISIM, "learn", "swap") as idle:
        while "What does rank 0 get?" not in idle.stdout.readline():
            assert idle.poll() is None
        shell.mpisim("learn", "swap", input="6\n\nq\n")
        next(shell.folder.glob("mpisim-course/swap-*/start.c")).write_text(program(SAFE))
        assert "It passes every case." in shell.mpisim("learn", "swap", input="\n\nq\n").stdout
        earned = standing()
        assert "Right." in idle.communicate("6\nq\n")[0]
    assert standing() == earned == [{"steps": 2, "finished": False, "passed": True}]


def test_progress_of_format_1_is_read(shell, lesson):
    (shell.folder / "state/mpisim").mkdir(parents=True)
    (shell.folder / "state/mpisim/progress.json").write_text(
        '{"version": 1, "lessons": {"first-message": {"steps": 0, "finished": true, "passed": true}, '
        '"rings": {"steps": 2}}}')
    listing = shell.mpisim("learn", "--list").stdout
    assert re.search(r"first-message.*\(done\)", listing) and re.search(r"rings.*\(begun\)", listing)


def test_presenting_and_handout_keep_nothing(shell, lesson):
    output = shell.mpisim("learn", "--present", "swap", input="\n" * 5).stdout
    assert "The run answers: 6." in output and "MPI_Sendrecv(data" in output and "That is all." in output
    assert shell.mpisim("learn", "--handout", "paper", "swap").returncode == 0
    page = (shell.folder / "paper/swap.html").read_text()
    assert "<script" not in page and "<b>" not in page and page.index("Question 1: 6") > page.index("That is all.")
    assert "rank 1" in "".join(
        ElementTree.parse(shell.folder / "paper" / re.search(r'img src="(.*?)"', page)[1]).getroot().itertext())
    assert sorted(path.name for path in shell.folder.iterdir()) == ["paper", "swap"]


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a memory limit")
def test_grading(shell, lesson):
    frame = FRAME.format(before="", start="MPI_Init(&argc, &argv)", body="%s").replace("%s", "BODY")
    submissions = {
        "good.c": (program(SAFE), ""), "anna/start.c": (program(UNSAFE), "unsafe"),
        "short/start.c": (re.sub(r"#define (SEND|RECV).*", "", program(SAFE)), ""),
        "=1+1.c": ("", "compile"),
        "emptied.c": (frame.replace("BODY", ""), "output"),
        "prints.c": (frame.replace("BODY", SAFE + 'printf("%d got %d\\n", rank, 8 - rank);'), "output"),
        "alone.c": (program("data[50000] = n + (rank ^ 1);"), "calls"),
        "slow.c": (program("usleep(100);" + SAFE), "time"),
        "endless.c": (program("for (;;);"), "timeout"),
        "flood.c": (program('for (;;) puts("a long line of output, again and again and again and again");'), "output"),
        "greedy.c": (program("memset(malloc(1 << 30), 1, 1 << 30);" + SAFE), "crash"),
    }
    for name, (text, _) in submissions.items():
        (shell.folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (shell.folder / "in" / name).write_text(text)
    (shell.folder / "in/boris").mkdir()
    result = shell.mpisim("grade", "-o", "marks.csv", "--timeout", 3, "--memory", "400M", "--output-limit", "64K",
                          "swap", "in")
    assert result.returncode == 0, result.stderr
    marks = {row["submission"]: row["reason"] for row in csv.DictReader((shell.folder / "marks.csv").open())}
    assert marks == {name.replace("=", "'=").split("/")[0]: reason for name, (_, reason) in submissions.items()} \
        | {"boris": "missing"}


@pytest.mark.skipif(SANITIZED, reason="it uses the plain build")
def test_quickstart_opens_the_course(shell, lesson, terminal):
    needs("dpkg-query")
    terminal.open(ROOT / "quickstart")
    terminal.shows("Enter starts lesson 0")
    terminal.shows("status 0", ["q", "Enter"])
