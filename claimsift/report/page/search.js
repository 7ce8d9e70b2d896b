// The search box. Words may stand anywhere in an answer, and `seller: Phone Harbour` is held to that column.

/** Ignore case, accents and spacing. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ");

/** All that the page can show of an answer, as [field, text]. The unnamed field is for words that belong to none. */
function fieldsOf(answer) {
  const quotes = answer.claims.flatMap(decidingQuotes);
  const ofClaim = (claim) => [claim.text, claim.why, claim.correction, claim.review, claim.notes, claim.citations, claim.badCitations];
  const own = {
    id: answer.name,
    subject: [answer.subject, answer.unknown],
    question: [answer.question, answer.history],
    answer: answer.text,
    claim: answer.claims.map(ofClaim),
    quote: quotes.map((quote) => [quote.location, quote.quote]),
    source: quotes.map((quote) => [quote.title, quote.source, quote.link]),
    "": [
      STATUSES[answer.status].label,
      CHANGES[answer.change]?.label,
      [answer.error, answer.failures, answer.groundedness, answer.notes, answer.skipped, answer.metadata?.map(([name]) => name)],
      answer.suggestion?.map(([words]) => words).join(""),
    ],
  };
  const named = [...Object.entries(own), ...(answer.metadata ?? [])];
  return named.map(([name, texts]) => [folded(name), present([texts]).map(folded).join("\n")]);
}

const COLUMN_NAMES = new Set(run.answers.flatMap((answer) => answer.metadata?.map(([name]) => folded(name)) ?? []));
const FIELD_NAMES = ["id", "subject", "question", "answer", "claim", "quote", "source", ...COLUMN_NAMES].filter(Boolean);
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const FIELD_MARK = new RegExp(`(?:^| )(${FIELD_NAMES.map(escaped).join("|")}) ?:`);

/** The terms of a query, as [field or null, text]. A field's value runs to the next field, unless it is in quotes. */
function termsOf(query) {
  const free = (text) => [...text.matchAll(/"([^"]+)"?|[^ "]+/g)].map(([word, phrase]) => [null, phrase ?? word]);
  const [opening, ...rest] = folded(query).replace(/[“”]/g, '"').split(FIELD_MARK);
  const terms = free(opening);
  for (let at = 0; at < rest.length; at += 2) {
    const value = rest[at + 1].trim();
    const [, quoted, after] = value.match(/^"([^"]*)"?(.*)/) ?? [value, value, ""];
    terms.push([rest[at], quoted], ...free(after));
  }
  return terms;
}

function searchFor(query) {
  const terms = termsOf(query);
  const holds = (answer, [field, wanted]) =>
    (answer.fields ??= fieldsOf(answer)).some(([name, text]) => (field ?? name) === name && text.includes(wanted));
  return (answer) => terms.every((term) => holds(answer, term));
}
