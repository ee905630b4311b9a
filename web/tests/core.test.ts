// The core as WebAssembly, under Node: 32-bit addresses, one thread, and a small stack.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliDecompressSync, gzipSync } from "node:zlib";

import { Core } from "../page/core.ts";
import type { Kind, Task, Value, Work } from "../page/protocol.ts";
import { DIST, ROOT } from "../scripts/site.ts";

const module = new WebAssembly.Module(brotliDecompressSync(readFileSync(join(DIST, "core.bin"))));
const core = new Core(module);

function written(spec: string, form: Work["form"] = "ways"): Work {
  return { form, spec, input: "", params: [] };
}

function value<K extends Kind>(task: Task<K>, work?: Work): Value<K> {
  const outcome = core.serve({ task, work }, () => undefined);
  assert.ok(outcome.kind === "done" && outcome.value !== null, `${JSON.stringify(outcome)} for\n${work?.spec}`);
  return outcome.value;
}

/** What a run prints, or else the code of its error, or what is said of its crash. */
function run(spec: string): string {
  const lines: string[] = [];
  const outcome = new Core(module).serve({ task: { kind: "run" }, work: written(spec) }, (update) => {
    if (update.kind === "line") lines.push(update.text);
  });
  return outcome.kind === "crashed" ? outcome.text : (outcome.reports[0]?.code ?? lines.join("\n"));
}

/** Runs the examples that are not marked as large, and counts them. */
function testExamples(work: Work): number {
  const lines = work.spec.split("\n");
  const quick = value({ kind: "analyze" }, work).outline?.exampleLines.filter((line) => lines[line - 2] !== "# large");
  assert.ok(quick, work.spec);
  for (const line of quick) value({ kind: "test", line }, work);
  return quick.length;
}

function builtIn(): Work[] {
  return value({ kind: "examples" }).map(({ name }) => value({ kind: "example", name }));
}

test("the first load is under 2 MB compressed", (context) => {
  const size = readdirSync(DIST).reduce((sum, file) => sum + gzipSync(readFileSync(join(DIST, file))).length, 0);
  context.diagnostic(`${size} bytes with gzip`);
  assert.ok(size < 2_000_000, `${size} bytes`);
});

test("the examples of every built-in spec pass", (context) => {
  const count = builtIn().reduce((sum, work) => sum + testExamples(work), 0);
  context.diagnostic(`${count} examples`);
  assert.ok(count > 500, `${count} examples`);
});

test("the examples of the conformance specs pass", (context) => {
  const folder = join(ROOT, "../tests/conformance");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    /\.(ways|toml)$/.test(file),
  );
  const works = files.map((file) =>
    written(readFileSync(join(folder, file), "utf8"), file.endsWith(".toml") ? "toml" : "ways"),
  );
  const count = works.reduce((sum, work) => sum + testExamples(work), 0);
  context.diagnostic(`${count} examples`);
  assert.ok(count > 100, `${count} examples`);
});

test("sizes past 32 bits give the true answer or a limit", () => {
  assert.equal(run("grid 5_000_000_000 by 2\nmoves right, down"), "5000000000");
  assert.equal(run("grid x in 0..2^32 + 5\nmoves 1\nprint total(steps)"), "4294967301");
  assert.equal(run("grid 2^32 by 2^32\nmoves right, down\nkeep row < 3 and col < 3\nend (2, 2)"), "2");
  assert.equal(run("grid 2 by 2\nmoves right, down\nprint [7, 8, 9][2^32 + 1]"), "ways::index");
  assert.equal(run("grid 2 by 2\nmoves right, down\nprint len([k for k in 1..2^32 + 2])"), "ways::list_size");
});

test("the deepest nesting that the language allows fits the stack", () => {
  assert.equal(run(`grid 2 by 2\nmoves right, down\nprint ${"(1 + ".repeat(190)}count${")".repeat(190)}`), "192");
});

test("a long answer is cut", () => {
  const answer = run("grid 2 by 2\nmoves right, down\nprint k for k in 1..100000");
  assert.match(answer, /\n999\n1000\n…$/);
  assert.equal(run("grid 2 by 2\nmoves right, down\nprint 10 ^ 200000 * count").length, 100_001);
});

test("offsets count units of UTF-16", () => {
  const spec = '# 🙂 길\nlet 길이 = 3\nprint "🙂", 길이, cuont\ngrid 2 by 2\nmoves right';
  const { highlights, reports } = value({ kind: "analyze" }, written(spec));
  const tokens = highlights.map(([from, to]) => spec.slice(from, to));
  assert.deepEqual(tokens.slice(0, 9), ["# 🙂 길", "let", "길이", "=", "3", "print", '"🙂"', ",", "길이"]);
  const from = spec.indexOf("cuont");
  assert.deepEqual(reports[0]?.repairs[0]?.changes, [{ from, to: from + 5, insert: "count" }]);
  assert.deepEqual(value({ kind: "hover", offset: from - 3 }, written(spec))?.range, { from: from - 4, to: from - 2 });
});

test("half a surrogate pair is only a character", () => {
  assert.equal(run("# \ud83d\ngrid 2 by 2\nmoves right, down"), "2");
});
