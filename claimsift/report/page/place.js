// The reader's place lives in the address, so that a reload, Back and a copied link all keep it.

const START = { filter: "all", search: "", subject: "", page: "1", answer: "", claim: "" };
const place = { ...START };

function readPlace() {
  const given = new URLSearchParams(inNotebook ? "" : location.hash.slice(1));
  for (const name of Object.keys(START)) place[name] = given.get(name) ?? START[name];
}

/** Change the place. A small step, such as another letter of a search, adds nothing to the history. */
function movePlace(change, { isSmallStep = false } = {}) {
  Object.assign(place, change);
  const address = `#${new URLSearchParams(Object.entries(place).filter(([name, value]) => value !== START[name]))}`;
  if (inNotebook || address === (location.hash || "#")) return;
  history[isSmallStep ? "replaceState" : "pushState"](null, "", address);
}
