// Loaded first by a Node.js server in a repository that is not trusted. The server's plugins would load the
// repository's compiler, and whatever its tsconfig.json names. Here only the server's own packages can be loaded.
const Module = require("node:module");
const path = require("node:path");

const packages = process.env.CODEBRIDGE_NODE_PACKAGES;
const trusted = process.env.CODEBRIDGE_NODE_TRUSTED === "1";
const resolve = Module._resolveFilename;
const isOwn = (file) => file.startsWith(packages + path.sep);
const isCode = (file) => path.isAbsolute(file) && !file.endsWith(".json");
const isSvelte = (request) => request === "svelte" || request.startsWith("svelte/");

Module._resolveFilename = function (request, parent, isMain, options) {
  const own = () => resolve.call(this, request, parent, isMain, { paths: [path.dirname(packages)] });
  let file;
  try {
    file = resolve.call(this, request, parent, isMain, options);
  } catch (error) {
    if (!isSvelte(request)) throw error;
    return own();
  }
  // The Svelte server brings an old compiler of its own, which cannot read today's syntax.
  if (isSvelte(request) && (isOwn(file) || !trusted)) return own();
  if (trusted || isOwn(file) || !isCode(file)) return file;
  throw Object.assign(new Error(`${file} was not loaded, as the repository is not trusted`), { code: "MODULE_NOT_FOUND" });
};

// Svelte's tools write their declarations into the repository's node_modules, so that those can import its Svelte.
// They are kept in our folder instead, and only seem to be there.
const fs = require("node:fs");

const shims = /^.*[\\/]\.svelte2tsx-language-server-files(?=[\\/]|$)/;
const ourShims = process.env.CODEBRIDGE_NODE_SHIMS;
for (const name of ["mkdirSync", "openSync", "readFileSync", "statSync", "writeFileSync"]) {
  const original = fs[name];
  fs[name] = (file, ...rest) => original(typeof file === "string" ? file.replace(shims, () => ourShims) : file, ...rest);
}

// A template is checked as code that imports `vue`, and binds nothing without it. So our copy seems to be installed in
// the last folder that is searched, the top of the disk, where any copy of the project's own goes before it.
const top = /^(?:[A-Za-z]:)?[\\/]node_modules(?=[\\/]?$|[\\/]vue(?:[\\/]|$))/;
const exists = fs.existsSync;

// A worktree's missing node_modules seem to be the main checkout's. Their links to that checkout's own code lead back here.
const borrowed = JSON.parse(process.env.CODEBRIDGE_NODE_BORROWED);
const isIn = (folder, file) => (path.resolve(file) + path.sep).startsWith(folder + path.sep);
const moved = (file, from, to) => path.join(to, path.relative(from, file));
const missingAround = (file) => typeof file === "string" && Object.keys(borrowed.modules).find((own) => isIn(own, file));
const realPath = fs.realpathSync.native;

function lent(file) {
  const own = missingAround(file);
  if (!own) return typeof file === "string" && top.test(file) && !exists(file) ? file.replace(top, () => packages) : file;
  const other = moved(file, own, borrowed.modules[own]);
  const depth = path.relative(own, file).startsWith("@") ? 2 : 1;
  const home = path.join(borrowed.modules[own], ...path.relative(own, file).split(path.sep).slice(0, depth));
  const real = exists(home) ? realPath(home) : home;
  const isSource = isIn(borrowed.main, real) && !real.split(path.sep).includes("node_modules");
  return isSource ? moved(other, home, moved(real, borrowed.main, borrowed.top)) : other;
}

const lending = (original) => Object.assign((file, ...rest) => original(lent(file), ...rest), original);
for (const name of ["readFileSync", "readdirSync", "realpathSync", "statSync"]) fs[name] = lending(fs[name]);
fs.realpathSync.native = lending(fs.realpathSync.native);
