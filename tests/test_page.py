"""The page of `export --format html`, in Chromium."""

import base64
import json
import re
import zlib
from itertools import takewhile

import pytest
from browser import LAPTOP, PHONE
from support import DEADLOCK, MPISIM, ROOT, WINDOW, Shell, thinned, wait_until

LANGUAGES = ["en", "ja", "ru"]
HOSTILE = "<img src=x onerror=document.title=1><!--\"'&amp;${1}\\"
ENDING = "</script></title><script>document.title=1</script>"
BODY = WINDOW + """int parts[3] = {0}, square = rank * rank;
    if (rank == 0) { SEND(50000, 1, 8); MPI_Send(&size, 1, MPI_INT, 2, 7, W); }
    if (rank == 1) RECV(50000, 0, 8);
    MPI_Gather(&square, 1, MPI_INT, parts, 1, MPI_INT, 1, W);
    if (rank == 2) { RECV(1, 0, 7); printf("got %d\\n", data[0]); fflush(stdout); }
    MPI_Win_fence(0, win);
    if (rank == 2) PUT(0, 1);
    MPI_Win_fence(0, win);
    RECV(1, (rank + 1) % size, 5);"""
CURSOR_X = "return Number(document.querySelector('.cursor').getAttribute('cx'))"
# The words of the pane in reading order, which is all that a terminal and a browser have in common.
PANE_TEXT = """return [...document.querySelectorAll("#pane .document > *")].map(row => [...row.children]
    .sort((one, other) => one.offsetLeft - other.offsetLeft).map(item => item.textContent).join(" ")).join(" ")"""


def export(shell, *options, name="run.html", **keywords):
    result = shell.mpisim("export", "-o", name, *options, "trace", **keywords)
    assert (result.returncode, result.stderr) == (0, "")
    return shell.folder / name


def data_of(page):
    return json.loads(zlib.decompress(base64.b64decode(re.search('id="run".*?>(.*?)<', page.read_text())[1])))


def told(shell, *options):
    """The sentence and the place of each step, as the text export has them."""
    lines = shell.mpisim("export", "--format", "text", "-o", "-", *options, "trace").stdout.splitlines()[1:]
    return {int(step): (sentence, place) for step, sentence, place in (
        re.fullmatch(r" *(\d+) +\S.*?  (.*?)(?:  \[(\S+)\])?", line).groups() for line in lines)}


def step_with(steps, words):
    return next(step for step, (sentence, _) in steps.items() if words in sentence)


def letters_of_pane(terminal, key):
    lines = terminal.tmux("capture-pane", "-p").splitlines()[:-1]
    tabs = next((row for row, line in enumerate(lines) if f" {key}:" in line), len(lines))
    return re.sub(r"\W", "", "".join(lines[tabs + 1:]))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A run with a rendezvous, a collective, output, a window and, in the end, a deadlock."""
    shell = Shell(tmp_path_factory.mktemp("page"))
    shell.mpisim("run", "-n", 3, "--trace", "trace", shell.source(BODY))
    shell.page, shell.steps = export(shell), told(shell)
    return shell


@pytest.fixture
def page(browser):
    """No test may leave an error in the console."""
    yield browser
    assert browser.complaints() == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_step_has_its_sentence_and_its_line(run, page, language):
    page.open(run.page, f"#lang={language}&detail=collectives")
    seen = page.run("""return Array.from({length: arguments[0]}, () => {
        dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
        const line = document.querySelector("#source .here");
        return [sentence.textContent, line && `program.c:${line.dataset.line}`];
    })""", len(run.steps))
    assert [tuple(each) for each in seen] == list(told(run, "--lang", language).values())
    assert page.texts("#source .lines div") == (run.folder / "program.c").read_text().split("\n")


@pytest.mark.parametrize("language", thinned(LANGUAGES, 3))
def test_the_panes_say_what_the_terminal_says(run, page, terminal, language):
    end = len(run.steps)
    moments = {"queues": ["unexpected queue", "calls MPI_Win_fence"], "waits": ["(CTS) reaches", "The run ends"],
               "output": ["calls MPI_Send", "has printed"], "data": ["returns from MPI_Gather", "calls MPI_Put"],
               "rounds": ["calls MPI_Gather"], "windows": ["issues MPI_Put", "lands in"],
               "summary": ["The run ends"], "findings": ["The run ends"]}
    keys = dict(zip(moments, "23456789"))
    page.open(run.page, f"#lang={language}")
    terminal.open(MPISIM, "view", "--lang", language, run.folder / "trace")
    terminal.shows(f"{end}")
    terminal.tmux("resize-window", "-x", 80, "-y", 100)
    terminal.tmux("send-keys", "v")
    for pane, sentences in moments.items():
        for step in (step_with(run.steps, words) for words in sentences):
            page.press(":", *str(step), "ENTER", keys[pane])
            terminal.tmux("send-keys", keys[pane], ":", str(step), "Enter")
            wanted = re.sub(r"\W", "", page.run(PANE_TEXT))
            assert wanted and page.step() == step
            terminal.shows(page.texts("#sentence")[0])
            terminal.settles(lambda: letters_of_pane(terminal, keys[pane]), wanted)


def test_keys_step_and_jump(run, page):
    send, arrival = step_with(run.steps, "request to send"), step_with(run.steps, "(CTS) reaches")
    page.open(run.page, "#detail=collectives")
    assert [page.press(key) for key in ("LEFT", "RIGHT", " ", "PAGE_DOWN", "LEFT", "END", "RIGHT", "HOME")] == [
        0, 1, 2, 22, 21, len(run.steps), len(run.steps), 0]
    assert page.press(":", *str(send), "ENTER") == send
    assert page.texts(".label.current") == ["RTS tag 8"]
    assert "tag 8" in run.steps[page.press("m")][0] and send < page.step() < arrival
    assert run.steps[page.press(":", *str(send), "ENTER", "c")][0] == "Rank 0 calls MPI_Send."
    assert run.steps[page.press("f")][0].endswith("calls MPI_Recv.")
    assert "deadlock" in page.texts("#pane")[0] and page.texts("#timeline .lanes .stuck") == []
    page.press("END")
    assert len(page.texts("#timeline .lanes .stuck")) == 3
    page.run("prompt = () => 'ISSUES mpi_put'")
    assert page.press("HOME", "/") == step_with(run.steps, "issues MPI_Put")
    line = int(run.steps[step_with(run.steps, "calls MPI_Gather")][1].split(":")[1])
    page.run("arguments[0].scrollIntoView()", page.find(f'[data-line="{line}"]'))
    page.find(f'[data-line="{line}"]').click()
    assert page.step() == step_with(run.steps, "calls MPI_Gather")


@pytest.mark.parametrize("detail", ["calls", "messages"])
def test_a_level_of_detail_stops_where_the_other_exports_do(run, page, detail):
    page.open(run.page)
    page.find(f"#levels [value={detail}]").click()
    wanted = list(told(run, "--detail", detail))
    assert page.run("""return arguments[0].map(() => (forward.click(), Number(step.value)))""", wanted) == wanted
    assert bool(page.texts("#legend .arrow")) == (detail == "messages") and not page.texts("#legend .clear")
    hidden = step_with(run.steps, "(CTS) reaches")
    assert page.press(":", *str(hidden), "ENTER") == hidden
    assert page.texts("#levels [aria-pressed=true]") == ["protocol"]


def test_the_timeline_names_epochs_and_the_ranks_that_it_lacks(run, page):
    page.open(run.page, f"#step={step_with(run.steps, 'issues MPI_Put')}")
    assert page.texts(".label.current") == ["Put"] and page.texts(".lanes rect.epoch")
    assert any(name.startswith("access") for name in page.texts("text.name"))
    page.open(export(run, "--ranks", "0,2", name="two.html"), f"#step={step_with(run.steps, 'request to send')}")
    assert page.texts(".lane") == ["rank 0", "rank 2"] and page.texts(".label.current") == ["RTS tag 8\u21921"]


def test_the_timeline_keeps_nothing_of_earlier_steps(run, page):
    shapes = """return [...document.querySelectorAll(".lanes svg *")].map(each => [each.tagName, each.textContent,
        Object.fromEntries([...each.attributes].map(({name, value}) => [name, value]))])"""
    page.open(run.page, "#step=0&lang=ru&detail=collectives")
    wait_until(lambda: len(page.run(shapes)) > 30)
    fresh = page.run(shapes)
    page.press("v")
    for language in "ja", "ru":
        page.find(f"#languages [value={language}]").click()
    page.press("v", *["PAGE_DOWN", "d"] * 4, "END", "HOME")
    wait_until(lambda: page.run(shapes) == fresh)


def test_play_runs_to_the_end_and_stops(run, page):
    page.open(run.page, f"#step={len(run.steps) - 5}")
    page.find("#speed").click()
    page.find("#speed").click()
    page.press("ENTER")
    page.find("#play[aria-pressed=false]")
    assert page.step() == len(run.steps)


def test_a_link_opens_the_same_view(run, page):
    page.open(run.page, "#step=nonsense&pane=none&lang=xx&detail=9")
    assert page.step() == 0
    page.find("#languages [value=ru]").click()
    page.press("d", "3", *["RIGHT"] * 9)
    before = page.run("return document.body.innerText"), page.step()
    link = page.find("#link").get_attribute("href")
    wait_until(lambda: page.driver.current_url == link)
    page.open(run.page, link[link.index("#"):])
    assert (page.run("return document.body.innerText"), page.step()) == before
    page.run("location.hash = 'step=999999'")
    wait_until(lambda: page.step() == len(run.steps))


def test_fingers_step_and_pan_on_a_phone(run, page):
    start = step_with(run.steps, "request to send")
    page.open(run.page, f"#step={start}&detail=collectives", PHONE)
    for selector, right, wanted in (("#forward", 0, start + 1), ("#narration", -90, start + 2),
                                    ("#narration", 90, start + 1)):
        page.touch(selector, right)
        wait_until(lambda: page.step() == wanted)
    before = page.run(CURSOR_X)
    for right, wanted in ((-60, before - 60), (60, before)):
        page.touch(".lanes", right)
        wait_until(lambda: abs(page.run(CURSOR_X) - wanted) < 1)
    assert page.step() == start + 1
    page.touch(".lanes .mark")
    wait_until(lambda: page.step() <= start)


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_nothing_sticks_out_in_any_language(run, page, size):
    page.open(run.page, "#step=end", size)
    assert page.run("""return ["en", "ja", "ru"].flatMap(language => {
        document.querySelector(`#languages [value=${language}]`).click();
        return [...document.querySelectorAll("#tabs [value]")].filter(tab => {
            tab.click();
            return document.documentElement.scrollWidth > arguments[0];
        }).map(tab => tab.textContent);
    })""", size[0]) == []


def test_colours_follow_the_system_and_the_button(run, page):
    def is_dark():
        return page.run("return getComputedStyle(document.body).backgroundColor.match(/\\d+/g).every(n => n < 60)")
    for scheme in ("light", "dark"):
        page.open(run.page, scheme=scheme)
        assert is_dark() == (scheme == "dark")
        page.find("#theme").click()
        assert is_dark() == (scheme == "light")


def test_a_students_text_stays_text_and_nothing_is_fetched(shell, page):
    text = json.dumps(HOSTILE + ENDING)
    shell.output("-n", 2, "--trace", "trace", shell.source(f"""MPI_Comm_set_name(W, {text}); puts({text});
    MPE_Init_log(); MPE_Describe_state(1, 2, {text}, {text}); MPE_Log_event(1, 0, {text}); MPI_Barrier(W);
    MPE_Log_event(2, 0, ""); /* {ENDING} */""", "#include <mpe.h>", HOSTILE + ".c"))
    page.open(export(shell), "#step=end&pane=output")
    assert page.driver.title.startswith(f"{HOSTILE}.c: 2 ranks")
    assert page.texts("#pane .row") == [f"[{rank}]{HOSTILE}{ENDING}" for rank in (0, 1)]
    assert ENDING in page.texts("#source")[0] and any(name.startswith(HOSTILE) for name in page.texts("text.name"))
    for key in "1234567890":
        page.press(key, "LEFT")
        assert page.run("return document.querySelectorAll('img, script').length") == 0
    assert page.run("return performance.getEntriesByType('resource')") == []


def test_the_page_is_the_same_in_any_locale_and_opens_in_its_language(shell):
    shell.run("--trace", "trace", DEADLOCK)
    usual = export(shell)
    assert export(shell, name="plain.html", env={"LC_ALL": "C"}).read_bytes() == usual.read_bytes()
    russian = export(shell, "--lang", "ru", name="russian.html")
    assert '<html lang="ru">' in russian.read_text() and data_of(russian) == data_of(usual)


def test_a_long_run_is_cut_to_the_steps_that_lead_to_its_finding(shell, page):
    shell.mpisim("run", "-n", 1, "--trace", "trace",
                 shell.source("for (int i = 0; i < 6000; i++) MPI_Barrier(W);\nRECV(1, 0, 0);"))
    end = len(told(shell))
    result = shell.mpisim("export", "--lang", "en", "-o", "run.html", "trace")
    message = (f"The page has steps {end - 10000} to {end} of {end}. For others, give mpisim export a range such as "
               "--steps 0-10000.")
    assert (result.returncode, result.stderr) == (0, f"mpisim: {message}\n")
    page.open(shell.folder / "run.html")
    assert page.texts("#range") == [message] and page.press("LEFT") == end - 10000
    assert page.press("f") > end - 5
    part = export(shell, "--steps", "40-60", name="part.html")
    page.open(part)
    assert [page.press(key) for key in ("HOME", "END")] == [40, 60] and "--steps 60-80" in page.texts("#range")[0]


@pytest.mark.parametrize("names, header, prefix, last", [
    ("ITEM_KINDS", "pictures/document.h", "ITEM", None), ("ITEM_STYLES", "pictures/document.h", "STYLE", "FIRST_RANK"),
    ("BOX_SHAPES", "steps/steps.h", "ACTIVITY", None), ("ARROW_SHAPES", "steps/steps.h", "ARROW", "KIND_COUNT")])
def test_the_script_names_the_numbers_as_the_headers_do(names, header, prefix, last):
    script = (ROOT / "visualizer/export/page/data.js").read_text()
    named = json.loads(re.search(rf"const {names} = (\[.*?\]);", script, re.S)[1])
    wanted = list(takewhile(lambda name: name != last, re.findall(
        rf"\b{prefix}_(\w+)", (ROOT / "visualizer" / header).read_text())))
    assert wanted and [name.upper() for name in named[:len(wanted)]] == wanted
