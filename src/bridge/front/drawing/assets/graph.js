// The data, and the part of it that the switches leave.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const CONFIDENCES = ["resolved", "dispatch", "possible"];

function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function gathered(things, keyOf) {
  const lists = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key).push(thing);
  }
  return lists;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isFile = (node) => node.id === node.path;
const lastName = (path) => path.replace(/\/$/, "").split("/").pop();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const best = (things, score) => things.reduce((top, one) => (top === undefined || score(one) > score(top) ? one : top), undefined);
const pairKey = (caller, callee) => `${caller}\n${callee}`;

// A figure of folders is drawn from their files, so that each folder can open.
const parts = new Map(data.figure.nodes.map((node) => [node.id, node]));
const partEdges = new Map(data.figure.edges.map((edge) => [pairKey(edge.caller, edge.callee), edge]));
const files = (data.files?.nodes ?? []).filter((file) => parts.has(file.part_of));
const opened = new Set(files.map((file) => file.part_of));
const nodes = new Map([...data.figure.nodes.filter((node) => !opened.has(node.id)), ...files].map((node) => [node.id, node]));
const partOf = (id) => nodes.get(id)?.part_of || id;
const layers = new Map(Object.entries(data.layers));
const sources = new Map(Object.entries(data.sources));
const edges = [
  ...data.figure.edges.filter((edge) => !opened.has(edge.caller) && !opened.has(edge.callee)),
  ...(data.files?.edges ?? [])
    .filter(({ caller, callee }) => partOf(caller) === partOf(callee) || partEdges.has(pairKey(partOf(caller), partOf(callee))))
    .map((edge) => ({ ...edge, weight: 1 })),
].filter((edge) => nodes.has(edge.caller) && nodes.has(edge.callee));

// The ids that lead to what was asked about, or that it leads to.
function reached(over) {
  const asked = [...nodes.values()].filter((node) => node.asked).map((node) => node.id);
  const along = (from, to) => {
    const onward = gathered(over, (edge) => edge[from]);
    const seen = new Set(asked);
    for (const id of seen) for (const edge of onward.get(id) ?? []) seen.add(edge[to]);
    return seen;
  };
  return new Set([...along("caller", "callee"), ...along("callee", "caller")]);
}

const connected = reached(edges);
const whole = { from: new Set(data.whole.from), to: new Set(data.whole.to) };
const sure = reached(edges.filter((edge) => edge.confidence !== "possible"));

function visibleGraph(switches) {
  // A test that was asked about stays, unless it is merely a file of the folder.
  const admits = (node) => switches.tests || !node.test || (node.asked && !node.part_of);
  const kept = edges.filter((edge) => switches[edge.confidence] && admits(nodes.get(edge.caller)) && admits(nodes.get(edge.callee)));
  const near = reached(kept);
  const shown = [...nodes.values()].filter((node) => admits(node) && (near.has(node.id) || !connected.has(node.id)));
  const ids = new Set(shown.map((node) => node.id));
  return { nodes: shown, edges: kept.filter((edge) => ids.has(edge.caller) && ids.has(edge.callee)) };
}

// One arrow for each pair of boxes.
function arrowsBetween(boxOf, shownEdges) {
  const between = shownEdges.filter((edge) => boxOf.get(edge.caller) !== boxOf.get(edge.callee) || edge.caller === edge.callee);
  const bundles = gathered(between, (edge) => pairKey(boxOf.get(edge.caller).key, boxOf.get(edge.callee).key));
  return [...bundles.values()].map((bundle) => {
    const from = boxOf.get(bundle[0].caller);
    const to = boxOf.get(bundle[0].callee);
    const [certain, doubtful] = [false, true].map((wanted) => bundle.filter((edge) => (edge.confidence === "possible") === wanted));
    const weightOf = (some) => sum(some.map((edge) => edge.weight));
    return {
      from,
      to,
      edges: bundle,
      // A sure arrow stands for the sure uses alone.
      weight: weightOf(certain) || weightOf(doubtful),
      doubts: certain.length && weightOf(doubtful),
      confidence: CONFIDENCES.find((name) => bundle.some((edge) => edge.confidence === name)),
      cycle: certain.some((edge) => edge.cycle || partEdges.get(pairKey(partOf(edge.caller), partOf(edge.callee)))?.cycle),
    };
  });
}
