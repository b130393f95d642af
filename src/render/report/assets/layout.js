const nodeWidth = 160;
const nodeHeight = 38;
const columnStep = nodeWidth + 36;
const tightestRowStep = nodeHeight + 10;

/** @typedef {{x: number, y: number}} Point */

/**
 * The nodes nearest to `centre` among those that feed it and those that it feeds.
 * @type {(centre: number, most: number) => number[]}
 */
function neighbourhood(centre, most) {
  const found = new Set([centre]);
  const queue = [true, false].map((upwards) => ({ node: centre, upwards }));
  for (const { node, upwards } of queue) {
    for (const next of upwards ? report.nodes[node].inputs.map(([from]) => from) : readersOf[node]) {
      if (found.size >= most || found.has(next)) continue;
      found.add(next);
      queue.push({ node: next, upwards });
    }
  }
  return [...found].sort((a, b) => a - b);
}

/**
 * Each table goes right of its inputs, and then as close to its readers as it can, which keeps edges short.
 * @param {number[]} nodes In ascending order.
 */
function columnsOf(nodes) {
  /** @type {number[][]} */
  const columns = [];
  const depths = new Map();
  for (const node of nodes) {
    const depth = report.nodes[node].inputs.reduce((most, [from]) => Math.max(most, (depths.get(from) ?? -1) + 1), 0);
    depths.set(node, depth);
  }
  for (const node of [...nodes].reverse()) {
    const readers = readersOf[node].flatMap((reader) => (reader > node ? (depths.get(reader) ?? []) : []));
    if (readers.length) depths.set(node, Math.min(...readers) - 1);
  }
  for (const node of nodes) (columns[depths.get(node)] ??= []).push(node);
  return columns;
}

/**
 * Sweeps right and left, sorting each column by the mean height of its neighbours, which untangles most edges.
 * @param {number[]} nodes
 * @param {number} shape The height of the space for them, over its width.
 */
function layOut(nodes, shape) {
  const columns = columnsOf(nodes);
  const tallest = Math.max(1, ...columns.map((column) => column.length));
  const width = Math.max(0, columns.length - 1) * columnStep + nodeWidth;
  const rowStep = Math.max(tightestRowStep, Math.min(2.2 * tightestRowStep, (shape * width) / tallest));
  /** @type {Map<number, Point>} */
  const points = new Map();
  const place = (/** @type {number} */ depth) => {
    const step = Math.min(2, tallest / columns[depth].length) * rowStep;
    const top = ((tallest - 1) * rowStep - (columns[depth].length - 1) * step) / 2;
    columns[depth].forEach((node, row) => points.set(node, { x: depth * columnStep, y: top + row * step }));
  };
  const depths = [...columns.keys()];
  depths.forEach(place);
  for (const rightwards of [true, false, true, false, true]) {
    const pull = (/** @type {number} */ node) => {
      const neighbours = rightwards ? report.nodes[node].inputs.map(([from]) => from) : readersOf[node];
      const heights = neighbours.flatMap((other) => points.get(other)?.y ?? []);
      return heights.length ? heights.reduce((sum, y) => sum + y) / heights.length : (points.get(node)?.y ?? 0);
    };
    for (const depth of rightwards ? depths : [...depths].reverse()) {
      const pulls = new Map(columns[depth].map((node) => [node, pull(node)]));
      columns[depth].sort((a, b) => (pulls.get(a) ?? 0) - (pulls.get(b) ?? 0));
      place(depth);
    }
  }
  return { points, width, height: (tallest - 1) * rowStep + nodeHeight };
}
