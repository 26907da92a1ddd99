// The list of documents. Only the rows asked for are in the page, so it stays quick at any length.

function createList() {
  const FIRST_ROWS = 20;
  const MORE_ROWS = 100;
  const [rows, more] = ["list", "more"].map(byId);
  let matches = [];
  let sought = null;

  function marked(text) {
    const parts = sought ? text.split(sought) : [text];
    return parts.map((part, at) => (at % 2 ? element("mark", "", part) : part));
  }

  function row(item) {
    const distance = item.distance === null ? "" : `distance ${item.distance}`;
    const facts = [item.label, item.id, distance, item.remark].filter(Boolean);
    const term = ({ word, weight }) =>
      element("li", "", element("bdi", "", ...marked(word)), " ", element("small", "", weight.toFixed(2)));
    return element(
      "li",
      "",
      badge(item.region),
      element("p", "headline", element("bdi", "", ...marked(item.headline))),
      element("p", "facts", ...facts.map((fact) => element("bdi", "", ...marked(fact)))),
      element("ul", "terms", ...item.terms.map(term)),
    );
  }

  function extend(amount) {
    const added = matches.slice(rows.children.length, rows.children.length + amount).map(row);
    rows.append(...added);
    const left = matches.length - rows.children.length;
    more.hidden = left === 0;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    return added;
  }

  more.addEventListener("click", () => {
    const [first] = extend(MORE_ROWS);
    first.tabIndex = -1;
    first.focus();
  });

  return {
    show(items, words) {
      const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      [matches, sought] = [items, words.length ? new RegExp(`(${words.map(literal).join("|")})`, "iu") : null];
      byId("none").hidden = items.length > 0;
      rows.replaceChildren();
      extend(FIRST_ROWS);
    },
  };
}
