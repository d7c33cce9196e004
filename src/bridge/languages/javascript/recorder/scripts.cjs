// Turns the functions that V8 saw run into places in the tree's files, through source maps.
"use strict";

const { readFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { dirname, isAbsolute, resolve, sep } = require("node:path");
const { fileURLToPath } = require("node:url");
const { parse } = JSON;

const PLAIN = /\.[cm]?[jt]sx?$/;
const JEST_WRAPPER = /^\(\{"Object\.<anonymous>":function\([^)]*\)\{/;

const whole = (path) => [path, 0, 0, ""];

/** A file in which functions cannot be placed counts as a whole, like data. `isOpen`: even the file is unknown. */
function placesOf(scripts, read, recorder, sourceOf) {
  const places = [];
  const loaded = new Set();
  let isOpen = false;
  for (const script of scripts) {
    const file = fileOf(script.url);
    const ran = script.functions.filter((one) => one.ranges[0].count);
    if (!file || !ran.length) continue;
    const path = recorder.pathOf(file);
    if (!path && !(file.startsWith(recorder.root + sep) && !/[\\/](node_modules|\.yarn)[\\/]/.test(file))) continue;
    const source = sourceOf(script);
    const map = source && mapOf(source, file);
    // Built code stands for the files that it was built from.
    const origins = (map?.sources ?? []).map((name) => recorder.pathOf(name)).filter((one) => one && one !== path);
    places.push(...origins.map(whole));
    if (path) {
      const points = source && PLAIN.test(script.url) && pointsIn(script, ran, source, map, file);
      places.push(...(points ? [[path, 1, 0, "<module>"], ...points.map((one) => [path, ...one])] : [whole(path)]));
      loaded.add(path);
    } else if (!origins.length) {
      isOpen = true;
    }
  }
  places.push(...[...read].filter((path) => !loaded.has(path)).map(whole));
  return { places, isOpen };
}

function fileOf(url) {
  const name = url.replace(/\?.*/, "");
  return name.startsWith("file://") ? fileURLToPath(name) : isAbsolute(name) ? resolve(name) : "";
}

function mapOf({ sourceMapURL: url }, file) {
  if (!url) return undefined;
  try {
    const isInline = url.startsWith("data:");
    const home = isInline ? file : resolve(dirname(file), url);
    const map = parse(isInline ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64") : readFileSync(home));
    const located = (name) => (name.startsWith("file:") ? fileOf(name) : resolve(dirname(home), map.sourceRoot || "", name));
    return { ...map, sources: map.sources.map((name) => located(name ?? "")) };
  } catch {
    return undefined;
  }
}

/** A line, a column and a name for a few points in each function. Undefined where the text cannot be traced back. */
function pointsIn(script, ran, source, map, file) {
  const original = readFileSync(file, "utf8").replace(/^\uFEFF/, "");
  const back = unchanged(source.text, original) ?? (map && mapped(source, map, original));
  if (!back) return undefined;
  const spans = script.functions.map((one) => one.ranges[0]);
  const points = [];
  for (const { functionName, ranges } of ran) {
    const [range] = ranges;
    const isTopLevel = range.startOffset < wrapperLength(source) || range.endOffset - range.startOffset >= source.text.length;
    if (isTopLevel) continue;
    const own = ownSpans(range, spans);
    for (const offset of samples(own)) {
      const found = back(offset);
      const isOwn = found && own.some(([start, end]) => start <= found.offset && found.offset < end);
      if (isOwn) points.push([found.line + 1, found.column + 1, functionName]);
    }
  }
  return points;
}

function unchanged(text, original) {
  const start = text.indexOf(original);
  if (start < 0) return undefined;
  const lines = new Lines(original);
  return (offset) => (start <= offset && offset < start + original.length ? { ...lines.at(offset - start), offset } : null);
}

function mapped(source, map, original) {
  const content = map.sourcesContent?.[0]?.replace(/^\uFEFF/, "");
  if (map.sources.length !== 1 || (content ?? original) !== original) return undefined;
  const entries = new SourceMap(map);
  if (!entries.findEntry(source.text.length, 0).originalLine && original.trim().includes("\n")) return undefined;
  const lines = new Lines(source.text);
  const shift = wrapperLength(source);
  return (offset) => {
    const { line, column } = lines.at(offset);
    const entry = entries.findEntry(line, line ? column : column - shift);
    if (entry.originalLine === undefined) return null;
    const start = lines.starts[entry.generatedLine] + entry.generatedColumn + (entry.generatedLine ? 0 : shift);
    return { line: entry.originalLine, column: entry.originalColumn, offset: start };
  };
}

/** Of what a runner puts before the first line. A source map does not know of it. */
function wrapperLength(source) {
  return JEST_WRAPPER.exec(source.text)?.[0].length ?? Math.max(-source.startColumn, 0);
}

/** A function's text less the functions in it. */
function ownSpans(range, all) {
  const isInner = (one) => range.startOffset <= one.startOffset && one.endOffset <= range.endOffset;
  const length = (one) => one.endOffset - one.startOffset;
  const inner = all.filter((one) => isInner(one) && length(one) < length(range));
  const spans = [];
  let start = range.startOffset;
  for (const one of inner.sort((a, b) => a.startOffset - b.startOffset)) {
    if (start < one.startOffset) spans.push([start, one.startOffset]);
    start = Math.max(start, one.endOffset);
  }
  return start < range.endOffset ? [...spans, [start, range.endOffset]] : spans;
}

/** Several, since a compiler adds code that its map leaves out. */
function samples(spans) {
  const [first, last] = [spans[0], spans.at(-1)];
  return first ? [first[0], (first[0] + first[1]) >> 1, first[1] - 1, (last[0] + last[1]) >> 1, last[1] - 1] : [];
}

class Lines {
  constructor(text) {
    this.starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length)];
  }

  /** Both count from 0. */
  at(offset) {
    let [low, high] = [0, this.starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return { line: low, column: offset - this.starts[low] };
  }
}

module.exports = { placesOf };
