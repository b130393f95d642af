/** @type {(mark: Content, headline: Content[], ...body: Content[]) => HTMLElement} */
const expandable = (mark, headline, ...body) =>
  html("details", {}, html("summary", {}, mark, html("span", {}, ...headline)), ...body);

/** @param {Risk} risk */
function riskItem({ severity, message, help, source, stake, node }) {
  const headline = prose(message);
  if (node !== null && !message.includes(`\`${report.nodes[node].label}\``)) headline.push(" (", nodeLink(node), ")");
  const mark = badge(severity === "note" ? "remark" : severity, severity);
  return [expandable(mark, headline, html("p", {}, ...prose(help)), note(`${stake} ${source}`))];
}

/** @param {Saving} change */
function savingItem(change) {
  const amount = html("span", {}, html("strong", { class: "good" }, change.amount), note("a month"));
  const alone = change.alone ? note(`Alone, it would save ${change.alone} a month.`) : "";
  const caveat = html("p", {}, "Catch: ", ...prose(change.catch));
  return [expandable(amount, [...prose(change.title), alone], note(change.saving), copyable(change.sql), caveat)];
}

/** @type {(step: Step, index: number) => Content[]} */
function stepItem(step, index) {
  const freed = html("div");
  appendList(freed, step.frees, 12, (label) => [nameLink(label)], "inline");
  const safety = step.safe ? badge("INCREMENTAL", "safe") : badge("warning", "has a catch");
  return [
    expandable(
      html("strong", {}, `Step ${index + 1}`),
      [
        html("strong", {}, `${step.gain}. `),
        safety,
        html("span", { class: "clamped" }, ...prose(`${step.description}.`)),
      ],
      freed,
      html("p", {}, step.catch ? `Catch: ${step.catch}.` : "It gives the same rows and columns."),
      note("This prints its patch, and with --apply writes it:"),
      copyable(step.command),
    ),
  ];
}

function showSavings() {
  const savings = byId("savings");
  savings.append(
    note(
      report.savings.length
        ? "Each is counted on top of the others, so they add up. Open one for its SQL and its catch."
        : "No change was found that saves money and keeps the data as fresh as it needs to be.",
    ),
  );
  appendList(savings, report.savings, 4, savingItem);
  if (report.trade_offs.length) {
    savings.append(html("h3", {}, "If staler data will do"), note("Each by itself, on top of all of the above."));
    appendList(savings, report.trade_offs, 2, savingItem);
  }
  if (report.cut_short) savings.append(note("The project is large, so only the most promising changes were tried."));
}

function showSteps() {
  const { headline, steps, remaining } = report.unblocking;
  if (!steps.length && !remaining.length) return;
  fillSection("steps", note(headline));
  appendList(byId("steps"), steps, 4, stepItem);
  if (remaining.length) byId("steps").append(html("h3", {}, "What stays FULL, and what a person must decide"));
  appendList(byId("steps"), remaining, 3, ([table, why]) => [nameLink(table), ": ", ...prose(why)]);
}

function showActions() {
  byId("risks").append(
    note(
      report.risks.length
        ? "The most serious come first, then the most expensive. Open one for what to do."
        : "None were found.",
    ),
  );
  appendList(byId("risks"), report.risks, 5, riskItem);
  showSavings();
  showSteps();
}
