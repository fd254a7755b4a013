// The page of `explain`: views, each of a few panes. Lines that share a bytecode offset light up together.
{
  /** @type {Explanation} */
  const report = readReport();
  const lists = listPanes(report);
  const named = (/** @type {string} */ names) =>
    names.split(" ").flatMap((id) => lists.filter(({ root }) => root.id === id));
  for (const graph of named("graph")) addPassMenu(graph, report.passes);

  /** @type {Map<number, string>} The source line of each offset, or else its bytecode. */
  const textAt = new Map();
  for (const { offsets = [], text } of named("bytecode")[0]?.rows ?? []) textAt.set(offsets[0] ?? 0, text);
  for (const { offsets = [], text } of named("source")[0]?.rows ?? [])
    for (const offset of offsets) textAt.set(offset, text.trim());
  const flow = new FlowPane(report.blocks, (block) => textAt.get(block.offset) ?? "");

  const words = Object.assign(element("dl", ""), { id: "words", tabIndex: 0, ariaLabel: "The words of the line" });
  const explainWords = (/** @type {Row[]} */ rows) => {
    const found = [...new Set(rows.flatMap((row) => row.words ?? []))].flatMap((index) => report.glossary[index] ?? []);
    const entry = (/** @type {Word} */ { word, meaning }) =>
      element("div", "", element("dt", "", word.replaceAll("`", "").trim()), element("dd", "", meaning));
    // The operation comes later in the glossary than the notation, and matters more.
    words.replaceChildren(...found.reverse().map(entry));
  };

  /**
   * @param {number[]} offsets
   * @param {Pane} origin It does not scroll.
   */
  const light = (offsets, origin) => {
    const chosen = new Set(offsets);
    const isLit = (/** @type {{offsets?: number[]}} */ item) =>
      item.offsets?.some((offset) => chosen.has(offset)) ?? false;
    for (const pane of lists) {
      pane.isLit = isLit;
      if (pane !== origin) {
        pane.current = -1;
        pane.reveal(pane.rows.findIndex(isLit));
      }
      pane.paint();
    }
    flow.light(isLit, origin !== flow);
  };

  const stepper = new Stepper(report.construction, (step, made) => {
    light([step.offset], stepper.steps);
    explainWords(made);
    remember({ view, step: String(stepper.steps.current + 1) });
  });
  stepper.built.onHover = (index) => explainWords(stepper.built.rows.slice(index, index + 1));

  /** @type {Record<string, (Pane | Pane[])[][]>} Rows of panes. A list in a row is a column. */
  const VIEWS = {
    stages: [named("source bytecode registers"), named("graph cranelift machine")],
    construction: [[stepper.steps, [stepper.frame, ...named("source")], stepper.built]],
    flow: [[flow, ...named("graph source")]],
    allocation: [named("liveness"), named("allocation")],
    variables: [named("source variables machine")],
    decisions: [named("source decisions")],
  };
  let view = "";
  /** A click keeps the lines lit, so that the other panes can be scrolled. */
  let isPinned = false;
  /** @type {Pane | undefined} The pane that the arrow keys move in. */
  let active;
  const panesOf = (/** @type {string} */ name) => VIEWS[name]?.flat(2) ?? [];
  const shownLists = () => panesOf(view).flatMap((pane) => (pane instanceof ListPane && !pane.root.hidden ? pane : []));

  const tabs = Object.keys(VIEWS).map((name) => {
    const tab = button(
      name.replace(/^./, (first) => first.toUpperCase()),
      "v goes to the next view",
      () => {
        open(name);
        if (name !== "construction") remember({ view });
      },
    );
    return Object.assign(tab, { name, role: "tab" });
  });
  const toolbar = element("span", "control");
  const toggleOf = (/** @type {Pane} */ { root }, /** @type {number} */ index) => {
    const toggle = button(PANES[root.id]?.[0] ?? "Flow", `Show or hide (${index + 1})`, () => {
      root.hidden = !root.hidden;
      toggle.ariaPressed = String(!root.hidden);
    });
    return Object.assign(toggle, { ariaPressed: String(!root.hidden) });
  };

  /** @param {string} name */
  const open = (name) => {
    if (name === view) return;
    view = name;
    for (const tab of tabs) tab.ariaSelected = String(tab.name === view);
    const place = (/** @type {Pane | Pane[]} */ item) =>
      Array.isArray(item) ? element("div", "column", ...item.map((pane) => pane.root)) : item.root;
    byId("main").replaceChildren(...(VIEWS[view] ?? []).map((row) => element("div", "row", ...row.map(place))), words);
    toolbar.replaceChildren(...(view === "construction" ? stepper.controls : panesOf(view).map(toggleOf)));
    for (const pane of shownLists()) pane.show(pane.rows);
    if (view === "flow") flow.reveal();
    active = shownLists().find((pane) => pane.root.id !== "source");
    if (view === "construction") stepper.move(0);
  };

  /**
   * @param {ListPane} pane
   * @param {number} index
   */
  const choose = (pane, index) => {
    pane.current = index;
    light(pane.rows[index]?.offsets ?? [], pane);
    explainWords(pane.rows.slice(index, index + 1));
  };
  /** @type {(pane: ListPane, index: number) => void} */
  const goTo = (pane, index) => {
    if (pane === stepper.steps) return stepper.go(index);
    if (pane === stepper.built) return pane.onClick(index);
    active = pane;
    choose(pane, clamp(index, pane.rows));
    pane.reveal(pane.current);
    remember({ view, pane: pane.root.id, line: String(pane.current + 1) });
  };

  for (const pane of lists) {
    pane.onHover = (index) => isPinned || view === "construction" || index === pane.current || choose(pane, index);
    pane.onClick = (index) => {
      const isThere = (/** @type {Step} */ { offset }) => pane.rows[index]?.offsets?.includes(offset);
      if (view === "construction") return stepper.go(report.construction.steps.findIndex(isThere));
      isPinned = !isPinned || index !== pane.current;
      goTo(pane, index);
    };
  }
  flow.onHover = (block) => isPinned || light(block.offsets, flow);
  flow.onClick = (block) => {
    isPinned = true;
    light(block.offsets, flow);
    named("graph")[0]?.reveal(block.line);
  };
  for (const pane of new Set(Object.keys(VIEWS).flatMap(panesOf)))
    pane.root.addEventListener("focusin", () => {
      active = pane;
    });

  const search = searchBox(
    (has) =>
      shownLists()
        .filter((pane) => view !== "construction" || pane === stepper.steps)
        .flatMap((pane) =>
          pane.rows.flatMap((row, index) => (has(`${row.text} ${row.note ?? ""}`) ? { pane, index } : [])),
        ),
    ({ pane, index }) => {
      isPinned = true;
      goTo(pane, index);
    },
  );
  const remember = followAddress((place) => {
    const wanted = place.get("view") ?? "";
    open(Object.hasOwn(VIEWS, wanted) ? wanted : "stages");
    const pane = shownLists().find(({ root }) => root.id === (place.has("step") ? "steps" : place.get("pane")));
    isPinned = pane !== undefined;
    if (pane) goTo(pane, (Number.parseInt(place.get("step") ?? place.get("line") ?? "", 10) || 1) - 1);
  });

  byId("controls").append(Object.assign(element("span", "control", ...tabs), { role: "tablist" }), search);
  const status = report.refusal ? `The JIT leaves it to the interpreter: ${report.refusal}.` : `It is ${report.basis}.`;
  const keys = "Hover to follow a line, click to pin it. Keys: ↑ ↓ line, ← → pane or step, v view, Esc unpin.";
  byId("footer").append(element("span", "", `${status} ${keys}`), toolbar);

  /** @param {number} by */
  const moveLine = (by) => {
    if (document.activeElement === words) return false;
    if (active === stepper.steps) return stepper.move(by);
    return active instanceof ListPane && view !== "construction" && goTo(active, active.current + by);
  };
  /** @param {number} by */
  const moveAcross = (by) => {
    if (view === "construction") return stepper.move(by);
    const shown = shownLists().filter((pane) => pane.rows.length > 0);
    const next = shown.at(((active instanceof ListPane ? shown.indexOf(active) : -1) + by) % shown.length);
    next?.scroller.focus();
    if (next) goTo(next, next.rows.findIndex(next.isLit));
  };
  const toggle = (/** @type {number} */ index) => () =>
    view !== "construction" && toolbar.querySelectorAll("button")[index]?.click();
  onKeys({
    ArrowDown: () => moveLine(1),
    ArrowUp: () => moveLine(-1),
    PageDown: () => moveLine(20),
    PageUp: () => moveLine(-20),
    Home: () => moveLine(-Infinity),
    End: () => moveLine(Infinity),
    ArrowRight: () => moveAcross(1),
    ArrowLeft: () => moveAcross(-1),
    Escape: () => {
      isPinned = false;
    },
    v: () => tabs[(tabs.findIndex((tab) => tab.name === view) + 1) % tabs.length]?.click(),
    ...Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, toggle(index)])),
  });
}
