"""Right and wrong answers to every exercise of the course are told apart.

tests/answers/LESSON.txt has a paragraph for each answer. Its first line gives the reason for which it fails, or
"right", and says what it does. The rest are edits of the solution: "- " and a text, in which "..." is anything and
spaces are any spaces, and then "+ " and each line that takes its place.
"""

import csv
import os
import random
import re

import pytest
from support import ROOT, SANITIZED, needs

LESSONS = {folder.name[3:]: folder for folder in sorted(ROOT.glob("lessons/[0-9]*"))}
WANTED = os.environ.get("ANSWERED_LESSONS", "1" if SANITIZED else "4")
SAMPLE = list(LESSONS) if WANTED == "all" else random.Random(1).sample(list(LESSONS), int(WANTED))


def edited(code, edits):
    for old, new in re.findall(r"^- (.*)\n((?:\+ .*\n)*)", edits, re.M):
        pattern = ".*?".join(r"\s+".join(map(re.escape, part.split())) for part in old.split("..."))
        code, count = re.subn(pattern, lambda _: re.sub(r"^\+ ", "", new, flags=re.M).rstrip(), code, 1, re.S)
        assert count, old
    return code


def solution_of(lesson):
    return next(LESSONS[lesson].glob("solution.*"))


def answers_to(lesson):
    """From what each one does to its reason and its code."""
    solution = solution_of(lesson).read_text()
    paragraphs = (ROOT / f"tests/answers/{lesson}.txt").read_text().split("\n\n")
    parts = [re.match(r"([a-z-]+): (.*?)\n(.*)", paragraph + "\n", re.S).groups() for paragraph in paragraphs]
    return {what: (reason.replace("right", ""), edited(solution, edits)) for reason, what, edits in parts}


@pytest.mark.parametrize("lesson", LESSONS)
def test_exercise_has_answers_of_both_kinds(lesson):
    reasons, programs = zip(*answers_to(lesson).values())
    assert reasons.count("") >= 2 and len(reasons) - reasons.count("") >= 3 and len(set(programs)) == len(programs)


@pytest.mark.parametrize("lesson", SAMPLE)
def test_answers_are_marked_rightly(shell, lesson):
    needs(*{".f90": ["Fortran"], ".py": ["Debian's mpi4py"]}.get(solution_of(lesson).suffix, []))
    answers = answers_to(lesson)
    (shell.folder / "in").mkdir()
    for number, (_, code) in enumerate(answers.values()):
        (shell.folder / f"in/{number}{solution_of(lesson).suffix}").write_text(code)
    result = shell.mpisim("grade", "--seed", 1, "-o", "marks.csv", lesson, "in", patience=600)
    assert result.returncode == 0, result.stderr
    with (shell.folder / "marks.csv").open(encoding="utf-8-sig") as marks:
        rows = dict(zip(answers, csv.DictReader(marks)))
    assert {what: (row["reason"], row["detail"]) for what, row in rows.items()
            if row["reason"] != answers[what][0]} == {} and len(rows) == len(answers)
