// Search, through the index that `search.rs` writes. A set of documents is an array with a 1 for each member.

const { index } = data;
const HAN = /\p{sc=Han}/u;
const NEEDS_DICTIONARY = /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--\p{sc=Han}]`;
const PIECES = /[\p{L}\p{N}\p{M}]+(?:[.&'][\p{L}\p{N}]+)*/gu;

const common = new Set(index?.common);
const traditionalForms = Map.groupBy(Object.keys(index?.folds ?? {}), (letter) => index.folds[letter]);

const documentsWhere = (holds) => new Uint8Array(everyDocument.length).map((_, at) => holds(at));
const inBoth = (a, b) => a.map((member, at) => member & b[at]);
const inEither = (a, b) => a.map((member, at) => member | b[at]);

function folded(text) {
  const lower = text.toLowerCase().replace(/[\u00AD\u0307]/g, "");
  return Array.from(lower, (letter) => index?.folds[letter] ?? letter).join("");
}

/** A pattern for folded text, in either Chinese script. */
function patternOf(text) {
  const forms = (letter) =>
    traditionalForms.has(letter) ? `[${letter}${traditionalForms.get(letter).join("")}]` : letter;
  return Array.from(text, (letter) => forms(letter).replace(/^[\\^$.*+?()[\]{}|]$/, "\\$&")).join("");
}

const wholeWord = (pattern) => `(?<!${LETTER})(?:${pattern})(?!${LETTER})`;

/** Where each part of a text begins, and where one more would. */
function startsIn(text, separator) {
  const starts = [0];
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) starts.push(at + 1);
  return starts;
}

const wordStarts = startsIn(index?.words ?? "", "|");
const postingStarts = startsIn(index?.postings ?? "", " ");
const digitValues = new Uint8Array(128);
[...(index?.digits ?? "")].forEach((digit, value) => (digitValues[digit.charCodeAt(0)] = value));

/** The terms whose words hold this text. A space in it is the edge of a word. */
function termsWith(text) {
  const terms = [];
  for (let term = 0, at = index.words.indexOf(text); at >= 0; at = index.words.indexOf(text, wordStarts[term + 1])) {
    while (wordStarts[term + 1] <= at) term++;
    terms.push(term);
  }
  return terms;
}

const wordsOf = (term) => index.words.slice(wordStarts[term] + 1, wordStarts[term + 1] - 2).split(" ");

function documentsWith(terms) {
  const [found, base] = [new Uint8Array(everyDocument.length), index.digits.length / 2];
  for (const term of terms) {
    for (let at = postingStarts[term], place = 0, unit = 1; at < postingStarts[term + 1] - 1; at++) {
      const digit = digitValues[index.postings.charCodeAt(at)];
      place += (digit % base) * unit;
      unit = digit < base ? 1 : unit * base;
      if (digit < base) found[place] = 1;
    }
  }
  return found;
}

/** Other English forms of a word, for one that no article has in the form that was typed. */
function inflections(word) {
  const roots = ["s", "es", "ies", "ed", "ied", "ing"].filter((end) => word.endsWith(end));
  const cut = roots.map((end) => word.slice(0, -end.length) + (end.startsWith("ie") ? "y" : ""));
  const bases = cut
    .flatMap((root) => [root, `${root}e`, root.replace(/(.)\1$/, "$1")])
    .filter((base) => base.length > 3);
  const endings = (base) => [base, `${base}s`, `${base.replace(/e$/, "")}ed`, `${base.replace(/e$/, "")}ing`];
  return [...bases.flatMap(endings), word.replace(/y$/, "ies"), word.replace(/e$/, "ing")];
}

/** A word finds every form of its term. One that is no word here is taken as the start of some. */
function seekWord(word) {
  const ofTerms = (terms, remark) => ({
    found: documentsWith(terms),
    pattern: wholeWord([word, ...terms.flatMap(wordsOf)].map(patternOf).join("|")),
    remark,
  });
  const exact = termsWith(` ${word} `);
  if (exact.length > 0) return ofTerms(exact);
  const begun = termsWith(` ${word}`);
  if (begun.length > 0) {
    return {
      found: documentsWith(begun),
      pattern: `(?<!${LETTER})${patternOf(word)}`,
      remark: say("searchedStart", word),
    };
  }
  const other = inflections(word).find((form) => index.words.includes(` ${form} `));
  return other ? ofTerms(termsWith(` ${other} `), say("searchedInstead", word, other)) : ofTerms([]);
}

/**
 * Chinese is typed without spaces, and articles split the same name in different ways. So an article is found if
 * it has each character in a word together with one of its neighbours, or shows the whole run on the page.
 */
function seekHan(run) {
  const letters = [...run];
  const pairs = letters.slice(1).map((letter, at) => letters[at] + letter);
  const termsOfPairs = pairs.map(termsWith);
  const needs = letters.flatMap((letter, at) => {
    const around = (list) => list.slice(Math.max(at - 1, 0), at + 1);
    if (letters.length > 2 && around(pairs).some((pair) => common.has(pair))) return [];
    const terms = around(termsOfPairs).flat();
    if (terms.length > 0 || letters.length === 2) return [terms];
    return common.has(letter) ? [] : [termsWith(letter)];
  });
  const pattern = patternOf(run);
  const whole = new RegExp(pattern, "u");
  const visible = documentsWhere(
    (at) => whole.test(documents.headline[at] ?? "") || whole.test(documents.excerpt[at] ?? ""),
  );
  return { found: needs.length > 0 ? inEither(visible, needs.map(documentsWith).reduce(inBoth)) : visible, pattern };
}

/** The words of a query, as they were typed. */
function wordsIn(query) {
  const split = (piece) => {
    if (index.words.includes(` ${folded(piece)} `) || common.has(folded(piece))) return [piece];
    if (!NEEDS_DICTIONARY.test(piece))
      return piece
        .replace(/'s$/i, "")
        .split(/[.&']|(\p{sc=Han}+)/u)
        .filter(Boolean);
    return Array.from(new Intl.Segmenter(locale, { granularity: "word" }).segment(piece), ({ segment }) => segment);
  };
  return [...new Set((query.replaceAll("’", "'").match(PIECES) ?? []).flatMap(split))];
}

function seekInTexts(query) {
  // Capitals tell WHO from "who".
  const isAcronym = (word) => /^\p{Lu}{2,}$/u.test(word) && index.words.includes(` ${folded(word)} `);
  const { dropped = [], kept = [] } = Object.groupBy(wordsIn(query), (word) =>
    common.has(folded(word)) && !isAcronym(word) ? "dropped" : "kept",
  );
  if (kept.length > 0) {
    const parts = kept.map(folded).map((word) => (/^\p{sc=Han}+$/u.test(word) ? seekHan(word) : seekWord(word)));
    return { parts, remark: dropped.length > 0 && say("searchedWithout", dropped.join(", ")) };
  }
  const parts = dropped.map(folded).map((word) => {
    const pattern = HAN.test(word) ? patternOf(word) : wholeWord(patternOf(word));
    const sought = new RegExp(pattern, "iv");
    return { found: documentsWhere((at) => sought.test(headlineOf(at))), pattern };
  });
  return { parts, remark: dropped.length > 0 && say("searchedHeadlines") };
}

/** Points and the rows of a matrix have no words, so what the list shows of them is searched. */
const shownTexts = [];
function seekInRows(query) {
  const textOf = (at) => [documents.id[at], headlineOf(at), labelOf(at), ...termsOf(at).map(({ word }) => word)];
  const part = (word) => ({
    found: documentsWhere((at) => (shownTexts[at] ??= textOf(at).join("\n").toLowerCase()).includes(word)),
    pattern: patternOf(word),
  });
  return { parts: query.toLowerCase().split(/\s+/).map(part) };
}

/** The documents that hold every word, a pattern that marks those words, and what to tell the reader. */
function seek(typed) {
  const query = typed.normalize("NFKC").trim();
  if (!query) return { found: null, marks: null, remarks: [] };
  const { parts, remark } = index ? seekInTexts(query) : seekInRows(query);
  const found = parts.length > 0 ? parts.map((part) => part.found).reduce(inBoth) : documentsWhere(() => false);
  return {
    found: found.includes(1) ? found : documentsWhere((at) => documents.id[at] === typed.trim()),
    marks: parts.length > 0 ? new RegExp(`(${parts.map(({ pattern }) => pattern).join("|")})`, "iv") : null,
    remarks: [...parts.map((part) => part.remark), remark, data.totals && say("searchedSample")].filter(Boolean),
  };
}
