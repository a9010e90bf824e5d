// The buttons and fields around the pictures. They are made again when the language changes.

/** @type {Record<string, string>} */
const ICONS = {
    start: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
    back: "M15.5 4 7.5 12l8 8 2-2-6-6 6-6z",
    play: "M7 4v16l13-8z",
    pause: "M6 5h4v14H6zM14 5h4v14h-4z",
    forward: "M8.5 4l8 8-8 8-2-2 6-6-6-6z",
    finish: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
    link: "M10 7H7a5 5 0 0 0 0 10h3v-2H7a3 3 0 0 1 0-6h3zM14 7h3a5 5 0 0 1 0 10h-3v-2h3a3 3 0 0 0 0-6h-3zM8 11h8v2H8z",
    enlarge: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
    theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2a7 7 0 0 1 0 14z",
};

/** @param {string} name */
function icon(name) {
    return svg("svg", {class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true"}, shapeOf("path", {d: ICONS[name]}));
}

/**
 * A click leaves the focus alone, so that Space and Enter still step and play.
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {(Node | string)[]} children
 */
function button(attributes, action, ...children) {
    const made = html("button", attributes, ...children);
    made.addEventListener("mousedown", event => event.preventDefault());
    made.addEventListener("click", action);
    return made;
}

/**
 * @param {HTMLElement} group
 * @param {string} chosen  the `value` of one of its buttons
 */
function press(group, chosen) {
    for (const each of group.querySelectorAll("button"))
        if (each.getAttribute("aria-pressed") !== String(each.value === chosen))
            each.setAttribute("aria-pressed", String(each.value === chosen));
}

class Controls {
    /** @param {Page} page */
    constructor(page) {
        const {run, edition} = page.position;
        this.page = page;
        this.edition = edition;
        this.help = this.makeHelp();
        this.play = this.tool("play", () => page.togglePlay());
        this.speed = this.tool("speed", () => page.changeSpeed(), "");
        this.slider = html("input", {type: "range", min: run.first, max: run.last,
            "aria-label": edition.words.timeline});
        this.number = html("input", {id: "step", type: "number", min: run.first, max: run.last,
            style: `--digits:${String(run.last).length}`});
        this.time = html("span", {id: "time"});
        this.link = html("a", {id: "link", title: edition.words.link, "aria-label": edition.words.link}, icon("link"));
        this.levels = html("div", {id: "levels", class: "choices", role: "group", title: edition.words.detail},
            ...edition.levels.map(({title}, i) =>
                button({value: run.levels[i].name}, () => page.change(() => page.position.level = i), title)));
        this.header = this.makeHeader();
        this.bar = this.makeBar();
        this.tabs = this.makeTabs();
        this.listen();
    }

    /**
     * @param {string} name  of its word, and of its icon
     * @param {() => void} action
     * @param {Node | string} face
     */
    tool(name, action, face = icon(name)) {
        const word = this.edition.words[name];
        return button({id: name, title: word, "aria-label": word}, action, face);
    }

    makeHelp() {
        const {words, keys} = this.edition;
        return html("dialog", {}, html("h2", {}, words.help),
            html("dl", {}, ...keys.flatMap(([key, meaning]) => [html("dt", {}, key), html("dd", {}, meaning)])),
            html("form", {method: "dialog"}, html("button", {}, words.close)));
    }

    makeHeader() {
        const {page, edition} = this, {position} = page;
        const languages = html("div", {id: "languages", class: "choices", role: "group"},
            ...position.run.editions.map(({language}) => button({value: language, lang: language},
                () => page.change(() => position.chooseLanguage(language)),
                new Intl.DisplayNames([language], {type: "language"}).of(language) || language)));
        press(languages, edition.language);
        return html("header", {}, html("h1", {}, edition.title),
            button({id: "verdict", class: edition.verdict.severity}, () => page.change(() => position.goToFinding()),
                edition.verdict.text),
            html("div", {class: "settings"}, languages,
                this.tool("theme", () => page.toggleTheme()), this.tool("help", () => this.help.showModal(), "?")));
    }

    makeBar() {
        const {page, edition} = this, {position} = page;
        const mover = (/** @type {string} */ name, /** @type {number} */ count) =>
            this.tool(name, () => page.change(() => position.move(count)));
        return html("nav", {id: "bar"},
            html("div", {class: "moves"}, mover("start", -position.steps.length), mover("back", -1), this.play,
                mover("forward", 1), mover("finish", position.steps.length), this.speed),
            this.slider,
            html("div", {class: "place"}, html("label", {}, edition.words.step, this.number, `/ ${position.run.end}`),
                this.time, this.link),
            this.levels);
    }

    makeTabs() {
        const {page, edition} = this, {position} = page;
        return html("nav", {id: "tabs"}, ...edition.panes.map(({name, title, documents}, i) => {
            const isIdle = name === "output" ? position.run.output.length === 0 : isEverEmpty(documents, position);
            return button({value: name, class: isIdle ? "idle" : ""},
                () => page.change(() => position.choosePane(name)),
                html("kbd", {}, PANE_KEYS.charAt(i)), title);
        }), this.tool("enlarge", () => page.toggleEnlarged()));
    }

    listen() {
        const {page, slider, number, link} = this;
        slider.addEventListener("input", () => page.change(() => page.position.goNear(slider.valueAsNumber)));
        slider.addEventListener("pointerup", () => slider.blur());
        number.addEventListener("change", () => page.change(() => page.position.follow(`#step=${number.value}`)));
        number.addEventListener("keydown", ({key}) => (key === "Enter" || key === "Escape") && number.blur());
        link.addEventListener("mousedown", event => event.preventDefault());
        link.addEventListener("click", async () => {
            await navigator.clipboard.writeText(link.href);
            page.note.textContent = this.edition.words.copied;
        });
    }

    /** On a phone, the row of tabs scrolls sideways. */
    revealTab() {
        const {tabs} = this, chosen = tabs.querySelector("[aria-pressed=true]");
        const outer = tabs.getBoundingClientRect(), inner = (chosen || tabs).getBoundingClientRect();
        tabs.scrollLeft += Math.max(0, inner.right - outer.right) + Math.min(0, inner.left - outer.left);
    }

    show() {
        const {position, player, speed} = this.page;
        this.slider.value = this.number.value = String(position.step);
        setText(this.time, this.edition.times[position.index]);
        this.link.href = position.link;
        setText(this.speed, `${speed}\u00d7`);
        if (this.play.getAttribute("aria-pressed") !== String(player !== 0)) {
            this.play.setAttribute("aria-pressed", String(player !== 0));
            this.play.replaceChildren(icon(player ? "pause" : "play"));
        }
        press(this.levels, position.run.levels[position.level].name);
        press(this.tabs, position.pane);
    }
}
