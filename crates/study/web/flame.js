// A flame graph, with callers above their callees. A frame is as wide as its share, and a click on it zooms in.

/** Frames that are narrower than this share of the graph are not drawn. */
const NARROWEST = 0.001;
const FRAME_HEIGHT = 18;

/**
 * Merges the stacks of one thread, or of all, whatever their tiers.
 * @param {Profile} profile
 * @param {number | null} thread An index into the methods.
 */
function mergeStacks(profile, thread) {
  /** @type {(caller: Flame | null, method: number) => Flame} */
  const flame = (caller, method) => ({ caller, method, total: 0, tiers: {}, callees: new Map() });
  const root = flame(null, -1);
  const totals = profile.stacks.map((stack) => stack[3]);
  for (let index = totals.length - 1; index >= 0; index--) {
    const caller = profile.stacks[index]?.[0] ?? null;
    if (caller !== null) totals[caller] = (totals[caller] ?? 0) + (totals[index] ?? 0);
  }
  /** @type {(Flame | undefined)[]} */
  const merged = [];
  profile.stacks.forEach(([caller, method, tier], index) => {
    const [total, above] = [totals[index] ?? 0, caller === null ? undefined : merged[caller]];
    if (caller === null && (thread ?? method) === method) {
      merged[index] = root;
      root.total += total;
    } else if (above && total > 0) {
      const own = above.callees.get(method) ?? flame(above, method);
      above.callees.set(method, own);
      merged[index] = own;
      own.total += total;
      own.tiers[tier] = (own.tiers[tier] ?? 0) + total;
    }
  });
  return root;
}

/**
 * Largest first.
 * @param {Amounts} tiers
 */
function bySize(tiers) {
  return Object.entries(tiers).sort((left, right) => right[1] - left[1]);
}

class FlameGraph {
  root = element("div", "flames");
  #zoomed;
  #top;
  /** @type {Map<Element, Flame>} */
  #drawn = new Map();
  /** @type {Set<number>} */
  #matches = new Set();
  #chosen = -1;
  /** It never shrinks, so that a zoom moves nothing under the pointer. */
  #rows = 0;

  /**
   * @param {Profile} profile
   * @param {{choose: (flame: Flame) => void, hover: (flame: Flame | undefined) => void}} listener
   */
  constructor(profile, listener) {
    this.profile = profile;
    this.#zoomed = this.#top = mergeStacks(profile, null);
    const flameAt = (/** @type {Event} */ event) => this.#drawn.get(/** @type {Element} */ (event.target));
    this.root.addEventListener("click", (event) => {
      const flame = flameAt(event);
      if (flame) listener.choose(flame);
    });
    this.root.addEventListener("mouseover", (event) => listener.hover(flameAt(event)));
    this.root.addEventListener("mouseleave", () => listener.hover(undefined));
  }

  get total() {
    return this.#top.total;
  }

  /** @param {number | null} thread */
  showThread(thread) {
    this.#top = mergeStacks(this.profile, thread);
    this.zoom([]);
  }

  /**
   * The methods from the top down to a frame.
   * @param {Flame} flame
   */
  path(flame = this.#zoomed) {
    const methods = [];
    for (let at = flame; at.caller; at = at.caller) methods.push(at.method);
    return methods.reverse();
  }

  /** @param {number[]} path */
  zoom(path) {
    this.#zoomed = path.reduce((flame, method) => flame.callees.get(method) ?? flame, this.#top);
    this.#draw();
  }

  /**
   * Lights the frames of these methods, and returns the amount of the stacks that have any.
   * @param {number[]} methods
   */
  light(methods) {
    this.#matches = new Set(methods);
    this.#mark();
    return [...this.#outermost((method) => this.#matches.has(method))].reduce((sum, flame) => sum + flame.total, 0);
  }

  /**
   * Each with the amount of the calls, largest first. Those of a recursion count for its outermost call.
   * @param {number} method
   */
  callersOf(method) {
    /** @type {Map<number, number>} */
    const callers = new Map();
    for (const { caller, total } of this.#outermost((other) => other === method))
      if (caller) callers.set(caller.method, (callers.get(caller.method) ?? 0) + total);
    return [...callers].sort((left, right) => right[1] - left[1]);
  }

  /**
   * The frames of the wanted methods that have none of them above.
   * @param {(method: number) => boolean} isWanted
   */
  *#outermost(isWanted) {
    const pending = [this.#top];
    for (const flame of pending) {
      if (isWanted(flame.method)) yield flame;
      else pending.push(...flame.callees.values());
    }
  }

  /** @param {number} method */
  outline(method) {
    this.#chosen = method;
    this.#mark();
  }

  #mark() {
    for (const [box, { method }] of this.#drawn) {
      box.classList.toggle("match", this.#matches.has(method));
      box.classList.toggle("chosen", method >= 0 && method === this.#chosen);
    }
  }

  #draw() {
    const [boxes, zoomedDepth] = [document.createDocumentFragment(), this.path().length];
    this.#drawn.clear();
    /** @type {(flame: Flame, depth: number, left: number, width: number) => void} */
    const add = (flame, depth, left, width) => {
      const classes = `flame ${bySize(flame.tiers)[0]?.[0] ?? "all"}${depth < zoomedDepth ? " above" : ""}`;
      const box = element("div", classes, this.profile.methods[flame.method]?.name ?? "all");
      box.style.cssText = `top: ${depth * FRAME_HEIGHT}px; left: ${left * 100}%; width: ${width * 100}%`;
      boxes.append(box);
      this.#drawn.set(box, flame);
      this.#rows = Math.max(this.#rows, depth + 1);
    };
    for (let [at, depth] = [this.#zoomed.caller, zoomedDepth - 1]; at; at = at.caller) add(at, depth--, 0, 1);
    const pending = [{ flame: this.#zoomed, depth: zoomedDepth, left: 0 }];
    const widthOf = (/** @type {Flame} */ flame) => flame.total / this.#zoomed.total;
    for (const { flame, depth, left } of pending) {
      add(flame, depth, left, flame === this.#zoomed ? 1 : widthOf(flame));
      let next = left;
      for (const callee of [...flame.callees.values()].sort((one, other) => other.total - one.total)) {
        if (widthOf(callee) >= NARROWEST) pending.push({ flame: callee, depth: depth + 1, left: next });
        next += widthOf(callee);
      }
    }
    this.root.style.height = `${this.#rows * FRAME_HEIGHT}px`;
    this.root.replaceChildren(boxes);
    this.#mark();
  }
}
