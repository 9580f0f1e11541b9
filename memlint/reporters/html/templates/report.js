"use strict";
const PAGE = 100;
const WEIGHTS = { error: 1e6, warning: 1e3, note: 1 };
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId("rows").textContent);
const headings = [...document.querySelectorAll("th")];
const view = { key: "severity", direction: -1, limit: PAGE };

// Text only ever enters the page as a text node, so nothing in a memory becomes markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function findingsOf(rule, findings) {
  const { level, existing } = findings[0];
  const count = findings.length > 1 ? ` (${findings.length})` : "";
  const summary = element("summary", "", element("b", "", rule), count, existing ? " already at the base" : "");
  const messages = findings.map(({ line, message }) => element("p", "", line ? `Line ${line}: ${message}` : message));
  return element("details", existing ? "existing" : level, summary, ...messages);
}

function tableRow(row) {
  const rules = [...new Set(row.findings.map((finding) => finding.rule))];
  const cells = [
    element("td", "path", row.path),
    element("td", "optional", row.type),
    element("td", "number", row.age ?? "-"),
    element("td", "number usage", row.uses ?? "-"),
    element("td", "number usage", row.salience?.toFixed(2) ?? "-"),
    element("td", "", ...rules.map((rule) => findingsOf(rule, row.findings.filter((f) => f.rule === rule)))),
  ];
  cells.forEach((cell, column) => (cell.dataset.label = headings[column].textContent));
  return element("tr", "", ...cells);
}

// What is unknown goes last, whichever way the column is sorted.
function compare(one, other) {
  const [a, b] = [one[view.key], other[view.key]];
  if (a === null || b === null) return (a === null) - (b === null);
  return view.direction * ((a > b) - (a < b));
}

function draw() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const rule = byId("rule").value;
  const matching = rows
    .filter((row) => words.every((word) => row.text.includes(word)))
    .filter((row) => !rule || row.findings.some((finding) => rule === "*" || finding.rule === rule))
    .sort(compare);
  document.querySelector("tbody").replaceChildren(...matching.slice(0, view.limit).map(tableRow));
  byId("count").textContent = `${matching.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  byId("more").hidden = matching.length <= view.limit;
  for (const heading of headings) {
    const order = view.direction > 0 ? "ascending" : "descending";
    heading.setAttribute("aria-sort", heading.dataset.key === view.key ? order : "none");
  }
}

function update(changes) {
  Object.assign(view, { limit: PAGE }, changes);
  draw();
}

for (const row of rows) {
  row.severity = row.findings.reduce((sum, finding) => sum + WEIGHTS[finding.level], 0);
  row.text = [row.path, row.type, ...row.findings.flatMap((f) => [f.rule, f.message])].join(" ").toLowerCase();
}
for (const rule of [...new Set(rows.flatMap((row) => row.findings.map((finding) => finding.rule)))].sort()) {
  byId("rule").append(new Option(rule, rule));
}
for (const heading of headings) {
  const key = heading.dataset.key;
  const first = ["path", "type", "salience"].includes(key) ? 1 : -1;
  heading.addEventListener("click", () => update({ key, direction: key === view.key ? -view.direction : first }));
}
byId("search").addEventListener("input", () => update({}));
byId("rule").addEventListener("change", () => update({}));
byId("more").addEventListener("click", () => update({ limit: view.limit + 5 * PAGE }));
document.body.classList.toggle("no-usage", rows.every((row) => row.uses === null));
document.body.classList.toggle("no-types", rows.every((row) => !row.type));
draw();
