// The list of answers, with its filters, search and pages. Only one page is ever in the document.

const PAGE_SIZE = 20;
const hasClaim = (answer, outcome) => answer.claims.some((claim) => claim.outcome === outcome);
const FILTERS = [
  { label: "All", keeps: () => true },
  { label: "Blocked", keeps: (answer) => answer.status === "blocked" },
  { label: "Refuted", keeps: (answer) => hasClaim(answer, "refuted") },
  { label: "No evidence", keeps: (answer) => hasClaim(answer, "no_evidence") },
  { label: "No source", keeps: (answer) => answer.unknown },
  { label: "Errors", keeps: (answer) => answer.error || hasClaim(answer, "error") },
  { label: "Passed", keeps: (answer) => answer.status === "passed" },
  { label: "Not checked", keeps: (answer) => answer.status === "unchecked" },
].filter((filter, index) => index === 0 || run.answers.some(filter.keeps));

const view = { filter: FILTERS[0], subject: null, page: 0 };

/** Ignore case and accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchable(answer) {
  const ofClaim = (claim) => [claim.text, claim.correction, quotesOf(claim).slice(0, 1).map((quote) => quote.quote)];
  const { name, subject, question, text, error, unknown, metadata, claims } = answer;
  const values = metadata?.map(([, value]) => value);
  return folded(present([name, subject, question, text, error, unknown, values, claims.map(ofClaim)]).join("\n"));
}

function matchingSearch() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  return run.answers.filter(
    (answer) =>
      (view.subject === null || answer.unknown?.includes(view.subject)) &&
      words.every((word) => (answer.searchable ??= searchable(answer)).includes(word)),
  );
}

function show(change) {
  Object.assign(view, { page: 0 }, change);
  const found = matchingSearch();
  for (const filter of FILTERS) {
    filter.button.setAttribute("aria-pressed", filter === view.filter);
    filter.button.lastChild.textContent = number(found.filter(filter.keeps).length);
  }
  const kept = found.filter(view.filter.keeps);
  const first = view.page * PAGE_SIZE;
  const shown = kept.slice(first, first + PAGE_SIZE);
  const range = kept.length > PAGE_SIZE ? `${number(first + 1)}–${number(first + shown.length)} of ` : "";
  const about = view.subject === null ? "" : ` about ${view.subject}`;
  byId("showing").textContent = kept.length ? `${range}${plural(kept.length, "answer")}${about}` : "No answer matches.";
  byId("answers").replaceChildren(...shown.map(answerCard));
  drawPages(Math.ceil(kept.length / PAGE_SIZE));
}

function goToList() {
  byId("showing").focus({ preventScroll: true });
  byId("list-head").scrollIntoView();
}

function drawPages(pages) {
  const turn = (label, page) => {
    const control = button("button", () => (show({ page }), goToList()), label);
    control.disabled = page < 0 || page >= pages;
    return control;
  };
  const place = el("span.muted", `Page ${number(view.page + 1)} of ${number(pages)}`);
  byId("pages").replaceChildren(...(pages > 1 ? [turn("Previous page", view.page - 1), place, turn("Next page", view.page + 1)] : []));
}

function showSubject(subject) {
  byId("search").value = "";
  show({ subject, filter: FILTERS.find((filter) => filter.label === "No source") });
  goToList();
}

for (const filter of FILTERS) {
  filter.button = button("button", () => show({ filter, subject: null }), `${filter.label} `, el("span.total"));
  byId("filters").append(filter.button);
}
byId("search").addEventListener("input", () => show({ subject: null }));
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("search").focus();
});
drawHeadline();
drawOverview(showSubject);
show({});
