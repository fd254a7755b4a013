// The page of `profile`: a flame graph, the hot methods, and the source of one with the compiler's decisions.
{
  /** The list has this many methods, and whichever other is chosen. */
  const LISTED = 200;
  const CALLERS = 4;
  /** @type {Profile} */
  const profile = readReport();
  const state = { method: -1, order: /** @type {"own" | "total"} */ ("own") };

  const share = (/** @type {number} */ amount, total = profile.total) =>
    `${((amount * 100) / (total || 1)).toFixed(1)}%`;

  /** @param {number} amount */
  const inUnit = (amount) => {
    if (profile.measure !== "alloc")
      return amount < 1e6 ? `${Math.round(amount / 1e3)} ms` : `${(amount / 1e6).toFixed(2)} s`;
    return amount < 2 ** 20 ? `${Math.round(amount / 1024)} KB` : `${(amount / 2 ** 20).toFixed(1)} MB`;
  };

  /** @type {(tiers: Amounts, total: number) => HTMLElement[]} */
  const legend = (tiers, total) =>
    bySize(tiers).map(([tier, amount]) =>
      element("span", "key", element("i", tier), `${tier} ${share(amount, total)}`),
    );

  /**
   * A share, over a bar of its size.
   * @type {(amount: number, largest: number) => HTMLElement}
   */
  const heatCell = (amount, largest) => {
    const cell = element("td", "heat", amount > 0 ? share(amount) : "");
    cell.style.setProperty("--heat", share(amount, largest));
    cell.title = inUnit(amount);
    return cell;
  };

  /** @type {(id: string, title: HTMLElement, content: HTMLElement) => HTMLElement} */
  const pane = (id, title, content) =>
    Object.assign(element("section", "pane", title, element("div", "scroller", content)), { id });

  const hint = "Click a frame to zoom in. Esc zooms out, and ↑ ↓ go through the methods.";
  const status = element("span", "status", hint);
  const lit = Object.assign(element("output", ""), { id: "lit" });
  const graph = new FlameGraph(profile, {
    choose: (flame) => {
      graph.zoom(graph.path(flame));
      choose(flame.method < 0 ? state.method : flame.method);
    },
    hover: (flame) => {
      if (!flame) return status.replaceChildren(hint);
      const name = profile.methods[flame.method]?.method ?? "all";
      const amounts = `${share(flame.total, graph.total)}, ${inUnit(flame.total)}`;
      status.replaceChildren(element("b", "", amounts), element("span", "", name), ...legend(flame.tiers, flame.total));
    },
  });

  const [list, source, sourceTitle] = [element("table", ""), element("div", ""), element("h2", "")];
  /** @type {number[]} */
  let listed = [];

  const drawList = () => {
    const rows = [...profile.methods.entries()].filter(([, row]) => row.kind !== "thread");
    rows.sort((left, right) => right[1][state.order] - left[1][state.order]);
    const shown = rows.filter(([index], rank) => rank < LISTED || index === state.method);
    listed = shown.map(([index]) => index);
    /** @type {(order: "own" | "total", label: string) => HTMLElement} */
    const heading = (order, label) => {
      const sort = button(label, "Sort by this column", () => {
        state.order = order;
        drawList();
      });
      return element("th", "", Object.assign(sort, { name: order, ariaSelected: String(order === state.order) }));
    };
    const head = element("tr", "", heading("own", "itself"), heading("total", "with callees"), element("th", ""));
    const body = shown.map(([index, row]) => {
      const name = element("td", "", element("i", bySize(row.tiers)[0]?.[0] ?? ""), row.name);
      if (row.deoptimisations > 0) name.append(element("span", "costly", ` deoptimised ${row.deoptimisations}x`));
      const cells = [heatCell(row.own, profile.total), heatCell(row.total, profile.total), name];
      const made = element("tr", index === state.method ? "current" : "", ...cells);
      made.title = printable(row.method);
      made.addEventListener("click", () => choose(index));
      return made;
    });
    list.replaceChildren(head, ...body);
  };

  /** @param {Remark} remark */
  const remarkRow = ({ text, is_costly }) =>
    element(
      "tr",
      "remark",
      Object.assign(element("td", ""), { colSpan: 3 }),
      element("td", is_costly ? "costly" : "note", text),
    );

  /** @param {number} method */
  const callersOf = (method) => {
    const links = graph
      .callersOf(method)
      .slice(0, CALLERS)
      .flatMap(([caller, amount]) => {
        const row = profile.methods[caller];
        return row ? [button(`${row.name} ${share(amount)}`, "Show this caller", () => choose(caller))] : [];
      });
    return element(
      "p",
      "keys callers",
      ...(links.length > 0 ? [element("span", "cold", "Called from"), ...links] : []),
    );
  };

  /** @param {ProfileRow} row */
  const drawSource = ({ method, kind, own, tiers, source: lines, source_title, inlined_in, decisions, history }) => {
    sourceTitle.replaceChildren(element("span", "", method), element("span", "cold", source_title ?? ""));
    const summary = element("p", "keys", ...legend(tiers, own));
    if (inlined_in) summary.append(element("span", "cold", `The decisions are those of its copy in ${inlined_in}.`));
    if (!lines) {
      const why =
        kind === "method" ? "The page has the sources of only the hottest methods." : "This is no Java method.";
      return source.replaceChildren(summary, callersOf(state.method), element("p", "cold", why));
    }
    const remarks = [...(decisions ?? []), ...(history ?? []).filter((remark) => remark.line !== null)];
    const largest = Math.max(...lines.map((line) => line.total));
    const rows = lines.flatMap(({ line, own, total, text }) => {
      const cells = [element("td", "cold", String(line)), element("td", "code", text)];
      const made = element(
        "tr",
        total > 0 && total === largest ? "hottest" : "",
        heatCell(own, largest),
        heatCell(total, largest),
        ...cells,
      );
      return [made, ...remarks.filter((remark) => remark.line === line).map(remarkRow)];
    });
    const head = element("tr", "", ...["itself", "with callees", "", ""].map((title) => element("th", "", title)));
    const unplaced = remarks.filter((remark) => remark.line === null).map(remarkRow);
    const events = (history ?? []).map(({ text, is_costly }) => element("li", is_costly ? "costly" : "", text));
    source.replaceChildren(
      summary,
      callersOf(state.method),
      element("table", "", ...(lines.length > 0 ? [head] : []), ...rows, ...unplaced),
    );
    if (events.length > 0) source.append(element("h3", "", "In the run"), element("ul", "", ...events));
  };

  const threads = Object.assign(element("select", ""), { ariaLabel: "Threads" });
  const named = [...profile.methods.entries()].filter(([, row]) => row.kind === "thread" && row.total > 0);
  named.sort((left, right) => right[1].total - left[1].total);
  threads.append(
    new Option("All threads", ""),
    ...named.map(([index, row]) => new Option(`${printable(row.name)} (${share(row.total)})`, String(index))),
  );
  const showThread = () => graph.showThread(threads.value ? Number(threads.value) : null);

  const writeAddress = followAddress((place) => {
    threads.value = place.get("thread") ?? "";
    if (threads.selectedIndex < 0) threads.value = "";
    showThread();
    graph.zoom((place.get("zoom") ?? "").split("-").filter(Boolean).map(Number));
    const wanted = profile.methods.findIndex((row) => row.method === place.get("method"));
    choose(wanted >= 0 ? wanted : profile.methods.findIndex((row) => row.source?.length));
    light();
  });

  /** @param {number} method */
  const choose = (method) => {
    const [row, isNew] = [profile.methods[method], method !== state.method];
    state.method = method;
    writeAddress({ thread: threads.value, zoom: graph.path().join("-"), method: row?.method ?? "" });
    if (!row || !isNew) return;
    graph.outline(method);
    drawList();
    drawSource(row);
    list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    source.parentElement?.scrollTo(0, 0);
    source.querySelector(".hottest")?.scrollIntoView({ block: "nearest" });
  };

  const matching = (/** @type {(text: string) => boolean} */ has) =>
    [...profile.methods.entries()].flatMap(([index, row]) => (row.kind !== "thread" && has(row.method) ? [index] : []));
  const search = searchBox(matching, choose);
  const light = () => {
    const typed = search.querySelector("input")?.value.toLowerCase() ?? "";
    const amount = graph.light(typed ? matching((text) => text.toLowerCase().includes(typed)) : []);
    lit.textContent = typed && `${share(amount, graph.total)} matched`;
  };
  search.addEventListener("input", light);
  threads.addEventListener("change", () => {
    showThread();
    choose(state.method);
    light();
  });

  const zoomOut = () => {
    graph.zoom([]);
    choose(state.method);
  };
  const step = (/** @type {number} */ by) => choose(listed[clamp(listed.indexOf(state.method) + by, listed)] ?? -1);
  onKeys({ Escape: zoomOut, ArrowDown: () => step(1), ArrowUp: () => step(-1) });

  const what = { cpu: "of processor time", wall: "of all threads' time", alloc: "allocated" }[profile.measure];
  const summary = `${inUnit(profile.total)} ${what} in a run of ${profile.seconds.toFixed(2)} s, from ${profile.samples} samples`;
  const keys = element("span", "keys", ...(profile.measure === "alloc" ? [] : legend(profile.tiers, profile.total)));
  byId("controls").append(threads, button("Zoom out", "Show the whole graph (Esc)", zoomOut), search);
  byId("main").append(
    pane("graph", element("h2", "", element("span", "", summary), keys), graph.root),
    element("div", "row", pane("methods", element("h2", "", "Hot methods"), list), pane("source", sourceTitle, source)),
  );
  byId("footer").append(status, lit);
}
