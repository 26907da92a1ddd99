// The page's data, which `data.rs` writes, and its wording. A document is its place in the columns.

const data = JSON.parse(byId("data").textContent);
const { documents, topics } = data;
const places = data.facets.columns;
const everyDocument = documents.id.map((_, at) => at);

/** A document's place in a facet in which it has none, and the choice in a facet that does not narrow. */
const NONE = -1;

const locale = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;
const numbers = new Intl.NumberFormat(locale);
const dateFormat = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", year: "numeric", ...options });
const days = dateFormat({ month: "short", day: "numeric" });

/** Fills a phrase as `phrasebook.rs` does. */
function say(key, ...values) {
  const [singular, plural = singular] = data.words[key].split("|");
  const text = (value) => (typeof value === "number" ? numbers.format(value) : value);
  return (values[0] === 1 ? singular : plural).replace(/\{(\d)\}/g, (_, at) => text(values[at]));
}

/** The day as it was written, whatever the reader's zone. */
const dayOf = (date, format = days) => format.format(new Date(date.split("T")[0]));

function spanOf(first, last) {
  const [from, to] = [first, last].map((date) => dayOf(date));
  return from === to ? from : say("span", from, to);
}

const periodFormat = { month: dateFormat({ month: "short" }), year: dateFormat({}) }[data.period];
const periodName = (first) => (data.period === "week" ? say("weekOf", dayOf(first)) : dayOf(first, periodFormat));

/** What can be chosen in each facet. A `key` stands for the choice in the address. */
const choices = {
  topic: [
    ...topics.map((topic) => ({ ...topic, key: topic.number })),
    ...(data.hasUnassigned ? [{ name: say("noTopic"), key: "none" }] : []),
  ],
  subtopic: topics.flatMap(({ number, subtopics }, topic) =>
    subtopics.map((subtopic, at) => ({ ...subtopic, topic, key: `${number}.${at}` })),
  ),
  story: (data.stories ?? []).map((story) => ({ ...story, name: story.headline, key: story.id })),
  period: data.periods.map((first) => ({ name: periodName(first), key: first })),
  source: data.sources.map((name) => ({ name, key: name })),
  label: data.labels.map((name) => ({ name, key: name })),
};
const FACETS = Object.keys(choices);

const choiceOf = (facet, at) => choices[facet][places[facet][at]];
const headlineOf = (at) => documents.headline[at] ?? say("row", documents.id[at]);
const sourceOf = (at) => documents.rareSource[at] ?? choiceOf("source", at)?.name;
const labelOf = (at) => documents.rareLabel[at] ?? choiceOf("label", at)?.name;
const copiesOf = Map.groupBy(
  everyDocument.filter((at) => places.copy[at]),
  (at) => documents.original[at],
);

function termsOf(at) {
  const flat = documents.terms[at];
  const term = (_, pair) => ({ word: data.terms[flat[2 * pair]], weight: flat[2 * pair + 1] / 100 });
  return Array.from({ length: flat.length / 2 }, term);
}
