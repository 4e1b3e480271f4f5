// The sections for a proxy's log, which a head teacher reads.

const FIRST_ROWS = 25;
const UNVISITED = ["Ads", "Infrastructure"];

const sumOf = (things, value) => things.reduce((sum, thing) => sum + value(thing), 0);
const byRequests = (rows) => rows.toSorted((a, b) => b.requests - a.requests);
const note = (...text) => html("p", { class: "faint" }, text);
const counted = (name, value) => ({ name, value, cell: (row) => count(value(row)) });
const isListed = (site) => site.match && site.list !== "";
const isCertain = (site) => site.sure || isListed(site);
const isBlocked = (site) => isCertain(site) && (site.match || site.denied > 0);
const isVisited = (site) => !UNVISITED.includes(site.label) || isBlocked(site);

function whyBlocked(site) {
  if (isListed(site)) return `list: ${site.list}`;
  return site.match ? site.basis : "another rule of the proxy";
}

const SITE_COLUMNS = [
  { name: "Site", value: (site) => site.host, isLong: true },
  { name: "Category", value: (site) => (site.sure ? site.label : "") },
  counted("Requests", (site) => site.requests)];

function categories(traffic) {
  const visited = traffic.categories.filter(([label]) => !UNVISITED.includes(label));
  return section("categories", "Categories",
    note("Advertising and the requests that devices make by themselves are left out, as are unsure guesses."),
    html("div", { class: "side-by-side" },
      bars("By requests", byCount(visited.map(([label, requests]) => [label, requests]))),
      bars("By users", byCount(visited.map(([label, , users]) => [label, users])), traffic.users)));
}

function blocked(traffic) {
  const sites = byRequests(traffic.sites.filter(isBlocked));
  const denied = sumOf(sites, (site) => site.denied);
  const passed = sumOf(sites.filter((site) => site.match), (site) => site.requests - site.denied);
  return section("blocked", "Blocked",
    note(`The proxy blocked ${count(denied)} requests for these sites, and the filter would block ${count(passed)} more. `,
      "A site is on your own list, known from the table of sites, or guessed from its name. ",
      "A request is no proof of a visit, since a page can load other sites unasked."),
    table(sites, [...SITE_COLUMNS,
      counted("Was blocked", (site) => site.denied),
      counted("Would be blocked", (site) => (site.match ? site.requests - site.denied : 0)),
      counted("Users", (site) => site.users),
      { name: "Why", value: whyBlocked }], [], 2 * FIRST_ROWS));
}

function personView(person) {
  const sites = person.sites.toSorted((a, b) => isBlocked(b) - isBlocked(a) || b.requests - a.requests);
  return html("div", {}, html("h3", {}, person.name),
    html("div", { class: "side-by-side" }, bars("Categories", person.categories.slice(0, 12))),
    table(sites, [...SITE_COLUMNS, counted("Was blocked", (site) => site.denied),
      { name: "Why blocked", value: (site) => (isBlocked(site) ? whyBlocked(site) : "") }], [], FIRST_ROWS));
}

function people(traffic) {
  const all = traffic.people.map((person) => ({ ...person, sites: [] }));
  for (const site of traffic.sites.filter(isVisited)) {
    for (const [number, requests, denied] of site.people) all[number].sites.push({ ...site, requests, denied });
  }
  for (const person of all) {
    const requests = new Map();
    for (const site of person.sites.filter((each) => each.sure))
      requests.set(site.label, (requests.get(site.label) ?? 0) + site.requests);
    person.categories = byCount([...requests]);
    person.blocked = sumOf(person.sites.filter(isBlocked), (site) => (site.match ? site.requests : site.denied));
  }
  const view = html("div", { id: "person" });
  function nameCell(person) {
    const button = html("button", { class: "link" }, person.name);
    button.addEventListener("click", () => {
      view.replaceChildren(personView(person));
      view.scrollIntoView();
    });
    return button;
  }
  return section("people", "Users",
    note("A device without a login stands under its address. Choose a name to see its sites. ",
      "No unsure guess counts against anyone."),
    table(byRequests(all).toSorted((a, b) => b.blocked - a.blocked), [
      { name: "User", value: (person) => person.name, cell: nameCell, isLong: true },
      counted("Requests", (person) => person.requests),
      counted("Was or would be blocked", (person) => person.blocked),
      { name: "Mostly", value: (person) => person.categories.slice(0, 3).map(([label]) => label).join(", ") }],
    [], FIRST_ROWS), view);
}

// A spreadsheet would run a cell that starts with one of these signs. A dot before a host changes nothing.
const csvHost = (host) => (/^[=+-]/.test(host) ? `.${host}` : host);

function review(traffic) {
  const corrections = new Map();
  const save = html("a", { id: "save", class: "on-screen", download: "known.csv" });
  function drawLink() {
    const lines = ["url,label", ...[...corrections].map(([host, label]) => `${csvHost(host)},${label}`), ""];
    save.href = `data:text/csv;charset=utf-8,${encodeURIComponent(lines.join("\n"))}`;
    save.textContent = `Save ${count(corrections.size)} as known.csv, for --known`;
  }
  function choiceCell(site) {
    const choice = html("select", { "aria-label": `Category of ${site.host}` },
      ["", ...traffic.labels.toSorted()].map((label) => html("option", {}, label)));
    choice.value = corrections.get(site.host) ?? "";
    choice.addEventListener("change", () => {
      if (choice.value) corrections.set(site.host, choice.value);
      else corrections.delete(site.host);
      drawLink();
    });
    return choice;
  }
  drawLink();
  const isUrgent = (site) => site.match || site.denied > 0;
  const sites = byRequests(traffic.sites.filter((site) => !isCertain(site))).toSorted((a, b) => isUrgent(b) - isUrgent(a));
  return section("review", "Unsure, to be reviewed",
    note("These may well be wrong, so they are counted in no category and against no user. Those that a filter blocks come first. ", save),
    table(sites, [SITE_COLUMNS[0],
      { name: "Perhaps", value: (site) => site.label },
      { name: "Score", value: (site) => site.score, cell: (site) => site.score.toFixed(2) },
      SITE_COLUMNS[2],
      { name: "Blocked", value: (site) => (site.denied ? "was" : site.match ? "would be" : "") },
      { name: "Right category", value: (site) => corrections.get(site.host) ?? "", cell: choiceCell }], [], FIRST_ROWS));
}

function busiestSites(traffic) {
  return section("traffic", "Sites",
    table(byRequests(traffic.sites.filter((site) => site.sure && isVisited(site))),
      [...SITE_COLUMNS, counted("Users", (site) => site.users), { name: "From", value: (site) => site.basis }],
      [], FIRST_ROWS));
}

function hours(traffic) {
  return section("hours", "Hours", html("div", { class: "side-by-side" }, bars(`Requests, in ${traffic.zone} time`, traffic.hours)));
}

function trafficSummary(traffic) {
  const unsure = sumOf(traffic.sites.filter((site) => !isCertain(site)), (site) => site.requests);
  const requests = sumOf(traffic.hours, ([, each]) => each);
  return html("p", {}, `${count(requests)} requests by ${count(traffic.users)} users, from ${traffic.from} to ${traffic.to} `,
    `(${traffic.zone}). The category of ${percent(unsure / requests)} of them is unsure.`,
    traffic.without_site ? ` ${count(traffic.without_site)} name no site.` : null);
}

const trafficSections = (traffic) => [categories(traffic), blocked(traffic), traffic.people.length ? people(traffic) : null,
  review(traffic), busiestSites(traffic), hours(traffic)];
