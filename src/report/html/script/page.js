// Starts the page, and keeps every part of it in step with the view.

const search = byId("search");
const menus = ["period", "source", "label"].map((facet) => [facet, createMenu(facet)]);
const [showTopics, showTimeline, showStories] = [createTopics(), createTimeline(), createStories()];
const [showList, showArticle, showMap] = [createList(), createArticle(), createMap()];
let result = { query: "", ...seek("") };

const relistSources = unlessSame(["source", "order", "article"], showSources);
const showDesk = unlessSame(["article"], () => {
  const listed = rowsIn(data.facets, view, result.found);
  const counts = Object.fromEntries(FACETS.map((facet) => [facet, countsBy(facet, result.found)]));
  setText(byId("count"), data.totals ? countText(countOf(listed.length, result.found)) : say("rows", listed.length));
  for (const [facet, showMenu] of menus) showMenu(counts[facet]);
  showTopics(counts);
  showTimeline(counts.period);
  showStories(counts.story);
  relistSources(counts.source);
  pressOnly(byId("who").children, view.source);
  showList(listed, result);
  showMap(listed);
});

function show(next) {
  view = next;
  if (view.q !== result.query) result = { query: view.q, ...seek(view.q) };
  if (search.value !== view.q) search.value = view.q;
  byId("clear").ariaDisabled = addressOf(view) === addressOf(WHOLE);
  showDesk();
  showArticle(result.marks);
}

// What an input method holds while it composes Chinese is not yet a query.
for (const type of ["input", "compositionend"]) {
  search.addEventListener(type, (event) => event.isComposing || go({ q: search.value }, "typing"));
}
byId("clear").addEventListener("click", () => go(WHOLE));
document.addEventListener("click", ({ target }) => {
  const { go: section, topic, label = NONE } = target.closest("button")?.dataset ?? {};
  if (section) goTo(section);
  if (!topic) return;
  // Cards and cells count the whole fit, so they list it with nothing else chosen.
  go({ ...WHOLE, topic: Number(topic), label: Number(label) });
  byId("topics").querySelector("[aria-pressed=true]").scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  goTo("documents");
});
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || byId("article").open) return;
  if (event.key === "Escape") go(WHOLE);
  if (event.key === "Enter" && event.target === search) goTo("documents");
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("popstate", () => show(viewInAddress()));

byId("who").hidden = choices.source.length === 0;
byId("about").hidden = !topics[0].terms;
show(viewInAddress());
