// Making elements. A string always becomes a text node, so a student's text stays text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * What an SVG element is to be.
 * @typedef {{tag: keyof SVGElementTagNameMap, attributes: Attributes, children: (Shape | string)[]}} Shape
 */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(made, attributes, children) {
    for (const name in attributes)
        made.setAttribute(name, String(attributes[name]));
    made.append(...children);
    return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
    return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Shape | string)[]} children
 * @returns {Shape}
 */
function shapeOf(tag, attributes = {}, ...children) {
    return {tag, attributes, children};
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Shape | string)[]} children
 * @returns {SVGElement}
 */
function svg(tag, attributes = {}, ...children) {
    return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.map(nodeOf));
}

/** @param {Shape | string} shape */
function nodeOf(shape) {
    return typeof shape === "string" ? new Text(shape) : svg(shape.tag, shape.attributes, ...shape.children);
}

/**
 * Changes only what differs, since a browser takes long to style, lay out and collect new elements.
 * @param {Element} parent
 * @param {(Shape | string)[]} shown  what it holds now
 * @param {(Shape | string)[]} wanted
 */
function redraw(parent, shown, wanted) {
    const nodes = [...parent.childNodes];
    wanted.forEach((shape, i) => {
        const old = shown[i], node = nodes[i];
        if (!node) {
            parent.append(nodeOf(shape));
        } else if (typeof shape === "string" || typeof old === "string" || shape.tag !== old.tag) {
            if (shape !== old)
                node.replaceWith(nodeOf(shape));
        } else {
            const element = /** @type {Element} */ (node);
            for (const name in old.attributes)
                if (!(name in shape.attributes))
                    element.removeAttribute(name);
            for (const name in shape.attributes)
                if (shape.attributes[name] !== old.attributes[name])
                    element.setAttribute(name, String(shape.attributes[name]));
            redraw(element, old.children, shape.children);
        }
    });
    nodes.slice(wanted.length).forEach(node => node.remove());
}

/**
 * Setting the same text again would have it laid out again.
 * @param {Element} element
 * @param {string} text
 */
function setText(element, text) {
    if (element.textContent !== text)
        element.textContent = text;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most  gives way to `least`
 */
function clamp(value, least, most) {
    return Math.max(least, Math.min(value, most));
}

/**
 * Lines through points, each with a head at its last if `headLength` is not 0. They share two
 * elements, since a browser styles and paints each element apart.
 * @param {[number, number][][]} lines
 * @param {number} headLength
 * @param {string} classes
 */
function polylines(lines, headLength, classes) {
    /** @param {number[][]} points */
    const through = points => `M${points.map(([x, y]) => `${Math.round(10 * x) / 10} ${Math.round(10 * y) / 10}`)}`;
    let shafts = "", heads = "";
    for (const points of lines) {
        const [[fromX, fromY], [x, y]] = points.slice(-2);
        const angle = Math.atan2(y - fromY, x - fromX);
        const alongX = Math.cos(angle) * headLength, alongY = Math.sin(angle) * headLength;
        shafts += through([...points.slice(0, -1), [x - 0.8 * alongX, y - 0.8 * alongY]]);
        heads += through([[x, y], ...[0.42, -0.42].map(
            side => [x - alongX + side * alongY, y - alongY - side * alongX])]);
    }
    return shapeOf("g", {class: classes}, shapeOf("path", {class: "shafts", d: shafts}),
        shapeOf("path", {class: "heads", d: heads}));
}

/**
 * Scrolls `box` only, and not the page around it.
 * @param {HTMLElement} box
 * @param {Element | null} part
 */
function bringIntoSight(box, part) {
    if (!part)
        return;
    const outer = box.getBoundingClientRect(), inner = part.getBoundingClientRect();
    const margin = Math.min(2 * inner.height, (outer.height - inner.height) / 2);
    if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin)
        box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
}
