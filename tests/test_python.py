"""Python programs that use mpi4py: Debian's, which is built for Open MPI, and conda-forge's, for MPICH."""

import csv
import os
import re

import pytest
from support import MPISIM, PYTHONS, ROOT, SANITIZED, needs, read_trace

pytestmark = pytest.mark.skipif(SANITIZED, reason="an interpreter cannot preload a sanitized library")

BUILDS = ["Debian", "conda"]
CASES = sorted((ROOT / "tests/cases/python").glob("*.py"))
EXAMPLES = sorted((ROOT / "examples/python").glob("*.py"))
TOP = "from mpi4py import MPI\ncomm = MPI.COMM_WORLD\nrank = comm.Get_rank()\n"
SOLUTION = (ROOT / "lessons/35-python/solution.py").read_text()


def interpreter(build):
    needs(f"{build}'s mpi4py")
    return str(PYTHONS[f"{build}'s mpi4py"])


def header(source):
    return dict(re.findall(r"^# (\w+): (.*)$", source.read_text(), re.M))


def in_turn(sources, period=2):
    """Of every so many, one for each build, since an interpreter is slow to start."""
    return [pytest.param(source, build, id=f"{source.stem}-{build}") for i, source in enumerate(sources)
            for j, build in enumerate(BUILDS) if i % period == j or os.environ.get("PYTHON_CASES") == "all"]


def write(shell, text, name="program.py"):
    (shell.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (shell.folder / name).write_text(text)
    return name


@pytest.fixture
def python(shell):
    shell.environment["MPISIM_PYTHON"] = interpreter("Debian")
    return shell


@pytest.fixture
def bare(shell):
    """An active virtual environment that has no mpi4py."""
    shell.command(interpreter("Debian"), "-m", "venv", "--without-pip", "env")
    shell.environment |= {"VIRTUAL_ENV": str(shell.folder / "env"), "MPISIM_PYTHON": "",
                          "PATH": f"{shell.folder}/env/bin:{os.environ['PATH']}"}
    return shell


def score(shell, mode, case, build):
    result = shell.command(ROOT / "tests/score-cases", mode, case,
                           env={"MPISIM": str(MPISIM), "MPISIM_PYTHON": interpreter(build)})
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("case, build", in_turn(CASES, 5))
def test_case_is_checked(shell, case, build):
    score(shell, "check", case, build)


@pytest.mark.parametrize("case, build", in_turn([case for case in CASES if header(case)["verdict"] == "ok"], 4))
def test_correct_case_runs(shell, case, build):
    score(shell, "run", case, build)


@pytest.mark.parametrize("build", BUILDS)
def test_correct_case_runs_over_ucx(shell, build):
    needs("real mode")
    score(shell, "real", ROOT / "tests/cases/python/objects-scattered-and-gathered.py", build)


@pytest.mark.parametrize("example, build", in_turn(EXAMPLES))
def test_example(shell, example, build):
    wanted = header(example)
    is_unsafe = wanted["verdict"] == "unsafe"
    result = shell.run("-n", wanted["ranks"], *["--eager-limit", 0] * is_unsafe, interpreter(build), example)
    assert result.verdict == ("deadlock" if is_unsafe else wanted["verdict"]), result.stderr
    assert result.verdict != "ok" or wanted["prints"] in result.stdout


def test_a_module_is_cited_in_a_virtual_environment(bare):
    write(bare, "", "grid/__init__.py")
    write(bare, TOP + "def swap():\n    return comm.recv(source=1 - rank)\n", "grid/halo.py")
    program = write(bare, "from grid.halo import swap\nswap()\n")
    for words in [program], ["python3", program]:
        refused = bare.mpisim("run", *words)
        assert refused.returncode == 2 and "env/bin/python3 -m pip install mpi4py" in refused.stderr
    settings = bare.folder / "env/pyvenv.cfg"
    settings.write_text(settings.read_text().replace("= false", "= true"))
    for words in [program], ["python3", "-m", "mpi4py", program]:
        place = bare.run(*words).report["findings"][0]["where"][0]
        assert (place["file"], place["line"], place["call"]) == ("halo.py", 5, "comm.recv")


def test_the_course_does_without_mpi4py(bare):
    refused = bare.mpisim("learn", "--verify", "python")
    assert refused.returncode == 2 and "pip install mpi4py" in refused.stderr
    offered = bare.mpisim("learn", input="35\nq\n", env={"XDG_STATE_HOME": str(bare.folder)})
    assert offered.returncode == 0 and "MPI in Python" in offered.stdout and "has no mpi4py" in offered.stderr


def test_the_students_copy_has_translated_comments(python):
    write(python, "# Own\n\n```exercise\nstart: a.py\ncase: -n 1 @\n  prints: 3\nMend it.\n```\n", "own/en.md")
    write(python, "# Своё\n\n```exercise\nДа.\n```\n\n```comments\nTake half.\nПоловина.\n```\n", "own/ru.md")
    write(python, "print(7 // 2, '# Take half.')  # Take half.\n", "own/a.py")
    python.mpisim("learn", "--lang", "ru", "--folder", "work", "./own", input="q\n",
                  env={"XDG_STATE_HOME": str(python.folder)})
    assert next(python.folder.glob("work/*/a.py")).read_text() == "print(7 // 2, '# Take half.')  # Половина.\n"


def test_a_syntax_error_is_shown_once(python):
    result = python.mpisim("run", "-n", 3, write(python, TOP + "print(rank\n"))
    assert result.returncode == 2 and result.stderr.count("SyntaxError") == 1


def test_runs_repeat_and_computing_costs_what_is_stated(python):
    program = write(python, TOP + """import random, time, numpy
start = MPI.Wtime()
for i in range(1000):
    pass
lines = MPI.Wtime()
array = numpy.ones(1000000)
arrays = MPI.Wtime()
time.sleep(100)
print(round((lines - start) * 1e6), round((arrays - lines) * 1e5), round(MPI.Wtime()), time.gmtime().tm_year)
print(comm.gather([hash("a"), random.random(), numpy.random.default_rng().random(), {"x", "y", "z"}]))
""")
    runs = [python.run("--trace", f"{i}.trace", program) for i in range(2)]
    assert runs[0].stdout == runs[1].stdout and runs[0].report["repeatable"]
    assert (python.folder / "0.trace").read_bytes() == (python.folder / "1.trace").read_bytes()
    assert "80 160 100 2025" in runs[0].stdout
    first, second = eval(re.search(r"^\[\[.*", runs[0].stdout, re.M)[0])
    assert first[0] == second[0] and first[1] != second[1] and first[2] != second[2]


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_program_ends_as_it_does_in_python(python, command):
    program = write(python, TOP + """import atexit, sys
class Last:
    def __del__(self):
        print("freed", rank, MPI.Is_finalized(), end="")
last = Last()
atexit.register(print, "read", repr(sys.stdin.read(1)))
if rank == 1:
    sys.exit(5)
""")
    result = python.run(program, command=command, input="ab")
    assert (result.returncode, result.verdict) == (5, "ok"), result.stderr
    assert all(part in result.stdout for part in ("read 'a'", "read ''", "freed 0 False", "freed 1 False"))


@pytest.mark.parametrize("lines, advice", [
    ("MPI.Init()", "mpi4py.rc.initialize"),
    ("comm.Bcast(bytearray(4 + rank))", "the arrays' lengths and dtypes agree"),
    ("comm.bcast(1) if rank else comm.Bcast(bytearray(4))", "Neither understands the other"),
    ("comm.irecv(source=1 - rank)", "Python frees the data of a request"),
], ids=["init", "amount", "styles", "request"])
def test_advice_is_for_python(python, lines, advice):
    findings = python.check("-n", 2, write(python, TOP + lines)).report["findings"]
    assert any(advice in finding["why"] + finding["fix"] for finding in findings), findings


def test_a_caught_error_is_only_a_note(python):
    result = python.run(write(python, TOP + "try:\n    comm.send(1, dest=7)\nexcept MPI.Exception:\n    pass\n"))
    assert (result.returncode, [finding["severity"] for finding in result.report["findings"]]) == (0, ["note"])


def test_a_script_may_have_the_name_of_a_library(python):
    result = python.run(write(python, TOP + "if rank == 5:\n    import dataclasses\nprint(1 / rank)\n", "token.py"))
    assert result.verdict == "crash" and "rank 0 raised ZeroDivisionError" in result.stderr


def test_check_says_what_it_leaves_out(python):
    result = python.check("-n", 3, write(python, TOP + """for i in range(2 * (rank == 0)):
    comm.recv()
if rank > 0:
    comm.send(1, dest=0)
comm.reduce(1)
"""))
    assert (result.verdict, result.report["complete"], result.report["executions"]) == ("ok", True, 2)
    assert ["not checked in Python" in finding["why"] for finding in result.report["findings"]] == [True]


def test_profile_and_scale_see_lines(python):
    program = write(python, TOP + "for i in range(20000 * (rank == 0)):\n    i += 1\ncomm.barrier()\n")
    report = python.run(program, command="profile").report
    assert report["cause"] in ("load-imbalance", "serial-section") and report["where"][0]["line"] in (4, 5)
    rows = python.mpisim("scale", "--ranks", "1,2", program).stdout
    assert re.search(r"^2 +1\.6 ms +1 +50%", rows, re.M), rows


def test_the_viewer_shows_source_objects_and_arrays(python, terminal):
    program = write(python, TOP + """import numpy
class Point:
    def __init__(self):
        self.x = 4
    def __setstate__(self, state):
        print("unpickled")
comm.bcast({"at": Point()})
comm.Bcast(numpy.array([1.5, 2.5]))
""")
    assert python.output("--trace", "run.trace", program).count("unpickled") == 2
    assert "comm.Bcast" in str(read_trace(python.folder / "run.trace")[0]["functions"])
    terminal.open(MPISIM, "view", "--step", "Rank 1 has received 16 B", "run.trace")
    terminal.shows("comm.Bcast(numpy.array([1.5, 2.5]))")
    assert "float64" in terminal.shows("1.5 2.5", after=["5"])
    assert python.mpisim("export", "--format", "html", "-o", "run.html", "run.trace").returncode == 0
    assert "{'at': Point(x=4)}" in str(read_trace(python.folder / "run.trace")[0])


def test_hand_ins_are_marked(python):
    ring = "comm.Sendrecv(mine, dest=right, recvbuf=theirs, source=left)"
    write(python, "# Ring\n\n```exercise\nstart: distances.py\ncase: -n 2 @ 3\n  prints: rank 0 is 3 away from rank 1\n"
                  "  prints: rank 1 is 3 away from rank 0\n  prints: all the way round it is 6\nneeds: MPI_Sendrecv\n"
                  "require: each rank calls at least 1 times by collective\nDo it.\n```\n", "ring/en.md")
    write(python, TOP, "ring/distances.py")
    write(python, SOLUTION.replace(ring, "theirs = comm.sendrecv(mine, dest=right, source=left)"), "in/anna.py")
    write(python, SOLUTION.replace(ring, "import swap\nswap.swap(comm, mine, theirs)"), "in/boris/src/main.py")
    write(python, "def swap(comm, mine, theirs):\n    comm.Send(mine, 1 - comm.rank)\n    comm.Recv(theirs)\n",
          "in/boris/src/swap.py")
    write(python, "import matplotlib\n", "in/boris/src/draw.py")
    write(python, "from mpi4py import MPI\nopen('/etc/passwd')\n", "in/chie.py")
    assert python.mpisim("grade", "-o", "marks.csv", "./ring", "in").returncode == 0
    with (python.folder / "marks.csv").open(encoding="utf-8-sig") as marks:
        assert [(row["submission"], row["reason"]) for row in csv.DictReader(marks)] == [
            ("anna.py", ""), ("boris", "unsafe"), ("chie.py", "crash")]


def test_grade_stops_without_mpi4py(bare):
    write(bare, SOLUTION, "in/anna.py")
    result = bare.mpisim("grade", "-o", "marks.csv", "rings", "in")
    assert result.returncode == 2 and "has no mpi4py" in result.stderr and not (bare.folder / "marks.csv").exists()
