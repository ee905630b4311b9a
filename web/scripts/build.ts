// Builds the static page into `dist/`. With `--debug` the module is not optimised, which is quicker to rebuild.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

import { build } from "esbuild";

import { DIST, ROOT } from "./site.ts";

const TARGET = "wasm32-unknown-unknown";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function requireTarget(): void {
  const rustc = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { cwd: ROOT, encoding: "utf8" });
  if (rustc.error) fail("The playground needs Rust, and `rustc` is not on the PATH.");
  if (existsSync(rustc.stdout.trim())) return;
  if (spawnSync("rustup", ["target", "add", TARGET], { cwd: ROOT, stdio: "inherit" }).status !== 0) {
    fail(`The playground needs Rust's target ${TARGET}, and rustup could not add it.`);
  }
}

/** Gives the path of the module. */
function compile(isDebug: boolean): string {
  const folder = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
  const options = ["--locked", "--target", TARGET, "--target-dir", folder, ...(isDebug ? [] : ["--release"])];
  if (spawnSync("cargo", ["build", ...options], { cwd: ROOT, stdio: "inherit" }).status !== 0) fail("cargo failed.");
  return join(folder, TARGET, isDebug ? "debug" : "release", "ways_playground.wasm");
}

requireTarget();
const isDebug = process.argv.includes("--debug");
const module = readFileSync(compile(isDebug));
rmSync(DIST, { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: ["main.ts", "worker.ts", "style.css", "index.html", "icon.svg"].map((file) => `page/${file}`),
  loader: { ".html": "copy", ".svg": "copy", ".ways": "text" },
  outdir: DIST,
  bundle: true,
  minify: true,
  target: "es2023",
});

// Brotli saves a quarter over gzip, but many static hosts lack it. So the page unpacks the module itself.
const params = { [constants.BROTLI_PARAM_QUALITY]: isDebug ? 1 : 11, [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(join(DIST, "core.bin"), brotliCompressSync(module, { params }));
