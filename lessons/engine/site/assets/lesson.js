// Questions and puzzles. A page holds all their answers; this only decides what is in sight.
"use strict";

/** What follows a question is about its answer, up to one of these. */
const FRESH_START = "h2, .listing, .signature, .predict, .puzzle, .exercise, .neighbours";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function all(parent, selector) {
    return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * As answers_agree in trial.c.
 * @param {string} answer
 */
function normalised(answer) {
    return answer.normalize("NFKC").toLowerCase().trim().split(/[\s,]+/)
        .map(word => word && !isNaN(Number(word)) ? Number(word) : word).join(" ");
}

/**
 * Hides what explains its answer. Returns a function that shows that again.
 * @param {HTMLElement} question
 */
function withholdAfter(question) {
    /** @type {Element[]} */
    const explanation = [];
    for (let next = question.nextElementSibling; next && !next.matches(FRESH_START); next = next.nextElementSibling)
        explanation.push(next);
    explanation.forEach(each => each.classList.add("withheld"));
    return () => explanation.forEach(each => each.classList.remove("withheld"));
}

/** @param {HTMLElement} question */
function prepareQuestion(question) {
    const [form] = all(question, "form"), answer = /** @type {HTMLDetailsElement} */ (all(question, "details")[0]);
    const reveal = withholdAfter(question);
    answer.addEventListener("toggle", () => {
        reveal();
        all(form, "button, input").forEach(each => each.setAttribute("disabled", ""));
    });
    form.addEventListener("submit", event => {
        event.preventDefault();
        const chosen = /** @type {HTMLInputElement} */ (form.querySelector("input") || event.submitter);
        const isRight = normalised(chosen.value) === normalised(answer.dataset.answer || "");
        chosen.classList.add("chosen");
        question.classList.add(isRight ? "right" : "wrong");
        answer.open = true;
    });
}

/** @param {HTMLElement} puzzle */
function preparePuzzle(puzzle) {
    const positions = all(puzzle, ".position"), [futile] = all(puzzle, ".futile"), [again] = all(puzzle, ".again");
    const reveal = withholdAfter(puzzle);
    all(puzzle, "details:last-child").forEach(answer => answer.addEventListener("toggle", reveal));
    /**
     * @param {number} number
     * @param {number} row of the move that leads there, which keeps the focus
     */
    const show = (number, row) => {
        futile.hidden = row < 0 || positions[number].hidden;
        positions.forEach((position, index) => position.hidden = index !== number);
        if (positions[number].querySelector(".solved"))
            reveal();
        (all(positions[number], "button")[row] || again).focus({preventScroll: true});
    };
    again.onclick = () => show(0, -1);
    for (const position of positions)
        all(position, "button").forEach((move, row) =>
            move.onclick = () => show(Number(move.getAttribute("value")), row));
}

all(document, ".predict").forEach(prepareQuestion);
all(document, ".puzzle").forEach(preparePuzzle);

for (const current of all(document, "#sidebar [aria-current=page]"))
    current.parentElement?.scrollTo(0, current.offsetTop - innerHeight / 3);

for (const entrance of all(document, "#entrance")) {
    const links = all(entrance, "a");
    const wanted = navigator.languages.flatMap(name => links.filter(link => name.split("-")[0] === link.lang));
    location.replace([...wanted, ...links][0].getAttribute("href") || "");
}
