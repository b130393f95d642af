/** @type {(topic: string, ...content: Content[]) => HTMLElement[]} */
const fact = (topic, ...content) => [html("dt", {}, topic), html("dd", {}, ...content)];

/** @type {(topic: string, nodes: number[]) => HTMLElement[]} */
function neighbourFact(topic, nodes) {
  if (nodes.length === 0) return [];
  const [term, description] = fact(topic);
  appendList(description, nodes, 6, (node) => [nodeLink(node)], "");
  return [term, description];
}

/** @param {Table} table */
function tableFacts(table) {
  const reasons = table.reasons.map(([message, place]) => html("div", {}, ...prose(message), note(place)));
  const why = reasons.length
    ? reasons
    : ["nothing in its query or its inputs stands in the way of incremental refresh"];
  return [
    ...fact(table.verdict === "INCREMENTAL" && reasons.length ? "In doubt because" : "Why", ...why),
    ...table.facts.flatMap(([topic, text]) => fact(topic, ...prose(text))),
  ];
}

/** @param {number} node */
function showDetail(node) {
  const { name, table, inputs, kind, detail, credits } = report.nodes[node];
  const facts = html(
    "dl",
    {},
    ...(table ? tableFacts(table) : []),
    ...(detail ? fact(kind === "task" ? "Runs" : "Mode", detail) : []),
    ...(credits ? fact("Cost", estimateText(credits, "credits a month")) : []),
    ...neighbourFact(
      "Reads",
      inputs.map(([from]) => from),
    ),
    ...neighbourFact("Read by", readersOf[node]),
  );
  const what = note(table ? badge(table.verdict, table.mode) : badge("SOURCE", kind), ` ${table?.place ?? ""}`);
  byId("detail").replaceChildren(html("h3", {}, name), what, facts);
}
