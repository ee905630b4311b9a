// What the page asks of the core, and what it hears back. `crate/lib.rs` is the other side.

/** All that the user has written. Each param is a name and an expression. */
export interface Work {
  form: "ways" | "toml";
  spec: string;
  input: string;
  params: [string, string][];
}

/** A stretch of the spec, in UTF-16 units. */
export interface Range {
  from: number;
  to: number;
}

export interface Label {
  file: string;
  line: number;
  column: number;
  text: string;
  quoted: string;
  /** Null where the label is in the input or in a param. */
  range: Range | null;
}

export interface Repair {
  title: string;
  changes: (Range & { insert: string })[];
}

export interface Report {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  labels: Label[];
  repairs: Repair[];
}

export interface Outline {
  /** Each name, with its value in the spec. */
  params: [string, string][];
  readsInput: boolean;
  hasCases: boolean;
  exampleLines: number[];
}

export type Highlight = [from: number, to: number, kind: string];

export interface Analysis {
  highlights: Highlight[];
  reports: Report[];
  /** Null where the spec has a mistake. */
  outline: Outline | null;
}

export interface Example {
  name: string;
  title: string;
  text: string;
}

/** The path of each walker. A cell is its coordinates. */
export type Sample = { cells: string[][] }[];

/** The arguments and the value of each kind of task. */
interface Tasks {
  examples: [object, Example[]];
  example: [{ name: string }, Work];
  analyze: [object, Analysis];
  complete: [{ offset: number }, { label: string; kind: string; detail: string }[]];
  hover: [{ offset: number }, { range: Range; text: string } | null];
  format: [object, string];
  toggle: [{ case: number; cell: string }, string];
  run: [object, { isCut: boolean }];
  test: [{ line: number }, true];
  generate: [{ seed: number }, string];
  explain: [object, string];
  show: [{ case: number }, string];
  sample: [{ case: number; seed: number }, Sample[]];
  sequence: [{ name: string; first: number; last: number }, { isCut: boolean }];
  guess: [{ name: string; first: number }, string];
}

export type Kind = keyof Tasks;
export type Task<K extends Kind = Kind> = { kind: K } & Tasks[K][0];
export type Value<K extends Kind> = Tasks[K][1];

export interface Request<K extends Kind = Kind> {
  task: Task<K>;
  work?: Work;
}

/** What is heard while a task goes on. */
export type Update =
  | { kind: "progress"; text: string; share: number | null; cause: string | null }
  | { kind: "line"; text: string }
  | { kind: "note"; text: string }
  | { kind: "warning"; report: Report };

/** How a task ends. Its value is null if there are reports, which are errors. */
export type Outcome<K extends Kind = Kind> =
  { kind: "done"; value: Value<K> | null; reports: Report[] } | { kind: "crashed"; text: string };
