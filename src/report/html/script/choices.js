// The controls that narrow the list: the topics, the timeline and the menus. Each shows what it would list.

/** Makes a function that shows a facet's counts in its menu. */
function createMenu(facet) {
  const menu = byId(facet);
  const options = choices[facet].map((_, place) => new Option("", place));
  menu.append(new Option(say(`all.${facet}`), NONE), ...options);
  menu.hidden = options.length === 0;
  menu.addEventListener("change", () => go({ [facet]: Number(menu.value) }));
  return (counts) => {
    options.forEach((option, place) => {
      setText(option, `${choices[facet][place].name} (${countText(counts[place])})`);
      option.hidden = sizeOf(counts[place]) === 0 && place !== view[facet];
    });
    menu.value = view[facet];
  };
}

/** The whole of a topic's timeline, in a small drawing. */
function sparkline(timeline) {
  const [drawing, line] = ["svg", "polyline"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const most = Math.max(1, ...timeline);
  line.setAttribute(
    "points",
    timeline.map((count, at) => `${(44 * at) / (timeline.length - 1)},${15 - (14 * count) / most}`),
  );
  drawing.setAttribute("aria-hidden", "true");
  drawing.append(line);
  return drawing;
}

function createTopics() {
  const pane = byId("topics").querySelector(".pane");
  const rows = { topic: [], subtopic: [] };

  function row(facet, place, ...children) {
    const count = element("small", "count");
    const choose = () => {
      // Another topic's subtopics may fold away above this row, which stays under the pointer.
      const top = made.getBoundingClientRect().top;
      toggle(facet, place);
      pane.scrollTop += made.getBoundingClientRect().top - top;
    };
    const made = button(facet, choose, ...children, count);
    made.title = choices[facet][place].terms ?? "";
    rows[facet][place] = { made, count };
    return made;
  }

  const parts = Map.groupBy(choices.subtopic.keys(), (place) => choices.subtopic[place].topic);
  const branches = choices.topic.map((topic, place) => {
    const tags = [topic.isNew && "new", topic.trend].filter(Boolean).map((tag) => element("em", tag, say(tag)));
    const name = element("span", "name", isolated(topic.name), ...tags);
    const parent = row("topic", place, badge(topic), name, topic.timeline?.length > 2 && sparkline(topic.timeline));
    const child = (part) => row("subtopic", part, element("span", "name", isolated(choices.subtopic[part].name)));
    const list = element("ul", "", ...(parts.get(place) ?? []).map((part) => element("li", "", child(part))));
    list.setAttribute("aria-label", say("subtopicsOf", topic.name));
    if (parts.has(place)) parent.setAttribute("aria-expanded", false);
    const item = element("li", "", parent, parts.has(place) && list);
    if (topic.colour) item.style.setProperty("--colour", topic.colour);
    return item;
  });
  pane.firstElementChild.append(...branches);

  return (counts) => {
    for (const facet of ["topic", "subtopic"]) {
      rows[facet].forEach(({ made, count }, place) => {
        const isChosen = String(place === view[facet]);
        setText(count, countText(counts[facet][place]));
        made.classList.toggle("empty", counts[facet][place].shown === 0);
        if (made.ariaPressed !== isChosen) made.ariaPressed = isChosen;
        if (made.ariaExpanded) made.ariaExpanded = isChosen;
      });
    }
  };
}

function createTimeline() {
  const [strip, readout] = ["periods", "period-read"].map(byId);
  byId("timeline").hidden = choices.period.length < 2;
  if (byId("timeline").hidden) return () => {};

  const bars = choices.period.map((_, place) => button("", () => toggle("period", place), element("i")));
  const read = (bar = bars[view.period]) => setText(readout, bar?.ariaLabel ?? "");
  strip.append(...bars);
  byId("per-period").textContent = say(`per.${data.period}`);
  byId("period-ends").append(...[0, -1].map((end) => element("span", "", choices.period.at(end).name)));
  for (const type of ["pointerover", "focusin"])
    strip.addEventListener(type, ({ target }) => read(target.closest("button")));
  for (const type of ["pointerleave", "focusout"]) strip.addEventListener(type, () => read());
  strip.addEventListener("keydown", (event) => {
    const at = bars.indexOf(event.target);
    const next = bars[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key]];
    if (!next || event.altKey) return;
    event.preventDefault();
    next.focus();
  });

  return (counts) => {
    const most = Math.max(1, ...counts.map(sizeOf));
    strip.style.setProperty("--colour", topics[view.topic]?.colour ?? "var(--hottest)");
    bars.forEach((bar, place) => {
      const size = sizeOf(counts[place]);
      bar.firstChild.style.height = size > 0 ? `max(2px, ${(100 * size) / most}%)` : 0;
      bar.ariaLabel = `${choices.period[place].name}: ${countText(counts[place])}`;
      bar.ariaPressed = place === view.period;
      // The strip is one stop for Tab; the arrows move within it.
      bar.tabIndex = place === Math.max(view.period, 0) ? 0 : -1;
    });
    read();
  };
}

/** Who published most of what is listed. */
function showSources(counts) {
  const MOST = 8;
  const chip = (place) => {
    const count = element("small", "count", countText(counts[place]));
    const made = button("", () => toggle("source", place), isolated(choices.source[place].name), " ", count);
    made.value = place;
    return made;
  };
  byId("who").replaceChildren(...largestFirst(counts).slice(0, MOST).map(chip));
}

function pressOnly(buttons, place) {
  for (const each of buttons) each.ariaPressed = Number(each.value) === place;
}
