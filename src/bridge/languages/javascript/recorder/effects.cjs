// What a test file does besides running code: it reads files, lists folders and starts processes.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const inspector = require("node:inspector");
const { syncBuiltinESMExports } = require("node:module");
const { fileURLToPath } = require("node:url");
const threads = require("node:worker_threads");

const READS = ["readFile", "readFileSync", "open", "openSync", "createReadStream", "copyFile", "copyFileSync"];
const LISTS = ["readdir", "readdirSync", "opendir", "opendirSync"];
const SPAWNS = ["spawnSync", "execSync", "execFileSync"];

/** A proxy leaves a function its name, its length and its other members. */
function before(recorder, owner, name, notice) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply(target, receiver, values) {
      recorder.guarded(notice, ...values);
      return Reflect.apply(target, receiver, values);
    },
    construct(target, values, kind) {
      recorder.guarded(notice, ...values);
      return Reflect.construct(target, values, kind);
    },
  });
}

function watchEffects(recorder) {
  const noting = (isFolder) => (file) => {
    if (!recorder.current) return;
    const name = file?.protocol === "file:" ? fileURLToPath(file.href) : Buffer.isBuffer(file) ? String(file) : file;
    const path = typeof name === "string" && recorder.pathOf(name, { isFolder });
    if (path) recorder.current.read.add(path);
  };
  // A loader starts esbuild only to compile.
  const spawned = (program) => {
    if (recorder.current && !/[\\/]@?esbuild[\\/]/.test(program)) recorder.current.isOpen = true;
  };
  for (const owner of [fs, fs.promises]) {
    for (const name of READS) before(recorder, owner, name, noting(false));
    for (const name of LISTS) before(recorder, owner, name, noting(true));
  }
  for (const name of SPAWNS) before(recorder, childProcess, name, spawned);
  // All that do not wait go through this.
  before(recorder, childProcess.ChildProcess.prototype, "spawn", (options) => spawned(options.file));
  before(recorder, threads, "Worker", spawned);
  before(recorder, inspector.Session.prototype, "post", (method) => {
    if (method === "Profiler.startPreciseCoverage") recorder.giveWay();
  });
  syncBuiltinESMExports();
}

module.exports = { before, watchEffects };
