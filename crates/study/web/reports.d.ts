// What the pages read of the reports, which report.rs of each tool defines.

/** A line of a `ListPane`. */
interface Row {
  label: string;
  text: string;
  note?: string;
  /** A class in page.css. */
  style?: string;
  offsets?: number[];
  /** Indices into the glossary. */
  words?: number[];
}

interface Explanation {
  basis: string;
  refusal: string | null;
  panes: { part: string; title: string; lines: Line[] }[];
  blocks: Block[];
  variables: Variable[];
  decisions: { offset: number; inside: string | null; depth: number; text: string }[];
  history: { milliseconds: number; text: string }[];
  passes: { name: string; meaning: string; changes: Line[] }[];
  construction: Construction;
  glossary: Word[];
  decision_words: number[][];
}

interface Word {
  word: string;
  meaning: string;
}

interface Construction {
  steps: Step[];
  graph: (Line & { step: number })[];
}

interface Step {
  kind: "entry" | "bytecode" | "lock" | "merge" | "loop" | "repeat";
  offset: number;
  text: string;
  block: string;
  stack: { register: string; copies?: string; value: string }[];
  slots: { slot: number; variable: string; value: string | null; is_live: boolean }[];
  reasons: string[];
}

interface Line {
  label: string;
  text: string;
  note?: string;
  offsets: number[];
  cold?: boolean;
  words?: number[];
}

interface Block {
  name: string;
  frequency: number;
  successors: number[];
  offset: number;
  offsets: number[];
  line: number;
}

interface Variable {
  register: string;
  name: string | null;
  remark: string | null;
  values: {
    value: string;
    offset: number;
    role: string;
    cranelift: string[];
    places: { place: string; start: number; end: number }[];
    saved_at: string | null;
    remark: string | null;
  }[];
}

interface Trace {
  methods: {
    name: string;
    instructions: { offset: number; line: number | null; text: string }[];
    source?: { title: string; lines: Line[] };
  }[];
  frames: Frame[];
  events: TraceEvent[];
  stopped_at: number | null;
}

/** One run of a loop, from entering it to leaving it. */
interface LoopRun {
  /** Offsets. */
  start: number;
  end: number;
  /** The event with which each round starts. */
  rounds: number[];
}

interface Frame {
  method: string;
  listing: number | null;
  thread: string;
  parent: number | null;
  returns_to: [string, number] | null;
  overlap: number | null;
  called_by_parent: boolean;
  argument_slots: number;
  max_locals: number;
  max_stack: number;
}

interface TraceEvent {
  kind: "step" | "push" | "pop" | "catch";
  frame: number | null;
  offset: number;
  text: string;
  notes: string[];
  locals: Held[];
  stack: Held[];
}

interface Held {
  slot: number;
  width: number;
  name?: string;
  value: string;
}

/** By tier. */
type Amounts = Record<string, number>;

interface Profile {
  measure: "cpu" | "wall" | "alloc";
  total: number;
  samples: number;
  seconds: number;
  tiers: Amounts;
  methods: ProfileRow[];
  stacks: [caller: number | null, method: number, tier: string, amount: number][];
}

interface ProfileRow {
  method: string;
  name: string;
  kind: "method" | "thread" | "class" | "other";
  own: number;
  total: number;
  tiers: Amounts;
  deoptimisations: number;
  source_title?: string;
  source?: { line: number; own: number; total: number; text: string }[];
  inlined_in?: string | null;
  decisions?: Remark[];
  history?: Remark[];
}

interface Remark {
  line: number | null;
  text: string;
  is_costly: boolean;
}

/** A frame of the flame graph. */
interface Flame {
  caller: Flame | null;
  /** An index into the methods, or -1 at the top. */
  method: number;
  total: number;
  tiers: Amounts;
  callees: Map<number, Flame>;
}
