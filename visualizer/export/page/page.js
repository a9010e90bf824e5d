// The whole page: it shows a position, and plays.

const SPEEDS = [1, 4, 16], MS_FOR_STEP = 1500, MS_BEFORE_ADDRESS = 300;

class Page {
    /** @param {Run} run */
    constructor(run) {
        this.position = new Position(run, document.documentElement.lang);
        this.position.follow(location.hash);
        this.player = this.addressTimer = 0;
        this.speed = SPEEDS[0];
        this.timeline = new Timeline(this.position);
        this.legend = html("div", {id: "legend"});
        this.sentence = html("span", {id: "sentence"});
        this.note = html("span", {id: "note"});
        this.narration = html("div", {id: "narration", "aria-live": "polite"}, this.sentence, this.note);
        this.source = new SourceListing(run, place => this.change(() => this.position.visitLine(place)));
        this.outputAt = outputOf(run);
        this.document = new DocumentView();
        this.pane = html("div", {id: "pane", class: "scrolls"}, this.document.element);
        this.explainedLevel = -1;
        this.controls = new Controls(this);
        this.arrange();
        listenToKeys(this);
        listenToGestures(this);
        addEventListener("hashchange", () => this.change(() => this.position.follow(location.hash)));
        // In a frame that is hidden at first, nothing can be scrolled into sight until it has a size.
        let width = 0;
        new ResizeObserver(([{contentRect}]) => {
            if (width !== contentRect.width)
                requestAnimationFrame(() => this.show());
            width = contentRect.width;
        }).observe(document.body);
    }

    arrange() {
        const {controls, position: {edition}} = this;
        document.documentElement.lang = edition.language;
        document.title = edition.title;
        this.timeline.picture.setAttribute("aria-label", edition.words.timeline);
        document.body.replaceChildren(controls.header, edition.range && html("p", {id: "range"}, edition.range),
            html("section", {id: "timeline", class: "card"}, this.timeline.element, this.legend),
            controls.bar, this.narration, controls.tabs,
            html("main", {}, this.source.element, html("section", {id: "shown", class: "card"}, this.pane)),
            controls.help);
        this.timeline.measure();
        this.explainedLevel = -1;
    }

    /** Returns the row in focus, if any. At the end of a run, the first pane gives way to what was found. */
    showPane() {
        const {position} = this, {run, edition, step} = position;
        const isAtFindings = position.pane === edition.panes[0].name && step === run.end && run.hasFindings;
        const name = isAtFindings ? "findings" : position.pane;
        const [{documents}] = edition.panes.filter(pane => pane.name === name);
        const [focus, ...numbers] = documents[position.documents[position.index][name]];
        const printed = name === "output" ? this.outputAt(step, edition.words) : [];
        const isAnother = document.body.dataset.pane !== name;
        if (isAnother)
            document.body.dataset.pane = name;
        this.document.show(printed.length > 0 ? printed : position.rowsAt(numbers));
        const rows = this.document.element.children;
        return rows[printed.length - 1] || rows[focus] || (isAnother ? rows[0] : null);
    }

    show() {
        const {position} = this, {run, edition} = position, {lane, site, isAtSite} = position.steps[position.index];
        const owner = this.timeline.lanes.find(each => each.lane === lane);
        const colour = owner ? colourOfRank(owner.rank)
            : position.step === run.end ? edition.verdict.severity : "plain";
        if (this.controls.edition !== edition) {
            this.controls = new Controls(this);
            this.arrange();
        }
        this.controls.show();
        this.narration.className = colour;
        setText(this.sentence, edition.sentences[position.index]);
        setText(this.note, position.step === 0 ? edition.words.hint : "");
        if (this.explainedLevel !== position.level)
            this.legend.replaceChildren(...drawLegend(position));
        this.explainedLevel = position.level;
        const row = this.showPane();
        const line = this.source.show(run.sites[site], isAtSite ? `here ${colour}` : "", edition.words.noLine);
        this.timeline.follow();
        // These come last, so that the page is laid out only once.
        this.controls.revealTab();
        bringIntoSight(this.pane, row);
        bringIntoSight(this.source.box, line);
    }

    /**
     * Browsers limit how often an address may change, so it follows after a pause.
     * @param {() => void} action
     */
    change(action) {
        action();
        this.show();
        clearTimeout(this.addressTimer);
        this.addressTimer = setTimeout(() => history.replaceState(null, "", this.position.link), MS_BEFORE_ADDRESS);
    }

    playOn() {
        this.change(() => {
            this.position.move(1);
            const isOver = this.position.step === this.position.run.last;
            this.player = isOver ? 0 : setTimeout(() => this.playOn(), MS_FOR_STEP / this.speed);
        });
    }

    togglePlay() {
        const {position} = this;
        clearTimeout(this.player);
        if (this.player) {
            this.change(() => this.player = 0);
            return;
        }
        position.step = position.step === position.run.last ? position.run.first : position.step;
        this.playOn();
    }

    changeSpeed() {
        this.change(() => this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length]);
    }

    toggleEnlarged() {
        this.change(() => document.body.classList.toggle("enlarged"));
    }

    toggleTheme() {
        document.documentElement.classList.toggle("dark");
    }
}

async function start() {
    const darkness = matchMedia("(prefers-color-scheme: dark)");
    darkness.onchange = () => document.documentElement.classList.toggle("dark", darkness.matches);
    document.documentElement.classList.toggle("dark", darkness.matches);
    document.head.append(html("style", {}, STYLES));
    const data = /** @type {HTMLElement} */ (document.getElementById("run"));
    new Page(await unpack(data.textContent || "")).show();
}

start();
