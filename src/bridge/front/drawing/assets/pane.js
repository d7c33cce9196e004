// What stands beside the picture: a box's relations and source, and the matches of a search.

const MOST_MATCHES = 40;

function choice(name, detail, onclick) {
  return Object.assign(make("button", "choice", make("span", "", name), make("small", "", detail)), { onclick, title: name });
}

// A symbol's relations are to symbols, even those folded away. Those of files and folders are to boxes.
function listRelations(id, title, { members }, arrows, side, onChoose) {
  const [end, own] = side === "from" ? ["caller", "callee"] : ["callee", "caller"];
  const entries = arrows.flatMap((arrow) =>
    !data.files && arrow[side === "from" ? "to" : "from"].node
      ? arrow.edges.map((edge) => ({ ...edge, row: leaf(nodes.get(edge[end])), toward: edge[own] }))
      : [{ ...arrow, row: arrow[side], toward: arrow.edges[0][own] }],
  );
  const isTest = ({ row }) => row.members.every((node) => node.test);
  const doubt = (entry) => CONFIDENCES.indexOf(entry.confidence);
  entries.sort((one, other) => doubt(one) - doubt(other) || isTest(one) - isTest(other) || other.weight - one.weight);
  const choices = entries.map(({ row, weight, doubts, confidence, cycle, toward }) => {
    const marks = [cycle && "↻", confidence !== "resolved" && confidence, (weight > 1 || doubts) && `×${weight}`, doubts && `+ ${doubts} possible`];
    const detail = marks.filter(Boolean).join(" ");
    return choice(fullName(row), detail, () => onChoose(row.key, toward));
  });
  // The drawing may end here, or a switch may hide some. Then a count of 0 says nothing about the code.
  const ids = new Set(members.map((node) => node.id));
  const crossing = (some) => some.filter((edge) => ids.has(edge[own]) && !ids.has(edge[end])).length;
  const isWhole = members.every((node) => whole[side].has(node.id)) && crossing(edges) === crossing(arrows.flatMap((arrow) => arrow.edges));
  const count = isWhole ? ` (${entries.length})` : entries.length ? ` (${entries.length} drawn)` : ": not drawn";
  element(id).replaceChildren(make("h3", "", title + count), ...choices);
}

// What the verb found, such as routes and tests. An entry leads to its box.
function showLists(onChoose) {
  const lists = Object.entries(data.lists).map(([title, entries], at) => {
    const choices = entries.map(({ text, detail, node }) => Object.assign(choice(text, detail, () => onChoose(node, null)), { disabled: !nodes.has(node) }));
    return Object.assign(make("details", "", make("summary", "", `${title} (${entries.length})`), ...choices), { open: at === 0 });
  });
  element("lists").replaceChildren(...lists);
}

// `sites` are marked, and the first of `current` is scrolled to.
function showSource(node, sites, current) {
  const lines = [];
  const excerpt = sources.get(node?.id) ?? [];
  const indent = /^[ \t]*/.exec(excerpt[0]?.[1] ?? "")[0];
  let next = node && isFile(node) ? 1 : null;
  for (const [first, text] of excerpt) {
    if (next !== null && first > next) lines.push(make("span", "skipped", `… ${counted(first - next, "line")} not in this page`));
    next = first;
    for (const line of text ? text.split(/\r\n|\r|\n/) : []) {
      const made = make(sites.includes(next) ? "mark" : "span", current.includes(next) ? "current" : "", `${line.startsWith(indent) ? line.slice(indent.length) : line}\n`);
      made.dataset.line = next++;
      lines.push(made);
    }
  }
  const source = element("source");
  source.replaceChildren(...lines);
  source.scrollTop = (source.querySelector(".current")?.offsetTop ?? 0) - source.clientHeight / 3;
}

function listArrows(id, title, arrows, onChoose) {
  const choices = arrows
    .toSorted((one, other) => other.weight - one.weight)
    .map(({ from, to, weight, edges: [edge] }) => choice(`${fullName(from)} → ${fullName(to)}`, `×${weight}`, () => onChoose(from.key, edge.callee)));
  element(id).replaceChildren(make("h3", "", `${title} (${arrows.length})`), ...choices);
}

function showSummary(arrows, onChoose) {
  element("name").textContent = nodes.size ? "Select a box to read it" : "Nothing to draw";
  element("place").textContent = nodes.size ? "Arrows lead from the user to the used." : "";
  listArrows("used-by", "Arrows that close a cycle", arrows.filter((arrow) => arrow.cycle && pointsBack(arrow)), onChoose);
  listArrows("uses", "All arrows, the heaviest first", arrows, onChoose);
  element("source").replaceChildren();
}

// `toward` is the node whose use by this one the reader wants to see.
function showPane(row, arrows, toward, onChoose) {
  element("open").hidden = !row?.children;
  if (!row) return showSummary(arrows, onChoose);
  const { node } = row;
  element("name").textContent = fullName(row);
  const where = node ? [`${node.path}${node.line ? `:${node.line}` : ""}`, node.remark, ...node.routes] : [sizeOf(row)];
  element("place").textContent = where.filter(Boolean).join(" · ");
  const outgoing = arrows.filter((arrow) => arrow.from === row);
  listRelations("used-by", "Used by", row, arrows.filter((arrow) => arrow.to === row), "from", onChoose);
  listRelations("uses", "Uses", row, outgoing, "to", onChoose);
  const uses = outgoing.flatMap((arrow) => arrow.edges);
  const isCaller = node && !node.asked && [...nodes.values()].some((one) => one.asked && layers.get(partOf(one.id)) > layers.get(partOf(node.id)));
  const inward = isCaller ? best(uses, (edge) => layers.get(partOf(edge.callee)) + 100 * nodes.get(edge.callee).asked) : undefined;
  showSource(node, uses.flatMap((edge) => edge.lines), (uses.find((edge) => edge.callee === toward) ?? inward)?.lines ?? []);
}

// An exact name comes first, then a file of that name, a name that starts so, and any name or path that holds it.
function matchesOf(text) {
  const wanted = text.toLowerCase();
  const rank = (node) => {
    const own = isFile(node) ? lastName(node.path) : node.label.split(".").pop();
    const [name, label, path] = [own, node.label, node.path].map((one) => one.toLowerCase());
    return [
      own === text || node.label === text || node.id === text,
      name === wanted || label === wanted,
      `/${path}`.endsWith(`/${wanted}`) || lastName(path).split(".")[0] === wanted,
      name.startsWith(wanted),
      label.includes(wanted),
      [node.id, ...node.routes].some((one) => one.toLowerCase().includes(wanted)),
    ].indexOf(true);
  };
  const ranked = [...nodes.values()].map((node) => [rank(node), node]).filter(([order]) => order >= 0);
  return ranked.sort(([one, a], [other, b]) => one - other || b.asked - a.asked || a.test - b.test).map(([, node]) => node);
}

// A folder comes after a symbol of its exact name, and before the files in it.
function showMatches(text, groups, onChoose) {
  const wanted = text.toLowerCase().replace(/\/$/, "");
  const ofNode = (node) => [isFile(node) ? lastName(node.path) : node.label, node.path, node.id];
  const ofFolder = (item) => [`${lastName(item.path)}/`, `${item.path} · ${sizeOf(item)}`, item.key];
  const folders = wanted ? groups.filter((item) => item.path.endsWith("/")) : [];
  const isNamed = (item) => `/${item.path.toLowerCase()}`.endsWith(`/${wanted}/`);
  const alike = folders.filter((item) => !isNamed(item) && lastName(item.path).toLowerCase().includes(wanted));
  const matches = text ? matchesOf(text) : [];
  const exact = matches.filter((node) => node.label.split(".").pop() === text).length;
  const found = [...matches.slice(0, exact).map(ofNode), ...folders.filter(isNamed).map(ofFolder), ...matches.slice(exact).map(ofNode), ...alike.map(ofFolder)];
  const choices = found.slice(0, MOST_MATCHES).map(([name, detail, key]) => choice(name, detail, () => onChoose(key)));
  const rest = found.length > MOST_MATCHES ? `${found.length - MOST_MATCHES} more: type on` : text && !found.length ? "Nothing in this drawing matches" : "";
  element("found").replaceChildren(...choices, ...(rest ? [make("small", "", rest)] : []));
}
