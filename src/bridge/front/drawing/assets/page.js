// One state decides the picture, the pane and the switches. It is kept in the browser's history, so Back restores all three.

const askedNodes = data.figure.nodes.filter((node) => node.asked);
const OPENING = {
  switches: { resolved: true, dispatch: true, possible: true, tests: true, every: false },
  toggled: {},
  chosen: askedNodes.length === 1 ? askedNodes[0].id : null,
  toward: null,
  fit: false,
};
const switchBoxes = [...element("switches").querySelectorAll("input")];
let state;
let scene;

function render() {
  const graph = visibleGraph(state.switches);
  const trees = columnsOf(graph, rowsThatFit());
  const columns = trees.map((top) => rowsOf(top, openedFor(top)));
  const rows = columns.flat();
  const boxOf = new Map(rows.filter((row) => !row.heading).flatMap((row) => row.members.map((node) => [node.id, row])));
  const chosen = rows.find((row) => row.key === state.chosen && !row.heading);
  scene = { rows, chosen, groups: groupsIn(trees.flat()), size: place(columns), arrows: arrowsBetween(boxOf, graph.edges) };
  const drawn = drawPicture(scene, chosen, { every: state.switches.every, fit: state.fit });
  showPane(chosen, scene.arrows, state.toward, choose);
  for (const box of switchBoxes) box.checked = state.switches[box.name];
  element("fit").setAttribute("aria-pressed", state.fit);
  const hidden = nodes.size - graph.nodes.length;
  element("counts").textContent = [
    counted(graph.nodes.length, data.files ? "file" : "symbol") + (hidden ? `, ${hidden} hidden` : ""),
    drawn < scene.arrows.length ? `the main ${drawn} of ${scene.arrows.length} arrows; select a box for its own` : counted(drawn, "arrow"),
  ].join(" · ");
}

// What is chosen has a box, whatever the window's size.
function openedFor(top) {
  return { ...state.toggled, ...Object.fromEntries(groupsAround(top, state.chosen).map((key) => [key, true])), [state.chosen]: false };
}

function change(changes) {
  state = { ...state, ...changes };
  history.pushState(state, "");
  render();
}

function choose(key, toward = scene.chosen?.node?.id) {
  const isHidden = nodes.has(key) && !visibleGraph(state.switches).nodes.includes(nodes.get(key));
  const switches = isHidden ? { ...OPENING.switches, every: state.switches.every } : state.switches;
  // What is open stays open, so that boxes do not move under the pointer.
  const open = scene.rows.filter((row) => row.heading && !row.open).map((row) => [row.key, true]);
  change({ chosen: key, toward, switches, toggled: { ...state.toggled, ...Object.fromEntries(open) } });
  scene.chosen?.box.focus({ preventScroll: true });
  scene.chosen?.box.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function toggle(row) {
  const holdsChosen = row.key === state.chosen || row.members.some((node) => node.id === state.chosen);
  const chosen = !holdsChosen ? state.chosen : row.heading ? row.key : row.children[0].key;
  change({ toggled: { ...state.toggled, [row.key]: !row.heading }, chosen });
  (holdsChosen ? scene.chosen : scene.rows.find((one) => one.key === row.key))?.box.focus();
}

// Every group in the chosen one opens too.
function openWhole() {
  if (!scene.chosen?.children) return;
  const opening = groupsIn([scene.chosen]).map((item) => [item.key, true]);
  change({ toggled: { ...state.toggled, ...Object.fromEntries(opening) }, chosen: null });
}

function travel(key) {
  const here = scene.chosen;
  const boxes = scene.rows.filter((row) => !row.heading);
  if (!here) return boxes.find((row) => row.members.some((node) => node.asked));
  if (key === "ArrowUp" || key === "ArrowDown") {
    const column = boxes.filter((row) => row.column === here.column);
    return column[column.indexOf(here) + (key === "ArrowUp" ? -1 : 1)];
  }
  const [own, other, way] = key === "ArrowLeft" ? ["to", "from", -1] : ["from", "to", 1];
  const ends = scene.arrows.filter((arrow) => arrow[own] === here && arrow[other] !== here).map((arrow) => arrow[other]);
  return best(ends, (row) => 1e6 * (Math.sign(row.column - here.column) === way) + 1e5 * (row.key === state.toward) - Math.abs(row.y - here.y));
}

function restore() {
  state = history.state ?? OPENING;
  render();
  const middle = scene.rows.filter((row) => row.members.some((node) => node.asked));
  (scene.chosen ?? middle[middle.length >> 1])?.box.scrollIntoView({ block: "nearest", inline: "center" });
}

const find = (text) => showMatches(text, scene.groups, findAndChoose);

function findAndChoose(key) {
  find("");
  choose(key);
}

const toggleFit = () => change({ fit: !state.fit });

element("boxes").onclick = (event) => {
  const row = scene.rows.find((one) => one.box.contains(event.target));
  if (!row) return;
  if (row.heading || event.target.matches(".opener") || (row.children && row === scene.chosen)) toggle(row);
  else choose(row.key);
};
element("switches").onchange = ({ target }) => change({ switches: { ...state.switches, [target.name]: target.checked } });
element("fit").onclick = toggleFit;
element("open").onclick = openWhole;
element("search").oninput = ({ target }) => find(target.value.trim());
element("finder").onkeydown = (event) => {
  event.stopPropagation();
  const stops = [element("search"), ...element("found").querySelectorAll("button")];
  const at = stops.indexOf(event.target);
  if (event.key === "Escape") find("");
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if (event.key === "ArrowDown" || event.key === "ArrowUp") stops[at + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
  else return;
  event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") element("search").select();
  else if (event.key === "f") toggleFit();
  else if (event.key === "o") openWhole();
  else if (event.key === "Escape") change({ chosen: null });
  else if (event.key.startsWith("Arrow") && event.target !== element("source")) {
    const row = travel(event.key);
    if (row) choose(row.key);
  } else return;
  event.preventDefault();
};
element("warnings").append(
  ...data.warnings.map((text) => make("div", "warning", text)),
  ...data.notes.map((text) => make("div", "note", `Note: ${text}`)),
);
showLists(choose);
for (const event of ["popstate", "pageshow", "resize"]) addEventListener(event, restore);
restore();
