"""Each export, read back as its consumers read it."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest
from support import DEADLOCK, DELIVERED, MPISIM, SENT, Shell, needs, read_trace

HOSTILE = '=1+1,"<script>&\x1b]0;x\x07\x02%s'
TAMED = re.sub("[\0-\x1f]", "\ufffd", HOSTILE)
BODY = """MPI_Comm back; MPI_Request requests[2]; MPI_Win win;
    MPI_Comm_split(W, 0, -rank, &back); MPI_Comm_set_name(back, TEXT);
    MPE_Init_log(); MPE_Describe_state(1, 2, TEXT, "red\\"><script>"); MPE_Log_event(1, 0, TEXT);
    if (rank == 0) { MPI_Send(data, 1, MPI_INT, 0, 7, back); SEND(50000, 1, 8); puts(TEXT); }
    if (rank == 1) RECV(50000, 0, 8);
    if (rank == 2) MPI_Recv(data, 1, MPI_INT, 2, 7, back, &status);
    MPE_Log_event(2, 0, "");
    MPI_Irecv(data, 1, MPI_INT, (rank + 2) % 3, 9, W, requests); \
MPI_Isend(&size, 1, MPI_INT, (rank + 1) % 3, 9, W, requests + 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Bcast(data, 1, MPI_INT, 1, W);
    MPI_Win_create(data, 4, 4, MPI_INFO_NULL, W, &win); MPI_Win_fence(0, win);
    if (rank == 1) MPI_Get(data + 1, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_fence(0, win); MPI_Win_free(&win); MPI_Comm_free(&back);"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A folder with the trace of a program whose every name is hostile."""
    shell = Shell(tmp_path_factory.mktemp("export"))
    text = "".join(f"\\{ord(character):03o}" for character in HOSTILE)
    shell.output("-n", 3, "--trace", "trace",
                 shell.source(BODY, f'#include <mpe.h>\n#define TEXT "{text}"', HOSTILE + ".c"))
    shell.events = read_trace(shell.folder / "trace")[1]
    return shell


def export(shell, kind, *options):
    result = shell.mpisim("export", "--format", kind, "-o", "-", *options, "trace")
    assert (result.returncode, result.stderr) == (0, "")
    assert not re.search("[\0-\t\x0b-\x1f\x7f-\x9f]", result.stdout)
    return result.stdout


def svg_texts(picture):
    root = ElementTree.fromstring(picture)
    assert {element.tag.split("}")[1] for element in root.iter()} <= {
        "svg", "title", "rect", "line", "path", "circle", "text"}
    return [element.text for element in root.iter() if element.tag.endswith("text")]


def test_text_has_a_line_for_each_step(run):
    lines = export(run, "text").splitlines()
    assert [int(line.split()[0]) for line in lines[1:]] == list(range(1, len(run.events) + 2))
    assert lines[0].startswith(f"{TAMED}.c: 3 ranks") and any(f"has printed: {TAMED}" in line for line in lines)
    part = export(run, "text", "--steps", "10-40", "--ranks", "1").splitlines()[1:]
    assert part == [lines[step] for step in range(10, 41) if run.events[step - 1].rank == 1]


def test_csv_has_the_events_and_no_formula(run):
    rows = list(csv.DictReader(io.StringIO(export(run, "csv"))))
    assert [(int(row["time_ns"]), int(row["rank"])) for row in rows] == [
        (event.time_ns, event.rank) for event in run.events]
    assert not any(field.lstrip().startswith(tuple("=+-@")) for row in rows for field in row.values())
    send, delivery = (row for row in rows if row["tag"] == "7" and row["kind"] in ("send", "deliver"))
    assert (send["peer"], send["bytes"], send["communicator"], send["file"]) == ("2", "4", f"'{TAMED}", f"'{TAMED}.c")
    assert delivery["message"] == send["step"]


def test_svg_keeps_names_as_text(run):
    assert {TAMED, "rank 2", "RTS tag 8", "CTS", "Waitall", "Get"} <= set(svg_texts(export(run, "svg")))
    assert "0 ns" in svg_texts(export(run, "svg", "--axis", "time"))


def test_svg_has_round_times_and_explains_only_what_it_draws(shell):
    shell.output("-n", 1, "--trace", "trace", shell.source("while (MPI_Wtime() < 317e-6) continue;"))
    texts = svg_texts(export(shell, "svg", "--axis", "time"))
    assert [text for text in texts if text.endswith(" us")] == [f"{time} us" for time in range(50, 317, 50)]
    assert "computes" in texts and "copying" not in texts


def test_svg_numbers_and_tells_a_short_run(shell):
    shell.run("--trace", "trace", DEADLOCK)
    texts = svg_texts(export(shell, "svg"))
    assert [Counter(texts)[text] for text in ("1", "4", "5", "never returns")] == [2, 2, 0, 2]
    assert texts[-1] == "The run ends: ranks 0 and 1 are each waiting for the other to receive."


def test_perfetto_slices_nest_and_arrows_point_forward(run):
    items = json.loads(export(run, "perfetto"))["traceEvents"]
    stacks, ends = defaultdict(list), defaultdict(list)
    for item in items:
        stack, start = stacks[item["pid"], item["tid"]], round(item["ts"] * 1000)
        if item["ph"] == "X":
            end = start + round(item["dur"] * 1000)
            while stack and stack[-1][1] <= start:
                stack.pop()
            assert not stack or stack[-1][0] <= start <= end <= stack[-1][1]
            stack.append((start, end))
        elif item["ph"] in "sf":
            assert stack[-1][0] <= start < stack[-1][1] and item["bp"] == "e"
            ends[item["cat"], item["name"], item["id"]].append((item["ph"], stack[-1][0]))
    assert all(first[0] + last[0] == "sf" and first[1] < last[1] for first, last in ends.values())
    sends = sum(event.kind == SENT for event in run.events)
    assert Counter(name for _, name, _ in ends) == {"eager": sends - 1, "request to send": 1, "clear to send": 1,
                                                    "request for data": 1, "data": 2}
    assert sorted(item["ph"] for item in items if item["name"] == TAMED) == list("bbbeee")


def time_of_record(events, index):
    """Only tag 9 is received by a request, which is completed when MPI_Waitall returns with none left."""
    event = events[index]
    if (event.kind, event.tag) == (DELIVERED, 9):
        event = next(later for later in events[index:] if (later.kind, later.rank, later.receive) == (1, event.rank, 0))
    return event.time_ns


def test_otf2_reads_back_with_the_same_messages(run):
    needs("OTF2")
    assert run.mpisim("export", "--format", "otf2", "-o", "archive", "trace").returncode == 0
    result = run.command("otf2-print", "-Werror", "-A", "archive/traces.otf2")
    assert (result.returncode, result.stderr) == (0, "")
    assert "INVALID" not in result.stdout and "\x1b" not in result.stdout and TAMED in result.stdout
    for kind, pattern in ((SENT, "MPI_I?SEND"), (DELIVERED, "MPI_I?RECV")):
        found = re.findall(rf'^{pattern} +(\d+) +(\d+) +\w+: \d+ \("rank (\d+)".*Tag: (\d+), Length: (\d+)',
                           result.stdout, re.M)
        assert sorted(tuple(map(int, fields)) for fields in found) == sorted(
            (event.rank, time_of_record(run.events, index), event.peer, event.tag, event.bytes)
            for index, event in enumerate(run.events) if event.kind == kind and event.context % 2 == 0)
    counts = Counter(line.split(" ")[0] for line in result.stdout.splitlines())
    calls, states = sum(event.kind == 0 for event in run.events), 3
    assert counts["ENTER"] == counts["LEAVE"] == calls + states
    assert [counts[f"MPI_{name}"]
            for name in ("ISEND_COMPLETE", "IRECV_REQUEST", "COLLECTIVE_BEGIN", "COLLECTIVE_END")] == [3] * 4
    assert "holds an archive already" in run.mpisim("export", "--format", "otf2", "-o", "archive", "trace").stderr
    part = run.mpisim("export", "-o", "part.otf2", "--ranks", "0", "trace")
    assert part.returncode == 2 and "whole run" in part.stderr


def test_the_viewer_keeps_names_as_text(run, terminal):
    terminal.open(MPISIM, "view", "--step", "has printed", "--pane", "output", run.folder / "trace")
    terminal.shows(f"{TAMED}.c: 3 ranks")
    terminal.shows(f"[0] {TAMED}")
    assert terminal.tmux("display", "-p", "#{pane_title}") != "x\n"


def test_bad_requests_are_refused_and_cost_no_file(run):
    (run.folder / "kept.svg").write_text("mine")
    for words, complaint in ((["-o", "trace", "--format", "csv"], "also an input"), (["-o", "out.gif"], "--format"),
                             (["-o", "kept.svg", "--ranks", "3"], "not a rank"),
                             (["-o", "kept.svg", "--steps", "9-2"], "--steps"),
                             (["-o", "/dev/full", "--format", "text"], "No space")):
        result = run.mpisim("export", *words, "trace")
        assert result.returncode == 2 and complaint in result.stderr
    assert (run.folder / "kept.svg").read_text() == "mine"
