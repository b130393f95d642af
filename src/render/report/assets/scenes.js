// What the graph shows for each place. More boxes would be unreadable, so the rest are only counted.
const mostBoxes = 40;
const mostOnEachSide = 14;

/**
 * @typedef {object} Box
 * @property {number} id
 * @property {string} label
 * @property {string} subtitle
 * @property {string} kind
 * @property {string} style
 * @property {Place} place
 *
 * @typedef {{from: number, to: number, style: string}} Edge
 * @typedef {{side: string, count: number, noun: string}} Remainder
 * @typedef {{boxes: Box[], edges: Edge[], caption: string, remainders: Remainder[]}} Scene
 * @typedef {Record<string, number>} Extra How many more the reader has asked for, on each side.
 */

/** @type {(nodes: number[], isLit?: (node: number) => boolean) => {boxes: Box[], edges: Edge[]}} */
function drawingOf(nodes, isLit = () => true) {
  const shown = new Set(nodes);
  const boxes = [...shown].map((node) => {
    const { label, subtitle, kind, verdict } = report.nodes[node];
    return {
      id: node,
      label,
      subtitle,
      kind,
      style: `${verdict ?? kind} ${isLit(node) ? "" : "dim"}`,
      place: { node },
    };
  });
  const edges = boxes.flatMap(({ id: to }) =>
    report.nodes[to].inputs.flatMap(([from, boundary]) =>
      shown.has(from) && from !== to ? [{ from, to, style: boundary ? "boundary" : "" }] : [],
    ),
  );
  return { boxes, edges };
}

/** @type {(items: number[], side: string, noun: string, most: number, extra: Extra) => [number[], Remainder[]]} */
function firstOf(items, side, noun, most, extra) {
  const kept = items.slice(0, most + (extra[side] ?? 0));
  return [kept, kept.length < items.length ? [{ side, noun, count: items.length - kept.length }] : []];
}

const nodesOfSchema = inverted(report.schemas.length, report.nodes.length, (node) => [report.nodes[node].schema]);

/** @param {number[]} nodes */
const creditsOf = (nodes) => nodes.reduce((sum, node) => sum + report.nodes[node].credits, 0);

/**
 * The dearest first, each followed by its neighbours among them, so that the first few still form pipelines.
 * @param {number[]} nodes
 */
function dearestWithNeighbours(nodes) {
  const all = new Set(nodes);
  const dearest = [...nodes].sort((a, b) => report.nodes[b].credits - report.nodes[a].credits);
  const near = dearest.flatMap((node) => [node, ...inputsOf(node).slice(0, 3), ...readersOf[node].slice(0, 3)]);
  return [...new Set(near.filter((node) => all.has(node)))];
}

/** @type {(nodes: number[], caption: string, extra: Extra) => Scene} */
function groupScene(nodes, caption, extra) {
  const ordered = nodes.length > mostBoxes ? dearestWithNeighbours(nodes) : nodes;
  const [kept, remainders] = firstOf(ordered, "all", "more", mostBoxes, extra);
  return { ...drawingOf(kept), caption, remainders };
}

/** @param {number} schema */
function schemaBox(schema) {
  const nodes = nodesOfSchema[schema];
  const count = (/** @type {string} */ verdict) =>
    nodes.filter((node) => report.nodes[node].verdict === verdict).length;
  const gravest = ["REJECTED", "FULL", "UNKNOWN", "INCREMENTAL"].find(count);
  const subtitle = counted(nodes.length, "object") + (gravest ? `, ${whole(count(gravest))} ${gravest}` : "");
  return {
    id: schema,
    label: report.schemas[schema],
    subtitle,
    kind: "schema",
    style: gravest ?? "source",
    place: { schema },
  };
}

/** @type {(extra: Extra) => Scene} */
function overview(extra) {
  const all = [...report.nodes.keys()];
  if (all.length <= mostBoxes || report.schemas.length === 1)
    return groupScene(
      all,
      `${counted(all.length, "object")}. Choose one to see what feeds it and what it feeds.`,
      extra,
    );
  const credits = nodesOfSchema.map(creditsOf);
  const dearest = [...report.schemas.keys()].sort((a, b) => credits[b] - credits[a]);
  const [kept, remainders] = firstOf(dearest, "all", "more schemas", mostBoxes, extra);
  const shown = new Set(kept);
  const edges = kept.flatMap((to) => {
    const sources = new Set(nodesOfSchema[to].flatMap(inputsOf).map((node) => report.nodes[node].schema));
    return [...sources].filter((from) => from !== to && shown.has(from)).map((from) => ({ from, to, style: "" }));
  });
  const caption = `${counted(all.length, "object")} in ${counted(dearest.length, "schema")}. Choose a schema to open it.`;
  return { boxes: kept.map(schemaBox), edges, caption, remainders };
}

/** @type {(node: number, above: number[], below: number[], extra: Extra, isWhole: boolean) => Scene} */
function pathScene(node, above, below, extra, isWhole) {
  const most = Math.max(mostOnEachSide, 2 * mostOnEachSide - Math.min(above.length, below.length));
  const [upstream, higher] = firstOf(above, "up", "more upstream", isWhole ? Infinity : most, extra);
  const [downstream, lower] = firstOf(below, "down", "more downstream", isWhole ? Infinity : most, extra);
  const [up, down] = [new Set([node, ...above]), new Set([node, ...below])];
  const nodes = isWhole ? [...report.nodes.keys()] : [...upstream, node, ...downstream];
  const { boxes, edges } = drawingOf(nodes, (other) => up.has(other) || down.has(other));
  for (const box of boxes) if (box.id === node) box.style += " selected";
  for (const edge of edges)
    edge.style += [up, down].some((side) => side.has(edge.from) && side.has(edge.to)) ? " lit" : " dim";
  const unrelated = report.nodes.length - new Set([...up, ...down]).size;
  const rest = unrelated && !isWhole ? ` The overview has the other ${whole(unrelated)}.` : "";
  const caption = `${whole(above.length)} upstream and ${whole(below.length)} downstream.${rest}`;
  return { boxes, edges, caption, remainders: [...higher, ...lower] };
}

/** @param {number} column */
const trailOf = (column) => ({
  above: reach(column, (other) => report.columns[other][3]),
  below: reach(column, (other) => columnReaders[other]),
});

/** @type {(node: number, column: number, extra: Extra) => Scene} */
function columnScene(node, column, extra) {
  const { above, below } = trailOf(column);
  const owners = (/** @type {number[]} */ columns) =>
    [...new Set(columns.flatMap(ownerOf))].filter((one) => one !== node);
  const scene = pathScene(node, owners(above), owners(below), extra, false);
  const trail = new Set([column, ...above, ...below]);
  const shown = new Set(scene.boxes.map(({ id }) => id));
  scene.edges = scene.boxes.flatMap((box) => {
    const own = columnsOf[box.id].filter((other) => trail.has(other));
    box.subtitle = report.columns[own[0]][1] + (own.length > 1 ? ` and ${whole(own.length - 1)} more` : "");
    box.place = { node: box.id, column: box.id === node ? column : own[0] };
    if (box.id === node) box.subtitle = report.columns[column][1];
    const inputs = own.flatMap((other) => report.columns[other][3]).filter((other) => trail.has(other));
    return [...new Set(inputs.flatMap(ownerOf))]
      .filter((from) => from !== box.id && shown.has(from))
      .map((from) => ({ from, to: box.id, style: "lit" }));
  });
  scene.caption = `${counted(above.length, "column")} upstream and ${whole(below.length)} downstream.`;
  return scene;
}

/** @type {(place: Place, extra: Extra) => Scene} */
function sceneAt({ node, column, schema }, extra) {
  if (node !== undefined && column !== undefined) return columnScene(node, column, extra);
  if (node !== undefined) {
    const below = reach(node, (other) => readersOf[other]);
    return pathScene(node, reach(node, inputsOf), below, extra, report.nodes.length <= mostBoxes);
  }
  if (schema === undefined) return overview(extra);
  return groupScene(nodesOfSchema[schema], `${counted(nodesOfSchema[schema].length, "object")} in this schema.`, extra);
}
