// The construction of the graph, step by step: the frame after each step, and the graph so far.

class Stepper {
  steps = new ListPane("steps", "Steps", 0.75);
  frame = new Pane("frame", "What the builder holds", 1.2);
  built = new ListPane("built", "The graph so far", 1.3);
  #counter = new Counter("Step", (index) => this.go(index));
  #construction;
  #arrive;

  /**
   * @param {Construction} construction
   * @param {(step: Step, made: Line[]) => void} arrive
   */
  constructor(construction, arrive) {
    this.#construction = construction;
    this.#arrive = arrive;
    this.steps.show(
      construction.steps.map(({ kind, offset, text }) => ({
        label: `@${offset}`,
        text,
        style: kind === "bytecode" ? "" : "added",
      })),
    );
    this.steps.onClick = (index) => this.go(index);
    this.controls = [
      button("Back", "←", () => this.move(-1)),
      button("Forward", "→", () => this.move(1)),
      this.#counter.root,
    ];
  }

  /** @param {number} by */
  move(by) {
    this.go(this.steps.current + by);
  }

  /** @param {number} wanted */
  go(wanted) {
    const { steps, graph } = this.#construction;
    const index = clamp(wanted, steps);
    const step = steps[index];
    if (!step) return;
    this.steps.current = index;
    this.steps.reveal(index);
    this.#counter.show(index, steps.length);
    this.#drawFrame(step, steps.slice(0, index));
    const lines = graph.filter((line) => line.step <= index);
    this.built.current = -1;
    this.built.isLit = (_, row) => lines[row]?.step === index;
    this.built.onClick = (row) => this.go(lines[row]?.step ?? index);
    this.built.show(lines);
    const newest = lines.reduce((most, line) => Math.max(most, line.step), 0);
    this.built.reveal(lines.findIndex((line) => line.step === newest));
    this.#arrive(step, lines.filter(this.built.isLit));
  }

  /**
   * @param {Step} step
   * @param {Step[]} earlier
   */
  #drawFrame(step, earlier) {
    const before = new Map(earlier.flatMap(({ slots }) => slots.map((slot) => [slot.slot, slot])));
    const now = new Map([...before, ...step.slots.map((slot) => /** @type {const} */ ([slot.slot, slot]))]);
    const locals = [...now.values()]
      .sort((a, b) => a.slot - b.slot)
      .map(({ slot, variable, value, is_live }) =>
        slotBox(value && !is_live ? `${variable}, dead` : variable, value ?? undefined, {
          changed: value !== null && value !== before.get(slot)?.value,
          cold: !is_live,
        }),
      );
    const stack = step.stack.map(({ register, copies, value }, depth) =>
      slotBox(copies ? `${register} is ${copies}` : register, value, {
        changed: value !== earlier.at(-1)?.stack[depth]?.value,
      }),
    );
    this.frame.scroller.replaceChildren(
      element(
        "div",
        "frame",
        element("b", "", `@${step.offset} ${step.text}`),
        element("span", "cold", `  in ${step.block}`),
        slotRow("locals", locals),
        slotRow("stack", stack),
        ...step.reasons.map((reason) => element("p", "note", reason)),
      ),
    );
  }
}
