"use strict";
// All that comes from the results goes into the page as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const ROWS_AT_ONCE = 200;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child !== null) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const count = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const faint = (text) => html("span", { class: "faint" }, text);
const section = (id, heading, ...children) => html("section", { id }, html("h2", {}, heading), children);
const answers = (row) => Object.values(row.predictions ?? {});
const isUnsure = (row) => answers(row).some((answer) => !answer.sure);
const byCount = (entries) => entries.sort((a, b) => b[1] - a[1]);

// Each entry is a name, its count, and how much of that is drawn dark.
function bars(heading, entries) {
  const total = entries.reduce((sum, entry) => sum + entry[1], 0);
  const most = entries.reduce((largest, entry) => Math.max(largest, entry[1]), 0);
  return html("div", {}, html("h3", {}, heading), html("div", { class: "bars" },
    entries.map(([name, all, dark = all]) => [
      html("span", {}, name),
      html("div", { class: "bar", style: `width:${percent(all / most)}` },
        html("div", { style: `width:${percent(dark / all)}` })),
      faint(`${count(all)} · ${percent(all / total)}`)])));
}

// A column has a name, the value that sorts and filters it, and perhaps a cell of its own.
function table(rows, columns, choices = []) {
  const search = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const choice = html("select", { "aria-label": "Show" },
    html("option", {}, "All"), choices.map(([name]) => html("option", {}, name)));
  const tally = faint("");
  const body = html("tbody", {});
  const more = html("button", {}, "Show more");
  const heads = columns.map((column) => html("th", {}, html("button", {}, column.name)));
  let shown = ROWS_AT_ONCE;

  function draw() {
    const words = search.value.toLowerCase();
    const isChosen = choices[choice.selectedIndex - 1]?.[1] ?? (() => true);
    const kept = rows.filter((row) => isChosen(row) &&
      columns.some((column) => String(column.value(row)).toLowerCase().includes(words)));
    body.replaceChildren(...kept.slice(0, shown).map((row) => html("tr", {}, columns.map((column) =>
      html("td", column.isLong ? { class: "long" } : {}, (column.cell ?? column.value)(row))))));
    tally.textContent = `${count(kept.length)} of ${count(rows.length)}`;
    more.hidden = kept.length <= shown;
  }

  heads.forEach((head, i) => head.addEventListener("click", () => {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const value = columns[i].value;
    rows = rows.toSorted((a, b) => sign * ((value(a) > value(b)) - (value(a) < value(b))));
    draw();
  }));
  for (const control of [search, choice]) control.addEventListener("input", draw);
  more.addEventListener("click", () => { shown += ROWS_AT_ONCE; draw(); });
  draw();
  return [html("div", { class: "controls" }, search, choices.length ? choice : null, tally),
    html("table", {}, html("thead", {}, html("tr", {}, heads)), body), more];
}

function itemCell(row) {
  const isAddress = /^https?:\/\//i.test(row.input);
  const name = isAddress ? html("a", { href: row.input, rel: "noreferrer" }, row.input) : row.input;
  if (!row.components) return name;
  return html("details", {}, html("summary", {}, name), html("ul", {}, row.components.map((part) =>
    html("li", {}, faint(`${part.type}, ${answers(part).at(-1).score.toFixed(2)}: `),
      [part.text, part.caption && `“${part.caption}”`, part.src].filter(Boolean).join(" · ")))));
}

function itemColumns(rows) {
  const namesIn = (field) => [...new Set(rows.flatMap((row) => Object.keys(row[field] ?? {})))];
  const optional = (name, value) => (rows.some(value) ? [{ name, value: (row) => value(row) ?? "", isLong: true }] : []);
  const fields = (row) => row.fields?.filter((field) => field.type !== "hidden")
    .map((field) => field.label || field.placeholder || field.name).filter(Boolean).slice(0, 8).join(", ");
  return [
    { name: "Item", value: (row) => row.input, cell: itemCell, isLong: true },
    ...namesIn("predictions").flatMap((model) => {
      const answer = (row) => row.predictions?.[model];
      return [
        { name: model, value: (row) => answer(row)?.label ?? "" },
        { name: "Score", value: (row) => answer(row)?.score ?? -1,
          cell: (row) => answer(row) ? [answer(row).score.toFixed(2), answer(row).sure ? null : faint(" unsure")] : "" }];
    }),
    ...optional("Form", (row) => row.method && `${row.form_index}: ${row.method} ${row.action}`),
    ...optional("Fields", fields),
    ...optional("Language", (row) => row.language),
    ...optional("Caption", (row) => row.caption),
    ...optional("Why no label", (row) => row.error ?? row.reason),
    ...namesIn("columns").flatMap((name) => optional(name, (row) => row.columns?.[name]?.toString()))];
}

function itemTable(rows) {
  const labels = [...new Set(rows.flatMap((row) => answers(row).map((answer) => answer.label)))].sort();
  return table(rows, itemColumns(rows),
    labels.map((label) => [label, (row) => answers(row).some((answer) => answer.label === label)]));
}

function shares() {
  const charts = Object.entries(data.shares).map(([model, labels]) =>
    bars(model, byCount(Object.entries(labels).map(([label, counts]) => [label, ...counts]))));
  const reasons = byCount(Object.entries(data.reasons));
  if (reasons.length) charts.push(bars("Without a label", reasons));
  return section("shares", "Shares", faint("The pale part of a bar is unsure."),
    html("div", { class: "side-by-side" }, charts));
}

function traffic() {
  const hosts = Object.entries(data.traffic).sort((a, b) => b[1].requests - a[1].requests);
  const hours = new Map();
  for (const [, host] of hosts) {
    for (const [hour, requests] of Object.entries(host.hours)) hours.set(hour, (hours.get(hour) ?? 0) + requests);
  }
  const busiest = (counts) => byCount(Object.entries(counts)).slice(0, 5).map(([name]) => name);
  const clock = (hour) => `${hour.replace("T", " ")}:00`;
  return section("traffic", "Requests by host",
    bars("By hour, in UTC", [...hours].sort().map(([hour, requests]) => [clock(hour), requests])),
    table(hosts, [
      { name: "Host", value: ([name]) => name, isLong: true },
      { name: "Label", value: ([, host]) => host.label },
      { name: "Requests", value: ([, host]) => host.requests },
      { name: "Busiest hour", value: ([, host]) => clock(busiest(host.hours)[0]) },
      { name: "Most from", value: ([, host]) => busiest(host.clients).join(", "), isLong: true }]));
}

function confusion({ classes, confusion: counts }) {
  const shade = (number, support) =>
    `background:color-mix(in srgb, var(--bar) ${percent(0.6 * number / Math.max(support, 1))}, transparent)`;
  return html("div", {}, html("h3", {}, "Confusion: a row for each true label"),
    html("table", { class: "confusion" },
      html("thead", {}, html("tr", {}, html("td", {}), classes.map(({ label }) => html("th", {}, label)))),
      html("tbody", {}, classes.map(({ label, support }, i) => html("tr", {}, html("th", {}, label),
        counts[i].map((number) => html("td", { style: shade(number, support) }, number ? count(number) : "")))))));
}

function calibration({ calibration: bins }) {
  const x = (score) => 40 + 200 * score;
  const y = (accuracy) => 210 - 200 * accuracy;
  const filled = bins.filter((bin) => bin.items > 0);
  return html("div", {}, html("h3", {}, "Calibration: accuracy against score"),
    svg("svg", { viewBox: "0 0 255 235", role: "img", "aria-label": "Calibration curve" },
      svg("path", { class: "axis", d: "M40 10V210H240" }), svg("path", { class: "ideal", d: "M40 210L240 10" }),
      [0, 0.5, 1].map((tick) => [svg("text", { x: x(tick), y: 226, "text-anchor": "middle" }, tick),
        svg("text", { x: 34, y: y(tick) + 4, "text-anchor": "end" }, tick)]),
      svg("polyline", { points: filled.map((bin) => `${x(bin.mean_score)},${y(bin.accuracy)}`).join(" ") }),
      filled.map((bin) => svg("circle", { cx: x(bin.mean_score), cy: y(bin.accuracy), r: 3.5 },
        svg("title", {}, `${count(bin.items)} items, ${percent(bin.accuracy)} right`)))));
}

function evaluation(result, i) {
  const heading = `${result.model} on ${count(result.items)} items`;
  if (result.bleu) return section(`evaluation-${i}`, heading, `BLEU-1 to BLEU-4: ${result.bleu.join(", ")}`);
  return section(`evaluation-${i}`, heading,
    faint(`Accuracy ${percent(result.accuracy)}, macro F1 ${result.macro_f1}, calibration error ` +
      `${result.calibration_error}. Sure of ${percent(result.sure_coverage)}, and right on ` +
      `${percent(result.sure_accuracy)} of those.`),
    html("div", { class: "side-by-side" }, confusion(result), calibration(result)));
}

const isSearch = (row) => answers(row).some((answer) => answer.label === "search");
const forms = data.rows.filter((row) => row.method);
const listed = (id, heading, rows) => (rows.length ? section(id, heading, itemTable(rows)) : null);
const cut = data.rows.length < data.records ? ` The tables hold the first ${count(data.rows.length)}.` : "";
const sections = [
  data.evaluations.map(evaluation),
  data.records ? shares() : null,
  Object.keys(data.traffic).length ? traffic() : null,
  listed("items", "Items", data.rows.filter((row) => !row.method)),
  listed("search-forms", "Search forms", forms.filter(isSearch)),
  listed("other-forms", "Other forms", forms.filter((row) => !isSearch(row))),
  listed("unsure", "Unsure", data.rows.filter(isUnsure))].flat().filter(Boolean);
fill(document.getElementById("report"), {}, [
  html("h1", {}, data.title),
  data.records || !data.evaluations.length
    ? faint(`${count(data.records)} records, ${count(data.unsure)} of them unsure.${cut}`) : null,
  html("nav", {}, sections.map((each) => html("a", { href: `#${each.id}` }, each.firstChild.textContent))),
  sections]);
