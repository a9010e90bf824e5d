// The source and the output, which a browser can scroll through whole.

const LEAST_OUTPUT_LINES = 200;

// Splitting by one of these gives plain text, a comment, a string and a name, over and over.
const C_WORDS = /(\/\*[^]*?\*\/|\/\/.*)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|\b(MP[IE]_\w+)/;
const FORTRAN_WORDS = /(!.*)|(".*?"|'.*?')|\b(MP[IE]_\w+)/i;
const WORD_CLASSES = ["", "comment", "string", "name"];

/** @param {Run["sources"][number]} source */
function drawLines({name, lines}) {
    const drawn = lines.map((text, i) => html("div", {"data-line": i + 1, style: `--indent:${text.search(/\S|$/)}`}));
    const parts = lines.join("\n").split(/\.f\w*$/i.test(name) ? FORTRAN_WORDS : C_WORDS);
    let line = 0;
    parts.forEach((part, i) => (part || "").split("\n").forEach((piece, breaks) => {
        line += Math.sign(breaks);
        if (piece)
            drawn[line].append(html("span", {class: WORD_CLASSES[i % WORD_CLASSES.length]}, piece));
    }));
    return drawn;
}

class SourceListing {
    /**
     * @param {Run} run
     * @param {(place: {source: number, line: number}) => void} onPick
     */
    constructor(run, onPick) {
        this.sources = run.sources;
        this.shown = -1;
        this.caption = html("h2");
        this.lines = html("div", {class: "lines"});
        this.box = html("div", {class: "scrolls"}, this.lines);
        this.element = html("section", {id: "source", class: "card"}, this.caption, this.box);
        this.lines.addEventListener("click", ({target}) => {
            const line = target instanceof Element && target.closest("[data-line]");
            if (line && !String(getSelection()))
                onPick({source: this.shown, line: Number(line.getAttribute("data-line"))});
        });
    }

    /**
     * Returns the line, if it has it.
     * @param {Run["sites"][number]} site
     * @param {string} classes  of its line
     * @param {string} whenUnknown
     */
    show(site, classes, whenUnknown) {
        for (const line of this.lines.querySelectorAll("div[class]"))
            line.removeAttribute("class");
        setText(this.caption, site ? `${this.sources[site.source].name}:${site.line}` : whenUnknown);
        if (!site)
            return null;
        if (site.source !== this.shown)
            this.lines.replaceChildren(...drawLines(this.sources[site.source]));
        this.shown = site.source;
        const line = this.lines.children[site.line - 1];
        if (line)
            line.className = classes;
        return line;
    }
}

/**
 * What has been printed by each step, as the rows of a document.
 * @param {Run} run
 * @returns {(now: number, words: Edition["words"]) => Item[][]}
 */
function outputOf(run) {
    /** @type {(style: number, column: number, text: string, kind?: string) => Item} */
    const item = (style, column, text, kind = "sentence") => [ITEM_KINDS.indexOf(kind), style, column, 0, text];
    const [plain, strong, future] = ["plain", "strong", "future"].map(name => ITEM_STYLES.indexOf(name));
    const lines = run.output.map(([step, rank, text]) => ({step, rows: [plain, strong].map(style =>
        [item(ITEM_STYLES.length + rank, 0, `[${rank}]`, "text"), item(style, `[${rank}] `.length, text)])}));
    return (now, words) => {
        const printed = lines.filter(({step}) => step <= now);
        // Rows are dropped many at a time, so that the others seldom move.
        const dropped = Math.max(0, Math.floor(printed.length / LEAST_OUTPUT_LINES) - 1) * LEAST_OUTPUT_LINES;
        return [...dropped ? [[item(future, 0, words.earlierOutput)]] : [],
            ...printed.slice(dropped).map(({step, rows}) => rows[Number(step === now)]),
            ...printed.length && run.lacksSomeOutput ? [[item(future, 0, words.laterOutput)]] : []];
    };
}
