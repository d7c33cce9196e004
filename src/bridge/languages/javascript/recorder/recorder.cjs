// Takes V8's coverage of one test file at a time, and writes it as a `JournalEntry` of `index/recordings/journals.py`.
"use strict";

const inspector = require("node:inspector");
// Bound now, since tests mock these.
const { appendFileSync, readFileSync, realpathSync } = require("node:fs");
const { isAbsolute, join, relative, resolve, sep } = require("node:path");
const { pathToFileURL } = require("node:url");
const { threadId } = require("node:worker_threads");
const { placesOf } = require("./scripts.cjs");
const { parse, stringify } = JSON;
const { post } = inspector.Session.prototype;
const cwd = process.cwd.bind(process);

const MEASURED_ALREADY = "a test file was not recorded, since the command takes V8's coverage itself";

class Recorder {
  #folder;
  #journal;
  #head = { recorder: "node", started: Date.now() / 1000, is_isolated: true };
  #numbers = new Map();
  #parts = 0;
  #tree;
  #session;
  #isMeasured = Boolean(process.env.NODE_V8_COVERAGE);
  /** What the running test file has done besides running code. */
  current = null;

  constructor(folder) {
    this.#folder = folder;
    this.#journal = join(folder, `${process.pid}-${threadId}-${process.hrtime.bigint()}.journal`);
  }

  get root() {
    return this.#listed().root;
  }

  /** The path of a file or a folder in the tree, or "" for any other. A folder's ends with a slash. */
  pathOf(name, { isFolder = false } = {}) {
    const { root, paths } = this.#listed();
    const inTree = (absolute) => {
      const path = relative(root, absolute).split(sep).join("/") + (isFolder ? "/" : "");
      return paths.has(path) ? path : "";
    };
    const absolute = resolve(cwd(), name);
    try {
      return inTree(absolute) || (absolute.includes("node_modules") ? "" : inTree(realpathSync.native(absolute)));
    } catch {
      return "";
    }
  }

  begin() {
    if (this.current) return;
    this.current = { read: new Set(), sources: new Map(), isOpen: false };
    if (this.#isMeasured) return;
    this.#session = new inspector.Session();
    this.#session.connect();
    this.#ask("Profiler.enable");
    this.#ask("Profiler.startPreciseCoverage", { callCount: true, detailed: false });
  }

  end(file, passed) {
    const current = this.current;
    this.current = null;
    if (!current) return;
    if (!this.#session) return this.#write({ problem: MEASURED_ALREADY }, []);
    try {
      const scripts = this.#ask("Profiler.takePreciseCoverage").result;
      const { places, isOpen } = placesOf(scripts, current.read, this, this.#sources(current.sources));
      const unit = this.pathOf(file);
      const test = { unit, declared: unit, passed };
      if (unit) this.#write({ part: ++this.#parts, is_open: isOpen || current.isOpen, test }, places);
    } finally {
      this.#stop();
    }
  }

  /** For a runner that shows what it compiles. */
  compiling(text, { filename = "", columnOffset = 0 } = {}) {
    const url = isAbsolute(filename) ? pathToFileURL(filename).href : filename;
    const { sources } = this.current;
    const sourceMapURL = /^\/\/# sourceMappingURL=(\S+)/.exec(text.slice(text.lastIndexOf("//# sourceMappingURL=")))?.[1];
    // Two texts under one name, as of a mock, can only be told apart by the debugger.
    const isClear = !sources.has(url) || sources.get(url)?.text === text;
    sources.set(url, isClear ? { text, sourceMapURL, startColumn: columnOffset } : undefined);
  }

  /** V8 has one set of counters, and taking them resets them. The user's own coverage comes first. */
  giveWay() {
    this.#isMeasured = true;
    this.#stop();
  }

  guarded(work, ...values) {
    try {
      return work(...values);
    } catch (error) {
      if (this.current) this.current.isOpen = true;
      try {
        this.#write({ problem: `the Node recorder failed: ${error}` }, []);
      } catch {
        // The recording has ended, or its disk is full.
      }
    }
  }

  /** Gives a script's text and where it starts. The debugger is slow to start, so it is the last resort. */
  #sources(known) {
    let parsed;
    return ({ scriptId, url }) => {
      if (known.get(url)) return known.get(url);
      if (!parsed) {
        parsed = new Map();
        this.#session.on("Debugger.scriptParsed", ({ params }) => parsed.set(params.scriptId, params));
        this.#ask("Debugger.enable");
      }
      const about = parsed.get(scriptId);
      return about && { ...about, text: this.#ask("Debugger.getScriptSource", { scriptId }).scriptSource };
    };
  }

  /** Precise coverage keeps all code alive, so it is stopped after each file. */
  #stop() {
    if (!this.#session) return;
    this.#ask("Profiler.stopPreciseCoverage");
    this.#session.disconnect();
    this.#session = undefined;
  }

  /** A session in its own thread replies at once. */
  #ask(method, parameters = {}) {
    let reply;
    post.call(this.#session, method, parameters, (error, result) => (reply = { error, result }));
    if (reply.error) throw reply.error;
    return reply.result;
  }

  #listed() {
    if (!this.#tree) {
      const { root, paths } = parse(readFileSync(join(this.#folder, "tree.json"), "utf8"));
      const folders = paths.map((path) => path.slice(0, path.lastIndexOf("/") + 1) || "/");
      this.#tree = { root, paths: new Set([...paths, ...folders]) };
    }
    return this.#tree;
  }

  #write(entry, ran) {
    const numbers = new Map(this.#numbers);
    const places = [];
    const number = (place) => {
      const key = stringify(place);
      if (!numbers.has(key)) {
        numbers.set(key, numbers.size);
        places.push(place);
      }
      return numbers.get(key);
    };
    appendFileSync(this.#journal, stringify({ ...this.#head, ...entry, ran: ran.map(number), places }) + "\n");
    this.#numbers = numbers;
    this.#head = {};
  }
}

module.exports = { Recorder };
