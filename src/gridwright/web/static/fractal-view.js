// Where the fractal page is looking, exactly, at any depth.
//
// The whole fractal is a unit square. `zoom` counts levels: at zoom z, a matrix of n columns shows 1/n^z of the
// width. Along each axis the centre is a BigInt, in units of 1/UNIT of a cell of the level floor(zoom). So only
// small numbers, such as the distance from the centre to the edge, are ever floating-point.

const UNIT = 1n << 24n;
const DEEPEST = 10_000;

/** A ratio of BigInts of any size, as a number. */
const ratio = (top, bottom) => Number((top * UNIT) / bottom) / Number(UNIT);

/** One direction: `base` is the matrix's side along it. Fractions run from 0 to 1 across the screen. */
class Axis {
  constructor(base, centre) {
    this.base = BigInt(base);
    this.centre = centre;
  }

  /** The width of the screen, in units. */
  span(zoom) {
    return Number(UNIT) / Number(this.base) ** (zoom % 1);
  }

  at(zoom, fraction) {
    return this.centre + BigInt(Math.round((fraction - 0.5) * this.span(zoom)));
  }

  keepInside(zoom) {
    const [half, whole] = [BigInt(Math.floor(this.span(zoom) / 2)), this.base ** BigInt(Math.floor(zoom)) * UNIT];
    this.centre = this.centre < half ? half : this.centre > whole - half ? whole - half : this.centre;
  }

  /** Change the zoom, while the point at `fraction` stays where it is. */
  rezoom(from, to, fraction) {
    const levels = Math.floor(to) - Math.floor(from);
    const factor = this.base ** BigInt(Math.abs(levels));
    const point = levels >= 0 ? this.at(from, fraction) * factor : this.at(from, fraction) / factor;
    this.centre = point - BigInt(Math.round((fraction - 0.5) * this.span(to)));
    this.keepInside(to);
  }

  cellAt(zoom, fraction, depth) {
    const cell = (this.at(zoom, fraction) * this.base ** BigInt(depth - Math.floor(zoom))) / UNIT;
    const last = this.base ** BigInt(depth) - 1n;
    return cell < 0n ? 0n : cell > last ? last : cell;
  }

  /** Where on the screen a cell of any depth begins. */
  fractionOf(zoom, cell, depth) {
    const cells = this.base ** BigInt(depth);
    const offset = cell * this.base ** BigInt(Math.floor(zoom)) * UNIT - this.centre * cells;
    return 0.5 + ratio(offset, cells) / this.span(zoom);
  }
}

export class View {
  /** Unless it is 0: the whole is shown at this depth, which is less than the detail allows. */
  #shallow = 0;

  /** `detail` is the most cells across the screen. `place` is as `View.place` gave it, or else the whole is shown. */
  constructor(rows, cols, detail, place = "") {
    const [zoom, down, across] = /^\d+(\.\d+)?,\d+,\d+$/.test(place) ? place.split(",") : [0, 0, 0];
    this.axes = [new Axis(rows, BigInt(down)), new Axis(cols, BigInt(across))];
    this.base = Math.max(rows, cols);
    this.detail = detail;
    this.zoom = Math.min(Number(zoom), this.#deepestZoom);
    for (const axis of this.axes) axis.keepInside(this.zoom);
    if (/^[1-9]$/.test(place) && Number(place) < this.depth) this.#shallow = Number(place);
  }

  setDetail(detail) {
    this.detail = detail;
    this.zoomTo(this.zoom);
  }

  get place() {
    if (this.#shallow) return `${this.#shallow}`;
    return [this.zoom, ...this.axes.map((axis) => axis.centre)].join();
  }

  /** How many levels lie between the screen's width and a cell. */
  get #reach() {
    return Math.max(1, Math.log(this.detail) / Math.log(this.base));
  }

  get #deepestZoom() {
    return DEEPEST - Math.floor(this.#reach);
  }

  get depth() {
    return this.#shallow || Math.floor(this.zoom + this.#reach);
  }

  /** Zoom, while the point at these fractions of the screen, down and across, stays where it is. */
  zoomTo(zoom, point = [0.5, 0.5]) {
    const to = Number(Math.max(0, Math.min(this.#deepestZoom, zoom)).toFixed(5));
    this.axes.forEach((axis, index) => axis.rezoom(this.zoom, to, point[index]));
    [this.zoom, this.#shallow] = [to, 0];
  }

  magnify(factor, point) {
    this.zoomTo(this.zoom + Math.log(factor) / Math.log(this.base), point);
  }

  pan(fractions) {
    this.axes.forEach((axis, index) => {
      axis.centre = axis.at(this.zoom, 0.5 + fractions[index]);
      axis.keepInside(this.zoom);
    });
  }

  /** Go to a depth, and there to a whole block near the centre whose product of `entries` is not 0, if any is. */
  dive(depth, entries, mod) {
    this.zoomTo(depth - Math.floor(this.#reach));
    if (depth < this.depth) this.#shallow = depth;
    const levels = Math.floor(this.zoom);
    const digits = this.axes.map((axis) => digitsOf(axis.centre / UNIT, axis.base, levels));
    const places = entries.flatMap((row, down) => row.map((_, across) => [down, across]));
    let [product, block] = [1n, [0n, 0n]];
    for (let level = 0; level < levels; level += 1) {
      const distance = ([down, across]) => Math.hypot(down - digits[0][level], across - digits[1][level]);
      const times = ([down, across]) =>
        mod ? (product * entries[down][across]) % mod : BigInt(Boolean(entries[down][across]));
      places.sort((one, other) => distance(one) - distance(other));
      const chosen = places.find(times) ?? places[0];
      product = times(chosen);
      block = block.map((cell, index) => cell * this.axes[index].base + BigInt(chosen[index]));
    }
    this.axes.forEach((axis, index) => (axis.centre = block[index] * UNIT + UNIT / 2n));
  }

  cellAt(point) {
    return this.axes.map((axis, index) => axis.cellAt(this.zoom, point[index], this.depth));
  }

  /** The cells on the screen: their first row and column, and their height and width. */
  get window() {
    const [first, last] = [this.cellAt([1e-5, 1e-5]), this.cellAt([1 - 1e-5, 1 - 1e-5])];
    return [...first, last[0] - first[0] + 1n, last[1] - first[1] + 1n];
  }

  /** Where a window of any depth lies on the screen: its top, left, bottom and right, as fractions. */
  boxOf(window, depth) {
    const edge = (index, far) =>
      this.axes[index].fractionOf(this.zoom, window[index] + (far ? window[index + 2] : 0n), depth);
    return [edge(0, false), edge(1, false), edge(0, true), edge(1, true)];
  }
}

function digitsOf(number, base, count) {
  const digits = Array(count);
  for (let [rest, place] = [number, count - 1]; place >= 0; place -= 1) {
    [digits[place], rest] = [Number(rest % base), rest / base];
  }
  return digits;
}
