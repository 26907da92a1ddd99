// Reads the page's data, and keeps the map and the list in step with the search and the choices.

const data = JSON.parse(byId("data").textContent);
const documents = data.documents.map(([id, headline, label, remark, region, distance, dot, terms]) => ({
  id,
  headline: headline || `${data.noun} ${id}`,
  label,
  remark,
  region: data.regions[region],
  distance,
  dot,
  terms: terms.map(([column, weight]) => ({ word: data.words[column], weight })),
}));

const [search, cluster, label] = ["search", "cluster", "label"].map(byId);
const legend = [...byId("legend").querySelectorAll("button")];
const list = createList();
const map = createMap(data, documents, (region) => choose(data.regions.indexOf(region)));

function byId(id) {
  return document.getElementById(id);
}

/** A new element. Strings among its children stay text. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function badge(region) {
  const made = element("b", "badge", region?.number ?? "–");
  if (region) made.style.setProperty("--colour", region.colour);
  return made;
}

function folded(text) {
  return text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
}

/** Words are found inside longer ones, since Chinese has no spaces to go by. */
function holds(item, words) {
  item.text ??= folded([item.headline, item.id, item.label, item.remark, ...item.terms.map((top) => top.word)].join("\n"));
  return words.every((word) => item.text.includes(word));
}

function update() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const region = data.regions[cluster.value];
  const matches = documents.filter(
    (item) =>
      (!region || item.region === region) &&
      (!label.value || item.label === label.value) &&
      (!words.length || holds(item, words)),
  );
  if (region) matches.sort((a, b) => a.distance - b.distance);

  const isNarrowed = Boolean(words.length || region || label.value);
  const all = `${documents.length.toLocaleString("en")} ${data.noun}${documents.length === 1 ? "" : "s"}`;
  byId("count").textContent = isNarrowed ? `${matches.length.toLocaleString("en")} of ${all}` : all;
  byId("clear").disabled = !isNarrowed;
  legend.forEach((button) => button.setAttribute("aria-pressed", button.dataset.region === cluster.value));
  map.show(matches, region);
  list.show(matches, words);
}

/** Choosing the chosen region, or none, shows all again. */
function choose(place) {
  cluster.value = place < 0 || String(place) === cluster.value ? "" : place;
  update();
}

function clear() {
  search.value = cluster.value = label.value = "";
  update();
}

function goToList() {
  byId("documents").scrollIntoView();
  byId("documents").querySelector("h2").focus({ preventScroll: true });
}

function listOnly(place, labelText = "") {
  [search.value, cluster.value, label.value] = ["", place, labelText];
  update();
  goToList();
}

for (const control of [search, cluster, label]) control.addEventListener("input", update);
byId("clear").addEventListener("click", () => {
  clear();
  byId("count").parentElement.focus({ preventScroll: true });
});
document.addEventListener("click", ({ target }) => {
  const { region, list: listed } = target.closest("button")?.dataset ?? {};
  if (region) choose(Number(region));
  if (listed) listOnly(listed);
  // The table's rows are the regions and its columns the labels, both in order.
  const cell = target.closest(".heat td[style]");
  if (cell) listOnly(cell.parentElement.sectionRowIndex, label.options[cell.cellIndex]?.value);
});
document.addEventListener("keydown", (event) => {
  // Enter and Escape belong to the input method while it composes Chinese.
  if (event.isComposing) return;
  if (event.key === "Escape") clear();
  if (event.key === "Enter" && event.target === search) goToList();
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus({ preventScroll: true });
  }
});
update();
