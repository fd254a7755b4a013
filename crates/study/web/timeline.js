// What the page of `trace` works out from the events: depths, calls, and the rounds of loops.

class Timeline {
  /** @type {number[]} For each frame, how many lie beneath it. */
  depths = [];
  /** @type {number[][]} For each frame, its events. */
  eventsOf;
  /** @type {string[]} For each event, its thread. */
  threads = [];
  /** @type {Map<number, LoopRun>} For each bytecode's event, the innermost loop that it runs in. */
  loopAt = new Map();
  #report;

  /** @param {Trace} report */
  constructor(report) {
    this.#report = report;
    for (const { parent } of report.frames) this.depths.push(parent === null ? 0 : (this.depths[parent] ?? 0) + 1);
    this.eventsOf = report.frames.map(() => []);
    report.events.forEach(({ frame }, index) => {
      this.eventsOf[frame ?? -1]?.push(index);
      // A thread's last frame is popped right after that frame's last event.
      this.threads.push(report.frames[frame ?? -1]?.thread ?? this.threads.at(-1) ?? "");
    });
    const steps = this.eventsOf.map((all) => all.filter((index) => report.events[index]?.kind === "step"));
    const loops = report.methods.map(() => /** @type {Map<number, number>} */ (new Map()));
    const loopsOf = (/** @type {number} */ frame) => loops[report.frames[frame]?.listing ?? -1] ?? new Map();
    // A loop reaches from the target of a jump back to the last such jump.
    steps.forEach((own, frame) => {
      own.slice(1).forEach((index, before) => {
        const [from, to] = [this.#offset(own[before]), this.#offset(index)];
        const isSubroutine = /^(jsr|ret)(_w)? /.test(report.events[own[before] ?? -1]?.text ?? "");
        if (to <= from && !isSubroutine) loopsOf(frame).set(to, Math.max(from, loopsOf(frame).get(to) ?? 0));
      });
    });
    for (const [frame, own] of steps.entries()) this.#countRounds(own, loopsOf(frame));
  }

  /** @param {number | undefined} index */
  #offset(index) {
    return this.#report.events[index ?? -1]?.offset ?? 0;
  }

  /**
   * @param {number[]} steps Of one frame.
   * @param {Map<number, number>} loops The last offset of the loop that starts at each.
   */
  #countRounds(steps, loops) {
    /** @type {LoopRun[]} */
    let open = [];
    for (const index of steps) {
      const offset = this.#offset(index);
      open = open.filter(({ start, end }) => start <= offset && offset <= end);
      const end = loops.get(offset);
      if (end !== undefined && open.at(-1)?.start !== offset) open.push({ start: offset, end, rounds: [] });
      const innermost = open.at(-1);
      if (end !== undefined) innermost?.rounds.push(index);
      if (innermost) this.loopAt.set(index, innermost);
    }
  }

  /** @param {number} index */
  depthAt(index) {
    return this.depths[this.#report.events[index]?.frame ?? -1] ?? -1;
  }

  /**
   * The last event of a frame, up to an index.
   * @param {number} frame
   * @param {number} index
   */
  latest(frame, index) {
    return this.#report.events[this.eventsOf[frame]?.findLast((own) => own <= index) ?? -1];
  }

  /**
   * The frames after an event, newest first.
   * @param {number} index
   */
  stackAt(index) {
    const stack = [];
    for (let id = this.#report.events[index]?.frame ?? null; id !== null; id = this.#report.frames[id]?.parent ?? null)
      stack.push(id);
    return stack;
  }

  /**
   * The innermost loop that is running at an event, in its own frame or in a caller.
   * @param {number} index
   */
  loopAround(index) {
    const isStep = (/** @type {number} */ own) => own <= index && this.#report.events[own]?.kind === "step";
    const running = this.stackAt(index).map((id) => this.loopAt.get(this.eventsOf[id]?.findLast(isStep) ?? -1));
    return running.find(Boolean);
  }

  /**
   * The first loop that the event's frame gets to from there on, or else the one around the event, or any later one.
   * @param {number} index
   */
  loopFrom(index) {
    const first = (/** @type {number[]} */ events) =>
      this.loopAt.get(events.find((later) => later >= index && this.loopAt.has(later)) ?? -1);
    const own = this.eventsOf[this.#report.events[index]?.frame ?? -1] ?? [];
    return first(own) ?? this.loopAround(index) ?? first([...this.#report.events.keys()]);
  }
}
