"""Runs the built mpisim the way that a user does."""

import functools
import importlib.util
import json
import os
import re
import shutil
import struct
import subprocess
import time
from collections import namedtuple
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
MPISIM = BUILD / "bin/mpisim"
SANITIZED = bool(os.environ.get("SANITIZE"))
# Looking for leaks can take five times as long as a run, so only the library's own cases do it.
FINDS_LEAKS = {"LSAN_OPTIONS": os.environ.get("LSAN_OPTIONS", "")}
PLAIN = {"MPISIM_REBUILD": "no"}  # runs an executable itself, and not its twin
MPICH = Path(os.environ.get("MPICH_PREFIX", "absent"))
PYTHONS = {"Debian's mpi4py": Path("/usr/bin/python3"), "conda's mpi4py": MPICH.parent / "python/bin/python"}
DEADLOCK = ROOT / "examples/jp/sendrecv05.c"
EXCHANGE = ROOT / "examples/jp/sendrecv02.c"

FRAME = """#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#define W MPI_COMM_WORLD
#define SEND(count, to, tag) MPI_Send(data, count, MPI_INT, to, tag, W)
#define RECV(count, from, tag) MPI_Recv(data, count, MPI_INT, from, tag, W, &status)
int rank, size, data[100000];
MPI_Status status;
MPI_Request request;
{before}
int main(int argc, char **argv)
{{
    {start};
    MPI_Comm_rank(W, &rank);
    MPI_Comm_size(W, &size);
{body}
    MPI_Finalize();
    return 0;
}}
"""

WINDOW = """MPI_Win win; MPI_Group other;
    MPI_Win_create(data, 40, 4, MPI_INFO_NULL, W, &win);
    MPI_Win_get_group(win, &other); MPI_Group_excl(other, 1, &rank, &other);
#define PUT(to, at) MPI_Put(&size, 1, MPI_INT, to, at, 1, MPI_INT, win)
#define LOCK(on) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, on, 0, win)
"""

Event = namedtuple("Event", "time_ns site message receive bytes rank peer tag context function "
                            "thread kind mode protocol detail")
SENT, DELIVERED = 2, 8


def built(macro):
    return re.search(rf"#define {macro} (.*)", (BUILD / "generated/optional_parts.h").read_text())[1]


@functools.lru_cache(maxsize=None)
def lack_of(name):
    """Why a test cannot use this, or None. Any name that is not handled here is a program on PATH."""
    parts = {"real mode": ["UCX", "PMIX"], "OTF2": ["OTF2"], "Fortran": ["GFORTRAN"]}
    if name in parts:
        return f"mpisim was built without {name}" if any(built(f"HAS_{part}") == "0" for part in parts[name]) else None
    if name == "TCP on loopback":
        return "UCX 1.10 cannot use loopback" if built("UCX_FOUND").startswith('"1.10') else None
    if name == "Selenium":
        return None if importlib.util.find_spec("selenium") else "python3-selenium is not installed"
    if name in PYTHONS:
        search = "from importlib.util import find_spec; exit(not (find_spec('mpi4py') and find_spec('numpy')))"
        has_them = PYTHONS[name].exists() and subprocess.run([PYTHONS[name], "-c", search]).returncode == 0
        return None if has_them else f"{PYTHONS[name]} lacks mpi4py or NumPy"
    if name == "MPICH":
        return None if MPICH.exists() else "MPICH_PREFIX names no installation of MPICH 5"
    if name == "Open MPI":
        # Debian's mpicc comes with the launcher, but the header that it needs does not.
        if lack := lack_of("mpicc.openmpi") or lack_of("mpirun.openmpi"):
            return f"Open MPI's {lack}"
        folders = subprocess.run(["mpicc.openmpi", "--showme:incdirs"], capture_output=True, text=True).stdout.split()
        return None if any(Path(folder, "mpi.h").exists() for folder in folders) else "libopenmpi-dev is not installed"
    if name == "Debian's MPICH":
        return lack_of("mpicc.mpich") or (None if list(Path("/usr/include").glob("*/mpich/mpi.h"))
                                          else "libmpich-dev is not installed")
    return None if shutil.which(name) else f"{name} is not on PATH"


def needs(*names):
    """Skips the test, with the reason, if any of these is absent. With STRICT=1, as in CI, it fails instead."""
    __tracebackhide__ = True
    for lack in filter(None, map(lack_of, names)):
        (pytest.fail if os.environ.get("STRICT") else pytest.skip)(lack)


def needs_of(command, environment):
    """What a command shows that it needs. A test calls `needs` itself only for the rest."""
    words = [str(word) for word in command]
    if "/" not in words[0]:
        yield words[0]
    if environment.get("MPISIM_CC") in ("gcc", "clang"):
        yield environment["MPISIM_CC"]
    if words[0] == str(MPISIM) and "--help" not in words:
        signs = {"--real": "real mode", "--gdb": "gdb", "valgrind": "valgrind", r".*\.cpp": "c++",
                 r"fortran|.*\.f(90)?": "Fortran"}
        yield from (name for sign, name in signs.items() if any(re.fullmatch(sign, word) for word in words[1:]))


@functools.lru_cache(maxsize=None)
def open_mpi_launcher():
    """Naming the components keeps Open MPI on shared memory and loopback, and spares it a slow search for networks."""
    version = subprocess.run(["mpirun.openmpi", "--version"], capture_output=True, text=True).stdout
    windows = "pt2pt" if int(re.search(r"(\d+)\.", version)[1]) < 5 else "rdma"
    return ("mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
            "--mca btl self,vader,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "
            f"--mca osc sm,{windows} --mca mpi_yield_when_idle 1").split()


def thinned(inputs, step):
    """Sanitized programs are slow to start, so a test of many like inputs takes only some there."""
    return list(inputs)[::step if SANITIZED else 1]


def trace_parts(data):
    """Follows docs/trace-format.md. Gives each part's name, offset and contents."""
    assert struct.unpack_from("<8sII", data) == (b"MPISIMTR", 1, 64)
    offset = 16
    while offset < len(data):
        name, length, _, _ = struct.unpack_from("<8s3Q", data, offset)
        yield name.rstrip(b"\0").decode(), offset, data[offset + 32:offset + 32 + length]
        offset += 32 + length


def read_trace(path):
    parts = {name: contents for name, _, contents in trace_parts(Path(path).read_bytes())}
    description = {key: value for name in ("run", "sources", "results")
                   for key, value in json.loads(parts[name]).items()}
    return description, [Event(*fields) for fields in struct.iter_unpack("<5Q3iI2H4B", parts["events"])]


def check_causal(events):
    sent = {event.message: event.time_ns for event in events if event.kind == SENT}
    delivered = [event for event in events if event.kind == DELIVERED]
    assert delivered and all(event.time_ns > sent[event.message] for event in delivered)


def header(source):
    return dict(re.findall(r"^ \* (\w+): (.*?)\s*$", source.read_text().split("*/")[0], re.M))


def algorithms():
    table = (ROOT / "model/algorithms/algorithms.def").read_text()
    return [(name.lower(), algorithm) for name, algorithm in re.findall(r'\(COLLECTIVE_(\w+), "([\w-]+)"', table)]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_alive(pid):
    """The first thread can be a zombie while others still hold the process's memory."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        return "State:\tZ" not in status or "Threads:\t1\n" not in status
    except OSError:
        return False


class Shell:
    """A user's empty folder, with a temporary folder of its own."""

    def __init__(self, base):
        self.folder, self.temporary = base / "home", base / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.report = base / "report.json"
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "LC_ALL": "C.UTF-8",
                            "LSAN_OPTIONS": "detect_leaks=0"}

    def source(self, body, before="", name="program.c", start="MPI_Init(&argc, &argv)"):
        (self.folder / name).write_text(FRAME.format(body=body, before=before, start=start))
        return name

    def threaded_source(self, body, before=""):
        return self.source(body, before, start="MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, data)")

    def start(self, *command, env={}, **options):
        needs(*needs_of(command, {**self.environment, **env}))
        return subprocess.Popen([str(word) for word in command], cwd=self.folder, text=True, errors="replace",
                                env={**self.environment, **env}, stdin=subprocess.PIPE,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    def command(self, *command, input="", patience=200, **options):
        with self.start(*command, **options) as child:
            try:
                output, errors = child.communicate(input, patience)
            finally:
                child.kill()
        return subprocess.CompletedProcess(command, child.returncode, output, errors)

    def mpisim(self, *words, **options):
        return self.command(MPISIM, *words, **options)

    def run(self, *words, command="run", **options):
        """Also gives the result a `report` and its `verdict`."""
        self.report.unlink(missing_ok=True)
        result = self.mpisim(command, "--report", self.report, *words, **options)
        assert self.report.exists(), result.stderr
        result.report = json.loads(self.report.read_text())
        result.verdict = result.report["verdict"]
        assert all(finding["why"] for finding in result.report["findings"]
                   if finding["severity"] == "error"), result.stderr
        return result

    def check(self, *words, **options):
        return self.run(*words, command="check", **options)

    def output(self, *words, **options):
        result = self.run(*words, **options)
        assert (result.returncode, result.verdict) == (0, "ok"), result.stderr
        return result.stdout

    def build(self, source, *flags, name="program"):
        result = self.mpisim("cc", "-o", name, source, *flags)
        assert result.returncode == 0, result.stderr
        return f"./{name}"
