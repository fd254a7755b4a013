// The page of `trace`: a stepper over the recorded events, with the frames drawn as they are after each.
{
  /** @type {Trace} */
  const report = readReport();
  const timeline = new Timeline(report);
  /** More frames are drawn only on request. */
  const FRAMES_AT_ONCE = 24;
  /** Beyond this many, a frame's empty slots are left out. */
  const MAX_EMPTY_SLOTS = 32;
  const hasThreads = new Set(timeline.threads).size > 1;

  const events = new ListPane("events", `Events (${report.events.length})`, 1);
  const source = new ListPane("source", "Source", 1);
  const code = new ListPane("code", "Bytecode", 1);
  const frames = new Pane("frames", "Frames, newest first", 1.3);
  const caption = element("div", "event");
  caption.ariaLive = "polite";
  frames.heading.after(caption);

  const title = (/** @type {TraceEvent} */ { kind, text }) =>
    kind === "push" || kind === "pop" ? `${kind} ${text}` : text;
  events.show(
    report.events.map((event, index) => {
      const switches = hasThreads && timeline.threads[index] !== timeline.threads[index - 1];
      return {
        label: event.kind === "step" ? String(event.offset) : "",
        text: "  ".repeat(Math.min(6, timeline.depthAt(index) + Number(event.kind === "pop"))) + title(event),
        note: switches ? `thread "${timeline.threads[index]}"` : "",
        style: `${event.kind} ${switches ? "switch" : ""}`,
      };
    }),
  );
  const listings = report.methods.map(({ instructions }) =>
    instructions.map(({ offset, line, text }, index) => ({
      label: String(offset),
      text,
      note: line !== null && line !== instructions[index - 1]?.line ? `line ${line}` : "",
      offsets: [offset],
    })),
  );
  const listingAt = (/** @type {number} */ index) =>
    listings[report.frames[report.events[index]?.frame ?? -1]?.listing ?? -1];

  /**
   * @param {"locals" | "stack"} part
   * @param {number} count
   * @param {Held[]} now
   * @param {Held[] | undefined} before
   * @param {(slot: number) => boolean} isShared
   */
  const drawSlots = (part, count, now, before, isShared) => {
    const bySlot = new Map(now.map((held) => [held.slot, held]));
    const boxes = [];
    for (let slot = 0; slot < count; slot += bySlot.get(slot)?.width ?? 1) {
      const held = bySlot.get(slot);
      if (!held && count > MAX_EMPTY_SLOTS) continue;
      const name = `${part[0]}${slot}${held?.width === 2 ? `-${slot + 1}` : ""} ${held?.name ?? ""}`;
      const isSame = before?.some((old) => old.slot === slot && old.value === held?.value) ?? true;
      const marks = { changed: held !== undefined && !isSame, shared: isShared(slot), wide: held?.width === 2 };
      boxes.push(slotBox(name.trim(), held?.value, marks));
    }
    return slotRow(part, boxes);
  };

  /**
   * @param {number} id
   * @param {number | undefined} calleeId
   * @param {number} index
   */
  const drawFrame = (id, calleeId, index) => {
    const [frame, now, callee] = [report.frames[id], timeline.latest(id, index), report.frames[calleeId ?? -1]];
    if (!frame || !now) return [];
    const before = callee ? undefined : timeline.latest(id, index - 1);
    const isArgument = (/** @type {number} */ slot) => frame.called_by_parent && slot < frame.argument_slots;
    const first = callee?.called_by_parent ? (callee.overlap ?? Infinity) : Infinity;
    const isOutgoing = (/** @type {number} */ slot) => slot >= first && slot < first + (callee?.argument_slots ?? 0);
    // The arguments are the callee's first locals, so they hold whatever it has put there.
    const outgoing = (timeline.latest(calleeId ?? -1, index)?.locals ?? [])
      .map(({ slot, width, value }) => ({ slot: slot + first, width, value }))
      .filter(({ slot }) => isOutgoing(slot));
    const stack = [...now.stack.filter(({ slot }) => !isOutgoing(slot)), ...outgoing];
    const isTraced = frame.listing !== null;
    const facts = [
      isTraced ? `at ${now.offset}` : "not traced, and shown as it was called",
      frame.returns_to && `returns to ${frame.returns_to[0]} at ${frame.returns_to[1]}`,
      (hasThreads || !frame.returns_to) && `on thread "${frame.thread}"`,
    ];
    return element(
      "div",
      "frame",
      element("b", "", frame.method),
      element("span", "cold", `  ${facts.filter(Boolean).join(", ")}`),
      drawSlots("locals", isTraced ? frame.max_locals : frame.argument_slots, now.locals, before?.locals, isArgument),
      ...(isTraced ? [drawSlots("stack", frame.max_stack, stack, before?.stack, isOutgoing)] : []),
    );
  };

  /**
   * @param {number} index
   * @param {number} most
   */
  const drawFrames = (index, most) => {
    const stack = timeline.stackAt(index);
    frames.scroller.replaceChildren(...stack.slice(0, most).flatMap((id, at) => drawFrame(id, stack[at - 1], index)));
    frames.heading.textContent = `Frames (${stack.length}), newest first`;
    if (stack.length <= most) return;
    const more = button(`Show older frames (${stack.length - most} more)`, "", () => drawFrames(index, most * 10));
    frames.scroller.append(element("div", "frame", more));
  };

  /** @param {number} index */
  const showCode = (index) => {
    const id = timeline.stackAt(index).find((id) => report.frames[id]?.listing !== null) ?? -1;
    const listing = report.frames[id]?.listing ?? -1;
    const [method, rows] = [report.methods[listing], listings[listing]];
    if (!method || !rows) return;
    if (code.rows !== rows) {
      code.heading.textContent = printable(method.name);
      source.heading.textContent = printable(method.source?.title ?? "");
      code.show(rows);
      source.show(method.source?.lines ?? []);
    }
    const offset = timeline.latest(id, index)?.offset ?? -1;
    for (const pane of [code, source]) {
      pane.current = pane.rows.findIndex((row) => row.offsets?.includes(offset));
      pane.reveal(pane.current);
    }
  };

  /** @param {number} wanted */
  const go = (wanted) => {
    const index = clamp(wanted, report.events);
    const event = report.events[index];
    if (!event) return;
    events.current = index;
    events.reveal(index);
    slider.value = String(index);
    const rounds = timeline.loopAround(index)?.rounds ?? [];
    step.show(index, report.events.length);
    iteration.show(
      rounds.findLastIndex((start) => start <= index),
      rounds.length,
    );
    call.show(event.frame ?? -1, report.frames.length);
    caption.replaceChildren(element("b", "", title(event)), ...event.notes.map((note) => element("div", "note", note)));
    showCode(index);
    drawFrames(index, FRAMES_AT_ONCE);
    remember({ step: String(index + 1) });
  };
  /** @type {(round: number, loop: LoopRun | undefined) => void} */
  const goToIteration = (round, loop) => go(loop?.rounds[clamp(round, loop.rounds)] ?? events.current);
  const goToCall = (/** @type {number} */ frame) => go(timeline.eventsOf[clamp(frame, report.frames)]?.[0] ?? 0);
  const step = new Counter("Step", go);
  const iteration = new Counter("Iteration", (round) =>
    goToIteration(round, timeline.loopAround(events.current) ?? timeline.loopFrom(events.current)),
  );
  const call = new Counter("Call", goToCall);
  const remember = followAddress((place) => {
    const index = (/** @type {string} */ name) => (Number.parseInt(place.get(name) ?? "", 10) || 1) - 1;
    if (place.has("call")) goToCall(index("call"));
    else go(index("step"));
    if (place.has("iteration")) goToIteration(index("iteration"), timeline.loopFrom(events.current));
  });

  /** @param {number} by */
  const stepOver = (by) => {
    const [depth, thread] = [timeline.depthAt(events.current), timeline.threads[events.current]];
    let index = events.current + by;
    while (report.events[index] && (timeline.depthAt(index) > depth || timeline.threads[index] !== thread)) index += by;
    go(index);
  };

  events.onClick = go;
  events.onHover = (index) => {
    const offset = listingAt(index) === code.rows ? (report.events[index]?.offset ?? -1) : -1;
    for (const pane of [code, source]) {
      pane.isLit = (row) => row.offsets?.includes(offset) ?? false;
      pane.paint();
    }
  };
  // A click on a line goes to its next run, or else to its first.
  for (const pane of [code, source])
    pane.onClick = (line) => {
      const isThere = (/** @type {TraceEvent} */ { kind, offset }, /** @type {number} */ index) =>
        kind === "step" && listingAt(index) === code.rows && pane.rows[line]?.offsets?.includes(offset);
      const runs = report.events.flatMap((event, index) => (isThere(event, index) ? index : []));
      go(runs.find((index) => index > events.current) ?? runs[0] ?? events.current);
    };

  const slider = Object.assign(element("input", ""), {
    type: "range",
    min: "0",
    max: String(report.events.length - 1),
    ariaLabel: "Step",
  });
  slider.addEventListener("input", () => go(Number(slider.value)));
  const textOf = (/** @type {TraceEvent} */ event, /** @type {number} */ index) => {
    const values = [...event.stack, ...event.locals].map(({ name, value }) => (name ? `${name}=${value}` : value));
    return [title(event), events.rows[index]?.note, ...event.notes, ...values].join("\n");
  };
  const search = searchBox(
    (has) => report.events.flatMap((event, index) => (has(textOf(event, index)) ? index : [])),
    go,
  );
  const [back, forward] = [() => go(events.current - 1), () => go(events.current + 1)];
  const buttons = [button("Back", "←", back), button("Forward", "→", forward), button("Over", "↓", () => stepOver(1))];
  byId("controls").append(search);
  const stopped = `The trace stopped after ${report.stopped_at} bytecodes, and the program ran on. --limit sets this number.`;
  byId("main").append(
    element("nav", "", element("span", "control", ...buttons), slider, step.root, iteration.root, call.root),
    ...(report.stopped_at === null ? [] : [element("p", "notice", stopped)]),
    element("div", "row", events.root, element("div", "column", source.root, code.root), frames.root),
  );
  byId("footer").append(
    "Keys: ← → step, ↑ ↓ step over calls or scroll the pane that has the focus, Home, End. " +
      "Slots with a thick border are shared by caller and callee.",
  );
  const unlessScrolling = (/** @type {() => void} */ action) => () =>
    ![source, code, frames].some(({ scroller }) => scroller === document.activeElement) && action();
  onKeys({
    ArrowLeft: back,
    ArrowRight: forward,
    ArrowUp: unlessScrolling(() => stepOver(-1)),
    ArrowDown: unlessScrolling(() => stepOver(1)),
    Home: unlessScrolling(() => go(0)),
    End: unlessScrolling(() => go(Infinity)),
  });
  caption.append("No bytecode of the method ran.");
}
