// What the interactive pages share. Text from the report only ever becomes text nodes.

/** As in page.css. */
const LINE_HEIGHT = 18;
/** Lines that are drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_LINES = 12;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.map((child) => (typeof child === "string" ? printable(child) : child)));
  return made;
}

/**
 * Spells out control characters, and the marks that would reorder the text around them.
 * @param {string} text
 */
function printable(text) {
  const spell = (/** @type {string} */ mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, spell);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

function readReport() {
  return JSON.parse(byId("report").textContent ?? "");
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} action
 */
function button(label, title, action) {
  const made = Object.assign(element("button", "", label), { type: "button", title });
  made.addEventListener("click", action);
  return made;
}

/**
 * Binds keys, except where a control or the browser has a use for them.
 * @param {Record<string, () => void>} actions
 */
function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    action();
  });
}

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

/** A pane of lines. Only those in view are in the document, so its speed does not depend on its length. */
class ListPane extends Pane {
  /** @type {Row[]} */
  rows = [];
  current = -1;
  /** @type {(row: Row) => boolean} */
  isLit = () => false;
  /** @type {(index: number) => void} */
  onHover = () => {};
  /** @type {(index: number) => void} */
  onClick = () => {};
  #lines = element("div", "lines");
  #first = 0;

  /**
   * @param {string} name
   * @param {string} title
   * @param {number} share
   */
  constructor(name, title, share) {
    super(name, title, share);
    this.scroller.append(this.#lines);
    this.scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.scroller);
    /** @param {(index: number) => void} report */
    const atLine = (report) => (/** @type {MouseEvent} */ event) => {
      const index = Math.floor((event.clientY - this.#lines.getBoundingClientRect().top) / LINE_HEIGHT);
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

  /** @param {Row[]} rows */
  show(rows) {
    this.rows = rows;
    this.#lines.style.height = `${rows.length * LINE_HEIGHT}px`;
    this.#lines.style.setProperty("--label", String(rows.reduce((most, row) => Math.max(most, row.label.length), 0)));
    this.#draw();
  }

  /** @param {number} index */
  reveal(index) {
    if (index >= 0) this.scrollTo(index * LINE_HEIGHT, LINE_HEIGHT);
    this.#draw();
  }

  /** Brings the marks of the drawn lines up to date. */
  paint() {
    [...this.#lines.children].forEach((line, drawn) => {
      const row = this.rows[this.#first + drawn];
      line.classList.toggle("lit", row !== undefined && this.isLit(row));
      line.classList.toggle("current", this.#first + drawn === this.current);
    });
  }

  #draw() {
    const { scrollTop, clientHeight } = this.scroller;
    this.#first = Math.max(0, Math.floor(scrollTop / LINE_HEIGHT) - SPARE_LINES);
    const visible = this.rows.slice(this.#first, Math.ceil((scrollTop + clientHeight) / LINE_HEIGHT) + SPARE_LINES);
    const lines = visible.map(({ label, text, note, style }) =>
      element(
        "div",
        `line ${style ?? ""}`,
        element("span", "label", label),
        text,
        element("span", "note", note ? `  ${note}` : ""),
      ),
    );
    this.#lines.style.paddingTop = `${this.#first * LINE_HEIGHT}px`;
    this.#lines.replaceChildren(...lines);
    this.paint();
  }
}
