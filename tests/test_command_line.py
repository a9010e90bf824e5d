import re

import pytest
from support import BUILD, DEADLOCK, EXCHANGE, ROOT


@pytest.mark.parametrize("words, cause", [
    ([], "give a command"),
    (["walk"], "'walk' is not a command"),
    (["run"], "name the program"),
    (["run", "absent.c"], "absent.c: No such file"),
    (["run", "."], "is a folder"),
    (["run", "-n", "0", EXCHANGE], "from 1 to"),
    (["run", "-n", "two", EXCHANGE], "not 'two'"),
    (["run", "-n", "30000", "--rank-kind", "process", EXCHANGE], "the limit is 20000"),
    (["run", "-n"], "needs a value"),
    (["run", "--fast", EXCHANGE], "unknown option '--fast'"),
    (["run", "--eager-limit", "-1", EXCHANGE], "takes a size"),
    (["run", "--algorithm", "bcast=ring", EXCHANGE], "linear, pipelined, binomial"),
    (["run", "--trace", "absent/trace", EXCHANGE], "cannot write 'absent/trace'"),
    (["run", "--trace", "mine.c", EXCHANGE], "names a program"),
    (["run", "--real", "--hostfile", "absent", EXCHANGE], "host file"),
    (["run", "true"], "without loading this MPI library"),
    (["run", "--real", "true"], "without loading this MPI library"),
    (["run", "\x1b[2J.c"], "cannot open"),
])
def test_bad_input_gets_one_line(shell, words, cause):
    result = shell.mpisim(*words)
    assert result.returncode == 2 and cause in result.stderr
    assert result.stderr.count("\n") == 1 and "\x1b" not in result.stderr and not result.stdout


def test_compile_error_shows_the_compilers_message(shell):
    result = shell.mpisim("run", shell.source("missing = 1;"))
    assert result.returncode == 2 and "missing" in result.stderr and "did not compile" in result.stderr


@pytest.mark.parametrize("name", ["my program.c", "-программа.c", "通信 $(x).c"])
def test_source_as_people_save_it(shell, name):
    text = DEADLOCK.read_text().replace("\n", "\r\n")
    (shell.folder / name).write_bytes(text.encode("utf-8-sig" if " " in name else "shift_jis"))
    result = shell.run("--", name)
    assert result.verdict == "deadlock" and "MPI_Send(sbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD);\n" in result.stderr


def test_separate_compilation_and_show(shell):
    assert shell.mpisim("cc", "-c", "-Wall", "-Werror", EXCHANGE, "-o", "part.o").stderr == ""
    assert shell.output(shell.build("part.o"))
    assert "-lmpi_abi" in shell.mpisim("cc", "-show", "x.c").stdout


def test_cxx_source_runs(shell):
    assert shell.output(shell.source("std::cout << rank;", "#include <iostream>", "program.cpp")) == "01"


def test_reference_lists_every_option(shell):
    reference = (ROOT / "docs/reference.md").read_text()
    options = re.findall(r"^  (-[\w-]+)", shell.mpisim("--help").stdout, re.M)
    assert len(options) > 15 and not [option for option in options if f"`{option}" not in reference]


def test_cut_trace_opens_and_damaged_one_is_refused(shell):
    shell.output("--trace", "whole", EXCHANGE)
    whole = (shell.folder / "whole").read_bytes()
    for contents, status, text in [(whole[:-100], 0, "the run went on"), (whole[:99], 2, "cut off"),
                                   (whole[:8] + b"\x63" + whole[9:], 2, "newer mpisim"),
                                   (whole[:32] + b"?" + whole[33:], 2, "damaged")]:
        (shell.folder / "other").write_bytes(contents)
        result = shell.mpisim("view", "other")
        assert result.returncode == status and text in result.stdout + result.stderr


@pytest.mark.parametrize("language, letters", [("ja", "[ぁ-ヿ一-鿿]"), ("ru", "[а-я]")])
def test_catalogue_is_complete_and_used(shell, language, letters):
    comparison = shell.command("msgcmp", ROOT / f"po/{language}.po", BUILD / "mpisim.pot")
    assert comparison.returncode == 0, comparison.stderr
    for words, locale in [(["--lang", language], "C"), ([], f"{language}_XX.UTF-8")]:
        result = shell.mpisim("view", *words, DEADLOCK, env={"LC_ALL": locale})
        lines = (result.stdout + result.stderr).splitlines()
        assert len(lines) > 15 and not [line for line in lines if line and not re.search(letters, line)]
