// A drawing of more nodes than this says nothing, so a larger project is shown around the selected table.
const mostNodesDrawn = 200;
const nodesInNeighbourhood = 24;

class Graph {
  /** @param {(node: number) => void} onSelect */
  constructor(onSelect) {
    this.element = byId("graph");
    this.onSelect = onSelect;
    this.isWhole = report.nodes.length <= mostNodesDrawn;
    this.layout = layOut([], 1);
    this.view = { x: 0, y: 0, width: 1, height: 1 };
    /** @type {Map<number, SVGElement>} */
    this.boxes = new Map();
    /** @type {{from: number, to: number, path: SVGElement}[]} */
    this.edges = [];
    this.listen();
    if (this.isWhole) this.draw([...report.nodes.keys()]);
  }

  /** @param {number} selected */
  select(selected) {
    const hadFocus = this.element.contains(document.activeElement);
    if (!this.isWhole) this.draw(neighbourhood(selected, nodesInNeighbourhood));
    for (const [node, box] of this.boxes) {
      box.classList.toggle("selected", node === selected);
      box.setAttribute("tabindex", node === selected ? "0" : "-1");
    }
    for (const { from, to, path } of this.edges) path.classList.toggle("near", from === selected || to === selected);
    if (hadFocus) this.boxes.get(selected)?.focus({ preventScroll: true });
    const scope = `The ${whole(this.boxes.size)} nearest of ${whole(report.nodes.length)} tables and sources. Pick any other under All tables. `;
    const hint = html("span", { class: "hint" }, "Click a table to see why. Drag to move; Ctrl and the wheel zoom.");
    byId("graph-note").replaceChildren(this.isWhole ? "" : scope, hint);
  }

  /** @param {number[]} nodes */
  draw(nodes) {
    this.layout = layOut(nodes, this.element.clientHeight / this.element.clientWidth);
    const { points } = this.layout;
    this.edges = [...points].flatMap(([to, end]) =>
      report.nodes[to].inputs.flatMap(([from, boundary]) => {
        const start = points.get(from);
        return start ? [{ from, to, path: edgePath(start, end, boundary) }] : [];
      }),
    );
    this.boxes = new Map([...points].map(([node, point]) => [node, this.box(node, point)]));
    this.element.replaceChildren(...this.edges.map(({ path }) => path), ...this.boxes.values());
    this.fit();
  }

  /** @type {(node: number, point: Point) => SVGElement} */
  box(node, { x, y }) {
    const { name, table, kind } = report.nodes[node];
    const label = table?.label ?? name.slice(name.lastIndexOf(".") + 1);
    const subtitle = table ? `${table.mode.replace(" (likely)", "?")}, ${table.late ? "late" : table.lag}` : kind;
    const box = svg(
      "g",
      { class: `node ${table?.verdict ?? "SOURCE"}`, transform: `translate(${x} ${y})`, role: "button", tabindex: -1 },
      svg("title", {}, `${name}: ${subtitle}`),
      svg("rect", { width: nodeWidth, height: nodeHeight, rx: 6 }),
      svg("text", { x: 8, y: 16 }, label.length > 17 ? `${label.slice(0, 16)}…` : label),
      svg("text", { x: 8, y: 31 }, subtitle),
    );
    box.addEventListener("click", () => this.onSelect(node));
    box.addEventListener("keydown", (event) => this.press(event, node));
    return box;
  }

  /** @type {(event: KeyboardEvent, node: number) => void} */
  press(event, node) {
    /** @type {Record<string, () => void>} */
    const actions = {
      Enter: () => this.onSelect(node),
      " ": () => this.onSelect(node),
      "+": () => this.zoom(1.3),
      "-": () => this.zoom(1 / 1.3),
      ArrowLeft: () => this.step(node, -1, 0),
      ArrowRight: () => this.step(node, 1, 0),
      ArrowUp: () => this.step(node, 0, -1),
      ArrowDown: () => this.step(node, 0, 1),
    };
    if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /**
   * Moves the focus to the nearest node in a direction, and brings that into view.
   * @type {(node: number, right: number, down: number) => void}
   */
  step(node, right, down) {
    const here = /** @type {Point} */ (this.layout.points.get(node));
    const distance = (/** @type {Point} */ { x, y }) => 100 * Math.abs(x - here.x) + Math.abs(y - here.y);
    const ahead = [...this.layout.points].filter(
      ([, { x, y }]) => (right ? (x - here.x) * right : (y - here.y) * down) > 0,
    );
    const [next] = ahead.sort(([, a], [, b]) => distance(a) - distance(b));
    if (!next) return;
    const [target, { x, y }] = next;
    const { view } = this;
    view.x = Math.min(x, Math.max(view.x, x + nodeWidth - view.width));
    view.y = Math.min(y, Math.max(view.y, y + nodeHeight - view.height));
    this.applyView();
    this.boxes.get(target)?.focus({ preventScroll: true });
  }

  fit() {
    const margin = 14;
    const width = Math.max(this.layout.width + 2 * margin, 0.85 * this.element.clientWidth);
    this.view = { x: (this.layout.width - width) / 2, y: -margin, width, height: this.layout.height + 2 * margin };
    this.applyView();
  }

  /** @type {(factor: number, centre?: Point) => void} */
  zoom(factor, centre = { x: this.view.x + this.view.width / 2, y: this.view.y + this.view.height / 2 }) {
    const { x, y, width, height } = this.view;
    if (width / factor < nodeWidth || width / factor > 20 * (this.layout.width + this.layout.height)) return;
    this.view = {
      x: centre.x - (centre.x - x) / factor,
      y: centre.y - (centre.y - y) / factor,
      width: width / factor,
      height: height / factor,
    };
    this.applyView();
  }

  applyView() {
    this.element.setAttribute("viewBox", `${this.view.x} ${this.view.y} ${this.view.width} ${this.view.height}`);
  }

  listen() {
    const { element } = this;
    const toGraph = () => /** @type {SVGSVGElement} */ (/** @type {unknown} */ (element)).getScreenCTM()?.inverse();
    byId("zoom-in").addEventListener("click", () => this.zoom(1.3));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 1.3));
    byId("zoom-fit").addEventListener("click", () => this.fit());
    element.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoom(
          event.deltaY < 0 ? 1.15 : 1 / 1.15,
          new DOMPoint(event.clientX, event.clientY).matrixTransform(toGraph()),
        );
      },
      { passive: false },
    );
    element.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) return;
      const scale = toGraph()?.a ?? 1;
      this.view.x -= event.movementX * scale;
      this.view.y -= event.movementY * scale;
      this.applyView();
    });
  }
}

/** @type {(start: Point, end: Point, boundary: boolean) => SVGElement} */
function edgePath(start, end, boundary) {
  const [x1, y1, x2, y2] = [start.x + nodeWidth, start.y + nodeHeight / 2, end.x, end.y + nodeHeight / 2];
  const middle = (x1 + x2) / 2;
  return svg("path", {
    class: boundary ? "edge boundary" : "edge",
    d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`,
  });
}
