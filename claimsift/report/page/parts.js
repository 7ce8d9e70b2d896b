// The run's data, and the small parts that every view is built from.
// Users' text enters the page only as text nodes, through `el`.

const run = JSON.parse(document.getElementById("data").textContent);
const inNotebook = document.body.classList.contains("notebook");

// In order of urgency: where claims overlap, the earlier outcome is the one highlighted.
const OUTCOMES = {
  refuted: { symbol: "✗", label: "Refuted" },
  error: { symbol: "!", label: "Error" },
  no_evidence: { symbol: "?", label: "No evidence" },
  supported: { symbol: "✓", label: "Supported" },
  opinion: { symbol: "~", label: "Opinion" },
  unchecked: { symbol: "–", label: "Not checked" },
};
const STATUSES = {
  blocked: { symbol: "✗", label: "Blocked", tone: "refuted" },
  to_correct: { symbol: "✗", label: "To correct", tone: "refuted" },
  unverified: { symbol: "?", label: "Nothing verified", tone: "no_evidence" },
  passed: { symbol: "✓", label: "Passed", tone: "supported" },
  unchecked: { symbol: "–", label: "Not checked", tone: "unchecked" },
};
const CHANGES = {
  newly_failing: { symbol: "↓", label: "Newly failing", tone: "refuted" },
  fixed: { symbol: "↑", label: "Fixed", tone: "supported" },
  still_failing: { symbol: "=", label: "Still failing", tone: "unchecked" },
};

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const plural = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const quotesOf = (claim) => (claim.quotes ?? []).map((index) => run.quotes[index]);
const urgency = (claim) => Object.keys(OUTCOMES).indexOf(claim.outcome);
const present = (children) => children.flat(Infinity).filter(Boolean);
const unknownName = (claim, answer) => claim.subject ?? answer.subject ?? run.unnamed;
const isShortcut = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input"));

/** The quotes that a verdict rests on. What was read to no avail is not evidence for or against. */
function decidingQuotes(claim) {
  const isDecided = ["supported", "refuted"].includes(claim.outcome);
  return quotesOf(claim).slice(0, claim.reason === "sources_conflict" ? 2 : Number(isDecided));
}

/** Build an element from "tag.class.class". Children that are empty or false are left out. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of present(children)) element.append(child);
  return element;
}

function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function button(name, onClick, ...children) {
  const element = having(el(name, ...children), { type: "button" });
  element.addEventListener("click", onClick);
  return element;
}

/** `address` has been checked to be http, https or file. */
function link(address, text) {
  return having(el("a", text), { href: address, target: "_blank", rel: "noopener noreferrer" });
}

function symbol(kind) {
  return having(el("span.symbol", kind.symbol), { "aria-hidden": "true" });
}

function badge(kind, tone) {
  return el(`span.badge.${tone}`, symbol(kind), kind.label);
}

/** A list that draws `step` items at a time, so that its length costs nothing until asked for. */
function growingList(name, items, draw, step) {
  const list = el(name);
  const more = button("button.more", () => grow().querySelector("button")?.focus());
  function grow() {
    const drawn = list.children.length;
    list.append(...items.slice(drawn, drawn + step).map((item) => el("li", draw(item))));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${number(left)} left)`;
    more.hidden = left === 0;
    return list.children[drawn];
  }
  grow();
  return [list, more];
}

/** A section that is drawn when it is first opened. */
function fold(title, draw) {
  const details = el("details", el("summary", title));
  details.addEventListener("toggle", () => details.append(...present([draw()])), { once: true });
  return details;
}
