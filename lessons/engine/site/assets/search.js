// The search. Its index is loaded when the reader first turns to it.

const MOST_HITS = 12, LETTERS_BEFORE = 40, LETTERS_AFTER = 110;

/** @param {string} text */
function folded(text) {
    return text.toLowerCase().replace(/ё/g, "е");
}

/**
 * 0 unless the section has every word. A title counts most, and the more so the less else it has.
 * @param {Section} section
 * @param {string[]} words
 */
function score([page, heading, , text], words) {
    const title = folded(heading || page), rest = folded(`${page} ${text}`);
    const scores = words.map(word => title.includes(word) ? 5 + 20 * word.length / title.length
        : Math.min(rest.split(word).length - 1, 4));
    return scores.includes(0) ? 0 : scores.reduce((sum, each) => sum + each, 0);
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
}

/**
 * @param {Section} section
 * @param {string} word
 */
function hitFor([page, heading, address, text], word) {
    const at = folded(text).indexOf(word), end = at + word.length;
    const from = (/** @type {number} */ start) =>
        text.slice(start, start + LETTERS_AFTER) + (start + LETTERS_AFTER < text.length ? "…" : "");
    const excerpt = at < 0 ? [from(0)]
        : [at > LETTERS_BEFORE ? "…" : "", text.slice(Math.max(0, at - LETTERS_BEFORE), at),
            element("mark", text.slice(at, end)), from(end)];
    const link = element("a", element("strong", heading ? `${page} › ${heading}` : page), element("span", ...excerpt));
    link.setAttribute("href", address);
    return link;
}

/** @param {HTMLElement} search */
function prepareSearch(search) {
    const input = /** @type {HTMLInputElement} */ (all(search, "input")[0]), [hits] = all(search, "#hits");
    const show = () => {
        const words = folded(input.value.normalize("NFKC")).split(/\s+/).filter(word => word);
        hits.hidden = words.length === 0 || typeof SECTIONS === "undefined";
        if (!hits.hidden)
            hits.replaceChildren(...SECTIONS.map(section => ({section, points: score(section, words)}))
                .filter(each => each.points > 0).sort((one, other) => other.points - one.points)
                .slice(0, MOST_HITS).map(each => hitFor(each.section, words[0])));
    };
    input.addEventListener("focus", () => document.head.append(
        Object.assign(document.createElement("script"), {src: "search.js", onload: show})), {once: true});
    input.oninput = input.onfocus = show;
    search.onkeydown = event => {
        const stops = [input, ...all(hits, "a")], at = stops.findIndex(each => each === document.activeElement);
        if (event.isComposing)
            return;
        if (event.key === "Escape")
            hits.hidden = true;
        else if (event.key === "Enter" && at === 0)
            stops[1]?.click();
        else if (event.key === "ArrowDown" || event.key === "ArrowUp")
            stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
        else
            return;
        event.preventDefault();
    };
    addEventListener("click", event => hits.hidden = hits.hidden || event.target !== input);
    addEventListener("keydown", event => {
        if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
            event.preventDefault();
            input.focus();
        }
    });
}

all(document, "#search").forEach(prepareSearch);
