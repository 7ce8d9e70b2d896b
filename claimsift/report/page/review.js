// The list of answers, with its filters and pages. Only one page is in the document, except while it is printed.

const PAGE_SIZE = 20;
const hasStatus = (status) => (answer) => answer.status === status;
const hasChange = (change) => (answer) => answer.change === change;
const hasOutcome = (outcome) => (claim) => claim.outcome === outcome;
const hasNoSource = (claim) => claim.reason === "unknown_subject";

// A filter keeps the answers that `keeps` accepts, or that have a claim which it `opens`.
const FILTERS = [
  { name: "all", label: "All", keeps: () => true },
  ...Object.entries(CHANGES).map(([name, { label }]) => ({ name, label, keeps: hasChange(name) })),
  { name: "blocked", label: "Blocked", keeps: hasStatus("blocked") },
  { name: "refuted", label: "Refuted", opens: hasOutcome("refuted") },
  { name: "no_evidence", label: "No evidence", opens: hasOutcome("no_evidence") },
  { name: "ungrounded", label: "Not grounded", opens: (claim, answer) => claim === answer.claims[answer.causes?.[0]] },
  { name: "bad_citation", label: "Bad citations", opens: (claim) => claim.badCitations },
  { name: "no_source", label: "No source", opens: hasNoSource },
  { name: "unverified", label: "Nothing verified", keeps: hasStatus("unverified") },
  { name: "errors", label: "Errors", keeps: (answer) => answer.error, opens: hasOutcome("error") },
  { name: "lapsed", label: "Lapsed decisions", opens: (claim) => claim.hasLapsed },
  { name: "reviewed", label: "Decided earlier", opens: (claim) => claim.decidedBy === "reviewer" },
  { name: "passed", label: "Passed", keeps: hasStatus("passed") },
  { name: "unchecked", label: "Not checked", keeps: hasStatus("unchecked") },
].filter((filter) => filter.name === "all" || run.answers.some(keptBy(filter)));

function keptBy({ keeps, opens }) {
  return (answer) => keeps?.(answer) || (opens && answer.claims.some((claim) => opens(claim, answer)));
}

const currentFilter = () => FILTERS.find((filter) => filter.name === place.filter) ?? FILTERS[0];

/** The claim that the address names, or else the one for which the answer is listed. */
function openingClaim(answer) {
  const named = answer.key === place.answer && answer.claims[place.claim - 1];
  const { opens } = currentFilter();
  const ofSubject = (claim) => hasNoSource(claim) && unknownName(claim, answer) === place.subject;
  const wanted = present([opens && place.subject && ((claim) => opens(claim, answer) && ofSubject(claim)), opens, ofSubject]);
  return named || wanted.map((test) => answer.claims.find((claim) => test(claim, answer))).find(Boolean);
}

function listedCard(answer) {
  const note = (claim) => {
    const change = { answer: answer.key, claim: String(answer.claims.indexOf(claim) + 1) };
    movePlace(change, { isSmallStep: true });
  };
  const card = answerCard(answer, openingClaim(answer), note);
  card.classList.toggle("linked", answer.key === place.answer);
  return card;
}

function drawList({ isWhole = false } = {}) {
  const isOfSubject = (answer) => !place.subject || answer.unknown?.includes(place.subject);
  const found = run.answers.filter(isOfSubject).filter(searchFor(place.search));
  drawFilters(found);
  const kept = found.filter(keptBy(currentFilter()));
  const pages = Math.ceil(kept.length / PAGE_SIZE);
  const page = currentPage(kept, pages);
  const first = isWhole ? 0 : (page - 1) * PAGE_SIZE;
  const shown = isWhole ? kept : kept.slice(first, first + PAGE_SIZE);
  const range = shown.length < kept.length ? `${number(first + 1)}–${number(first + shown.length)} of ` : "";
  const about = place.subject && ` about ${place.subject}`;
  byId("showing").textContent = kept.length ? `${range}${plural(kept.length, "answer")}${about}` : "No answer matches.";
  byId("answers").replaceChildren();
  for (const answer of shown) byId("answers").append(isWhole ? printedCard(answer, openingClaim(answer)) : listedCard(answer));
  drawPages(page, pages);
}

function currentPage(kept, pages) {
  const linked = kept.findIndex((answer) => answer.key === place.answer);
  const wanted = linked < 0 ? parseInt(place.page, 10) || 1 : Math.floor(linked / PAGE_SIZE) + 1;
  return Math.max(1, Math.min(wanted, pages));
}

function drawFilters(found) {
  for (const filter of FILTERS) {
    filter.button.setAttribute("aria-pressed", filter === currentFilter());
    filter.button.lastChild.textContent = number(found.filter(keptBy(filter)).length);
  }
  byId("subject").hidden = !place.subject;
  byId("subject").replaceChildren(el("bdi", place.subject), " ✕");
  byId("subject").setAttribute("aria-label", `Stop showing only ${place.subject}`);
  if (byId("search").value !== place.search) byId("search").value = place.search;
}

function drawPages(page, pages) {
  const turn = (label, to) => {
    const control = button("button", () => (show({ page: String(to) }), goToList()), label);
    control.disabled = to < 1 || to > pages;
    return control;
  };
  const position = el("span.muted", `Page ${number(page)} of ${number(pages)}`);
  byId("pages").replaceChildren(...(pages > 1 ? [turn("Previous page", page - 1), position, turn("Next page", page + 1)] : []));
}

/** Show another list, from its top. */
function show(change, options) {
  const wasInList = byId("list-start").getBoundingClientRect().top < 0;
  movePlace({ page: "1", answer: "", claim: "", ...change }, options);
  drawList();
  if (wasInList) scrollToList();
}

function scrollToList() {
  scrollBy(0, byId("list-start").getBoundingClientRect().top);
}

function goToList() {
  byId("showing").focus({ preventScroll: true });
  scrollToList();
}

function showSubject(subject) {
  show({ subject, search: "", filter: "no_source" });
  goToList();
}

function followAddress() {
  readPlace();
  drawList();
  document.querySelector(".linked")?.scrollIntoView();
}

for (const filter of FILTERS) {
  filter.button = button("button", () => show({ filter: filter.name }), `${filter.label} `, el("span.total"));
  byId("filters").append(filter.button);
}
byId("subject").addEventListener("click", () => (show({ subject: "" }), goToList()));
byId("search").addEventListener("input", ({ target }) => show({ search: target.value }, { isSmallStep: place.search !== "" }));
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || !isShortcut(event)) return;
  event.preventDefault();
  byId("search").focus();
});
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => drawList({ isWhole: true }));
addEventListener("afterprint", () => drawList());

// The bar is as high as its filters make it, and whatever sticks or is scrolled to must stay clear of it.
const measureBar = () => document.documentElement.style.setProperty("--bar-height", `${byId("toolbar").offsetHeight}px`);
new ResizeObserver(measureBar).observe(byId("toolbar"));

startDeciding();
drawHeadline();
drawOverview(showSubject);
readPlace();
drawFilters(run.answers);
measureBar();
followAddress();
