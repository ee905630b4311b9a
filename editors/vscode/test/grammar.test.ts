// Runs the grammar in VS Code's own tokenizer. WAYS_REPOSITORY names the checkout, if this folder is a copy.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, type IOnigLib, type IRawGrammar, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = "syntaxes/ways.tmLanguage.json";
const repository = process.env.WAYS_REPOSITORY ?? "../..";

const engine = readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const onigLib: Promise<IOnigLib> = loadWASM(engine).then(() => ({
  createOnigScanner: (patterns): OnigScanner => new OnigScanner(patterns),
  createOnigString: (text): OnigString => new OnigString(text),
}));
const raw = parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR);
const loadGrammar = (): Promise<IRawGrammar> => Promise.resolve(raw);
const loaded = new Registry({ onigLib, loadGrammar }).loadGrammar("source.ways");

/** Each token that is not blank, with its innermost scope. */
async function tokens(text: string): Promise<[string, string][]> {
  const grammar = await loaded;
  assert.ok(grammar);
  let stack = INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens
      .map((it): [string, string] => [line.slice(it.startIndex, it.endIndex).trim(), it.scopes.at(-1) ?? ""])
      .filter(([written]) => written !== "");
  });
}

async function assertScope(text: string, token: string, scope: string): Promise<void> {
  const found = (await tokens(text)).find(([written]) => written === token);
  assert.ok(found?.[1].startsWith(scope), `${token} in ${text} is ${String(found)}`);
}

/** The words in quotes between two marks in a file of the repository. */
function quotedWords(file: string, from: string, to: string): string[] {
  const part = readFileSync(join(repository, file), "utf8").split(from)[1]?.split(to)[0] ?? "";
  const words = [...part.matchAll(/(?:^|[ (])"([a-z_ ]+)"/gm)].map((match) => match[1] ?? "");
  assert.ok(words.length > 20, `${file} has no list after ${from}`);
  return words;
}

void test("each kind of token has its scope", async () => {
  const cases: [string, string, string][] = [
    ["grid x in 0..1_000  # wide", "1_000", "constant.numeric"],
    ["grid x in 0..1_000  # wide", "..", "keyword.operator"],
    ["grid x in 0..1_000  # wide", "# wide", "comment"],
    ["block where a == '#'", "#", "string.quoted.single"],
    ['map a """\n  #.\n  end\n  """', "#.", "string.quoted.triple"],
    ['map a """\n  #.\n  end\n  """', "end", "string.quoted.triple"],
    ['print "ways: {count}"', "count", "support.constant"],
    ['print 1,\n  "{count}"', "count", "support.constant"],
    ['print count\nexample gives "{a}"', "{a}", "string.quoted.double"],
    ["read walls: K cells", "cells", "storage.type"],
    ["read N\nblock cells", "cells", "variable"],
    ["let 길이 = end", "end", "variable"],
    ["let 길이 = end", "길이", "variable"],
    ["keep abs(x) < 2", "abs", "entity.name.function"],
    ["may visit a in order", "in order", "keyword"],
  ];
  for (const [text, token, scope] of cases) {
    await assertScope(text, token, scope);
  }
});

void test("it knows every word that the parser and the checker know", async () => {
  for (const opening of quotedWords("src/syntax/words.rs", "const STATEMENTS", "\n];")) {
    await assertScope(`${opening} 1`, opening, "keyword.other.statement");
  }
  for (const word of quotedWords("src/syntax/words.rs", "const RESERVED", "\n];")) {
    await assertScope(`let a = ${word}`, word, ["true", "false"].includes(word) ? "constant" : "keyword");
  }
  for (const name of quotedWords("src/check/builtins.rs", "const NAMES", "\n];")) {
    await assertScope(`let a = ${name}`, name, "support.constant");
  }
});

void test("no built-in spec leaves a text open, or has anything invalid", async () => {
  const specs = readdirSync(join(repository, "specs"), { recursive: true, encoding: "utf8" });
  const names = specs.filter((name) => name.endsWith(".ways"));
  assert.ok(names.length > 100);
  for (const name of names) {
    const all = await tokens(`${readFileSync(join(repository, "specs", name), "utf8")}closed`);
    assert.deepEqual(all.at(-1), ["closed", "keyword.other.statement.ways"], name);
    assert.ok(all.every(([, scope]) => !scope.startsWith("invalid")), name);
  }
});
