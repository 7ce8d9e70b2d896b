// A reviewer's decisions and taught names. The browser keeps them, and the download is a file for `claimsift decide`.

const VERDICT_KEYS = { supported: "s", refuted: "r", no_evidence: "n" };
const REVIEWER_ITEM = "claimsift:reviewer";
const RUN_PREFIX = `claimsift:${run.id}:`;
const lessons = new Map(); // by what each is about
let isStored = true;

/** A browser may refuse storage, or run out of it. The decisions then last only as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    isStored = false;
  }
}

function loadLessons() {
  withStorage((storage) => {
    const items = Object.entries(storage).filter(([name]) => name.startsWith(RUN_PREFIX));
    lessons.clear();
    for (const [name, lesson] of items) lessons.set(name.slice(RUN_PREFIX.length), JSON.parse(lesson));
    byId("reviewer").value = storage.getItem(REVIEWER_ITEM) ?? "";
  });
  lessonsChanged();
}

/** Keep a lesson, or forget the one on `topic` if none is given. Each is an item of its own, so two tabs lose none. */
function keepLesson(topic, fields) {
  if (fields) {
    const at = new Date().toISOString().replace(/\.\d+/, "");
    lessons.set(topic, { schema_version: run.decisionsVersion, ...fields, at });
    withStorage((storage) => storage.setItem(RUN_PREFIX + topic, JSON.stringify(lessons.get(topic))));
  } else {
    lessons.delete(topic);
    withStorage((storage) => storage.removeItem(RUN_PREFIX + topic));
  }
  lessonsChanged();
}

/** Have `draw` bring an element up to date, now and after each change. */
function live(element, draw) {
  element.classList.add("live");
  element.redraw = draw;
  draw();
  return element;
}

function lessonsChanged() {
  const names = [...lessons.values()].filter((lesson) => lesson.kind === "alias").length;
  const decisions = lessons.size - names;
  const held = present([decisions && plural(decisions, "decision"), names && plural(names, "name")]).join(" and ");
  byId("tray").hidden = lessons.size === 0;
  byId("held").textContent = isStored ? held : `${held}. This browser cannot keep them, so download before you leave.`;
  for (const element of document.querySelectorAll(".live")) element.redraw();
}

function downloadLessons() {
  const by = byId("reviewer").value.trim();
  const lines = [...lessons.values()].map((lesson) => `${JSON.stringify({ ...lesson, by })}\n`);
  const address = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  having(el("a"), { href: address, download: "reviewed.jsonl" }).click();
}

/** All that a decision on the claim holds, but for the reviewer's own part. */
function pointOf(claim, answer) {
  const { detail, sentence, start = 0, modelVerdict, quotes } = claim.point;
  const evidence = quotesOf(claim).slice(0, quotes).map(({ source = "", location = "", quote = "" }) => ({ source, location, quote }));
  const words = { detail, sentence: answer.sentences[sentence ?? 0], start, claim: claim.text };
  return { kind: "decision", subject: claim.subject ?? "", ...words, model_verdict: modelVerdict, evidence };
}

/** The same in every answer that makes the claim in the same words, on the same evidence. */
function topicOf(claim, answer) {
  const { subject, detail, sentence, start, evidence } = pointOf(claim, answer);
  return (claim.topic ??= JSON.stringify([subject, detail, sentence, start, evidence]));
}

const decisionOn = (claim, answer) => (lessons.size && claim.point ? lessons.get(topicOf(claim, answer)) : undefined);
const verdictOf = (claim) => (claim.outcome === "opinion" ? "no_evidence" : claim.outcome);

/** Choosing the same verdict again takes the decision back. */
function decide(claim, answer, verdict) {
  const earlier = decisionOn(claim, answer);
  const decision = earlier?.verdict !== verdict && { ...pointOf(claim, answer), verdict, why: earlier?.why ?? "" };
  keepLesson(topicOf(claim, answer), decision);
}

function decideByKey(event, claim, answer) {
  const key = event.key.toLowerCase();
  const verdict = key === "a" ? verdictOf(claim) : Object.keys(VERDICT_KEYS).find((name) => VERDICT_KEYS[name] === key);
  if (verdict && claim.point && isShortcut(event) && !event.repeat && !inNotebook) decide(claim, answer, verdict);
}

function decisionControls(claim, answer) {
  const own = verdictOf(claim);
  const choice = (verdict, label, key) => {
    const control = button(`button.choice.${verdict}`, () => decide(claim, answer, verdict), label);
    having(control, { "aria-keyshortcuts": key, title: `Key: ${key.toUpperCase()}` });
    return live(control, () => having(control, { "aria-pressed": decisionOn(claim, answer)?.verdict === verdict }));
  };
  const others = Object.entries(VERDICT_KEYS).filter(([verdict]) => verdict !== own);
  const why = having(el("input.reason"), { "aria-label": "Why", placeholder: "Why? Others will read this." });
  why.addEventListener("input", () => keepLesson(topicOf(claim, answer), { ...decisionOn(claim, answer), why: why.value }));
  live(why, () => {
    const decision = decisionOn(claim, answer);
    why.hidden = !decision;
    if (decision && why.value !== decision.why) why.value = decision.why;
  });
  const overruling = el("span.overruling", el("span.muted", "or overrule:"), others.map(([verdict, key]) => choice(verdict, OUTCOMES[verdict].label, key)));
  return having(el("div.deciding", choice(own, "Accept", "a"), overruling, why), { role: "group", "aria-label": "Your decision" });
}

/** Buttons for the nearest indexed names, and a box for any other. */
function nameControls(name, nearest) {
  const topic = JSON.stringify([name]);
  const taught = () => lessons.get(topic)?.indexed_name;
  const teach = (indexed) => keepLesson(topic, indexed && { kind: "alias", name, indexed_name: indexed });
  const choice = (indexed) => {
    const control = button("button.choice.supported", () => teach(taught() !== indexed && indexed), el("bdi", indexed));
    return live(control, () => having(control, { "aria-pressed": taught() === indexed }));
  };
  const other = having(el("input"), { "aria-label": `The indexed name of ${name}`, placeholder: nearest.length ? "Other" : "Its name in the index" });
  other.addEventListener("input", () => teach(other.value.trim()));
  live(other, () => {
    if (other !== document.activeElement) other.value = nearest.includes(taught()) ? "" : (taught() ?? "");
  });
  return having(el("div.naming", el("span.muted", "Same as"), nearest.map(choice), other), { role: "group", "aria-label": name });
}

function startDeciding() {
  byId("reviewer").addEventListener("input", ({ target }) => withStorage((storage) => storage.setItem(REVIEWER_ITEM, target.value)));
  byId("download").addEventListener("click", downloadLessons);
  addEventListener("storage", loadLessons); // from another tab
  loadLessons();
}
