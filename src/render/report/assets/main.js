const graph = new Graph();

/** @param {boolean} scrolls */
function showPlace(scrolls) {
  const place = currentPlace();
  showDetail(place);
  graph.show(place);
  if (!scrolls) return;
  byId("stage").scrollIntoView();
  graph.focus(); // or the next Tab would scroll back to the link
}

// Back returns to the risk or the row that the reader left.
function showNewPlace() {
  const left = history.state?.scrollY;
  showPlace(left === undefined);
  if (left !== undefined) scrollTo(0, left);
}

function listenForChoices() {
  addEventListener("hashchange", showNewPlace);
  addEventListener("click", ({ target }) => {
    const address = /** @type {Element} */ (target).closest("a")?.getAttribute("href");
    if (address) history.replaceState({ scrollY }, "");
    // A link to what is already chosen changes no address.
    if (address === location.hash) showPlace(true);
  });
  for (const section of document.querySelectorAll("[data-short]:not([hidden])"))
    byId("sections").append(button(section.getAttribute("data-short") ?? "", () => section.scrollIntoView(), "link"));
}

// Open every folded section for printing.
function unfoldForPrint() {
  const tellLists = (/** @type {string} */ what) => {
    for (const list of document.querySelectorAll(".unfolds")) list.dispatchEvent(new Event(what));
  };
  tellLists("unfold");
  tellLists("unfold"); // the lists within those
  const folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
  for (const details of folded) details.open = true;
  byId("graph-on-paper").replaceChildren(...graph.strips());
  const fold = () => {
    for (const details of folded) details.open = false;
    byId("graph-on-paper").replaceChildren();
    tellLists("fold");
  };
  addEventListener("afterprint", fold, { once: true });
}

function start() {
  document.title = `${report.title}: capacity report`;
  byId("title").textContent = report.title;
  history.scrollRestoration = "manual";
  showSummary();
  showActions();
  showLegend();
  showTimelines();
  showCosts();
  showFreshness();
  showLists();
  showAssumptions();
  byId("pipeline").hidden = report.nodes.length === 0;
  byId("window").addEventListener("change", showTimelines);
  addEventListener("beforeprint", unfoldForPrint);
  listenForChoices();
  showPlace(location.hash !== "");
}

start();
