// Lists and counts. Both come from one filter, so that a count is the length of the list behind it.

/** The facets that narrow in a view, each with the place that a row must have. */
function conditionsOf(chosen) {
  const conditions = FACETS.filter((facet) => chosen[facet] !== NONE).map((facet) => [facet, chosen[facet]]);
  return chosen.copies ? conditions : [...conditions, ["copy", 0]];
}

/** The rows of a table that a view holds. `found` marks those that its search found, if it has one. */
function rowsIn({ columns }, chosen, found) {
  let rows = [];
  for (let row = 0; row < columns.copy.length; row++) if (!found || found[row]) rows.push(row);
  for (const [facet, place] of conditionsOf(chosen)) {
    const column = columns[facet];
    rows = rows.filter((row) => column[row] === place);
  }
  return rows;
}

/** On a page with a sample, the table that counts the whole corpus by all that is asked, if there is one. */
function totalsFor(chosen, found, ...more) {
  const needed = [...conditionsOf(chosen).map(([facet]) => facet), ...more];
  return found ? undefined : data.totals?.find(({ columns }) => needed.every((facet) => facet in columns));
}

/** A count is `shown`, the length of its list, and `all`, which is known for some lists of a sample. */
function countOf(shown, found) {
  const table = totalsFor(view, found);
  return { shown, all: table && rowsIn(table, view).reduce((sum, row) => sum + table.weights[row], 0) };
}

/** For each choice in a facet, the count that choosing it would give. */
function countsBy(facet, found) {
  const others = { ...view, [facet]: NONE, ...(facet === "topic" && { subtopic: NONE }) };
  const tally = (table) => {
    const [counts, column] = [choices[facet].map(() => 0), table.columns[facet]];
    const rows = counts.length > 0 ? rowsIn(table, others, found) : [];
    for (const row of rows) if (column[row] >= 0) counts[column[row]] += table.weights?.[row] ?? 1;
    return counts;
  };
  const table = totalsFor(others, found, facet);
  const all = table && tally(table);
  return tally(data.facets).map((shown, place) => ({ shown, all: all?.[place] }));
}

function countText({ shown, all }) {
  if (!data.totals || shown === all) return numbers.format(shown);
  return all === undefined ? say("shown", shown) : say("shownOf", shown, all);
}

const sizeOf = ({ shown, all }) => all ?? shown;

/** The places of the choices that have a list, the largest first. */
function largestFirst(counts) {
  const listed = [...counts.keys()].filter((place) => counts[place].shown > 0);
  return listed.sort((a, b) => sizeOf(counts[b]) - sizeOf(counts[a]));
}
