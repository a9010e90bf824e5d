// Draws the part of the timeline that is in sight, and pans it. Sizes are in multiples of its font.

const COLUMN_WIDTH = 0.6, LETTER_WIDTH = 0.56, EDGE = 1;
const LEAST_LANE_HEIGHT = 1.3, ROOMY_LANE_HEIGHT = 2.8, MOST_LANE_HEIGHT = 5.4, MOST_BOX_HEIGHT = 1.75;
const LEAST_ZOOM = 0.3, MOST_ZOOM = 3, MOST_STRETCH = 4, ZOOM_STEP = 1.4;

/** @param {string} text */
function lettersIn(text) {
    return [...text].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 1.8 : 1), 0);
}

/**
 * With an ellipsis, or empty if too little would be left.
 * @param {string} text
 * @param {number} letters
 */
function shortened(text, letters) {
    if (lettersIn(text) <= letters)
        return text;
    const kept = [...text].slice(0, Math.max(0, (letters - 2) * text.length / lettersIn(text)));
    return kept.length < 3 ? "" : `${kept.join("")}\u2026`;
}

class Timeline {
    /** @param {Position} position */
    constructor(position) {
        this.position = position;
        this.lanes = recordsOf(position.run.lanes);
        this.rows = new Map(this.lanes.map(({lane}, row) => [lane, row]));
        this.picture = svg("svg", {role: "img"});
        /** @type {(Shape | string)[]} */
        this.shapes = [];
        this.hasBands = position.levels.some(({boxes}) => boxes.some(({shape}) => BOX_SHAPES[shape] in BANDS));
        this.element = html("div", {class: this.hasBands ? "lanes banded" : "lanes",
            style: `--lanes:${this.lanes.length}`}, this.picture);
        this.zoom = 1;
        this.firstInSight = this.lastInSight = 0;
        this.left = this.goal = this.top = this.frame = 0; // the first two in columns
        this.em = this.width = this.height = this.gutter = this.columnWidth = this.laneHeight = 1;
        new ResizeObserver(() => {
            this.measure();
            this.follow();
        }).observe(this.element);
    }

    get scene() {
        return this.position.levels[this.position.level];
    }

    get isRoomy() {
        return this.laneHeight >= ROOMY_LANE_HEIGHT * this.em;
    }

    get boxHeight() {
        return Math.min(MOST_BOX_HEIGHT * this.em, (this.hasBands ? 0.5 : 0.8) * this.laneHeight);
    }

    get columnsInSight() {
        return (this.width - this.gutter - 2 * EDGE * this.em) / this.columnWidth;
    }

    /** @param {number} step  It may lie just outside the page's. */
    columnOf(step) {
        const places = this.scene.places, index = step - this.position.run.first;
        return places[clamp(index, 0, places.length - 1)].column + (places[index] ? 0 : Math.sign(index));
    }

    /** @param {number} step */
    xOf(step) {
        return this.gutter + EDGE * this.em + (this.columnOf(step) - this.left) * this.columnWidth;
    }

    /** @param {number} lane  One that the page lacks lies between those that it has. */
    yOf(lane) {
        const row = this.rows.get(lane);
        const place = row === undefined ? this.lanes.filter(each => each.lane < lane).length
            : row + (this.hasBands ? 0.42 : 0.5);
        return place * this.laneHeight - this.top;
    }

    /** Asking for sizes makes the browser lay out the page, so it is done only when they change. */
    measure() {
        this.em = parseFloat(getComputedStyle(this.element).fontSize);
        this.width = this.element.clientWidth;
        this.height = this.element.clientHeight;
    }

    scale() {
        const names = this.position.edition.laneNames;
        this.gutter = (names.reduce((most, name) => Math.max(most, lettersIn(name)), 0) * LETTER_WIDTH + 1.8) * this.em;
        this.laneHeight = clamp(this.height / this.lanes.length, LEAST_LANE_HEIGHT * this.em,
            MOST_LANE_HEIGHT * this.em);
        this.columnWidth = COLUMN_WIDTH * this.em;
        const stretch = this.columnsInSight / (this.columnOf(this.position.run.last) + 1);
        this.columnWidth *= clamp(stretch, 1, MOST_STRETCH) * this.zoom;
    }

    /** @param {number} left */
    withinRun(left) {
        return clamp(left, 0, this.columnOf(this.position.run.last) + 1 - this.columnsInSight);
    }

    /**
     * @param {number} right  in pixels
     * @param {number} down
     */
    pan(right, down) {
        this.left = this.goal = this.withinRun(this.left + right / this.columnWidth);
        this.top = clamp(this.top + down, 0, this.lanes.length * this.laneHeight - this.height);
        this.draw();
    }

    /** @param {number} steps  in, or out if negative */
    changeZoom(steps) {
        this.zoom = clamp(this.zoom * ZOOM_STEP ** steps, LEAST_ZOOM, MOST_ZOOM);
    }

    /** Brings the current step into sight, gliding there unless it is far. */
    follow() {
        this.scale();
        const {step, steps, index} = this.position, sight = this.columnsInSight;
        const column = this.columnOf(step), y = this.yOf(steps[index].lane) + this.top;
        if (column < this.goal + 0.1 * sight || column > this.goal + 0.8 * sight)
            this.goal = column - 0.45 * sight;
        this.goal = this.withinRun(this.goal);
        if (Math.abs(this.goal - this.left) > sight || matchMedia("(prefers-reduced-motion)").matches)
            this.left = this.goal;
        if (steps[index].lane >= 0)
            this.top = clamp(this.top, y + 1.5 * this.laneHeight - this.height, y - 1.5 * this.laneHeight);
        this.top = clamp(this.top, 0, this.lanes.length * this.laneHeight - this.height);
        this.glide();
    }

    glide() {
        cancelAnimationFrame(this.frame);
        const distance = this.goal - this.left;
        this.left = Math.abs(distance) < 0.5 ? this.goal : this.left + 0.3 * distance;
        this.draw();
        if (this.left !== this.goal)
            this.frame = requestAnimationFrame(() => this.glide());
    }

    /**
     * The nearest of the level's steps to a point.
     * @param {number} x
     * @param {number} y
     */
    stepAt(x, y) {
        const {run, steps} = this.position;
        let nearest = this.position.step, least = Infinity;
        steps.forEach(({lane}, i) => {
            const distance = Math.hypot(this.xOf(run.first + i) - x, lane < 0 ? this.laneHeight : this.yOf(lane) - y);
            if (this.scene.places[i].isStop && distance < least)
                [nearest, least] = [run.first + i, distance];
        });
        return nearest;
    }

    /**
     * The first step that is not to the left of a place, or one past the last.
     * @param {number} x
     */
    stepFrom(x) {
        let low = this.position.run.first, high = this.position.run.last + 1;
        while (low < high) {
            const middle = Math.floor((low + high) / 2);
            [low, high] = this.xOf(middle) < x ? [middle + 1, high] : [low, middle];
        }
        return low;
    }

    /**
     * @param {number} begin  a step
     * @param {number} end
     * @param {number} from  a lane
     * @param {number} to
     */
    isInSight(begin, end, from, to) {
        return begin <= this.lastInSight && end >= this.firstInSight &&
            Math.max(this.yOf(from), this.yOf(to)) > -this.laneHeight &&
            Math.min(this.yOf(from), this.yOf(to)) < this.height + this.laneHeight;
    }

    draw() {
        const layers = {past: shapeOf("g"), present: shapeOf("g")};
        const {step, run} = this.position, now = step === run.end ? this.width + 1 : this.xOf(step);
        this.firstInSight = this.stepFrom(this.gutter);
        this.lastInSight = this.stepFrom(this.width) - 1;
        drawBoxes(this, layers);
        drawMarks(this, layers);
        drawArrows(this, layers);
        const shapes = [layers.past,
            shapeOf("rect", {class: "veil", x: now + 1, width: Math.max(0, this.width - now), height: this.height}),
            shapeOf("line", {class: "now", x1: now, x2: now, y2: this.height}),
            layers.present, drawCursor(this), drawLaneNames(this)];
        redraw(this.picture, this.shapes, shapes);
        this.shapes = shapes;
    }
}
