// The timeline's shapes. A veil lies over what has not happened yet, between the two layers.

/** @typedef {{past: Shape, present: Shape}} Layers */

const LABEL_SIZE = 0.9, HEAD_LENGTH = 0.65, MOST_BOLD_ARROWS = 8;

/** @type {Record<string, string>} */
const SIGNS = {other: "", output: "\u201d", choice: "?", exit: "\u25a0"};

/**
 * How far below the lane a shape's middle lies, and how tall it is, in heights of a call.
 * @type {Record<string, [number, number]>}
 */
const BANDS = {state: [-0.8, 0.56], epoch: [0.83, 0.6], lock: [0.83, 0.6], critical: [0.83, 0.6],
    delay: [0.83, 0.6], held: [0.83, 0.6]};

/**
 * @param {string} shape
 * @param {number} x1
 * @param {number} x2
 * @param {number} y  of its middle
 * @param {number} height
 */
function drawBox(shape, x1, x2, y, height) {
    return ["computing", "overlapping", "untraced"].includes(shape)
        ? shapeOf("line", {class: shape, x1, x2, y1: y, y2: y})
        : shapeOf("rect", {class: shape, x: x1, y: y - height / 2, width: Math.max(2, x2 - x1), height, rx: 3});
}

/**
 * @param {Timeline} view
 * @param {Layers} layers
 */
function drawBoxes(view, layers) {
    const {edition, level, step, run} = view.position;
    view.scene.boxes.forEach((box, i) => {
        if (!view.isInSight(box.begin, box.begin + box.length, box.lane, box.lane))
            return;
        const shape = BOX_SHAPES[box.shape] === "stuck" && step < run.end ? "call" : BOX_SHAPES[box.shape];
        const [drop, share] = BANDS[shape] || [0, 1];
        const y = view.yOf(box.lane) + drop * view.boxHeight, height = share * view.boxHeight;
        const x1 = Math.max(view.xOf(box.begin), view.gutter - view.em);
        const x2 = Math.min(view.xOf(box.begin + box.length), 2 * view.width);
        layers.past.children.push(drawBox(shape, x1, x2, y, height));

        // The name of a long box stays in sight.
        const size = Math.min(LABEL_SIZE * view.em, 0.8 * height), x = Math.max(x1, view.gutter) + 0.6 * size;
        const room = shape === "state" ? Infinity : (x2 - x) / (LETTER_WIDTH * size);
        const whole = edition.levels[level].boxes[i], isLeaving = x1 < view.gutter && room < lettersIn(whole) + 8;
        const label = isLeaving ? "" : shortened(whole, room + 1);
        if (label && size >= 0.5 * view.em)
            layers.present.children.push(shapeOf("text",
                {class: box.begin > step ? "name future" : "name", x, y, "font-size": size}, label));
    });
}

/**
 * @param {Timeline} view
 * @param {Layers} layers
 */
function drawMarks(view, layers) {
    const {run, steps} = view.position;
    for (let step = view.firstInSight; step <= view.lastInSight; step++) {
        const {lane, mark} = steps[step - run.first], sign = SIGNS[STEP_MARKS[mark]];
        if (sign !== undefined && lane >= 0 && view.scene.places[step - run.first].isStop)
            layers.past.children.push(drawSign(sign, view.xOf(step), view.yOf(lane), view.boxHeight));
    }
}

/**
 * @param {string} sign  none makes a dot
 * @param {number} x
 * @param {number} y
 * @param {number} height  of a call
 */
function drawSign(sign, x, y, height) {
    return !sign ? shapeOf("circle", {class: "mark", cx: x, cy: y, r: 0.1 * height})
        : shapeOf("g", {class: "sign"}, shapeOf("circle", {cx: x, cy: y, r: 0.33 * height}),
            shapeOf("text", {x, y, "font-size": 0.5 * height}, sign));
}

/**
 * Between the edges of the lanes' boxes, or their middles where those are close. One to its own
 * lane makes a bow.
 * @param {Timeline} view
 * @param {Timeline["scene"]["arrows"][number]} arrow
 * @returns {[number, number][]}
 */
function pointsOfArrow(view, arrow) {
    const x1 = view.xOf(arrow.begin), x2 = view.xOf(arrow.begin + arrow.length);
    const y1 = view.yOf(arrow.from), y2 = view.yOf(arrow.to);
    const edge = view.isRoomy ? view.boxHeight / 2 : 0;
    if (y1 === y2)
        return [[x1, y1 + edge], [(x1 + x2) / 2, y1 + view.laneHeight / 2], [x2, y2 + edge]];
    return [[x1, y1 + Math.sign(y2 - y1) * edge], [x2, y2 - Math.sign(y2 - y1) * edge]];
}

/**
 * Beside the arrow, between two lanes and clear of the labels so far; or nowhere.
 * @param {Timeline} view
 * @param {[number, number][]} points
 * @param {number} width
 * @param {{x: number, y: number, width: number}[]} taken
 */
function placeLabel(view, points, width, taken) {
    const [[x1, y1], [x2, y2]] = points.slice(-2), height = Math.max(1, Math.abs(y2 - y1));
    const band = view.hasBands ? BANDS.epoch[1] * view.boxHeight : 0;
    const gap = Math.min(height, view.laneHeight - view.boxHeight) - band;
    // Between two lanes, arrows that cross are apart near their tails.
    const drops = (band || height > view.laneHeight ? [0.5] : [0.27, 0.73]).map(
        share => share * gap + (y2 > y1 ? band : 0));
    for (const drop of view.isRoomy ? [...drops, drops[0] + height - gap - band] : [height / 2]) {
        const x = x1 + (x2 - x1) * drop / height - width / 2, y = y1 + (y2 - y1) * drop / height;
        if (x > view.gutter && x + width < view.width && taken.every(other =>
            x > other.x + other.width || other.x > x + width || Math.abs(y - other.y) > 1.1 * view.em))
            return {x, y, width};
    }
    return null;
}

/**
 * @param {Timeline} view
 * @param {Layers} layers
 */
function drawArrows(view, layers) {
    const {edition, level, step} = view.position;
    const shown = view.scene.arrows.flatMap((arrow, i) =>
        view.isInSight(arrow.begin, arrow.begin + arrow.length, arrow.from, arrow.to)
            ? [{arrow, label: edition.levels[level].arrows[i],
                isCurrent: arrow.begin === step || arrow.begin + arrow.length === step}] : []);
    /** @type {{x: number, y: number, width: number}[]} */
    const taken = [];
    const labels = shapeOf("g", {"font-size": LABEL_SIZE * view.em});
    const isCrowded = !view.isRoomy || shown.length > MOST_BOLD_ARROWS;
    shown.sort((one, other) => Number(other.isCurrent) - Number(one.isCurrent));
    /** @type {Record<string, {lines: [number, number][][], isCurrent: boolean}>} */
    const alike = {};
    for (const {arrow, label, isCurrent} of shown) {
        const points = pointsOfArrow(view, arrow);
        const classes = ARROW_SHAPES[arrow.shape] + (isCurrent ? " current" : isCrowded ? " thin" : "");
        alike[classes] = alike[classes] || {lines: [], isCurrent};
        alike[classes].lines.push(points);
        const place = label && (isCurrent || view.isRoomy) &&
            placeLabel(view, points, lettersIn(label) * LETTER_WIDTH * view.em, taken);
        if (place) {
            taken.push(place);
            const {x, y, width} = place;
            labels.children.push(shapeOf("g", {class: `label ${classes}`},
                shapeOf("rect", {x, y: y - 0.55 * view.em, width, height: 1.1 * view.em, rx: 4}),
                shapeOf("text", {class: arrow.begin > step ? "future" : "", x: x + width / 2, y}, label)));
        }
    }
    for (const [classes, {lines, isCurrent}] of Object.entries(alike)) {
        const head = HEAD_LENGTH * view.em * (isCurrent ? 1.4 : isCrowded ? 0.8 : 1);
        layers[isCurrent ? "present" : "past"].children.push(polylines(lines, head, `arrow ${classes}`));
    }
    layers.present.children.push(labels);
}

/** @param {Timeline} view */
function drawCursor(view) {
    const {step, steps, index} = view.position, lane = steps[index].lane;
    return lane < 0 ? ""
        : shapeOf("circle", {class: "cursor", cx: view.xOf(step), cy: view.yOf(lane), r: 0.2 * view.boxHeight + 1});
}

/** @param {Timeline} view */
function drawLaneNames(view) {
    const {edition, steps, index} = view.position;
    const names = shapeOf("g", {}, shapeOf("rect", {class: "gutter", width: view.gutter, height: view.height}));
    view.lanes.forEach(({lane, rank}, row) => {
        const y = view.yOf(lane), height = Math.min(1.1 * view.boxHeight, 0.95 * view.laneHeight);
        const chosen = lane === steps[index].lane ? " chosen" : "", width = view.gutter - 0.7 * view.em;
        if (y > -height && y < view.height + height)
            names.children.push(shapeOf("g", {class: `lane ${colourOfRank(rank)}${chosen}`},
                shapeOf("rect", {x: 0.4 * view.em, y: y - height / 2, width, height, rx: 5}),
                shapeOf("text", {x: view.gutter / 2, y}, edition.laneNames[row])));
    });
    return names;
}

/**
 * What each shape of this level of detail means.
 * @param {Position} position
 */
function drawLegend({levels, level, steps, edition}) {
    const {boxes, arrows, places} = levels[level];
    /**
     * @param {string[]} names
     * @param {(name: string) => Shape} draw
     */
    const explain = (names, draw) => [...new Set(names)].filter(name => name in edition.words).map(
        name => html("span", {}, svg("svg", {viewBox: "0 0 32 16"}, draw(name)), edition.words[name]));
    return [
        ...explain(boxes.map(({shape}) => BOX_SHAPES[shape]), name => drawBox(name, 1, 31, 8, 13)),
        ...explain(arrows.map(({shape}) => ARROW_SHAPES[shape]),
            name => polylines([[[0, 8], [32, 8]]], 10, `arrow ${name}`)),
        ...explain(steps.filter((_, i) => places[i].isStop).map(({mark}) => STEP_MARKS[mark]),
            name => drawSign(SIGNS[name], 22, 8, 22))];
}
