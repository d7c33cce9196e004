// Places the rows, and draws them and their arrows.

const BOX_HEIGHT = 36;
const ROW_HEIGHT = 42;
const MARGIN = 14;
const MOST_SPACING = 70;
const INDENT = 6;
const MOST_ARROWS = 30;

const rowsThatFit = () => Math.max(Math.floor((element("view").offsetHeight - 2 * MARGIN) / ROW_HEIGHT), 6);

// A box never shrinks below what can be read: columns that do not fit are scrolled to.
function place(columns) {
  const room = element("view").offsetWidth - 2 * MARGIN - 16;
  const across = Math.max(Math.min(columns.length, Math.floor(room / 180)), 1);
  const step = Math.min(room / (across - 0.2), 340);
  const width = step * (data.files ? 0.74 : 0.8);
  const heightOf = (rows) => sum(rows.map((row) => (row.heading ? HEADING_ROWS : 1) * ROW_HEIGHT));
  // Room to spare goes between the boxes, where arrows can pass.
  const spacing = (rows) => Math.max(Math.min((rowsThatFit() * ROW_HEIGHT - heightOf(rows)) / rows.length, MOST_SPACING), 0);
  const spacedHeight = (rows) => heightOf(rows) + spacing(rows) * (rows.filter((row) => !row.heading).length - 1);
  const tallest = Math.max(0, ...columns.map(spacedHeight));
  const band = Math.min(tallest, rowsThatFit() * ROW_HEIGHT);
  columns.forEach((rows, column) => {
    let y = MARGIN + Math.max(band - spacedHeight(rows), 0) / 2;
    const stride = ROW_HEIGHT + spacing(rows);
    for (const row of rows) {
      const indent = INDENT * Math.min(row.above.length, 3);
      const height = row.heading ? HEADING_ROWS * ROW_HEIGHT : BOX_HEIGHT;
      Object.assign(row, { column, x: MARGIN + column * step + indent, y, width: width - indent, height });
      y += row.heading ? height : stride;
    }
  });
  return { width: 2 * MARGIN + (columns.length - 1) * step + width, height: 2 * MARGIN + tallest };
}

function fullName(row) {
  if (row.node) return isFile(row.node) ? row.node.path : row.node.label;
  return row.rest ? `${row.children.length} more` : row.path + (isPartOfFolder(row) ? "…" : "");
}

const isPartOfFolder = (row) => row.part?.files > row.members.length;

function sizeOf(row) {
  const { members } = row;
  if (isPartOfFolder(row)) return `${members.length} of ${row.part.files} files`;
  const doubtful = members.filter((node) => connected.has(node.id) && !sure.has(node.id)).length;
  return counted(members.length, members.every(isFile) ? "file" : "symbol") + (doubtful ? `, ${doubtful} possible` : "");
}

// The name that tells a box from its neighbours comes first, where it is not cut off.
function captionOf(row) {
  const { node, members } = row;
  if (!node) {
    const size = sizeOf(row);
    if (row.rest) return [fullName(row), size];
    const parent = row.path.replace(/[^/]+\/?$/, "");
    return [fullName(row).slice(parent.length), parent ? `${size} · ${lastName(parent)}/` : size];
  }
  if (isFile(node)) return [lastName(node.path), node.remark || node.path.replace(/[^/]+$/, "")];
  const owner = /^([\w$]+(?:\.[\w$]+)*)\.(.+)$/.exec(node.label);
  return [owner?.[2] ?? node.label, node.remark || node.routes[0] || (owner?.[1].split(".").pop() ?? lastName(node.path))];
}

function boxFor(row, inCycle) {
  let box;
  if (row.heading) {
    const outer = row.above.findLast((item) => item.path)?.path ?? "";
    box = make("button", "heading", `▾ ${row.rest || isPartOfFolder(row) ? fullName(row) : row.path.slice(row.path.startsWith(outer) ? outer.length : 0) || row.path}`);
  } else {
    const [name, detail] = captionOf(row);
    box = make("button", "box", make("span", "name", (inCycle ? "↻ " : "") + name), make("small", "", detail));
    if (row.children) box.append(make("div", "opener", "▸"));
    const marks = {
      group: row.children,
      asked: row.members.some((node) => node.asked),
      remarked: row.node?.remark,
      handler: row.node?.routes.length,
      test: row.members.every((node) => node.test),
      doubtful: row.members.every((node) => connected.has(node.id) && !sure.has(node.id)),
    };
    box.classList.add(...Object.keys(marks).filter((mark) => marks[mark]));
  }
  if (row.children) box.setAttribute("aria-expanded", row.heading);
  box.title = row.node?.id ?? fullName(row);
  box.dataset.key = row.key;
  Object.assign(box.style, { left: `${row.x}px`, top: `${row.y}px`, width: `${row.width}px`, height: `${row.height}px` });
  return box;
}

const pointsBack = ({ from, to }) => to.column < from.column || (to.column === from.column && to.y <= from.y);

// Of many arrows, each box keeps its heaviest in and out. The heaviest few that close a cycle stay too.
function mainArrows(arrows) {
  if (arrows.length <= MOST_ARROWS) return new Set(arrows);
  // Tests use everything, and an arrow to the next column is the easiest to follow.
  const worth = ({ from, to, weight }) =>
    weight * (from.members.every((node) => node.test) ? 0.01 : 1) * (to.column === from.column + 1 ? 50 : 1);
  const heaviest = (some, end) => [...gathered(some, (arrow) => arrow[end]).values()].map((own) => best(own, worth));
  const closing = arrows.filter((arrow) => arrow.cycle && pointsBack(arrow));
  const onward = arrows.filter((arrow) => !pointsBack(arrow));
  const kept = [...heaviest(onward, "from"), ...heaviest(onward, "to"), ...heaviest(closing, "from").sort((one, other) => other.weight - one.weight).slice(0, 3)];
  const joined = new Set(kept.flatMap(({ from, to }) => [from, to]));
  return new Set([...kept, ...["from", "to"].flatMap((end) => heaviest(arrows.filter((arrow) => !joined.has(arrow[end])), end))]);
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Where an arrow crosses each column on its way: through the gap between boxes that is nearest to a straight line.
function crossings({ from, to }, rows) {
  const way = Math.sign(to.column - from.column);
  const points = [];
  for (let column = from.column + way; column !== to.column; column += way) {
    const boxes = rows.filter((row) => row.column === column && !row.heading);
    const straight = from.y + BOX_HEIGHT / 2 + ((to.y - from.y) * (column - from.column)) / (to.column - from.column);
    const gaps = [undefined, ...boxes].map((above, at) => {
      const [top, bottom] = [above ? above.y + BOX_HEIGHT : -Infinity, boxes[at]?.y ?? Infinity];
      const clearance = Math.min((bottom - top) / 2, 10);
      return Math.min(Math.max(straight, top + clearance), bottom - clearance);
    });
    const y = best(gaps, (gap) => -Math.abs(gap - straight));
    const sides = [boxes[0].x, boxes[0].x + boxes[0].width];
    points.push(...(way > 0 ? sides : sides.reverse()).map((x) => [x, y]));
  }
  return points;
}

function arrowFor(arrow, rows, emphasis) {
  const { from, to } = arrow;
  const back = pointsBack(arrow);
  const leaves = to.column < from.column ? -1 : 1;
  const enters = to.column > from.column ? 1 : -1;
  const [x1, y1] = [from.x + (leaves > 0) * from.width, from.y + BOX_HEIGHT / 2 + 9 * back];
  const [tip, y2] = [to.x + (enters < 0) * to.width, to.y + BOX_HEIGHT / 2 + (enters < 0) * (from === to ? -9 : 9)];
  const thickness = Math.min(1.1 + 0.6 * Math.log2(arrow.weight), 5);
  const [x2, wing] = [tip - 7 * enters, 3 + thickness / 2];
  const points = [[x1, y1], ...crossings(arrow, rows), [x2, y2]];
  const curves = points.slice(1).map(([x, y], at) => {
    const [lastX, lastY] = points[at];
    const turn = to.column === from.column ? x + 18 : (lastX + x) / 2;
    return `C${turn},${lastY} ${turn},${y} ${x},${y}`;
  });
  const drawn = shape("g", { class: `arrow ${arrow.confidence} ${arrow.cycle && back ? "cycle" : ""} ${emphasis}` });
  drawn.append(
    shape("path", { d: `M${x1},${y1} ${curves.join(" ")}`, "stroke-width": thickness }),
    shape("polygon", { points: `${tip},${y2} ${x2},${y2 - wing} ${x2},${y2 + wing}` }),
  );
  return drawn;
}

// Returns how many arrows it drew.
function drawPicture({ rows, arrows, size }, chosen, { every, fit }) {
  const touches = (arrow) => arrow.from === chosen || arrow.to === chosen;
  const main = every ? new Set(arrows) : mainArrows(arrows);
  const drawn = arrows.filter((arrow) => main.has(arrow) || touches(arrow)).sort((one, other) => touches(one) - touches(other));
  const dims = chosen && arrows.length > MOST_ARROWS && !(chosen.node?.asked && !data.files);
  element("arrows").replaceChildren(...drawn.map((arrow) => arrowFor(arrow, rows, touches(arrow) ? "near" : dims ? "far" : "")));
  const ends = (some) => new Set(some.flatMap(({ from, to }) => [from, to]));
  const [near, cyclic] = [ends(arrows.filter(touches)), ends(arrows.filter((arrow) => arrow.cycle))];
  for (const row of rows) {
    row.box = boxFor(row, cyclic.has(row));
    row.box.classList.toggle("near", Boolean(dims) && near.has(row));
    if (row === chosen) row.box.setAttribute("aria-current", "true");
  }
  element("boxes").replaceChildren(...rows.map((row) => row.box));
  const view = element("view");
  const zoom = fit ? Math.min((view.offsetWidth - 2) / size.width, (view.offsetHeight - 2) / size.height, 1) : 1;
  Object.assign(element("canvas").style, { width: `${size.width}px`, height: `${size.height}px`, zoom });
  return drawn.length;
}
