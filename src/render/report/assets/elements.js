// Users' text only ever becomes text nodes and attribute values, never markup.

/** @typedef {Node | string} Content */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: Content[]) => HTMLElement} */
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: Content[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Content[]} content */
const note = (...content) => html("p", { class: "note" }, ...content);

/** @type {(kind: string, text: string) => HTMLElement} */
const badge = (kind, text) => html("span", { class: `badge ${kind}` }, text);

/**
 * A message with its `names` set apart. A table's name is shortened to its last part.
 * @param {string} text
 */
function prose(text) {
  const name = (/** @type {string} */ full) => html("strong", { title: full }, tableByName.get(full)?.label ?? full);
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? name(part) : part));
}

/** @type {(node: number, text?: string) => HTMLElement} */
function nodeLink(node, text = report.nodes[node].name) {
  const link = html("button", { class: "link", type: "button", title: report.nodes[node].name }, text);
  link.addEventListener("click", () => reveal(node));
  return link;
}

/**
 * Appends the first few items to a new list in `parent`, with a button for more.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {number} first
 * @param {(item: T) => Content[]} render
 */
function appendList(parent, items, first, render, listClass = "items") {
  const list = html("ul", { class: listClass });
  const more = html("button", { class: "more", type: "button" });
  const extend = (/** @type {number} */ count) => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map((item) => html("li", {}, ...render(item))));
    more.hidden = list.childElementCount === items.length;
    more.textContent = `Show more (${whole(items.length - list.childElementCount)} left)`;
  };
  more.addEventListener("click", () => extend(50));
  extend(first);
  parent.append(list, more);
}

const twoDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });
const allDigits = new Intl.NumberFormat("en-US");

/** @param {number} value */
const rounded = (value) =>
  value > 1e-9 && value < 0.01 ? "<0.01" : twoDigits.format(Math.abs(value) < 1e-9 ? 0 : value);

/** @param {number} count */
const whole = (count) => allDigits.format(count);

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} amount */
const money = (amount) => (amount > 1e-9 && amount < 0.5 ? "<$1" : `$${rounded(Math.round(amount))}`);

/** @param {number} fraction */
const percent = (fraction) => (fraction > 0 && fraction < 0.005 ? "<1%" : `${Math.round(100 * fraction)}%`);

/** @param {Estimate} estimate */
const rangeText = ({ low, high }) => (rounded(low) === rounded(high) ? "" : `${rounded(low)} to ${rounded(high)}`);

/** @type {(estimate: Estimate, unit: string) => string} */
function estimateText(estimate, unit) {
  const ends = rangeText(estimate);
  return `${rounded(estimate.expected)} ${unit}${ends && ` (${ends})`}`;
}

/** @param {number} seconds */
function timeText(seconds) {
  if (seconds < 99.5) return `${rounded(seconds)} s`;
  if (seconds < 99.5 * 60 && seconds !== 3600) return `${rounded(seconds / 60)} min`;
  return seconds < 2 * 86400 ? `${rounded(seconds / 3600)} h` : `${rounded(seconds / 86400)} days`;
}

/** @param {number} bytes */
function bytesText(bytes) {
  const units = ["B", "KB", "MB", "GB", "TB", "PB"];
  let unit = 0;
  for (; bytes >= 995 && unit + 1 < units.length; unit++) bytes /= 1024;
  return `${rounded(bytes)} ${units[unit]}`;
}
