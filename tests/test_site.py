"""`learn --site` in Chromium, and handouts. WHOLE_SITE=1 also tries the whole course and reference."""

import html
import json
import os
import re
import shutil
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from browser import LAPTOP, PHONE
from small_course import write_course
from support import ROOT, Shell, wait_until

OVERFLOW = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def lecturer(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("site"))
    write_course(shell)
    text = shell.folder / "hangs/en.md"
    text.write_text(text.read_text().replace("```exercise", "Rank 2 was too quick.\n\n## The swap\n\n```exercise"))
    return shell


@pytest.fixture(scope="module")
def site(lecturer):
    result = lecturer.mpisim("learn", "--site", "site", "order", "hangs", ROOT / "lessons/reference/MPI_Barrier",
                             patience=300)
    assert result.returncode == 0, result.stderr
    assert not list(lecturer.temporary.iterdir())
    return lecturer.folder / "site"


@cache
def anchors_of(path):
    return set(re.findall(r' id="(.*?)"', path.read_text()))


def broken_links(site):
    links = {(page.parent, html.unescape(link) if link[0] != "#" else page.name + link) for page in site.rglob("*.html")
             for link in re.findall(r' (?:href|src)="((?!data:|https?:)[^"]+)"', page.read_text())}
    links |= {(index.parent, section[2]) for index in site.glob("*/search.js")
              for section in json.loads(re.search(r"\[.*\]", index.read_text())[0])}
    assert len(links) > 2000
    targets = [(folder / unquote(urlsplit(link).path), urlsplit(link).fragment) for folder, link in links]
    return [(path, anchor) for path, anchor in targets
            if not path.is_file() or (anchor and "=" not in anchor and anchor not in anchors_of(path))]


def shown(browser, selector):
    return browser.run("return [...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
                       ".map(each => each.innerText).join(' ')", selector)


def test_no_link_is_broken_and_no_solution_is_published(site):
    assert broken_links(site) == []
    assert not any("secret" in path.read_text() for path in site.glob("*/hangs*.html"))
    assert 'href="MPI_Barrier.html"' in (site / "ja/reference.html").read_text()
    assert "#MPI_Ibarrier" in (site / "ja/MPI_Barrier.html").read_text()
    assert "У каждого" in (site / "ru/hangs.html").read_text()
    assert "процесс" in (site / "ru/order-2.svg").read_text()


def test_a_prediction_comes_before_its_answer(site, browser):
    for guess, outcome in [("１２.0", "Right."), ("21", "Not this time.")]:
        browser.open(site / "en/order.html", awaited="main")
        assert not re.search("number 12|nearer|The run answers", shown(browser, "main"))
        browser.find(".predict input").send_keys(guess + "\n")
        wait_until(lambda: "Because rank 1 is nearer." in shown(browser, "main"))
        assert shown(browser, ".outcome") == f"{outcome} The run answers: 12."
        assert "number 12" in shown(browser, ".predict")
    assert browser.driver.title == "Order <b>matters</b>" and "<script>" in shown(browser, "main")
    assert browser.run("return document.querySelector('p img').naturalWidth") == 1
    assert browser.texts("a[href^=javascript]") == [] and browser.texts("td a") == ["MPI_Recv"]
    assert "Press Left" in shown(browser, ".view") and "undoes" not in shown(browser, ".view")
    browser.run("document.querySelector('iframe').scrollIntoView()")
    browser.driver.switch_to.frame(browser.find("iframe"))
    assert re.search("MPI_Recv.*return|return.*MPI_Recv", browser.find("#sentence").text)
    step = browser.step()
    browser.find("#sentence").click()
    assert browser.press("RIGHT") == step + 1
    browser.driver.switch_to.default_content()
    assert browser.complaints() == []


def test_the_puzzle_is_played(site, browser):
    browser.open(site / "en/hangs.html", awaited="main")
    states = []
    for move in [2, 1, 2, 1]:
        assert "too quick" not in shown(browser, "main")
        browser.find(f".position:not([hidden]) li:nth-child({move}) button").click()
        states.append(shown(browser, ".futile, .solved, .ending")[:12])
    assert states == ["The run ends", "That message", "The run ends", "Solved. Any "]
    assert "too quick" in shown(browser, "main")
    browser.find(".again").click()
    assert shown(browser, ".ending") == "The run ends." and browser.complaints() == []


def test_search_and_languages(site, browser):
    browser.open(site / "index.html", awaited=".opening")
    for words, address in [("ZEBRAS send", "en/order.html#s0"), ("mpi_scatterv", "#MPI_Scatterv")]:
        browser.find("#search input").send_keys(words)
        browser.find("#hits:not([hidden]) a")
        browser.find("#search input").send_keys("\n")
        wait_until(lambda: browser.driver.current_url.endswith(address))
    browser.find(".languages [lang=ru]").click()
    assert browser.find("html[lang=ru] #MPI_Scatterv") and browser.complaints() == []


def test_pages_fit_a_phone_and_have_a_dark_form(site, browser):
    colours = set()
    for page, scheme in [("ja/order", "light"), ("ru/hangs", "dark"), ("ru/reference", "dark")]:
        browser.open(site / f"{page}.html", size=PHONE, scheme=scheme, awaited="main")
        assert browser.run(OVERFLOW) == 0 and browser.run("return innerWidth") == PHONE[0]
        colours.add(browser.run("return getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2


def test_edited_files_are_kept(lecturer, site):
    copy = shutil.copytree(site, lecturer.folder / "copy")
    (copy / "site.css").write_text("mine")
    (copy / "en/order.html").unlink()
    result = lecturer.mpisim("learn", "--site", "copy", "order")
    assert result.returncode == 2 and "site.css' has been edited" in result.stderr
    assert (copy / "site.css").read_text() == "mine" and not (copy / "en/order.html").exists()


def test_handouts(lecturer):
    assert lecturer.mpisim("learn", "--handout", "paper", "order", "hangs").returncode == 0
    text, answers = (lecturer.folder / "paper/order.html").read_text().split("Answers and hints")
    assert "nearer" not in text and "Question 1: 12" in answers and "nearer" in answers
    assert "Both have come." in text and not re.search("Press Left|undoes|<script|<iframe", text)
    assert "<table>" in text and "base64,iVBOR" in text
    assert len(re.findall(r'<img src="order-\d.svg', text)) == 4
    assert "expected" in (lecturer.folder / "paper/order-4.svg").read_text().lower()
    text, answers = (lecturer.folder / "paper/hangs.html").read_text().split("Answers and hints")
    assert "TODO: mend" in text and "wildcard" not in text and "wildcard" in answers and "The run hangs" in answers
    assert "too quick" not in text and "too quick" in answers and "The swap" in text


def test_a_figure_under_a_question_goes_with_its_answer(shell):
    write_course(shell)
    text = shell.folder / "order/en.md"
    text.write_text(text.read_text().replace("## Pictures", "") + "\nThe end.\n")
    assert shell.mpisim("learn", "--handout", "paper", "order").returncode == 0
    text, answers = (shell.folder / "paper/order.html").read_text().split("Answers and hints")
    assert "The end." in text and ".svg" not in text and "The second round." in answers


@pytest.mark.parametrize("language, key", [("en", "Press"), ("ja", "矢印キー"), ("ru", "вправо")])
def test_paper_has_no_key_and_no_picture_twice(shell, language, key):
    assert key in (ROOT / f"lessons/04-protocols/{language}.md").read_text()
    assert shell.mpisim("learn", "--lang", language, "--handout", "paper", "protocols").returncode == 0
    pictures = [path.read_text() for path in shell.folder.glob("paper/*.svg")]
    assert key not in (shell.folder / "paper/protocols.html").read_text() and len(set(pictures)) == len(pictures) > 2


def test_a_finding_keeps_its_letters_whole(shell):
    write_course(shell)
    (shell.folder / "order/en.md").write_text("# Order\n\n```run\ncheck: -n 3 digits.c\nverdict: race\n```\n")
    assert shell.mpisim("learn", "--lang", "ja", "--handout", "paper", "order").returncode == 0
    text = (shell.folder / "paper/order.html").read_text()
    assert "[race]" in text and "mpisim view" not in text and "\ufffd" not in text


def test_a_missing_image_is_refused(shell):
    (shell.folder / "own").mkdir()
    (shell.folder / "own/en.md").write_text("# Own\n\n![A ring](ring.png)\n")
    result = shell.mpisim("learn", "--handout", "paper", "own")
    assert result.returncode == 2 and "the lesson has no file ring.png" in result.stderr


if os.environ.get("WHOLE_SITE"):
    def test_the_whole_site(shell, browser):
        result = shell.mpisim("learn", "--site", "site", patience=3000)
        assert result.returncode == 0, result.stderr
        assert broken_links(shell.folder / "site") == []
        for page in sorted(shell.folder.glob("site/??/*.html")):
            assert "\ufffd" not in page.read_text(), page
            for size in LAPTOP, PHONE:
                browser.open(page, size=size, awaited="main")
                assert (page, browser.run(OVERFLOW), browser.complaints()) == (page, 0, [])
