// The list of documents, and the one that is open.

/** A time with no zone is taken as UTC, as the clustering takes it. */
const instantOf = (date) => Date.parse(/T[\d:]+$/.test(date) ? `${date}Z` : date);

/** For each order, the number by which a document is sorted. One that has none comes last. */
const ORDERS = {
  typical: (at) => documents.distance[at] ?? NaN,
  untypical: (at) => -(documents.distance[at] ?? NaN),
  ...(documents.date.length > 0 && {
    newest: (at) => -instantOf(documents.date[at]),
    oldest: (at) => instantOf(documents.date[at]),
  }),
  input: (at) => at,
};

function orderInView() {
  const suited = view.story !== NONE ? "oldest" : view.topic !== NONE ? "typical" : "newest";
  return [view.order, suited, "input"].find((order) => Object.hasOwn(ORDERS, order));
}

const sortKeys = {};
function sorted(listed, order) {
  const orLast = (key) => (Number.isNaN(key) ? Number.MAX_VALUE : key);
  const keys = (sortKeys[order] ??= new Float64Array(everyDocument.map(ORDERS[order]).map(orLast)));
  return listed.toSorted((a, b) => keys[a] - keys[b]);
}

function marked(text, marks) {
  const parts = marks ? text.split(marks) : [text];
  return element("bdi", "", ...parts.map((part, at) => (at % 2 ? element("mark", "", part) : part)));
}

const factsOf = (at) => [documents.date[at] && dayOf(documents.date[at]), sourceOf(at), labelOf(at)].filter(Boolean);
const openArticle = (at) => go({ article: at }, "article");

/** Each opens its article. */
function shortList(listed) {
  const text = (at) => isolated([...factsOf(at), headlineOf(at)].join(" · "));
  return listed.map((at) =>
    element(
      "li",
      "",
      button("link", () => openArticle(at), text(at)),
    ),
  );
}

/** An original's near copies, which are listed when the fold is opened. */
function foldedCopies(at) {
  const copies = copiesOf.get(at);
  if (!copies) return null;
  const list = element("ul");
  const fold = element("details", "copies", element("summary", "", say("copies", copies.length)), list);
  fold.addEventListener("toggle", () => list.append(...shortList(copies)), { once: true });
  return fold;
}

function createList() {
  const order = byId("order");
  order.append(...Object.keys(ORDERS).map((key) => new Option(say(`order.${key}`), key)));
  order.addEventListener("change", () => go({ order: order.value }));
  byId("unfolding").hidden = copiesOf.size === 0;
  byId("unfold").addEventListener("change", ({ target }) => go({ copies: target.checked }));
  let marks = null;

  function row(at) {
    const [headline, excerpt] = [headlineOf(at), documents.excerpt[at]];
    // An article with no title has its own opening for a headline.
    const addsToHeadline = excerpt && !excerpt.startsWith(headline.replace(/…$/, ""));
    const gist = addsToHeadline
      ? excerpt
      : termsOf(at)
          .map(({ word }) => word)
          .join(", ");
    const facts = [...factsOf(at), !index && say("row", documents.id[at]), places.copy[at] && say("isCopy")];
    const made = element(
      "li",
      "",
      badge(choiceOf("topic", at)),
      button("headline", () => openArticle(at), marked(headline, marks)),
      element("p", "facts", ...facts.filter((fact) => fact !== headline).map(isolated)),
      gist && element("p", "gist", marked(gist, marks)),
      !view.copies && foldedCopies(at),
    );
    made.dataset.id = documents.id[at];
    return made;
  }

  const list = createPages(byId("documents"), row);
  return (listed, result) => {
    const chosen = FACETS.map((facet) => choices[facet][view[facet]]).filter(Boolean);
    const names = [...chosen.map(({ name }) => name), view.q.trim() && `“${view.q.trim()}”`].filter(Boolean);
    // A copy may match where its original does not, as when another source printed it.
    const shown = new Set(copiesOf.size > 0 ? listed : []);
    const isAside = (at) => places.copy[at] && !shown.has(documents.original[at]);
    const aside = view.copies ? 0 : rowsIn(data.facets, { ...view, copies: true }, result.found).filter(isAside).length;
    setText(byId("chosen"), names.join(" · ") || say("allRows"));
    byId("chosen").title = names.join("\n");
    setText(byId("about"), chosen.findLast(({ terms }) => terms)?.terms ?? say("hint"));
    setText(byId("remarks"), [...result.remarks, aside > 0 ? say("hiddenCopies", aside) : ""].join(" ").trim());
    [order.value, byId("unfold").checked, marks] = [orderInView(), view.copies, result.marks];
    list(sorted(listed, orderInView()));
  };
}

/** Only an address on the web is one to follow. */
function linkTo(address) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return null;
  const link = element("a", "", `${say("read")} (${new URL(address).host}) ↗`);
  return Object.assign(link, { href: address, target: "_blank", rel: "noopener noreferrer" });
}

function articleParts(at, marks) {
  const [date, address, original] = [documents.date[at], documents.url[at], documents.original[at] ?? NONE];
  const link = address && linkTo(address);
  const opener = (facet, changes) => {
    const choice = choiceOf(facet, at);
    const act = () => go({ ...WHOLE, copies: view.copies, ...changes, [facet]: places[facet][at] });
    return choice && button("link", act, isolated(choice.name));
  };
  const fields = [
    ["topic", opener("topic")],
    ["subtopic", opener("subtopic", { topic: places.topic[at] })],
    ["story", opener("story")],
    ["label", isolated(labelOf(at))],
    ["copyOf", original !== NONE && element("ul", "", ...shortList([original]))],
    ["address", !link && isolated(address)],
    ["id", isolated(documents.id[at])],
    ["distance", documents.distance[at]?.toString()],
  ].filter(([, value]) => value);
  const term = ({ word, weight }) =>
    element("li", "", marked(word, marks), " ", element("small", "", weight.toFixed(2)));
  const terms = termsOf(at).map(term);
  const time = date?.split("T")[1]?.replace(/^(\d\d:\d\d):\d\d/, "$1 ");
  return [
    Object.assign(element("h2", "", marked(headlineOf(at), marks)), { id: "article-headline" }),
    element("p", "facts", isolated(date && `${dayOf(date)} ${time ?? ""}`.trim()), isolated(sourceOf(at))),
    documents.excerpt[at] && element("p", "excerpt", marked(documents.excerpt[at], marks)),
    link && element("p", "", link),
    element("dl", "", ...fields.flatMap(([key, value]) => [element("dt", "", say(key)), element("dd", "", value)])),
    foldedCopies(at),
    terms.length > 0 && element("div", "", element("small", "", say("topTerms")), element("ul", "terms", ...terms)),
  ].filter(Boolean);
}

function createArticle() {
  const dialog = byId("article");
  // Closing undoes the step that opened it, unless the reader arrived with it open.
  const close = () => (history.state === "article" ? history.back() : go({ article: NONE }));
  dialog.addEventListener("close", () => dialog.open || view.article === NONE || close());
  dialog.addEventListener("click", ({ target }) => (target === dialog || target.id === "close") && dialog.close());
  return (marks) => {
    if (view.article === NONE) return dialog.close();
    dialog.querySelector("article").replaceChildren(...articleParts(view.article, marks));
    if (!dialog.open) dialog.showModal();
    byId("close").focus();
  };
}
