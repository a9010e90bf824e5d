"""The real viewer in a real terminal."""

import re
import shlex

import pytest
from support import DEADLOCK, EXCHANGE, MPISIM, ROOT, SANITIZED, wait_until


class Terminal:
    def __init__(self, shell):
        self.shell = shell

    def tmux(self, *words):
        return self.shell.command("tmux", "-u", "-f", "/dev/null", "-S", "socket", *words).stdout

    def open(self, *command):
        line = shlex.join(map(str, command)) + '; echo "status $?"; sleep 200'
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, line)

    def shows(self, text, after=()):
        if after:
            self.tmux("send-keys", *after)
        wait_until(lambda: text in " ".join(self.tmux("capture-pane", "-p").split()), 90)
        return self.tmux("capture-pane", "-p")


@pytest.fixture
def terminal(shell):
    terminal = Terminal(shell)
    yield terminal
    terminal.tmux("kill-server")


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
def test_quickstart_ends_in_the_viewer(terminal):
    terminal.open(ROOT / "quickstart")
    terminal.shows("sendrecv05.c: 2 ranks")
    terminal.shows("status 0", ["q"])


def test_timeline_is_text_in_a_pipe(shell):
    result = shell.mpisim("view", ROOT / "examples/jp/sendrecv04.c")
    assert result.returncode == 0 and "\x1b" not in result.stdout
    assert re.search(r"Rank 0 returns from MPI_Send, although rank 1 does not have the data", result.stdout)
