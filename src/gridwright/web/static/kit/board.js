// A grid in SVG, a unit to a cell, that answers to the pointer and to the keyboard.

import { clamp, html, replace, svg } from "./dom.js";

export const ARROWS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };
const LARGEST_CELL_PIXELS = 110;

/**
 * `press(row, col)` is a click, or Space or Enter on the cursor. `drag(row, col)` is each further cell that a held
 * pointer enters, or that Shift and an arrow reach. `key(event, row, col)` sees keys first, and returns true to keep
 * one. `describe(row, col)` tells a screen reader what is under the cursor; without it there is no cursor.
 */
export function board(label, { press, drag, key, describe }) {
  let [rows, cols, cursor, held] = [1, 1, [0, 0], null];
  const content = svg("g", {});
  const ring = svg("rect", { class: "cursor", width: 1, height: 1, rx: 0.14 });
  const spoken = html("p", { class: "unseen", "aria-live": "polite" });
  const picture = svg(
    "svg",
    { class: drag ? "board drags" : "board", tabindex: 0, role: "application", "aria-label": label },
    content,
    describe && ring,
  );

  function moveCursor(row, col) {
    cursor = [clamp(row, 0, rows - 1), clamp(col, 0, cols - 1)];
    ring.setAttribute("y", cursor[0]);
    ring.setAttribute("x", cursor[1]);
  }

  function cellAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    return x >= 0 && x < cols && y >= 0 && y < rows ? [Math.floor(y), Math.floor(x)] : null;
  }

  picture.addEventListener("pointerdown", (event) => {
    held = event.button === 0 ? cellAt(event) : null;
    if (!held) return;
    picture.setPointerCapture(event.pointerId);
    moveCursor(...held);
    press(...held);
  });
  picture.addEventListener("pointermove", (event) => {
    const to = held && drag && cellAt(event);
    // A quick pointer skips cells, so walk to it.
    while (to && (held[0] !== to[0] || held[1] !== to[1])) {
      const axis = Math.abs(to[0] - held[0]) > Math.abs(to[1] - held[1]) ? 0 : 1;
      held[axis] += Math.sign(to[axis] - held[axis]);
      drag(...held);
    }
  });
  picture.addEventListener("lostpointercapture", () => (held = null));
  picture.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!key?.(event, ...cursor)) {
      const arrow = ARROWS[event.key];
      if (!describe || !(arrow || event.key === " " || event.key === "Enter")) return;
      if (arrow) moveCursor(cursor[0] + arrow[0], cursor[1] + arrow[1]);
      if (!arrow) press(...cursor);
      else if (event.shiftKey) drag?.(...cursor);
    }
    event.preventDefault();
    if (describe) spoken.textContent = `Row ${cursor[0]}, column ${cursor[1]}: ${describe(...cursor)}`;
  });

  return Object.assign(html("div", { class: "frame" }, picture, spoken), {
    /** Show a grid of this size, with a `margin` of cells above it and to its left. */
    draw(newRows, newCols, shapes, margin = 0) {
      [rows, cols] = [newRows, newCols];
      moveCursor(...cursor);
      frame(picture, rows, cols, margin);
      if (shapes) replace(content, shapes);
    },
  });
}

export function frame(picture, rows, cols, margin = 0) {
  const edge = 0.1 + margin / 3;
  picture.setAttribute(
    "viewBox",
    `${-margin - 0.1} ${-margin - 0.1} ${cols + margin + 0.1 + edge} ${rows + margin + 0.1 + edge}`,
  );
  picture.style.maxWidth = `${(cols + margin) * LARGEST_CELL_PIXELS}px`;
}

/** Text centred on a point. Browsers misplace fonts of under a pixel, so it is set large and scaled down. */
export const caption = (x, y, text, attributes = {}) =>
  svg("text", { transform: `translate(${x} ${y}) scale(.01)`, dy: ".36em", ...attributes }, text);

export const square = (row, col, gap = 0.04, attributes = {}) =>
  svg("rect", { x: col + gap, y: row + gap, width: 1 - 2 * gap, height: 1 - 2 * gap, rx: 3 * gap, ...attributes });

/** A mask as rows of booleans, from rows of `x` and `.` with `/` between them; null if the text is no such thing. */
export function parseMask(text, longestSide) {
  const rows = text.split("/");
  const fits =
    rows.length <= longestSide && rows.every((row) => row.length === rows[0].length && row.length <= longestSide);
  return fits && /^[x.]+(\/[x.]+)*$/.test(text) ? rows.map((row) => [...row].map((mark) => mark === "x")) : null;
}

export const maskRows = (mask, mark = "#") => mask.map((row) => row.map((cell) => (cell ? mark : ".")).join(""));

/** The mask cut or grown to another size. New cells are part of it. */
export const resized = (mask, rows, cols) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => mask[row]?.[col] ?? true));
