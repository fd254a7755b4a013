// Draws the control-flow graph as one column of blocks, in the order of the graph's pane. Jumps ahead run in lanes on
// the right and jumps back on the left, so no edge crosses a block however large the method is.

const BOX = { width: 340, height: 34, gap: 14, letters: 48 };
const LANE_WIDTH = 9;
const COLD_FREQUENCY = 0.005;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Gives each row that the edges lead to a lane, which those edges share. Short ones lie inside.
 * @param {{from: number, to: number}[]} edges
 */
function assignLanes(edges) {
  /** @type {Map<number, {low: number, high: number}>} */
  const spans = new Map();
  for (const { from, to } of edges) {
    const { low, high } = spans.get(to) ?? { low: to, high: to };
    spans.set(to, { low: Math.min(low, from), high: Math.max(high, from) });
  }
  /** @type {{low: number, high: number}[][]} */
  const lanes = [];
  const shortestFirst = [...spans].sort(([, a], [, b]) => a.high - a.low - (b.high - b.low));
  const chosen = shortestFirst.map(([to, span]) => {
    const free = lanes.findIndex((lane) => lane.every(({ low, high }) => high < span.low || span.high < low));
    const lane = free < 0 ? lanes.push([]) - 1 : free;
    lanes[lane]?.push(span);
    return /** @type {const} */ ([to, lane]);
  });
  return { laneOf: new Map(chosen), width: (lanes.length + 2) * LANE_WIDTH };
}

class FlowPane extends Pane {
  /** @type {(block: Block) => void} */
  onHover = () => {};
  /** @type {(block: Block) => void} */
  onClick = () => {};
  #nodes;
  #edges;

  /**
   * @param {Block[]} blocks In reverse postorder, so an edge to an earlier one closes a loop.
   * @param {(block: Block) => string} describe
   */
  constructor(blocks, describe) {
    super("flow", "Control flow", 1);
    // A rare dead end, such as a failed check, is only named in the block that leads to it.
    const isExit = (/** @type {Block} */ block) => block.frequency < COLD_FREQUENCY && block.successors.length === 0;
    const after = (/** @type {Block} */ block) => block.successors.flatMap((index) => blocks[index] ?? []);
    const shown = blocks.filter((block) => !isExit(block));
    const rowOf = new Map(shown.map((block, row) => [block, row]));
    const edges = shown.flatMap((block, from) =>
      after(block).flatMap((next) => (isExit(next) ? [] : { from, to: rowOf.get(next) ?? 0 })),
    );
    const back = assignLanes(edges.filter(({ from, to }) => to <= from));
    const ahead = assignLanes(edges.filter(({ from, to }) => to > from + 1));
    const [left, right] = [back.width, back.width + BOX.width];
    const top = (/** @type {number} */ row) => BOX.gap + row * (BOX.height + BOX.gap);

    this.#edges = edges.map(({ from, to }) => {
      const distance = LANE_WIDTH * (1.5 + ((to <= from ? back : ahead).laneOf.get(to) ?? 0));
      const [side, lane] = to <= from ? [left, left - distance] : [right, right + distance];
      const around = `M${side},${top(from) + BOX.height - 8} H${lane} V${top(to) + 8} H${side}`;
      const down = `M${left + BOX.width / 2},${top(from) + BOX.height} v${BOX.gap}`;
      return { from, to, path: shape("path", { class: to <= from ? "back" : "", d: to === from + 1 ? down : around }) };
    });
    const shortened = (/** @type {string} */ text, /** @type {number} */ letters) =>
      text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
    this.#nodes = shown.map((block, row) => {
      const exits = after(block).filter(isExit);
      const facts = `${block.name} @${block.offset} ×${Number(block.frequency.toPrecision(2))}`;
      const rare = exits.length > 0 ? `rarely to ${exits.map(({ name }) => name).join(" ")}` : "";
      const node = shape(
        "g",
        { transform: `translate(${left},${top(row)})`, class: block.frequency < COLD_FREQUENCY ? "cold" : "" },
        shape("rect", { width: BOX.width, height: BOX.height, rx: 4 }),
        shape("text", { x: 8, y: 14 }, facts),
        shape("text", { x: BOX.width - 8, y: 14, class: "problem end" }, shortened(rare, BOX.letters / 2)),
        shape("text", { x: 8, y: 28, class: "cold" }, shortened(printable(describe(block)), BOX.letters)),
      );
      node.addEventListener("mousemove", () => this.onHover(block));
      node.addEventListener("click", () => this.onClick(block));
      return { block, node, y: top(row) };
    });

    const head = { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 7, markerHeight: 7, orient: "auto" };
    const marker = shape("marker", { ...head, markerUnits: "userSpaceOnUse" }, shape("path", { d: "M0,0L6,3L0,6z" }));
    const drawing = shape("svg", { class: "flow", width: right + ahead.width, height: top(shown.length) }, marker);
    for (const { path } of this.#edges) drawing.append(path);
    for (const { node } of this.#nodes) drawing.append(node);
    this.scroller.append(drawing);
  }

  /**
   * @param {(block: Block) => boolean} isLit
   * @param {boolean} reveals
   */
  light(isLit, reveals) {
    const lit = this.#nodes.map(({ block, node }) => node.classList.toggle("lit", isLit(block)));
    for (const { from, to, path } of this.#edges) path.classList.toggle("lit", Boolean(lit[from] || lit[to]));
    if (reveals) this.reveal();
  }

  /** Scrolls to the first block that is lit. */
  reveal() {
    const first = this.#nodes.find(({ node }) => node.classList.contains("lit"));
    if (first) this.scrollTo(first.y, BOX.height);
  }
}
