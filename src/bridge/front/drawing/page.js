"use strict";

const element = (id) => document.getElementById(id);
const { figure, sources } = JSON.parse(element("data").textContent);

const MOST_IN_A_COLUMN = 30;
const NODE_COLOURS = { asked: ["#ffe9a8", "#b58500"], test: ["#e1f3e4", "#4c9a5a"], other: ["#e4edfc", "#5b82c4"] };
const EDGE_STYLES = {
  resolved: { color: "#44546a" },
  dispatch: { color: "#7a4fc9", dashes: [8, 5], label: "dispatch" },
  possible: { color: "#c26a00", dashes: [2, 5], label: "possible" },
};
const numbers = new Map(figure.nodes.map((node, number) => [node.id, number]));
const links = figure.edges.map((edge) => ({ ...edge, from: numbers.get(edge.caller), to: numbers.get(edge.callee) }));
const widthOf = (node) => 20 + 7.5 * node.label.length;

/** Callers to the left of what was asked about and callees to its right, or null where columns would not be read. */
function columnPositions() {
  const columns = new Map(figure.nodes.flatMap((node, number) => (node.asked ? [[number, 0]] : [])));
  if (columns.size > 3) return null;
  for (const [number, column] of columns) {
    for (const { from, to } of links) {
      if (from === number && !columns.has(to)) columns.set(to, column + 1);
      if (to === number && !columns.has(from)) columns.set(from, column - 1);
    }
  }
  const heights = new Map();
  const rows = figure.nodes.map((_, number) => {
    const column = columns.get(number) ?? 0;
    heights.set(column, (heights.get(column) ?? 0) + 1);
    return [column, heights.get(column)];
  });
  const tallest = Math.max(...heights.values());
  if (tallest > MOST_IN_A_COLUMN) return null;
  const width = 40 + 14 * tallest + Math.max(...figure.nodes.map(widthOf));
  return rows.map(([column, row]) => ({ x: column * width, y: (row - (heights.get(column) + 1) / 2) * 48 }));
}

function colours(node) {
  const [background, border] = NODE_COLOURS[node.asked ? "asked" : node.test ? "test" : "other"];
  return { background, border, highlight: { background, border: "#1c2430" } };
}

const positions = columnPositions();
const nodes = new vis.DataSet(
  figure.nodes.map((node, id) => ({ id, label: node.label, color: colours(node), ...positions?.[id] })),
);
const edges = new vis.DataSet(links.map((link, id) => ({ id, ...link, ...EDGE_STYLES[link.confidence] })));
const network = new vis.Network(element("graph"), { nodes, edges }, {
  layout: { randomSeed: 1, improvedLayout: false },
  physics: {
    enabled: !positions,
    solver: "forceAtlas2Based",
    forceAtlas2Based: { gravitationalConstant: -120, avoidOverlap: 0.6 },
    stabilization: { iterations: 300 },
  },
  nodes: { shape: "box", margin: 8, font: { face: "system-ui, sans-serif", color: "#1c2430" } },
  edges: {
    arrows: { to: { enabled: true, scaleFactor: 0.6 } },
    font: { size: 11, align: "middle" },
    smooth: positions ? { type: "cubicBezier", forceDirection: "horizontal", roundness: 0.6 } : false,
  },
});

/** The library's own `fit` goes by the centres of boxes, and so cuts off the outer ones. */
function fit() {
  const centres = figure.nodes.map((_, number) => network.getPosition(number));
  const xs = centres.flatMap(({ x }, number) => [-1, 1].map((side) => x + (side * widthOf(figure.nodes[number])) / 2));
  const ys = centres.map(({ y }) => y);
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const { clientWidth, clientHeight } = element("graph");
  const scale = Math.min(clientWidth / (right - left + 40), clientHeight / (bottom - top + 80), 1.2);
  if (centres.length) network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
}

// After its `resize` event the library puts the camera back, so this waits until it has.
network.on("resize", () => queueMicrotask(fit));
fit();
network.once("stabilizationIterationsDone", () => {
  network.setOptions({ physics: false });
  fit();
});

function show(number) {
  const node = figure.nodes[number];
  const [first, text] = sources[node.id];
  network.selectNodes([number]);
  element("name").textContent = node.label;
  element("place").textContent = `${node.kind} in ${node.path || "."}${node.line ? ":" + node.line : ""}`;
  element("source").replaceChildren(
    ...text.split("\n").map((line, index) => {
      const row = Object.assign(document.createElement("span"), { textContent: line + "\n" });
      row.dataset.line = first ? first + index : "";
      return row;
    }),
  );
}

function choice(number) {
  const button = Object.assign(document.createElement("button"), { textContent: figure.nodes[number].id });
  button.addEventListener("click", () => {
    show(number);
    network.focus(number, { scale: 1 });
  });
  return button;
}

function search(text) {
  const hits = figure.nodes.map((node) => node.id.toLowerCase().includes(text.toLowerCase()));
  const look = (found) => ({ opacity: found ? 1 : 0.2, font: { color: found ? "#1c2430" : "#b9c1cc" } });
  nodes.update(hits.map((found, id) => ({ id, ...look(found) })));
  const choices = hits.flatMap((found, number) => (found && text ? [choice(number)] : []));
  element("found").replaceChildren(...(choices.length || !text ? choices : ["Nothing here has that name."]));
}

network.on("click", (event) => event.nodes.length && show(event.nodes[0]));
element("search").addEventListener("input", (event) => search(event.target.value.trim()));
element("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") element("found").querySelector("button")?.click();
});
for (const box of document.querySelectorAll("header input")) {
  box.addEventListener("change", () => {
    const own = edges.get({ filter: (edge) => edge.confidence === box.name });
    edges.update(own.map(({ id }) => ({ id, hidden: !box.checked })));
  });
}
if (figure.nodes.length) show(0);
