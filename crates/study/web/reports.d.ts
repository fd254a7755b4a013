// What the pages read of the reports, which src/explain/report.rs and src/trace/report.rs define.

/** A line of a `ListPane`. */
interface Row {
  label: string;
  text: string;
  note?: string;
  /** A class in page.css. */
  style?: string;
  offsets?: number[];
}

interface Explanation {
  basis: string;
  refusal: string | null;
  panes: { part: string; title: string; lines: Line[] }[];
  blocks: Block[];
  variables: Variable[];
  decisions: { offset: number; inside: string | null; depth: number; text: string }[];
  history: { milliseconds: number; text: string }[];
  passes: { name: string; changes: Line[] }[];
}

interface Line {
  label: string;
  text: string;
  note?: string;
  offsets: number[];
  cold?: boolean;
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
  methods: { name: string; instructions: { offset: number; line: number | null; text: string }[] }[];
  frames: Frame[];
  events: TraceEvent[];
  stopped_at: number | null;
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
