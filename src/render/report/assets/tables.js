/**
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {(table: NamedTable) => string | number | null} key What it sorts by. Null comes last either way.
 * @property {(table: NamedTable) => Content} cell
 * @property {boolean} [numeric]
 */

/** @type {TableColumn[]} */
const tableColumns = [
  { title: "Table", key: (table) => table.name, cell: (table) => nodeLink(table.node) },
  { title: "Mode", key: (table) => table.mode, cell: (table) => badge(table.verdict, table.mode) },
  { title: "Warehouse", key: (table) => table.warehouse, cell: (table) => table.warehouse ?? "?" },
  { title: "Lag", numeric: true, key: (table) => table.target, cell: (table) => table.lag },
  {
    title: "Peak lag",
    numeric: true,
    key: (table) => table.peak,
    cell: ({ peak, late }) => (peak === null ? "–" : late ? badge("error", `late: ${timeText(peak)}`) : timeText(peak)),
  },
  { title: "Storage", numeric: true, key: (table) => table.bytes, cell: (table) => bytesText(table.bytes) },
  {
    title: "Credits",
    numeric: true,
    key: (table) => table.credits?.expected ?? null,
    cell: (table) => (table.credits ? rounded(table.credits.expected) : "not priced"),
  },
  {
    title: "Range",
    numeric: true,
    key: ({ credits }) => credits && credits.high - credits.low,
    cell: ({ credits }) => (credits ? rangeText(credits) : ""),
  },
  { title: "From", key: (table) => table.basis, cell: (table) => (table.credits ? table.basis : "") },
];

const rowsAtATime = 50;

class TableList {
  constructor() {
    this.column = /** @type {TableColumn} */ (tableColumns.find(({ title }) => title === "Credits"));
    this.descending = true;
    this.limit = rowsAtATime;
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.texts = new Map(
      tables.map((table) => [
        table,
        [table.name, table.mode, table.warehouse, table.lag, table.late ? "late" : ""].join(" ").toLowerCase(),
      ]),
    );
    this.headers = tableColumns.map((column) => this.header(column));
    byId("table-head").append(...this.headers);
    this.search.addEventListener("input", () => this.show(rowsAtATime));
    byId("more-rows").addEventListener("click", () => this.show(this.limit + 4 * rowsAtATime));
  }

  /** @param {TableColumn} column */
  header(column) {
    const button = html("button", { type: "button" }, column.title);
    button.addEventListener("click", () => {
      this.descending = this.column === column ? !this.descending : Boolean(column.numeric);
      this.column = column;
      this.show(this.limit);
    });
    return html("th", { scope: "col", class: column.numeric ? "numeric" : "" }, button);
  }

  /** @type {(a: NamedTable, b: NamedTable) => number} */
  compare(a, b) {
    const [left, right] = [this.column.key(a), this.column.key(b)];
    if (left === right) return 0;
    if (left === null || right === null) return left === null ? 1 : -1;
    return left < right === this.descending ? 1 : -1;
  }

  /** @param {number} limit */
  show(limit) {
    this.limit = limit;
    const words = this.search.value.toLowerCase().split(/\s+/);
    const matches = tables.filter((table) => words.every((word) => this.texts.get(table)?.includes(word)));
    const shown = matches.sort((a, b) => this.compare(a, b)).slice(0, limit);
    const cells = (/** @type {NamedTable} */ table) =>
      tableColumns.map(({ numeric, cell }) => html("td", { class: numeric ? "numeric" : "" }, cell(table)));
    byId("table-rows").replaceChildren(...shown.map((table) => html("tr", {}, ...cells(table))));
    byId("more-rows").hidden = shown.length === matches.length;
    byId("table-count").textContent =
      (shown.length < matches.length ? `The first ${whole(shown.length)} of ` : "") + counted(matches.length, "table");
    const order = this.descending ? "descending" : "ascending";
    this.headers.forEach((header, i) =>
      header.setAttribute("aria-sort", tableColumns[i] === this.column ? order : "none"),
    );
  }
}
