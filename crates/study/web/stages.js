// The panes of `explain` that list lines.

/** @type {Record<string, [string, number]>} Each pane's button, and its share of its row. */
const PANES = {
  source: ["Source", 1],
  bytecode: ["Bytecode", 1],
  registers: ["Registers", 1],
  graph: ["Graph", 1.2],
  cranelift: ["Cranelift", 1],
  machine: ["Machine code", 1],
  liveness: ["Liveness", 1],
  allocation: ["Allocation", 1],
  variables: ["Variables", 1.5],
  decisions: ["Decisions", 1.8],
};

const EMPTY_SHARE = 0.35;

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
      text: [`@${version.offset}`, version.value, version.role && `(${version.role})`, ...version.cranelift.slice(0, 3)]
        .filter(Boolean)
        .join(" "),
      note: [version.remark, ...places, saved].filter(Boolean).join(", "),
      offsets: [version.offset],
    };
  });
  return remark ? [{ label, text: remark, style: "cold" }] : rows;
};
/** @param {Explanation} report */
function listPanes(report) {
  /** @type {Row[]} */
  const decisionRows = [
    ...report.decisions.map(({ offset, inside, depth, text }, index) => ({
      label: `@${offset}`,
      text: `${"  ".repeat(depth)}${inside ? `${inside}: ` : ""}${text}`,
      offsets: [offset],
      words: report.decision_words[index],
    })),
    ...report.history.map(({ milliseconds, text }) => ({
      label: `${milliseconds.toFixed(1)} ms`,
      text,
      style: "added",
    })),
  ];
  return [
    ...report.panes.map(({ part, title, lines }) => ({ part, title, rows: lines.map(lineRow) })),
    { part: "variables", title: "Variables", rows: report.variables.flatMap(variableRows) },
    { part: "decisions", title: "Decisions", rows: decisionRows },
  ].map(({ part, title, rows }) => {
    const pane = new ListPane(part, title, rows.length > 0 ? (PANES[part]?.[1] ?? 1) : EMPTY_SHARE);
    if (part === "liveness" || part === "allocation") pane.setTitles(rows.shift()?.text ?? "");
    pane.show(rows);
    return pane;
  });
}

/**
 * Lets the graph's pane show what each pass changed.
 * @param {ListPane} graph
 * @param {Explanation["passes"]} passes
 */
function addPassMenu(graph, passes) {
  const finished = graph.rows;
  const options = passes.map(({ name, meaning, changes }, index) =>
    Object.assign(new Option(`what "${name}" changed`, String(index)), { disabled: !changes.length, title: meaning }),
  );
  const menu = Object.assign(element("select", "", new Option("after all passes", "-1"), ...options), {
    ariaLabel: "Pass",
  });
  menu.addEventListener("change", () => {
    const pass = passes[Number(menu.value)];
    graph.current = -1;
    graph.show(pass ? [{ label: "", text: "", note: pass.meaning }, ...pass.changes.map(lineRow)] : finished);
    graph.reveal(0);
  });
  graph.heading.append(menu);
}
