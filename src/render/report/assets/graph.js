// The graph is drawn at its own size and scrolls, so its text is never scaled down.
const lineHeight = 15;
const textInset = 14;
const columnsOnPaper = 3;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * A name is never cut. It takes more lines.
 * @type {(text: string, weight: number) => string[]}
 */
function linesOf(text, weight) {
  ruler.font = `${weight} 12px ${getComputedStyle(document.body).fontFamily}`;
  const fits = (/** @type {string} */ line) => ruler.measureText(line).width <= boxWidth - 2 * textInset;
  const lines = [""];
  for (const part of nameParts(text).flatMap((one) => (fits(one) ? [one] : [...one]))) {
    if (!fits(lines[lines.length - 1] + part)) lines.push("");
    lines[lines.length - 1] += part;
  }
  return lines;
}

/**
 * Each kind of object has a shape of its own.
 * @type {(kind: string, width: number, height: number) => SVGElement}
 */
function outline(kind, width, height) {
  const [cut, middle] = [Math.min(9, height / 3), height / 2];
  /** @type {Record<string, string>} */
  const paths = {
    task: `M${cut} 0H${width - cut}L${width} ${middle}L${width - cut} ${height}H${cut}L0 ${middle}z`,
    pipe: `M0 0H${width - cut}L${width} ${middle}L${width - cut} ${height}H0L${cut} ${middle}z`,
    stage: `M0 0H${width - cut}L${width} ${cut}V${height}H0zM${width - cut} 0V${cut}H${width}`,
    schema: `M0 0H${width}V${height}H0zM${cut / 2} 0V${height}`,
  };
  if (kind in paths) return svg("path", { class: "shape", d: paths[kind] });
  const rx = kind === "stream" ? Math.min(18, middle) : kind === "source" ? 0 : cut * 0.7;
  return svg("rect", { class: "shape", width, height, rx });
}

/** @param {Slot} slot */
const leftOf = (slot) => margin + slot.column * columnStep;

/** @param {Route} route */
function edgePath({ edge, slots, backwards }) {
  let d = `M${leftOf(slots[0]) + boxWidth} ${slots[0].y}`;
  slots.slice(1).forEach((slot, index) => {
    const [x, bend] = [leftOf(slot), leftOf(slot) - gutter / 2 - 3];
    d += `C${bend} ${slots[index].y} ${bend} ${slot.y} ${x - 7} ${slot.y}H${index + 2 < slots.length ? x + boxWidth : x}`;
  });
  const arrow = `url(#${edge.style.includes("lit") ? "lit-arrow" : "arrow"})`;
  return svg("path", { class: `edge ${edge.style}`, d, [backwards ? "marker-start" : "marker-end"]: arrow });
}

class Graph {
  constructor() {
    this.frame = byId("graph");
    /** @type {Place} */
    this.place = {};
    /** @type {Extra} */
    this.extra = {};
    /** @type {Map<Element, Slot>} */
    this.boxes = new Map();
    this.frame.addEventListener("keydown", (event) => this.press(event));
    this.frame.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && event.buttons === 1) this.frame.scrollBy(-event.movementX, -event.movementY);
    });
  }

  /** @param {Place} place */
  show(place) {
    [this.place, this.extra] = [place, {}];
    this.draw();
  }

  draw() {
    const hadFocus = this.frame.contains(document.activeElement);
    const scene = sceneAt(this.place, this.extra);
    const texts = new Map(scene.boxes.map((box) => [box.id, [linesOf(box.label, 600), linesOf(box.subtitle, 400)]]));
    const heights = new Map([...texts].map(([id, lines]) => [id, lines.flat().length * lineHeight + 12]));
    const { slots, routes, width, height } = layOut(heights, scene.edges, this.frame.clientWidth);
    const placed = scene.boxes.map((box) => ({ box, slot: /** @type {Slot} */ (slots.get(box.id)) }));
    placed.sort((a, b) => a.slot.column - b.slot.column || a.slot.y - b.slot.y);
    this.boxes = new Map(placed.map(({ box, slot }) => [this.box(box, slot, texts.get(box.id) ?? []), slot]));
    routes.sort((a, b) => Number(a.edge.style.includes("lit")) - Number(b.edge.style.includes("lit")));
    this.frame.replaceChildren(svg("svg", { width, height }, ...routes.map(edgePath), ...this.boxes.keys()));
    this.describe(scene);
    const chosen = /** @type {HTMLElement | null} */ (this.frame.querySelector(".selected"));
    const slot = chosen && this.boxes.get(chosen);
    const { clientWidth, clientHeight } = this.frame;
    this.frame.scrollTo(slot ? leftOf(slot) + (boxWidth - clientWidth) / 2 : 0, slot ? slot.y - clientHeight / 2 : 0);
    if (hadFocus) this.focus();
  }

  focus() {
    const box = this.frame.querySelector(".selected") ?? this.frame.querySelector("a");
    /** @type {HTMLElement | null} */ (box)?.focus({ preventScroll: true });
  }

  /** @param {Scene} scene */
  describe({ caption, remainders }) {
    const { node, column } = this.place;
    const schema = node === undefined ? this.place.schema : report.nodes[node].schema;
    const trail = [link({}, "Overview")];
    if (schema !== undefined && report.schemas.length > 1) trail.push(link({ schema }, report.schemas[schema]));
    if (node !== undefined) trail.push(nodeLink(node));
    if (column !== undefined) trail.push(link(this.place, report.columns[column][1]));
    byId("trail").replaceChildren(...trail.flatMap((step, index) => (index ? [" › ", step] : [step])));
    const offers = remainders.map(({ side, count, noun }) =>
      button(`${whole(count)} ${noun}`, () => {
        this.extra[side] = (this.extra[side] ?? 0) + mostBoxes;
        this.draw();
        byId("graph-note").querySelector("button")?.focus({ preventScroll: true });
      }),
    );
    byId("graph-note").replaceChildren(html("span", {}, caption), ...offers);
  }

  /** @type {(box: Box, slot: Slot, texts: string[][]) => SVGElement} */
  box({ label, subtitle, kind, style, place }, slot, texts) {
    let row = 0;
    const lines = texts.map((part, index) =>
      svg(
        "text",
        { class: index ? "subtitle" : "label" },
        ...part.map((line) => svg("tspan", { x: textInset, y: ++row * lineHeight + 3 }, line)),
      ),
    );
    const transform = `translate(${leftOf(slot)} ${slot.y - slot.height / 2})`;
    return svg(
      "a",
      { class: `node ${style}`, href: addressOf(place), transform, "aria-label": `${label}, ${subtitle}` },
      svg("title", {}, place.node === undefined ? label : report.nodes[place.node].name),
      outline(kind, boxWidth, slot.height),
      ...lines,
    );
  }

  /**
   * An arrow key moves the focus to the nearest box in its direction.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const here = this.boxes.get(/** @type {Element} */ (event.target));
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!here || !way || event.altKey || event.metaKey) return;
    event.preventDefault();
    const distance = (/** @type {Slot} */ slot) =>
      1e5 * Math.abs(slot.column - here.column) + Math.abs(slot.y - here.y);
    const ahead = [...this.boxes].filter(
      ([, slot]) => (slot.column - here.column) * way[0] + (slot.y - here.y) * way[1] > 0,
    );
    const [next] = ahead.sort(([, a], [, b]) => distance(a) - distance(b));
    /** @type {HTMLElement | undefined} */ (next?.[0])?.focus();
  }

  // For printing, a wide drawing is cut into strips, so that it need not be scaled down.
  strips() {
    const drawing = /** @type {SVGElement} */ (this.frame.firstElementChild);
    const strips = [];
    for (let first = 0; [...this.boxes.values()].some(({ column }) => column >= first); first += columnsOnPaper) {
      const slots = [...this.boxes.values()].filter(({ column }) => column >= first && column < first + columnsOnPaper);
      const top = Math.min(...slots.map(({ y, height }) => y - height / 2)) - margin;
      const height = Math.max(...slots.map((slot) => slot.y + slot.height / 2)) + margin - top;
      const width = columnsOnPaper * columnStep;
      const viewBox = `${first * columnStep} ${top} ${width} ${height}`;
      if (first > 0) strips.push(note("The graph goes on from the right edge of the strip above."));
      strips.push(filled(/** @type {SVGElement} */ (drawing.cloneNode(true)), { width, height, viewBox }, []));
    }
    return strips;
  }
}

function showLegend() {
  const verdicts = new Set(report.nodes.map(({ verdict }) => verdict));
  const kinds = new Set(report.nodes.map(({ kind }) => kind));
  const entry = (/** @type {string} */ style, /** @type {string} */ kind, /** @type {string} */ text) =>
    html("li", {}, svg("svg", { class: `node ${style}`, width: 24, height: 14 }, outline(kind, 24, 14)), text);
  for (const verdict of ["INCREMENTAL", "FULL", "REJECTED", "UNKNOWN"].filter((one) => verdicts.has(one)))
    byId("legend").append(entry(verdict, "dynamic_table", capitalized(verdict.toLowerCase())));
  for (const kind of ["source", "view", "stream", "task", "pipe", "stage"].filter((one) => kinds.has(one)))
    byId("legend").append(entry(kind, kind, kind === "source" ? "Other table" : capitalized(kind)));
  if (report.nodes.some(({ inputs }) => inputs.some(([, boundary]) => boundary))) {
    const line = svg("svg", { width: 24, height: 14 }, svg("path", { class: "edge boundary", d: "M0 7H24" }));
    byId("legend").append(html("li", {}, line, "Refresh boundary"));
  }
}
