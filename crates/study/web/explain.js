// The page of `explain`: a pane for each stage. Lines that share a bytecode offset light up together.
{
  /** @type {Explanation} */
  const report = readReport();
  /** @type {Record<string, [string, number]>} Each pane's button, and its share of its row. */
  const PANES = {
    source: ["Source", 1],
    bytecode: ["Bytecode", 1],
    registers: ["Registers", 1],
    graph: ["Graph", 1.2],
    cranelift: ["Cranelift", 1],
    machine: ["Machine code", 1],
    variables: ["Variables", 1],
    decisions: ["Decisions", 1],
  };

  /** @type {(line: Line) => Row} */
  const lineRow = (line) => ({ ...line, style: line.cold ? "cold" : { "+": "added", "-": "removed" }[line.label] });

  /** @type {(variable: Variable) => Row[]} */
  const variableRows = ({ register, name, values, remark }) => {
    const label = `${register} ${name ?? ""}`.trim();
    const rows = values.map((version, index) => {
      const places = version.places.map(
        ({ place, start, end }) => `${place} 0x${start.toString(16)}..0x${end.toString(16)}`,
      );
      const saved = version.saved_at && `${version.saved_at} at safepoints`;
      return {
        label: index === 0 ? label : "",
        text: [
          `@${version.offset}`,
          version.value,
          version.role && `(${version.role})`,
          ...version.cranelift.slice(0, 3),
        ]
          .filter(Boolean)
          .join(" "),
        note: [version.remark, ...places, saved].filter(Boolean).join(", "),
        offsets: [version.offset],
      };
    });
    return remark ? [{ label, text: remark, style: "cold" }] : rows;
  };

  /** @type {Row[]} */
  const decisionRows = [
    ...report.decisions.map(({ offset, inside, depth, text }) => ({
      label: `@${offset}`,
      text: `${"  ".repeat(depth)}${inside ? `${inside}: ` : ""}${text}`,
      offsets: [offset],
    })),
    ...report.history.map(({ milliseconds, text }) => ({
      label: `${milliseconds.toFixed(1)} ms`,
      text,
      style: "added",
    })),
  ];

  const lists = [
    ...report.panes.map(({ part, title, lines }) => ({ part, title, rows: lines.map(lineRow) })),
    { part: "variables", title: "Variables", rows: report.variables.flatMap(variableRows) },
    { part: "decisions", title: "Decisions", rows: decisionRows },
  ].map(({ part, title, rows }) => {
    const pane = new ListPane(part, title, PANES[part]?.[1] ?? 1);
    pane.show(rows);
    return pane;
  });
  const flow = new FlowPane(report.blocks);
  const list = (/** @type {string} */ name) => lists.filter((pane) => pane.root.id === name);

  /** A click keeps the lines lit, so that the other panes can be scrolled. */
  let isPinned = false;
  let active = list("bytecode")[0];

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

  /**
   * @param {ListPane} pane
   * @param {number} index
   */
  const choose = (pane, index) => {
    active = pane;
    pane.current = index;
    light(pane.rows[index]?.offsets ?? [], pane);
  };

  for (const pane of lists) {
    pane.onHover = (index) => isPinned || index === pane.current || choose(pane, index);
    pane.onClick = (index) => {
      isPinned = !isPinned || index !== pane.current;
      choose(pane, index);
    };
  }
  flow.onHover = (block) => isPinned || light(block.offsets, flow);
  flow.onClick = (block) => {
    isPinned = true;
    light(block.offsets, flow);
    list("graph")[0]?.reveal(block.line);
  };

  for (const graph of list("graph")) {
    const finished = graph.rows;
    const passes = report.passes.map(({ name, changes }, index) =>
      Object.assign(new Option(`what "${name}" changed`, String(index)), { disabled: changes.length === 0 }),
    );
    const menu = Object.assign(element("select", "", new Option("after all passes", "-1"), ...passes), {
      ariaLabel: "Pass",
    });
    menu.addEventListener("change", () => {
      graph.show(report.passes[Number(menu.value)]?.changes.map(lineRow) ?? finished);
      graph.reveal(0);
    });
    graph.heading.append(menu);
  }

  const rows = [
    [...list("source"), ...list("bytecode"), ...list("registers")],
    [...list("graph"), ...list("cranelift"), ...list("machine")],
    [flow, ...list("variables"), ...list("decisions")],
  ];
  const toggles = rows.flat().map((pane, index) => {
    const toggle = button(PANES[pane.root.id]?.[0] ?? "Flow", `Show or hide (${index + 1})`, () => {
      pane.root.hidden = !pane.root.hidden;
      toggle.ariaPressed = String(!pane.root.hidden);
    });
    toggle.ariaPressed = "true";
    return toggle;
  });
  byId("controls").append(...toggles);
  byId("main").append(...rows.map((row) => element("div", "row", ...row.map((pane) => pane.root))));
  const status = report.refusal ? `The JIT leaves it to the interpreter: ${report.refusal}.` : `It is ${report.basis}.`;
  byId("footer").append(
    `${status} Hover to follow a line, click to pin it. Keys: ↑ ↓ line, ← → pane, 1-9 hide a pane, Esc unpin, t theme.`,
  );

  /** @param {number} by */
  const moveLine = (by) => {
    if (!active) return;
    choose(active, Math.max(0, Math.min(active.rows.length - 1, active.current + by)));
    active.reveal(active.current);
  };
  /** @param {number} by */
  const movePane = (by) => {
    const shown = lists.filter((pane) => !pane.root.hidden && pane.rows.length > 0);
    active = shown.at(((active ? shown.indexOf(active) : 0) + by) % shown.length);
    if (!active) return;
    active.scroller.focus();
    active.current = active.rows.findIndex(active.isLit);
    moveLine(0);
  };
  onKeys({
    ArrowDown: () => moveLine(1),
    ArrowUp: () => moveLine(-1),
    PageDown: () => moveLine(20),
    PageUp: () => moveLine(-20),
    Home: () => moveLine(-Infinity),
    End: () => moveLine(Infinity),
    ArrowRight: () => movePane(1),
    ArrowLeft: () => movePane(-1),
    Escape: () => {
      isPinned = false;
    },
    ...Object.fromEntries(toggles.map((toggle, index) => [index + 1, () => toggle.click()])),
  });
}
