// The top of the page: the headline, the totals, the chart and the subjects that have no source.

const withStatus = (status) => run.answers.filter((answer) => answer.status === status).length;

function drawHeadline() {
  const total = run.answers.length;
  const [blocked, toCorrect] = [withStatus("blocked"), withStatus("to_correct")];
  const of = (part) => `${number(part)} of ${plural(total, "answer")}`;
  const verb = (part, one, many) => (part === 1 ? one : many);
  let headline = total ? `No claim was refuted in ${plural(total, "answer")}` : "The run has no answers";
  if (toCorrect) headline = `${of(toCorrect)} ${verb(toCorrect, "needs", "need")} a correction`;
  if (blocked) headline = `${of(blocked)} ${verb(blocked, "is", "are")} blocked`;
  if (blocked && toCorrect) headline += `, and ${number(toCorrect)} more ${verb(toCorrect, "needs", "need")} a correction`;
  byId("headline").textContent = headline;

  const rest = ["passed", "unverified", "unchecked"].filter(withStatus);
  const wording = { passed: "passed", unverified: "had nothing that could be verified", unchecked: "left out by sampling" };
  byId("standfirst").textContent = rest.map((status) => `${number(withStatus(status))} ${wording[status]}`).join(" · ");
  byId("unfinished").hidden = !run.isUnfinished;
  if (run.earlier) byId("since").textContent = sinceEarlierRun();
  byId("made-by").textContent = run.madeBy.length ? `Checked by ${run.madeBy.join(" · ")}` : "";
}

function sinceEarlierRun() {
  const changed = (change) => run.answers.filter((answer) => answer.change === change).length;
  const totals = Object.entries(CHANGES).map(([change, { label }]) => `${number(changed(change))} ${label.toLowerCase()}`);
  const { added, removed } = run.earlier;
  const rest = [added && `${number(added)} added`, removed && `${number(removed)} removed`];
  return `Since the earlier run: ${present([totals, rest]).join(" · ")}`;
}

function drawOverview(showSubject) {
  const { supported, refuted } = run.summary;
  const score = (value, name, meaning) => el("div", el("p.figure", value), el("h2", name), el("p.muted", meaning));
  const [share, grounded, rated] = run.grounded;
  const scores = el(
    "div.card.scores",
    score(run.precision, "Factual precision", `${number(supported)} of ${plural(supported + refuted, "decided claim")} supported`),
    score(run.coverage, "Coverage", "of factual claims were decided"),
    rated && score(share, "Grounded", `${number(grounded)} of ${plural(rated, "answer")} with a checked claim`),
  );
  byId("overview").append(...present([scores, chart(), run.unknown.length && unknownSubjects(showSubject)]));
}

function chart() {
  const { supported, refuted, no_evidence, opinions, errors, unchecked } = run.summary;
  const bars = present([
    { outcome: "supported", total: supported },
    { outcome: "refuted", total: refuted },
    { outcome: "no_evidence", total: no_evidence - opinions },
    opinions && { outcome: "opinion", total: opinions, label: "Opinions" },
    errors && { outcome: "error", total: errors, label: "Errors" },
    unchecked && { outcome: "unchecked", total: unchecked },
  ]);
  const longest = Math.max(1, ...bars.map((bar) => bar.total));
  const rows = bars.map(({ outcome, total, label }) => {
    const fill = el("span.fill");
    fill.style.width = total ? `max(3px, ${(100 * total) / longest}%)` : "0";
    const name = el("span", symbol(OUTCOMES[outcome]), label ?? OUTCOMES[outcome].label);
    return el(`li.${outcome}`, name, el("span.track", fill), el("strong", number(total)));
  });
  const claims = bars.reduce((sum, bar) => sum + bar.total, 0);
  return el("div.card.chart", el("h2", plural(claims, "claim")), el("ul", rows));
}

function unknownSubjects(showSubject) {
  const draw = ([name, answers, nearest]) => [
    button("button.subject", () => showSubject(name), el("bdi", name), el("span.muted", plural(answers, "answer"))),
    name !== run.unnamed && nameControls(name, nearest),
  ];
  const title = el("summary", el("h2", `${plural(run.unknown.length, "subject")} with no source`));
  return having(el("details.card.unknown", title, growingList("ul", run.unknown, draw, 30)), { open: "" });
}
