// A long list in a pane. Only the rows asked for are in the page, so it stays quick at any length.

/** Makes a function that lists items from the top. `row` makes an item's element. */
function createPages(panel, row) {
  const [FIRST_ROWS, MORE_ROWS, PRINTED_ROWS] = [30, 100, 500];
  const [pane, list, more, none, printed] = [".pane", "ol", ".more", ".none", ".printed"].map((part) =>
    panel.querySelector(part),
  );
  let items = [];

  function showFirst(length) {
    const added = items.slice(list.children.length, length).map((item) => row(item));
    while (list.children.length > length) list.lastChild.remove();
    list.append(...added);
    const left = items.length - list.children.length;
    more.hidden = printed.hidden = left === 0;
    more.textContent = say("more", left);
    printed.textContent = say("printed", list.children.length, items.length);
    return added;
  }

  more.addEventListener("click", () =>
    showFirst(list.children.length + MORE_ROWS)[0]
      .querySelector("button")
      .focus(),
  );

  let onScreen = FIRST_ROWS;
  addEventListener("beforeprint", () => {
    onScreen = list.children.length;
    showFirst(Math.max(onScreen, PRINTED_ROWS));
  });
  addEventListener("afterprint", () => showFirst(onScreen));

  return (listed) => {
    items = listed;
    none.hidden = items.length > 0;
    list.replaceChildren();
    pane.scrollTop = 0;
    showFirst(FIRST_ROWS);
  };
}
