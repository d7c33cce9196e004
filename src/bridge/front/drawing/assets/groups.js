// Each column is a tree of folders and files, opened as far as the window has room.

const HEADING_ROWS = 0.45;

const leaf = (node) => ({ key: node.id, node, members: [node] });
const group = (key, path, children) => ({ key: `group ${key}`, path, children, members: children.flatMap((child) => child.members) });

// What lies below the first `depth` names of the paths. A folder with one child is skipped, as that child.
function branches(members, depth, prefix, rows) {
  const byName = gathered(members, (node) => node.path.split("/")[depth] ?? node);
  const children = [...byName].map(([name, inside]) => {
    if (inside.length === 1) return leaf(inside[0]);
    const below = branches(inside, depth + 1, prefix, rows);
    const path = inside[0].path.split("/").slice(0, depth + 1).join("/");
    return below.length === 1 ? below[0] : group(`${prefix} ${path}`, path + (path === inside[0].path ? "" : "/"), below);
  });
  return withRest(children, `${prefix} ${depth} ${members[0].path.split("/").slice(0, depth).join("/")}`, rows);
}

// The likeliest few stand alone, and the rest are one group.
function withRest(children, key, rows) {
  if (children.length <= rows) return children;
  const worth = ({ members }) =>
    4 * members.some((node) => node.asked || node.remark) + 2 * members.some((node) => !node.test) + members.some((node) => sure.has(node.id)) - 1 / (1 + members.length);
  const ranked = children.toSorted((one, other) => worth(other) - worth(one));
  return [...ranked.slice(0, rows - 1), { ...group(`rest ${key}`, "", ranked.slice(rows - 1)), rest: true }];
}

function columnTree(members, layer, rows) {
  const inFolder = (node) => node.part_of && node.part_of !== node.id;
  const folders = [...gathered(members.filter(inFolder), (node) => node.part_of)].map(([part, inside]) => {
    const depth = parts.get(part).path.split("/").filter(Boolean).length;
    return { ...group(part, part, branches(inside, depth, part, rows)), part: parts.get(part) };
  });
  const loose = members.filter((node) => !inFolder(node));
  const alone = loose.every((node) => node.asked) && loose.length <= rows;
  let top = alone ? loose.map(leaf) : branches(loose, 0, layer, rows - 1);
  if (top.length === 1 && top[0].children) top = top[0].children;
  return [...folders, ...top];
}

// Production code opens before tests, and a small group before a large one.
function openByDefault(top, rows) {
  let used = top.length;
  const closed = top.filter((item) => item.children && !item.part);
  const cost = (item) => item.children.length - 1 + HEADING_ROWS;
  while (closed.length) {
    const item = best(closed, (one) => -cost(one) - 1000 * one.members.every((node) => node.test));
    closed.splice(closed.indexOf(item), 1);
    if (used + cost(item) > rows) continue;
    used += cost(item);
    item.open = true;
    closed.push(...item.children.filter((child) => child.children));
  }
}

// Siblings stand in the order of their neighbours in the columns already sorted, which spares crossings.
function sortTree(items, heightOf) {
  const keys = new Map(items.map((item) => {
    const heights = item.members.flatMap(heightOf);
    return [item, 4 * !!item.rest + 2 * item.members.every((node) => node.test) + (heights.length ? sum(heights) / heights.length : 0.5)];
  }));
  items.sort((one, other) => keys.get(one) - keys.get(other));
  return items.flatMap((item) => (item.children ? sortTree(item.children, heightOf) : [item.node]));
}

function columnsOf(graph, rows) {
  const byLayer = [...gathered(graph.nodes, (node) => layers.get(partOf(node.id)))].sort(([one], [other]) => one - other);
  const middle = byLayer.find(([, members]) => members.some((node) => node.asked))?.[0] ?? 0;
  const ends = gathered(graph.edges.flatMap(({ caller, callee }) => [[caller, callee], [callee, caller]]), ([id]) => id);
  const heights = new Map();
  const heightOf = (node) => (ends.get(node.id) ?? []).map(([, other]) => heights.get(other)).filter((one) => one !== undefined);
  const trees = new Map();
  for (const [layer, members] of byLayer.toSorted(([one], [other]) => Math.abs(one - middle) - Math.abs(other - middle))) {
    const top = columnTree(members, layer, rows);
    openByDefault(top, rows);
    sortTree(top, heightOf).forEach((node, rank) => heights.set(node.id, (rank + 0.5) / members.length));
    trees.set(layer, top);
  }
  return byLayer.map(([layer]) => trees.get(layer));
}

// The rows of a column: boxes, and a heading for each open group. `toggled` overrules the default, by a group's key.
function rowsOf(items, toggled, above = []) {
  return items.flatMap((item) => {
    const heading = Boolean(item.children && (toggled[item.key] ?? item.open));
    return [{ ...item, heading, above }, ...(heading ? rowsOf(item.children, toggled, [...above, item]) : [])];
  });
}

// The groups among these items and below them.
const groupsIn = (items) => items.flatMap((item) => (item.children ? [item, ...groupsIn(item.children)] : []));

// The keys of the groups around a node or a group.
function groupsAround(items, key) {
  for (const { key: own, children = [] } of items) {
    const inner = groupsAround(children, key);
    if (inner.length || children.some((child) => child.key === key)) return [own, ...inner];
  }
  return [];
}
