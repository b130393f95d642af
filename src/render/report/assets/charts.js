/** @type {(label: Content, value: string, fraction: number, options?: {late?: boolean, target?: number}) => HTMLElement} */
function bar(label, value, fraction, { late = false, target } = {}) {
  const track = html(
    "div",
    { class: "track" },
    html("div", { class: late ? "fill late" : "fill", style: `width: ${100 * Math.min(1, fraction || 0)}%` }),
  );
  if (target !== undefined) track.append(html("div", { class: "target", style: `left: ${100 * target}%` }));
  const name = typeof label === "string" ? html("span", { title: label }, label) : label;
  return html("div", { class: "bar" }, name, html("span", { class: late ? "numeric bad" : "numeric" }, value), track);
}

/** @type {(id: string, parts: {label: () => Content, credits: number}[]) => void} */
function showShares(id, parts) {
  const total = report.totals.credits_per_month.expected;
  parts.sort((a, b) => b.credits - a.credits);
  const render = (/** @type {typeof parts[0]} */ { label, credits }) => [
    bar(label(), `${rounded(credits)} · ${percent(total > 0 ? credits / total : 0)}`, credits / parts[0].credits),
  ];
  appendList(byId(id), parts, 8, render, "");
}

function showCosts() {
  const priced = tables.filter((table) => table.credits);
  const schemas = new Map();
  for (const table of priced) schemas.set(table.schema, (schemas.get(table.schema) ?? 0) + creditsOf(table));
  showShares(
    "by-warehouse",
    report.warehouses.flatMap(({ name, credits }) =>
      credits ? [{ label: () => name, credits: credits.expected }] : [],
    ),
  );
  showShares(
    "by-schema",
    [...schemas].map(([name, credits]) => ({ label: () => name, credits })),
  );
  const tasks = report.nodes.flatMap(({ name, credits }, node) =>
    credits ? [{ label: () => nodeLink(node, name.slice(name.lastIndexOf(".") + 1)), credits: credits.expected }] : [],
  );
  showShares("by-table", [
    ...priced.map((table) => ({ label: () => nodeLink(table.node, table.label), credits: creditsOf(table) })),
    ...tasks,
  ]);
  const {
    cloud_services_credits_per_month: cloud,
    billed_cloud_services_credits_per_month: billed,
    first_build_credits: build,
  } = report.totals;
  byId("cost").append(
    note(
      `On top: cloud services use ${estimateText(cloud, "credits a month")}, `,
      billed.expected > 0
        ? `of which ${rounded(billed.expected)} pass the free allowance`
        : "within the free allowance",
      `. The first build costs ${estimateText(build, "credits")}, once.`,
    ),
  );
}

function showFreshness() {
  const targetAt = 2 / 3;
  const ratio = (/** @type {Table} */ table) => (table.peak ?? 0) / (table.target ?? 1);
  const render = (/** @type {NamedTable} */ table) => [
    bar(nodeLink(table.node, table.label), `${timeText(table.peak ?? 0)} of ${table.lag}`, ratio(table) * targetAt, {
      late: table.late,
      target: targetAt,
    }),
  ];
  appendList(
    byId("freshness"),
    tablesWithTargets().sort((a, b) => ratio(b) - ratio(a)),
    8,
    render,
    "",
  );
}

function showGrowth() {
  const section = byId("growth");
  const most = Math.max(...report.growth.map((step) => step.credits_per_month.expected));
  const volume = (/** @type {number} */ factor) => (factor === 1 ? "Today" : `At ${factor}×`);
  for (const { factor, credits_per_month: credits, missed_targets: missed } of report.growth) {
    const label = `${volume(factor)}: ${missed ? `${counted(missed, "target")} missed` : "every target met"}`;
    section.append(bar(label, estimateText(credits, "credits"), credits.expected / most));
  }
  const breaks = report.growth.flatMap(({ factor, breaks }) => breaks.map((broken) => ({ factor, ...broken })));
  if (breaks.length) section.append(html("h3", {}, "Where each target first breaks"));
  appendList(section, breaks, 3, ({ factor, name, peak_lag_seconds: peak, bottleneck }) =>
    prose(`${volume(factor)}, \`${name}\` lags by ${timeText(peak)}: ${bottleneck}.`),
  );
}

/**
 * The stretches, repeated every `cycle` seconds. Each is drawn wide enough to be seen.
 * @type {(stretches: [number, number][], cycle: number, seconds: number, kind: string) => SVGElement}
 */
function stretchPath(stretches, cycle, seconds, kind) {
  const thinnest = seconds / 1500;
  let outline = "";
  for (let origin = 0; origin < seconds && stretches.length; origin += Math.max(cycle, thinnest)) {
    for (const [start, end] of stretches) {
      if (origin + start < seconds)
        outline += `M${origin + start} 0h${Math.max(end - start, thinnest)}v1H${origin + start}z`;
    }
  }
  return svg("path", { class: kind, d: outline });
}

/** @type {(warehouse: Warehouse, seconds: number) => HTMLElement[]} */
function timeline(warehouse, seconds) {
  const { name, setup, credits, awake, busy, cycle, keeper, keeper_count: keepers } = warehouse;
  const split = `Busy ${percent(busy)}, idle ${percent(awake - busy)}, suspended ${percent(1 - awake)}`;
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${seconds} 1`, preserveAspectRatio: "none", role: "img", "aria-label": `${name}: ${split}` },
    stretchPath(warehouse.awake_stretches, cycle, seconds, "idle"),
    stretchPath(warehouse.busy_stretches, cycle, seconds, "busy"),
  );
  const cause = keeper ? `. Kept awake by \`${keeper}\`${keepers > 1 ? ` and ${whole(keepers - 1)} more` : ""}` : "";
  const price = credits ? `${rounded(credits.expected)} credits a month` : "no published rate";
  const label = html("div", {}, html("strong", {}, name), `: ${price}`, note(setup));
  return [html("div", { class: "timeline" }, label, html("div", {}, chart, note(...prose(split + cause))))];
}

function showTimelines() {
  const seconds = Number(/** @type {HTMLSelectElement} */ (byId("window")).value);
  const marks = [0, 1, 2, 3, 4].map((quarters) =>
    html("span", {}, quarters ? timeText((seconds * quarters) / 4) : "0"),
  );
  const parent = byId("timelines");
  parent.replaceChildren(
    html("div", { class: "timeline" }, html("div"), html("div", { class: "axis note" }, ...marks)),
  );
  const dearestFirst = [...report.warehouses].sort((a, b) => (b.credits?.expected ?? 0) - (a.credits?.expected ?? 0));
  appendList(parent, dearestFirst, 8, (warehouse) => timeline(warehouse, seconds), "");
}
