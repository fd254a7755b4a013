// Panes, and the pane that lists lines.

/** As in page.css. */
const LINE_HEIGHT = 18;
/** Lines that are drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_LINES = 12;
/** In characters: the padding of a line, and the least that a wrapped line keeps. */
const MARGIN_COLUMNS = 4;
const MIN_COLUMNS = 16;

/** A titled box with a part that scrolls. */
class Pane {
  /**
   * @param {string} name
   * @param {string} title
   * @param {number} share of its row's width
   */
  constructor(name, title, share) {
    this.heading = element("h2", "", title);
    this.scroller = Object.assign(element("div", "scroller"), { tabIndex: 0 });
    this.root = Object.assign(element("section", "pane", this.heading, this.scroller), { id: name });
    this.root.style.setProperty("--share", String(share));
  }

  /**
   * Scrolls a stretch into view, unless it is there.
   * @param {number} top
   * @param {number} height
   */
  scrollTo(top, height) {
    const { scrollTop, clientHeight } = this.scroller;
    if (top < scrollTop || top + height > scrollTop + clientHeight) this.scroller.scrollTop = top - clientHeight / 3;
  }
}

/**
 * Where a text breaks into lines of so many columns, after a space if there is one, and how far the later ones are
 * indented.
 * @param {string} text
 * @param {number} columns
 */
function wrap(text, columns) {
  const indent = text.length > columns ? Math.min(text.search(/\S/) + 2, Math.floor(columns / 3)) : 0;
  const breaks = [];
  for (let start = 0, room = columns; text.length - start > room; room = columns - indent) {
    const space = text.lastIndexOf(" ", start + room - 1) + 1;
    start = space > start + room / 4 ? space : start + room - Number(/[\udc00-\udfff]/.test(text[start + room] ?? ""));
    breaks.push(start);
  }
  return { breaks, indent };
}

/** A pane of lines. Only those in view are in the document, so its speed does not depend on its length. */
class ListPane extends Pane {
  /** @type {Row[]} */
  rows = [];
  current = -1;
  /** @type {(row: Row, index: number) => boolean} */
  isLit = () => false;
  /** @type {(index: number) => void} */
  onHover = () => {};
  /** @type {(index: number) => void} */
  onClick = () => {};
  #lines = element("div", "lines");
  #first = 0;
  #columns = Infinity;
  #labelColumns = 0;
  /** Of each row, and of the end. */
  #tops = [0];
  /** @type {HTMLElement | undefined} */
  #titles;

  /**
   * @param {string} name
   * @param {string} title
   * @param {number} share
   */
  constructor(name, title, share) {
    super(name, title, share);
    this.scroller.append(this.#lines);
    this.scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.scroller);
    /** @param {(index: number) => void} report */
    const atLine = (report) => (/** @type {MouseEvent} */ event) => {
      const index = this.#rowAt(event.clientY - this.#lines.getBoundingClientRect().top);
      if (this.rows[index]) report(index);
    };
    this.#lines.addEventListener(
      "mousemove",
      atLine((index) => this.onHover(index)),
    );
    this.#lines.addEventListener(
      "click",
      atLine((index) => this.onClick(index)),
    );
  }

  /**
   * Makes the rows a chart: they are not wrapped, and these titles stay above them.
   * @param {string} titles
   */
  setTitles(titles) {
    this.#titles = element("div", "titles", titles);
    this.#lines.before(this.#titles);
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.rows = rows;
    this.#labelColumns = rows.reduce((most, row) => Math.max(most, row.label.length), 0);
    this.scroller.style.setProperty("--label", String(this.#labelColumns));
    this.#columns = 0;
    this.fit();
  }

  /** Wraps the rows to the pane's width. */
  fit() {
    const ruler = this.scroller.appendChild(element("span", "ruler", "0".repeat(100)));
    const fitting = Math.floor((100 * this.scroller.clientWidth) / ruler.getBoundingClientRect().width);
    ruler.remove();
    const columns = this.#titles || !fitting ? Infinity : fitting - this.#labelColumns - MARGIN_COLUMNS;
    if (Math.max(MIN_COLUMNS, columns) !== this.#columns) {
      this.#columns = Math.max(MIN_COLUMNS, columns);
      let bottom = 0;
      const heights = this.rows.map((row) => LINE_HEIGHT * (1 + this.#wrapped(row).breaks.length));
      this.#tops = [0];
      for (const height of heights) {
        bottom += height;
        this.#tops.push(bottom);
      }
      this.#lines.style.height = `${bottom}px`;
      return this.reveal(this.current < 0 ? this.rows.findIndex(this.isLit) : this.current);
    }
    this.#draw();
  }

  /** @param {number} index */
  reveal(index) {
    const [top, bottom] = [this.#tops[index], this.#tops[index + 1]];
    if (top !== undefined && bottom !== undefined) this.scrollTo(top, bottom - top + (this.#titles ? LINE_HEIGHT : 0));
    this.#draw();
  }

  /** Brings the marks of the drawn lines up to date. */
  paint() {
    [...this.#lines.children].forEach((line, drawn) => {
      const index = this.#first + drawn;
      const row = this.rows[index];
      line.classList.toggle("lit", row !== undefined && this.isLit(row, index));
      line.classList.toggle("current", index === this.current);
    });
  }

  /** @param {Row} row */
  #wrapped({ text, note }) {
    const whole = printable(note ? `${text}  ${note}` : text);
    return { whole, ...wrap(whole, this.#columns) };
  }

  /** @param {number} y */
  #rowAt(y) {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#tops[middle + 1] ?? 0) <= y) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {Row} row */
  #drawRow(row) {
    const { whole, breaks, indent } = this.#wrapped(row);
    /** @type {(start: number, end: number) => string} */
    const piece = (start, end) => {
      const cuts = [start, ...breaks.filter((at) => at >= start && at < end)];
      return cuts.map((at, index) => whole.slice(at, cuts[index + 1] ?? end)).join(`\n${" ".repeat(indent)}`);
    };
    const [line, note] = [element("div", `line ${row.style ?? ""}`), element("span", "note")];
    const noteStart = printable(row.text).length;
    note.append(piece(noteStart, whole.length));
    line.append(element("span", "label", row.label), piece(0, noteStart), note);
    line.style.height = `${LINE_HEIGHT * (1 + breaks.length)}px`;
    return line;
  }

  #draw() {
    const { scrollTop, clientHeight } = this.scroller;
    this.#first = Math.max(0, this.#rowAt(scrollTop) - SPARE_LINES);
    const visible = this.rows.slice(this.#first, this.#rowAt(scrollTop + clientHeight) + SPARE_LINES);
    this.#lines.style.paddingTop = `${this.#tops[this.#first]}px`;
    this.#lines.replaceChildren(...visible.map((row) => this.#drawRow(row)));
    this.paint();
  }
}
