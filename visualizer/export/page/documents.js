// Draws a pane's document. Items keep their columns, but sentences wrap to the room that there is.

// A path is drawn in hundredths of the font's size. These must agree with .row in page.css.
const PATH_COLUMN = 60, PATH_ROW = 175, PATH_BOX_HEIGHT = 160, PATH_HEAD = 65;

/**
 * Its ends lie in the boxes that it joins, and are cut back to their edges.
 * @param {[number, number][]} places
 * @param {boolean} hasHead
 * @param {string} style
 */
function drawPath(places, hasHead, style) {
    /** @type {[number, number][]} */
    const points = places.map(([column, row]) => [(column + 0.5) * PATH_COLUMN, (row + 0.5) * PATH_ROW]);
    for (const [end, next] of [[0, 1], [points.length - 1, points.length - 2]]) {
        points[end][0] += Math.sign(places[next][0] - places[end][0]) * PATH_COLUMN / 2;
        points[end][1] += Math.sign(places[next][1] - places[end][1]) * PATH_BOX_HEIGHT / 2;
    }
    return svg("svg", {class: `path ${style}`, viewBox: `0 0 ${PATH_COLUMN} ${PATH_ROW}`,
        preserveAspectRatio: "none"}, polylines([points], hasHead ? PATH_HEAD : 0, hasHead ? "thick" : ""));
}

/**
 * @param {Item} item
 * @param {boolean} isAlone  in its row, so that it may wrap
 */
function drawItem([kindNumber, styleNumber, column, columns, contents], isAlone) {
    const kind = ITEM_KINDS[kindNumber], style = nameOfStyle(styleNumber);
    if (Array.isArray(contents))
        return drawPath(contents, kind === "arrow", style);
    const place = `--column:${column};--columns:${columns}`;
    if (typeof contents === "number")
        return html("span", {class: `gauge ${style}`, style: `${place};--share:${contents / 10}%`});
    if (kind !== "text" || !isAlone)
        return html("span", {class: `${kind} ${style}`, style: place}, contents);
    const text = contents.trimStart();
    return html("span", {class: `lone ${style}`,
        style: `--column:${column + contents.length - text.length}`}, text);
}

/**
 * A row of known size, which nothing leaves, need not be laid out until it comes into sight.
 * @param {Item[]} items
 */
function drawRow(items) {
    const drawn = items.map(item => drawItem(item, items.length === 1));
    const end = Math.max(0, ...items.map(([, , column, columns]) => column + columns));
    return html("div", drawn.some(each => each.matches(".sentence, .lone, .path")) ? {class: "row"}
        : {class: "row fixed", style: `--end:${end}`}, ...drawn);
}

/** A step changes few rows, so the others are left in place. */
class DocumentView {
    constructor() {
        this.element = html("div", {class: "document"});
        /** @type {Item[][]} */
        this.shown = [];
    }

    /** @param {Item[][]} rows */
    show(rows) {
        const drawn = [...this.element.children];
        rows.forEach((items, i) => {
            if (items === this.shown[i])
                return;
            const row = drawRow(items);
            if (drawn[i])
                drawn[i].replaceWith(row);
            else
                this.element.append(row);
        });
        drawn.slice(rows.length).forEach(row => row.remove());
        this.shown = rows;
    }
}

/**
 * Whether a pane only ever says why it is empty.
 * @param {number[][]} documents
 * @param {Position} position
 */
function isEverEmpty(documents, position) {
    return documents.length === 1 &&
        position.rowsAt(documents[0].slice(1)).flat().every(item => nameOfStyle(item[1]) === "future");
}
