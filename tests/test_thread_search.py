"""The search over threads' orders finds exactly what brute force finds. THREAD_PROGRAMS sets how many are tried."""

import os

import pytest
from support import ROOT, SANITIZED
from thread_enumerator import Enumerator, as_arguments, generate

PROGRAMS = int(os.environ.get("THREAD_PROGRAMS", 4 if SANITIZED else 16))
PARTS = 2


def searched(shell, program):
    with open(shell.folder / "log", "w+") as log:
        result = shell.check("-n", program[-1][0] + 1, "--budget", 150, "./program", log.fileno(),
                             *as_arguments(program), pass_fds=[log.fileno()])
        log.seek(0)
        found = {frozenset(tuple(map(int, word.split(","))) for word in line.split()) for line in log}
    kinds = {finding["kind"] for finding in result.report["findings"] if finding["severity"] == "error"}
    assert result.report["complete"] and kinds <= {"deadlock"}, as_arguments(program)
    return found, bool(kinds)


@pytest.mark.parametrize("part", range(PARTS))
def test_random_programs(shell, part):
    shell.build(ROOT / "tests/search/threaded.c", "-D_GNU_SOURCE", "-pthread")
    for seed in range(part, PROGRAMS, PARTS):
        program = generate(seed)
        assert searched(shell, program) == Enumerator(program).outcomes(), (seed, as_arguments(program))


def test_a_thread_that_waits_through_two_holders_may_come_between_them(shell):
    shell.build(ROOT / "tests/search/threaded.c", "-D_GNU_SOURCE", "-pthread")
    program = generate(402)
    finishes, hangs = searched(shell, program)
    assert len(finishes) == 2 and (finishes, hangs) == Enumerator(program).outcomes()
