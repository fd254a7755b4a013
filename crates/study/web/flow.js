// Draws the control-flow graph in layers: a block lies below all that lead to it, but for the jumps back of loops.

const BOX = { width: 76, height: 32, gapX: 14, gapY: 22 };
/** Room beside the boxes for the edges that go round them. */
const FLOW_MARGIN = 34;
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
 * The top left corner of each block. They come in reverse postorder, so an edge to an earlier one closes a loop.
 * @param {Block[]} blocks
 */
function layOut(blocks) {
  const placed = blocks.map((block) => ({ block, layer: 0, x: 0, y: 0 }));
  /** @type {(typeof placed)[]} */
  const layers = [];
  placed.forEach((place, index) => {
    for (const successor of place.block.successors) {
      const next = placed[successor];
      if (next && successor > index) next.layer = Math.max(next.layer, place.layer + 1);
    }
    layers[place.layer] ??= [];
    layers[place.layer]?.push(place);
  });
  // The hottest path runs down the left edge.
  for (const layer of layers) {
    layer.sort((a, b) => b.block.frequency - a.block.frequency);
    layer.forEach((place, column) => {
      place.x = FLOW_MARGIN + column * (BOX.width + BOX.gapX);
      place.y = BOX.gapY / 2 + place.layer * (BOX.height + BOX.gapY);
    });
  }
  return placed;
}

/**
 * @param {{x: number, y: number, layer: number}} from
 * @param {{x: number, y: number, layer: number}} to
 */
function edge(from, to) {
  const { width, height, gapX, gapY } = BOX;
  if (to.layer <= from.layer) {
    const side = Math.min(from.x, to.x) - Math.min(FLOW_MARGIN - 4, 8 + 3 * (from.layer - to.layer));
    const start = `M${from.x + width / 4},${from.y + height} v${gapY / 4}`;
    return shape("path", { class: "back", d: `${start} H${side} V${to.y + height / 2} H${to.x}` });
  }
  const [start, end] = [`M${from.x + width / 2},${from.y + height}`, `L${to.x + width / 2},${to.y}`];
  // A long edge runs in the gap beside its block, where it crosses no other.
  const lane = from.x + width + gapX / 2;
  const detour = to.layer > from.layer + 1 ? `L${lane},${from.y + height + gapY / 2} V${to.y - gapY / 2}` : "";
  return shape("path", { d: `${start} ${detour} ${end}` });
}

class FlowPane extends Pane {
  /** @type {(block: Block) => void} */
  onHover = () => {};
  /** @type {(block: Block) => void} */
  onClick = () => {};
  #nodes;

  /** @param {Block[]} blocks */
  constructor(blocks) {
    super("flow", "Control flow", 0.55);
    const placed = layOut(blocks);
    const width = placed.reduce((most, { x }) => Math.max(most, x), 0) + BOX.width + BOX.gapX;
    const height = placed.reduce((most, { y }) => Math.max(most, y), 0) + BOX.height + BOX.gapY;
    const head = { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" };
    const drawing = shape(
      "svg",
      { class: "flow", width, height },
      shape("marker", head, shape("path", { d: "M0,0L6,3L0,6z" })),
    );
    for (const from of placed) {
      for (const to of from.block.successors.flatMap((index) => placed[index] ?? [])) drawing.append(edge(from, to));
    }
    this.#nodes = placed.map(({ block, x, y }) => {
      const node = shape(
        "g",
        { transform: `translate(${x},${y})`, class: block.frequency < COLD_FREQUENCY ? "cold" : "" },
        shape("rect", { width: BOX.width, height: BOX.height, rx: 4 }),
        shape("text", { x: BOX.width / 2, y: 13 }, `${block.name} @${block.offset}`),
        shape("text", { x: BOX.width / 2, y: 27, class: "cold" }, `×${Number(block.frequency.toPrecision(2))}`),
      );
      node.addEventListener("mousemove", () => this.onHover(block));
      node.addEventListener("click", () => this.onClick(block));
      drawing.append(node);
      return { block, node, x, y };
    });
    this.scroller.append(drawing);
  }

  /**
   * @param {(block: Block) => boolean} isLit
   * @param {boolean} reveals
   */
  light(isLit, reveals) {
    const lit = this.#nodes.filter(({ block, node }) => node.classList.toggle("lit", isLit(block)));
    if (!reveals || !lit[0]) return;
    this.scrollTo(lit[0].y, BOX.height);
    this.scroller.scrollLeft = lit[0].x + BOX.width + BOX.gapX - this.scroller.clientWidth;
  }
}
