// Making elements. No string is ever parsed as markup, so users' text stays text.

const byId = (id) => document.getElementById(id);

/** Children that are `null`, `false` or empty are left out. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, act, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", act);
  return made;
}

/** Text that may run from right to left, and must not reorder what is around it. */
const isolated = (text) => text && element("bdi", "", text);

/** Leaves equal text alone, which spares the browser a layout. */
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function badge(topic) {
  const made = element("b", "badge", String(topic?.number ?? "–"));
  if (topic?.colour) made.style.setProperty("--colour", topic.colour);
  return made;
}

function goTo(id) {
  byId(id).scrollIntoView({ block: byId(id).closest("#desk") ? "nearest" : "start" });
  byId(id).querySelector("h2").focus({ preventScroll: true });
}
