// How each runner shows that a test file starts and ends, and whether all of it passed.
"use strict";

const { readFileSync } = require("node:fs");
const Module = require("node:module");
const vm = require("node:vm");
const { isMainThread } = require("node:worker_threads");
const { before } = require("./effects.cjs");

const JEST_FRAMEWORK = /[\\/](jest-circus[\\/](build[\\/])?runner|jest-jasmine2[\\/]build[\\/]index)\.js$/;
const NODE_FILTERS = /--test-(name-pattern|skip-pattern|only)/;
// Such a test starts and may stop part of the way, and its process still succeeds.
const ENDS_EARLY = /\btodo\s*[:(]|\b(?!(it|test|describe|suite)\.)\w+\.skip\(/;

/** Jest hands each file to the function that its test framework exports. */
function followJest(recorder) {
  const recording = (framework) =>
    async function (globalConfig, ...rest) {
      const [, , , file] = rest;
      let passed = false;
      recorder.guarded(() => recorder.begin());
      try {
        const result = await framework(globalConfig, ...rest);
        passed = !(result.numFailingTests || result.testExecError || globalConfig.testNamePattern);
        return result;
      } finally {
        recorder.guarded(() => recorder.end(file, passed));
      }
    };
  const wrap = (module) => {
    if (typeof module.exports === "function") module.exports = recording(module.exports);
    else module.exports = { __esModule: true, ...module.exports, default: recording(module.exports.default) };
  };
  Module.prototype.load = new Proxy(Module.prototype.load, {
    apply(load, module, values) {
      const result = Reflect.apply(load, module, values);
      if (JEST_FRAMEWORK.test(values[0])) recorder.guarded(wrap, module);
      return result;
    },
  });
}

/** Vitest runs each module through `vm`, and its worker reports to the main process through the state's `rpc`. */
function followVitest(recorder) {
  const followed = new WeakSet();
  const loading = (state, text, options) => {
    if (!state?.rpc) return;
    if (!followed.has(state.rpc)) followed.add((state.rpc = listening(recorder, state)));
    recorder.begin();
    recorder.compiling(text, options);
  };
  before(recorder, vm, "runInThisContext", (text, options) => loading(globalThis.__vitest_worker__, text, options));
  before(recorder, vm, "runInContext", (text, context, options) => loading(context?.__vitest_worker__, text, options));
}

function listening(recorder, state) {
  let running = [];
  const heard = {
    onCollected: (files) => (running = files),
    onTaskUpdate() {
      const [file] = running;
      if (!["pass", "fail", "skip"].includes(file?.result?.state)) return;
      running = [];
      const { config } = state;
      const isShared = [config, config.poolOptions?.[config.pool]].some((one) => one?.isolate === false);
      const isWhole = !(isShared || config.testNamePattern || config.tagsFilter?.length || leftMidway(file));
      recorder.end(file.filepath, file.result.state === "pass" && isWhole);
    },
  };
  return new Proxy(state.rpc, {
    get(rpc, name) {
      if (!Object.hasOwn(heard, name)) return rpc[name];
      return (...values) => {
        recorder.guarded(heard[name], ...values);
        return rpc[name](...values);
      };
    },
  });
}

/** A test that skipped itself has started, and so looks as if it had run. */
function leftMidway(task) {
  return task.tasks ? task.tasks.some(leftMidway) : Boolean(task.pending || task.result?.pending);
}

/** Each file has a process of its own. */
function followNode(recorder) {
  const [, file] = process.argv;
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
  if (!isMainThread || !file || file.includes("node_modules") || (!isChild && process.execArgv.includes("--test"))) return;
  if (!recorder.pathOf(file)) return;
  const text = readFileSync(file, "utf8");
  if (!(isChild || text.includes("node:test"))) return;
  const isPartial = NODE_FILTERS.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`) || ENDS_EARLY.test(text);
  recorder.begin();
  process.on("exit", (code) => {
    const hasTests = process.moduleLoadList.some((name) => name.includes("test_runner/harness"));
    if (hasTests) recorder.guarded(() => recorder.end(file, !(code || process.exitCode || isPartial)));
  });
}

module.exports = [followJest, followVitest, followNode];
