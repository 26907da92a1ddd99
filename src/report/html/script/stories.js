// The stories that have an article in the view, the largest first.

function createStories() {
  const MOST_SOURCES = 3;
  const panel = byId("stories");
  panel.hidden = !data.stories;
  const members = Map.groupBy(data.stories ? everyDocument : [], (at) => places.story[at]);
  let counts = [];

  /** Those with the most articles in it. A reprint is a report too. */
  function reporters(place) {
    const bySource = [...Map.groupBy(members.get(place).map(sourceOf).filter(Boolean), (name) => name).values()];
    const names = bySource.sort((a, b) => b.length - a.length).map(([name]) => name);
    const rest = names.length - MOST_SOURCES;
    return names.slice(0, MOST_SOURCES).join(", ") + (rest > 0 ? ` +${rest}` : "");
  }

  function row(place) {
    const { name, first, last } = choices.story[place];
    const choose = () => {
      toggle("story", place);
      byId("documents").scrollIntoView({ block: "nearest" });
    };
    const made = button(
      "story",
      choose,
      element("span", "name", isolated(name)),
      element("small", "count", countText(counts[place])),
      element("span", "facts", isolated(first && spanOf(first, last)), isolated(reporters(place))),
    );
    Object.assign(made, { value: place, ariaPressed: place === view.story });
    return element("li", "", made);
  }

  const list = createPages(panel, row);
  const relist = unlessSame(["story", "order", "article"], () => {
    const listed = largestFirst(counts);
    setText(byId("story-count"), countText({ shown: listed.length }));
    list(listed);
  });
  return (given) => {
    counts = given;
    relist();
    pressOnly(panel.querySelectorAll(".story"), view.story);
  };
}
