// The view: all that the reader has chosen. The address holds it, so that Back works and it can be sent.

const WHOLE = { q: "", order: "", copies: false, article: NONE };
for (const facet of FACETS) WHOLE[facet] = NONE;

let view = WHOLE;

/** A key that was taken gets a mark, as two long ids may be cut to the same text. */
function distinctKeys(keys) {
  const uses = new Map();
  return keys.map(String).map((key) => {
    uses.set(key, (uses.get(key) ?? 0) + 1);
    return uses.get(key) > 1 ? `${key}~${uses.get(key)}` : key;
  });
}

const addressKeys = { article: distinctKeys(documents.id) };
for (const facet of FACETS) addressKeys[facet] = distinctKeys(choices[facet].map(({ key }) => key));

function addressOf(chosen) {
  const changed = Object.keys(WHOLE).filter((part) => chosen[part] !== WHOLE[part]);
  return `#${new URLSearchParams(changed.map((part) => [part, addressKeys[part]?.[chosen[part]] ?? chosen[part]]))}`;
}

/** What the page does not know is passed over. */
function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = { q: given.get("q") ?? "", order: given.get("order") ?? "", copies: given.has("copies") };
  for (const [part, keys] of Object.entries(addressKeys)) read[part] = keys.indexOf(given.get(part));
  read.topic = choices.subtopic[read.subtopic]?.topic ?? read.topic;
  return read;
}

/** Steps of one `kind` that follow each other, such as the letters of a word, are one step for Back. */
function go(changes, kind = null) {
  const next = { ...view, ...changes };
  if (addressOf(next) === addressOf(view)) return;
  history[kind && history.state === kind ? "replaceState" : "pushState"](kind, "", addressOf(next));
  show(next);
}

/** To choose what is chosen undoes it. */
function toggle(facet, place) {
  const changes = { [facet]: view[facet] === place ? NONE : place };
  go(facet === "topic" ? { ...changes, subtopic: NONE } : changes);
}

/** Makes a function that calls `draw` only if the view has changed in more than the `ignored` parts. */
function unlessSame(ignored, draw) {
  const blanks = Object.fromEntries(ignored.map((part) => [part, WHOLE[part]]));
  let drawn = null;
  return (...values) => {
    const address = addressOf({ ...view, ...blanks });
    if (address !== drawn) draw(...values);
    drawn = address;
  };
}
