// One answer: its text with the claims highlighted in place, and the chosen claim's evidence beside it.

const MOST_HIGHLIGHTS = 400;
const FAULTS_SHOWN = 5;
const DECIDERS = new Map([
  ["values", "comparing values"],
  ["model", "the model"],
  ["subjects", "matching subjects"],
  ["splitter", "its wording"],
  ["sources", "weighing the sources"],
  ["reviewer", "a reviewer"],
]);

/** The card opens on the claim `opening`, or else on the most urgent. `onChoice` hears of each that the reader chooses. */
function answerCard(answer, opening, onChoice) {
  const card = el("article.card.answer", answerHeader(answer));
  const panel = having(el("div.panel"), { "aria-live": "polite" });
  const text = having(el("p.text"), { dir: "auto" });
  const marks = highlight(answer, text);
  let chosen;
  let clicked;

  function choose(claim) {
    onChoice(claim);
    return open(claim);
  }
  function open(claim) {
    chosen = claim;
    const lit = marks.filter((mark) => mark.claims.includes(claim));
    const stop = lit.includes(document.activeElement) ? document.activeElement : (lit[0] ?? marks[0]);
    for (const mark of marks) having(mark, { "aria-pressed": lit.includes(mark), tabindex: mark === stop ? 0 : -1 });
    panel.replaceChildren(claimDetail(claim, answer));
    position.textContent = `${number(answer.claims.indexOf(claim) + 1)} of ${number(answer.claims.length)}`;
    return lit.length ? stop : null;
  }
  function reveal(claim) {
    choose(claim);
    panel.scrollIntoView({ block: "nearest" });
  }
  const after = (claims, step) => claims.at((claims.indexOf(chosen) + step) % claims.length);
  const stepper = (label, sign, step) =>
    having(button("button", () => choose(after(answer.claims, step)), sign), { "aria-label": label });
  const position = el("span");

  // Choosing the same words again moves on to the next claim that shares them.
  text.addEventListener("click", ({ target }) => {
    if (!target.claims) return;
    reveal(target === clicked ? after(target.claims, 1) : target.claims[0]);
    clicked = target;
  });
  text.addEventListener("keydown", (event) => {
    if (!event.target.claims || !isShortcut(event)) return;
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) choose(after(answer.claims, step))?.focus();
    else if (event.key === "Enter" || event.key === " ") event.target.click();
    else return;
    event.preventDefault();
  });
  card.addEventListener("keydown", (event) => chosen && decideByKey(event, chosen, answer));

  const below = el("div.after", faults(answer, reveal), answer.suggestion && suggestion(answer), answerFolds(answer, reveal));
  const body = el("div.body", answerColumn(answer, text), below);
  if (answer.claims.length) {
    const steps = el("div.steps", stepper("Previous claim", "‹", -1), position, stepper("Next claim", "›", 1));
    body.firstChild.after(el("div.side", answer.claims.length > 1 && steps, panel));
    open(opening ?? mostUrgent(answer));
  }
  card.append(body);
  return card;
}

/** A claim with nothing wrong but its citation is still more urgent than a faultless one. */
function mostUrgent(answer) {
  const first = answer.claims.reduce((worst, claim) => (urgency(claim) < urgency(worst) ? claim : worst));
  return (first.outcome === "supported" && answer.claims.find((claim) => claim.badCitations)) || first;
}

/** Paper takes no clicks, so every refuted claim shows its evidence. */
function printedCard(answer, opening) {
  const card = answerCard(answer, opening, () => {});
  const first = answer.claims.length && (opening ?? mostUrgent(answer));
  const others = answer.claims.filter((claim) => claim.outcome === "refuted" && claim !== first);
  card.querySelector(".panel")?.append(...others.map((claim) => claimDetail(claim, answer)));
  return card;
}

function answerHeader(answer) {
  const change = CHANGES[answer.change];
  const status = STATUSES[answer.status];
  const tallies = Object.entries(OUTCOMES).map(([outcome, kind]) => {
    const total = answer.claims.filter((claim) => claim.outcome === outcome).length;
    const name = kind.label.toLowerCase();
    const words = ["opinion", "error"].includes(outcome) ? plural(total, name) : `${number(total)} ${name}`;
    return total && el(`span.tally.${outcome}`, symbol(kind), words);
  });
  const facts = present([
    answer.failures && el("span.failure", answer.failures.join("; ")),
    answer.metadata?.slice(0, 3).map(([name, value]) => el("span.fact", `${name}: ${value}`)),
    answer.link && link(answer.link, "Published page"),
  ]);
  const subject = answer.subject !== answer.name && answer.subject;
  return el(
    "div.head",
    el("h2", badge(status, status.tone), el("bdi", answer.name), subject && el("bdi.subject", subject), change && badge(change, change.tone)),
    el("div.tallies", tallies, answer.groundedness && el("span.groundedness", `Groundedness ${answer.groundedness}`)),
    facts.length && el("div.facts", facts),
  );
}

function answerColumn(answer, text) {
  const remark =
    answer.error ??
    (answer.status === "unchecked" ? "Sampling left this answer out." : null) ??
    (answer.abstained ? "The answer declines to answer." : null) ??
    (answer.claims.length ? null : "The answer makes no claim to check.");
  return el(
    "div.column",
    answer.question && el("p.question", el("strong", "Question "), answer.question),
    answer.text && text,
    remark && el("p.remark", remark),
    answer.notes?.map((note) => el("p.remark", note)),
  );
}

function suggestion(answer) {
  const piece = ([words, isNew]) => (isNew ? [el("ins", words.trimEnd()), words.slice(words.trimEnd().length)] : words);
  return el(
    "div.suggestion",
    el("h3", "Suggested correction"),
    having(el("p", answer.suggestion.map(piece)), { dir: "auto" }),
    answer.unfixed && el("p.unfixed", el("strong", "Still wrong: "), answer.unfixed.join(" ")),
  );
}

function claimLink(claim, reveal) {
  return button("button.claim", () => reveal(claim), badge(OUTCOMES[claim.outcome], claim.outcome), el("span", claim.text));
}

/** The claims that keep the answer from being grounded, the worst first, and each bad citation once. */
function faults(answer, reveal) {
  const causes = (answer.causes ?? []).map((index) => answer.claims[index]);
  const told = new Set();
  const isFirstInItsWords = ({ text }) => !told.has(text) && told.add(text);
  const miscited = new Map(answer.claims.flatMap((claim) => (claim.badCitations ?? []).map((fault) => [fault, claim])));
  const listing = (name, title, items, draw) => items.length && el(name, el("h3", title), growingList("ul", items, draw, FAULTS_SHOWN));
  return [
    listing("div.faults.causes", "Not grounded because of", causes.filter(isFirstInItsWords), (claim) => claimLink(claim, reveal)),
    listing("div.faults.miscited", "Bad citations", [...miscited], ([fault, claim]) => button("button.claim", () => reveal(claim), el("span", fault))),
  ];
}

function answerFolds(answer, reveal) {
  const claimButton = (claim) => claimLink(claim, reveal);
  const listing = (title, items, draw) =>
    items?.length && fold(`${title} (${number(items.length)})`, () => growingList("ul.rows", items, draw, 50));
  const unproven = answer.claims.filter((claim) => claim.outcome === "no_evidence");
  const claims = listing("All claims", answer.claims, claimButton);
  if (claims && !answer.claims.some((claim) => claim.span)) claims.open = true; // nothing is highlighted
  return [
    listing("Stated as fact with no evidence", unproven, claimButton),
    claims,
    listing("Earlier turns", answer.history, (turn) => turn),
    listing("Skipped", answer.skipped, ([words, reason]) => [words, el("span.muted", ` (${reason})`)]),
    listing("Other columns", answer.metadata, ([name, value]) => [el("span.muted", `${name}: `), value]),
  ];
}

/** Fill `text` with the answer, cut at the edges of every span, and return the highlighted pieces. */
function highlight(answer, text) {
  const characters = Array.from(answer.text); // spans count code points, and strings count UTF-16 units
  const width = ({ span }) => span[1] - span[0];
  const placed = answer.claims
    .filter((claim) => claim.span)
    .sort((a, b) => urgency(a) - urgency(b) || width(a) - width(b))
    .slice(0, MOST_HIGHLIGHTS);
  const edges = [...new Set([0, characters.length, ...placed.flatMap((claim) => claim.span)])].sort((a, b) => a - b);
  const pieces = edges.slice(1).map((end, index) => {
    const start = edges[index];
    const claims = placed.filter(({ span }) => span[0] <= start && end <= span[1]);
    return { words: characters.slice(start, end).join(""), claims };
  });
  pieces.forEach(({ words, claims }, index) => {
    if (!claims.length) return text.append(words);
    const kind = OUTCOMES[claims[0].outcome];
    const mark = having(el(`mark.${claims[0].outcome}`, words), { role: "button", title: kind.label });
    mark.setAttribute("aria-label", `${words} (${kind.label})`);
    mark.classList.toggle("short", words.length <= 12); // "65 W" stays on one line
    const isLastPiece = pieces[index + 1]?.claims[0] !== claims[0];
    live(mark, () => {
      const decided = decisionOn(claims[0], answer)?.verdict;
      const change = decided === verdictOf(claims[0]) ? "" : `→${OUTCOMES[decided]?.symbol}`;
      if (isLastPiece) mark.dataset.symbol = decided ? `${kind.symbol}${change} ✎` : kind.symbol;
    });
    text.append(Object.assign(mark, { claims }));
  });
  return [...text.children];
}

function claimDetail(claim, answer) {
  const quotes = quotesOf(claim);
  const shown = decidingQuotes(claim).length;
  const rest = quotes.slice(shown);
  const trail = present([
    claim.decidedBy && `Decided by ${DECIDERS.get(claim.decidedBy) ?? claim.decidedBy}`,
    claim.reason && `Reason: ${claim.reason}`,
    claim.support && `Support: ${claim.support}`,
    claim.queries?.map((query) => `Searched for: ${query}`),
    claim.notes,
  ]);
  return el(
    `div.detail.${claim.outcome}`,
    badge(OUTCOMES[claim.outcome], claim.outcome),
    el("p.statement", claim.text),
    claim.why && el("p.why", claim.why),
    claim.correction && el("p.correction", el("span.muted", "Correction "), el("ins", claim.correction)),
    claim.review && el(claim.hasLapsed ? "p.review.lapsed" : "p.review", claim.review),
    quotes.slice(0, shown).map(quotation),
    claim.citations?.map((note) => el(claim.badCitations ? "p.citation.failure" : "p.citation", note)),
    claim.point && !inNotebook && decisionControls(claim, answer),
    rest.length && fold(`${shown ? "Other passages" : "Passages"} read (${rest.length})`, () => rest.map(quotation)),
    trail.length && fold("How it was checked", () => el("ul.rows", trail.map((line) => el("li", line)))),
  );
}

function quotation(quote) {
  const name = quote.title ?? quote.name ?? quote.source ?? quote.link;
  return el(
    "figure",
    quote.location && el("p.location", quote.location),
    having(el("blockquote", quote.quote), { dir: "auto" }),
    el(
      "figcaption",
      quote.link ? link(quote.link, name) : name,
      quote.published && `, ${quote.published}`,
      el("span.address", quote.link ?? (quote.title && quote.source)),
    ),
  );
}
