// What the interactive pages share. Text from the report only ever becomes text nodes.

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
 * Binds keys, except where a control or the browser has a use for them. An action that returns false declines.
 * @param {Record<string, () => unknown>} actions
 */
function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const isInControl = event.target instanceof HTMLSelectElement || event.target instanceof HTMLInputElement;
    const action = actions[event.key];
    if (isInControl && event.key === "Escape") event.target.blur();
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isInControl) return;
    if (action() !== false) event.preventDefault();
  });
}

/**
 * Calls `arrive` with the address's fragment, now and whenever the user changes it. Returns a function that writes it.
 * @param {(place: URLSearchParams) => void} arrive
 */
function followAddress(arrive) {
  const read = () => arrive(new URLSearchParams(location.hash.slice(1)));
  addEventListener("hashchange", read);
  queueMicrotask(read);
  let timer = 0;
  // Browsers limit how often the address may change, and a held key would go beyond that.
  return (/** @type {Record<string, string>} */ place) => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#${new URLSearchParams(place)}`), 100);
  };
}

/**
 * A box that goes to the next match at Enter, and to the one before at Shift+Enter. `/` focuses it.
 * @template Match
 * @param {(has: (text: string) => boolean) => Match[]} find
 * @param {(match: Match) => void} visit
 */
function searchBox(find, visit) {
  const input = Object.assign(element("input", ""), { type: "search", placeholder: "Search (/)", ariaLabel: "Search" });
  const count = Object.assign(element("output", "cold"), { id: "matches" });
  let at = 0;
  const go = (/** @type {number} */ wanted) => {
    const typed = input.value.toLowerCase();
    const matches = typed ? find((text) => text.toLowerCase().includes(typed)) : [];
    at = (wanted + matches.length) % matches.length || 0;
    const match = matches[at];
    count.textContent = match === undefined ? typed && "no match" : `${at + 1} of ${matches.length}`;
    if (match !== undefined) visit(match);
  };
  input.addEventListener("input", () => go(0));
  input.addEventListener("keydown", (event) => event.key === "Enter" && go(at + (event.shiftKey ? -1 : 1)));
  onKeys({
    "/": () => {
      input.focus();
      input.select();
    },
  });
  return element("span", "control", input, count);
}

/** Shows a place, such as step 3 of 40, and lets the user type another. */
class Counter {
  #input = Object.assign(element("input", ""), { type: "number", min: "1" });
  #total = element("span", "cold");

  /**
   * @param {string} name
   * @param {(index: number) => void} go
   */
  constructor(name, go) {
    this.root = element("label", "control", name, this.#input, this.#total);
    this.#input.name = name.toLowerCase();
    this.#input.addEventListener("change", () => this.#input.value && go(Math.round(this.#input.valueAsNumber) - 1));
  }

  /**
   * @param {number} index Negative for none.
   * @param {number} total
   */
  show(index, total) {
    this.#input.value = index < 0 ? "" : String(index + 1);
    this.#total.textContent = total > 0 ? `of ${total}` : "";
  }
}

/**
 * @param {number} index
 * @param {{length: number}} list
 */
function clamp(index, list) {
  return Math.max(0, Math.min(list.length - 1, index));
}

/**
 * One slot of a frame. It is empty if there is no value.
 * @param {string} name
 * @param {string | undefined} value
 * @param {Record<string, boolean>} marks Classes in page.css.
 */
function slotBox(name, value, marks) {
  const box = element("div", "slot", element("small", "", name), value ?? "");
  for (const [mark, isSet] of Object.entries({ empty: value === undefined, ...marks }))
    box.classList.toggle(mark, isSet);
  return box;
}

/**
 * @param {"locals" | "stack"} name
 * @param {HTMLElement[]} boxes
 */
function slotRow(name, boxes) {
  const row = element("div", "slots", ...boxes);
  row.dataset.name = name;
  return row;
}
