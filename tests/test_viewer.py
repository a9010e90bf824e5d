"""The real viewer in a real terminal."""

import os
import re
import signal

import pytest
from support import DEADLOCK, EXCHANGE, MPISIM, ROOT, SANITIZED, needs

EXAMPLES = ROOT / "examples/jp"


def test_stepping_to_the_deadlock_and_back(terminal):
    terminal.open(MPISIM, "view", "-n", 2, DEADLOCK)
    terminal.shows("sendrecv05.c: 2 ranks, simulated")
    first = terminal.shows("The program is about to start.")
    assert "rank 0" in first and "rank 1" in first
    assert "MPI_Send(sbuf, N, MPI_INT, 1, 8" in terminal.shows("Rank 0 calls MPI_Send.", ["Right"])
    terminal.shows("ranks 0 and 1 are each waiting for the other to receive", ["End"])
    terminal.shows("use MPI_Sendrecv")
    terminal.shows("joins the unexpected queue", ["Left"])
    terminal.shows("RTS from 1, tag 9")
    terminal.shows("step 0 of", ["Home"])
    assert "error[deadlock]" in terminal.shows("status 3", ["q"])


def test_help_resizing_and_a_small_window(terminal):
    terminal.open(MPISIM, "view", EXCHANGE)
    terminal.shows("step 0 of")
    terminal.shows("Page Up", ["?"])
    terminal.shows("step 0 of", ["x"])
    terminal.tmux("resize-window", "-x", 30, "-y", 8)
    terminal.shows("60")
    terminal.tmux("resize-window", "-x", 140, "-y", 40)
    terminal.shows("no error was found", ["End"])


def test_real_trace_opens_without_its_source(shell, terminal):
    source = shell.source("if (rank) SEND(3, 0, 5); else RECV(3, 1, 5);")
    shell.output("--real", "--trace", "saved", source)
    (shell.folder / source).unlink()
    terminal.open(MPISIM, "view", "saved")
    terminal.shows("real run")
    terminal.shows("RECV(3, 1, 5)", ["Right"])
    terminal.shows("unknown")
    terminal.shows("status 0", ["q"])


@pytest.mark.skipif(SANITIZED, reason="it uses the plain build")
def test_quickstart_ends_in_the_course(terminal):
    needs("dpkg-query")
    terminal.open(ROOT / "quickstart")
    terminal.shows("Enter starts lesson 0")
    terminal.shows("status 0", ["q", "Enter"])


def test_timeline_is_text_in_a_pipe(shell):
    result = shell.mpisim("view", ROOT / "examples/jp/sendrecv04.c")
    assert result.returncode == 0 and "\x1b" not in result.stdout
    assert re.search(r"Rank 0 returns from MPI_Send, although rank 1 does not have the data", result.stdout)


def test_a_send_is_told_by_the_eager_limit_between_its_own_ranks(shell):
    (shell.folder / "machine.ini").write_text(
        "[node]\ncount = 2\n[memory]\neager_limit = 1K\n[network]\neager_limit = 2K\n")
    told = shell.mpisim("view", "-n", 3, "-N", 2, "--platform", "machine.ini", shell.source(
        "if (rank) RECV(1024, 0, 0); else { SEND(1024, 1, 0); SEND(1024, 2, 0); }")).stdout
    assert re.findall(r"sends rank (\d) only .* over the (\d) KiB", told) == [("1", "1"), ("2", "2")]


def click(terminal, text):
    rows = terminal.shows(text).splitlines()
    row = next(number for number, line in enumerate(rows) if text in line)
    place = f"{rows[row].index(text) + 1};{row + 1}"
    terminal.tmux("send-keys", "-l", f"\x1b[<0;{place}M\x1b[<0;{place}m")


def test_moving_searching_filtering_and_zooming(terminal):
    terminal.open("env", "TERM=xterm-256color", MPISIM, "view", EXCHANGE)
    terminal.shows("step 0 of")
    terminal.shows("Rank 0 sends 8 B with tag 8", ["/", "SENDS 8", "Enter"])
    assert terminal.style_of("tag 8─▼") == {"bold", "colour"} and terminal.style_of("tag 9─▲") == {"dim"}
    terminal.shows("Rank 1 has received 8 B with tag 8", ["m"])
    terminal.shows("Rank 1 returns from MPI_Recv", ["n"])
    terminal.shows("Rank 1 sends 8 B with tag 9", [">"])
    terminal.shows("No later step has 'sends 8'", [">"])
    terminal.shows("Rank 0 sends 8 B with tag 8", ["<"])
    assert "tag 8─" not in terminal.shows("only tag 9", ["T", "9", "Enter"])
    assert "\nrank 0 " not in terminal.shows("only ranks 1 Rank", ["T", "Enter", "R", "1", "Enter"])
    terminal.shows("'2' is not a rank", ["R", "2", "Enter"])
    terminal.shows("There are: MPI_COMM_WORLD", ["R", "Enter", "C", "rows", "Enter"])
    terminal.shows("The steps are numbered from 0 to", [":", "999", "Enter"])
    assert re.search(r"^ +0 ns +[\d.]+ us$", terminal.shows("us ─ step 0 of", ["g", "t"]), re.M)
    assert "Finalize" not in terminal.shows("step 1 of", ["t", "-", "Right"])
    terminal.shows("[Send░", ["+"])
    click(terminal, "[Recv")
    terminal.shows("Rank 0 calls MPI_Recv")
    click(terminal, "3:waits")
    terminal.shows("Each arrow points")
    terminal.shows("Playing", ["g", "Enter"])
    terminal.shows("Right/Left step", ["Enter"])


def test_a_long_run_is_summarised_but_the_selected_arrow_stays(shell, terminal):
    shell.output("-n", 20, "--trace", "saved", ROOT / "bench/workloads/chatter.c", 2, 5)
    terminal.open(MPISIM, "view", "--step", "Rank 19 sends", "saved")
    terminal.shows("rank 19")
    terminal.shows("height: share of time in MPI", ["z"])
    assert any(character in "▼▲" and "bold" in style for character, style in terminal.cells())
    terminal.shows("saved trace cannot be run again", ["w", "r"])


def test_no_colour_and_ascii_lose_no_meaning(terminal):
    terminal.open("env", "NO_COLOR=1", "LC_ALL=C", MPISIM, "view", "--eager-limit", 0,
                  "--step", "(CTS) reaches", EXCHANGE)
    assert terminal.shows("clear to send (CTS) reaches").isascii()
    assert terminal.style_of(":CTS:^") == {"bold"}
    assert terminal.style_of("=data=v") == {"bold"}
    terminal.shows(".RTS tag 8.v")
    assert not any("colour" in style for _, style in terminal.cells())


def test_threads_spawned_ranks_and_states_have_their_place(shell, terminal):
    terminal.open(MPISIM, "view", "--step", "Thread 1 of rank 0 calls", "--pane", "waits", "--cflags", "-fopenmp",
                  EXAMPLES / "probe_threads.c")
    terminal.shows("rank 0.1")
    terminal.shows("thread 1, MPI_Probe")
    program = shell.build(shell.source("""
        MPI_Comm other; MPI_Comm_get_parent(&other);
        if (other == MPI_COMM_NULL) \
MPI_Comm_spawn("./program", NULL, 1, MPI_INFO_NULL, 0, W, &other, MPI_ERRCODES_IGNORE);
        MPI_Comm_disconnect(&other);"""))
    terminal.open(MPISIM, "view", "-n", 1, "--step", "starts a process", program)
    assert re.search(r"^rank 1 {5}", terminal.shows("shown here as rank 1"), re.M)
    shell.output("-n", 3, EXAMPLES / "mpe_states.c")
    terminal.open(MPISIM, "view", "--step", 'Rank 2 enters the state "share"', "test.log")
    assert "underline" in terminal.style_of("{share") and terminal.style_of("{work") == {"dim"}


def test_the_terminal_is_restored_after_any_ending(shell, terminal):
    shell.output("--trace", "saved", EXCHANGE)
    for ending in (None, signal.SIGTERM, signal.SIGHUP, signal.SIGSEGV):
        terminal.open("sh", "-c", 'ulimit -c 0; stty -g >before; echo $$ >pid; exec "$0" view saved', MPISIM,
                      then="stty -g | cmp - before && echo same settings")
        terminal.shows("step 0 of")
        assert terminal.tmux("display", "-p", "#{alternate_on}#{cursor_flag}") == "10\n"
        if ending:
            os.kill(int((shell.folder / "pid").read_text()), ending)
        terminal.shows(f"status {128 + ending if ending else 0} same settings", [] if ending else ["q"])
        assert terminal.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{mouse_any_flag}") == "010\n"
