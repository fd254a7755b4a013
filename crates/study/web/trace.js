// The page of `trace`: a stepper over the recorded events, with the frames drawn as they are after each.
{
  /** @type {Trace} */
  const report = readReport();
  const MAX_DRAWN_FRAMES = 24;
  /** Beyond this many, a frame's empty slots are left out. */
  const MAX_EMPTY_SLOTS = 32;

  /** @type {number[]} */
  const depths = [];
  for (const { parent } of report.frames) depths.push(parent === null ? 0 : (depths[parent] ?? 0) + 1);
  const depthAt = (/** @type {number} */ index) => depths[report.events[index]?.frame ?? -1] ?? -1;

  const events = new ListPane("events", `Events (${report.events.length})`, 1);
  const code = new ListPane("code", "Bytecode", 0.8);
  const frames = new Pane("frames", "Frames, newest first", 1.4);
  const caption = element("div", "event");
  caption.ariaLive = "polite";
  frames.heading.after(caption);
  const slider = Object.assign(element("input", ""), {
    type: "range",
    min: "0",
    max: String(report.events.length - 1),
    ariaLabel: "Event",
  });

  const title = (/** @type {TraceEvent} */ { kind, text }) =>
    kind === "push" || kind === "pop" ? `${kind} ${text}` : text;
  events.show(
    report.events.map((event, index) => ({
      label: event.kind === "step" ? String(event.offset) : "",
      text: "  ".repeat(Math.min(12, depthAt(index) + Number(event.kind === "pop"))) + title(event),
      style: event.kind,
    })),
  );
  const listings = report.methods.map(({ instructions }) =>
    instructions.map(({ offset, line, text }, index) => ({
      label: String(offset),
      text,
      note: line !== null && line !== instructions[index - 1]?.line ? `line ${line}` : "",
      offsets: [offset],
    })),
  );

  /**
   * The last event of a frame, up to an index.
   * @param {number} frame
   * @param {number} index
   */
  const latest = (frame, index) => {
    let found = index;
    while (found >= 0 && report.events[found]?.frame !== frame) found -= 1;
    return report.events[found];
  };

  /**
   * @param {"locals" | "stack"} part
   * @param {number} count
   * @param {TraceEvent} now
   * @param {TraceEvent | undefined} before
   * @param {(slot: number) => boolean} isShared
   */
  const drawSlots = (part, count, now, before, isShared) => {
    const row = element("div", "slots");
    row.dataset.name = part;
    const bySlot = new Map(now[part].map((held) => [held.slot, held]));
    for (let slot = 0; slot < count; slot += bySlot.get(slot)?.width ?? 1) {
      const held = bySlot.get(slot);
      if (!held && count > MAX_EMPTY_SLOTS) continue;
      const name = `${part[0]}${slot}${held?.width === 2 ? `-${slot + 1}` : ""} ${held?.name ?? ""}`;
      const box = element("div", held ? "slot" : "slot empty", element("small", "", name.trim()), held?.value ?? "");
      const isSame = before?.[part].some((old) => old.slot === slot && old.value === held?.value) ?? true;
      box.classList.toggle("changed", held !== undefined && !isSame);
      box.classList.toggle("shared", isShared(slot));
      box.style.setProperty("--width", String(held?.width ?? 1));
      row.append(box);
    }
    return row;
  };

  /** @param {number} index */
  const drawFrames = (index) => {
    const drawn = [];
    /** @type {Frame | undefined} */
    let callee;
    for (
      let id = report.events[index]?.frame ?? null;
      id !== null && drawn.length < MAX_DRAWN_FRAMES;
      id = callee.parent
    ) {
      const [frame, now] = [report.frames[id], latest(id, index)];
      if (!frame || !now) break;
      const before = callee ? undefined : latest(id, index - 1);
      const outgoing = callee?.called_by_parent ? (callee.overlap ?? Infinity) : Infinity;
      const outgoingEnd = outgoing + (callee?.argument_slots ?? 0);
      const isArgument = (/** @type {number} */ slot) =>
        !callee && frame.called_by_parent && slot < frame.argument_slots;
      const origin = frame.returns_to
        ? `returns to ${frame.returns_to[0]} at ${frame.returns_to[1]}`
        : `on thread ${frame.thread}`;
      const parts =
        frame.listing === null
          ? [drawSlots("locals", frame.argument_slots, now, before, isArgument)]
          : [
              drawSlots("locals", frame.max_locals, now, before, isArgument),
              drawSlots(
                "stack",
                frame.max_stack,
                now,
                before,
                (slot) => drawn.length === 1 && slot >= outgoing && slot < outgoingEnd,
              ),
            ];
      const facts = `${frame.listing === null ? "not traced" : `at ${now.offset}`}, ${origin}`;
      drawn.push(
        element("div", "frame", element("b", "", frame.method), element("span", "cold", `  ${facts}`), ...parts),
      );
      callee = frame;
    }
    frames.scroller.replaceChildren(...drawn);
  };

  /** @param {number} index */
  const showCode = (index) => {
    let id = report.events[index]?.frame ?? null;
    while (id !== null && report.frames[id]?.listing === null) id = report.frames[id]?.parent ?? null;
    const listing = report.frames[id ?? -1]?.listing ?? -1;
    const rows = listings[listing];
    if (!rows || id === null) return;
    if (code.rows !== rows) code.show(rows);
    code.heading.textContent = printable(report.methods[listing]?.name ?? "");
    const offset = latest(id, index)?.offset;
    code.current = rows.findIndex((row) => row.offsets[0] === offset);
    code.reveal(code.current);
  };

  /** @param {number} wanted */
  const go = (wanted) => {
    const index = Math.max(0, Math.min(report.events.length - 1, wanted));
    const event = report.events[index];
    if (!event) return;
    events.current = index;
    events.reveal(index);
    slider.value = String(index);
    caption.replaceChildren(element("b", "", title(event)), ...event.notes.map((note) => element("div", "note", note)));
    showCode(index);
    drawFrames(index);
  };

  /** @param {number} by */
  const stepOver = (by) => {
    let index = events.current + by;
    while (depthAt(index) > depthAt(events.current)) index += by;
    go(index);
  };

  /** @param {(index: number) => boolean} isWanted Looks forward from the current event, then from the start. */
  const goToNext = (isWanted) => {
    const matches = [...report.events.keys()].filter(isWanted);
    go(matches.find((index) => index > events.current) ?? matches[0] ?? events.current);
  };

  events.onClick = go;
  events.onHover = (index) => {
    const event = report.events[index];
    const isShown = listings[report.frames[event?.frame ?? -1]?.listing ?? -1] === code.rows;
    code.isLit = (row) => isShown && row.offsets?.[0] === event?.offset;
    code.paint();
  };
  code.onClick = (line) =>
    goToNext((index) => {
      const event = report.events[index];
      const listing = listings[report.frames[event?.frame ?? -1]?.listing ?? -1];
      return event?.kind === "step" && listing === code.rows && event.offset === code.rows[line]?.offsets?.[0];
    });
  slider.addEventListener("input", () => go(Number(slider.value)));
  const [back, forward] = [() => go(events.current - 1), () => go(events.current + 1)];
  byId("controls").append(
    button("Back", "←", back),
    button("Forward", "→", forward),
    button("Over", "↓", () => stepOver(1)),
    slider,
  );
  onKeys({
    ArrowLeft: back,
    ArrowRight: forward,
    ArrowUp: () => stepOver(-1),
    ArrowDown: () => stepOver(1),
    Home: () => go(0),
    End: () => go(Infinity),
  });
  byId("main").append(element("div", "row", events.root, code.root, frames.root));
  const limit = report.stopped_at === null ? "" : `The trace stopped after ${report.stopped_at} bytecodes. `;
  byId("footer").append(
    `${limit}Keys: ← → step, ↑ ↓ step over calls, Home, End, t theme. Slots with a thick border are shared by caller and callee.`,
  );
  caption.append("No bytecode of the method ran.");
  go(0);
}
