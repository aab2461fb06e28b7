// The code of a JavaScript predictor. template.py explains its tags and slots.

if ("é".charCodeAt(0) !== 0xe9) { //: unescaped
  throw new Error("this file must be saved and read as UTF-8");
}

const TIE = 1e-8; // Probabilities this close are equal.
// Below the score FAR, rounding could decide, so the best class needs a clear lead.
const FAR = -1e8, ROUNDING = 1e-11, CLEAR_LEAD = 20; //: unclipped
// A sum of larger counts could overflow.
const LARGEST_COUNT = 1e110; //: counts

export const classes = Object.freeze("$classes");
const COLUMNS = "$columns"; //: tables counts
const POSITIONS = new Map(COLUMNS.map((name, column) => [name, column])); //: names counts
const START = "$start";
// For each column, each class's [mean, scale, peak].
const CURVES = "$curves"; //: unclipped
// For each column: the lowest and highest number that counts, the most by which a class can fall
// behind, and each class's [mean, scale, peak].
const CLIPPED_CURVES = "$clipped_curves"; //: clipped
// For each column: the lowest and highest number that counts, the edges, and each bin's logs.
const BINS = "$bins"; //: bins
// For each column: what its categories are, each one's logs, and the logs of an unseen one.
const CATEGORIES = "$categories"; //: categories
// For each column that had gaps: what else stands for a gap, its logs, and those of a value.
const GAPS = "$gaps"; //: gaps
const MISSING_NUMBERS = "$missing_numbers"; //: missing_numbers
// For each column, the logs that a count of 1 adds.
const COUNTS = "$counts"; //: counts
// A value above this is present.
const THRESHOLD = "$threshold"; //: presence
// Each [feature, k] rules out class k unless the row has that feature.
const REQUIRED = "$required"; //: required_counts required_words

// A token is a run of this many units, joined by GLUE.
const SHORTEST = "$shortest", LONGEST = "$longest", GLUE = "$glue"; //: ngrams
// For each column, lines of entries: a line break, a token, a tab and its place in WORDS.
const TEXTS = "$texts"; //: texts
// Each entry names a line of SHARED_LOGS, then each class whose log differs, followed by that log.
const WORDS = "$words"; //: texts
const WORDS_IN_LINE = "$words_in_line"; //: texts
// Logs are in billionths, in base 36. A bare minus rules the class out.
const SHARED_LOGS = "$shared_logs"; //: texts
// Ranges of characters that have a plain form: their firsts, their lasts, and each first's form.
const FOLDS = "$folds"; //: texts
// The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
const ROLE_RUNS = "$role_runs"; //: texts
// The first character of each line of ROLE_RUNS.
const ROLE_STARTS = "$role_starts"; //: texts
// The commonest roles, written out.
const ASCII_ROLES = "$ascii_roles"; //: words
// The roles that a character can play. Those with a capital can start a word.
const GAP = "g", INVISIBLE = "i"; //: texts
const KEYCAP = "k", JOINER = "j", MARK = "m"; //: words
const LETTER = "L", ALONE = "A", UNSPACED = "U", EMOJI = "E", HALF_FLAG = "F"; //: words
// A script without spaces is cut into overlapping pieces of this length.
const PIECE = 3; //: words

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value); //: tables counts

function isMissing(cell) { //: curves bins categories gaps text_columns
  return cell === null || cell === undefined || Number.isNaN(cell);
}

function isNumber(x) { //: curves bins categories counts
  return ["number", "boolean", "bigint"].includes(typeof x);
}

function bad(name, value, expected) { //: curves bins categories counts
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  return new Error(`column ${JSON.stringify(name)}: ${shown} is not ${expected}`);
}

function finite(name, x) { //: curves bins counts
  if (!isNumber(x) || !Number.isFinite(Number(x))) throw bad(name, x, "a finite number");
  return Number(x);
}

function number(row, column) { //: curves bins
  if (isMissing(row[column])) return null;
  const x = finite(COLUMNS[column], row[column]);
  if (MISSING_NUMBERS.includes(x)) return null; //: missing_numbers
  return x;
}

// A row's cells by name. An object that hides its cells must not pass for a row of gaps.
function namedCells(row) { //: names counts
  const type = Object.prototype.toString.call(row).slice("[object ".length, -1);
  if (type === "Map") return new Map([...row].map(([name, cell]) => [String(name), cell]));
  if (type !== "Object") {
    throw new Error(`a row must be an array, an object or a Map, and this is of type ${type}`);
  }
  const cells = new Map(Object.entries(row));
  const prototype = Object.getPrototypeOf(row);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  if (isPlain && cells.size) return cells;
  // An instance of a class may give its cells through getters, and so may a Proxy.
  for (const name of COLUMNS) {
    if (row[name] !== undefined && !(name in Object.prototype)) cells.set(name, row[name]);
  }
  if (!isPlain && !COLUMNS.some((name) => cells.has(name))) {
    throw new Error("this object has none of the model's columns; give a plain object");
  }
  return cells;
}

// An unknown name beside an absent one is probably that name, misspelled.
function inOrder(cells) { //: names
  const unknown = [...cells.keys()].filter((name) => !POSITIONS.has(name));
  if (unknown.length && cells.size - unknown.length < COLUMNS.length) {
    throw new Error(`column ${JSON.stringify(unknown[0])} is unknown, and another is absent`);
  }
  return COLUMNS.map((name) => cells.get(name));
}

function checkList(row) { //: tables counts
  if (!isList(row) || row.length !== COLUMNS.length) {
    throw new Error(`a row must list ${COLUMNS.length} cells`);
  }
}

// Add a log to each class's score, and say whether that was evidence. Empty logs stand for zeros.
function add(scores, logs, times = 1) { //: curves bins categories counts gaps texts
  if (!logs) return false;
  logs.forEach((log, k) => (scores[k] += times * log));
  return true;
}

const largest = (values) => values.reduce((a, b) => Math.max(a, b));

// How many of the rising values are below x.
const rank = (rising, x) => rising.filter((each) => each < x).length; //: bins texts

function curveLogs(x, curves) { //: curves
  return curves.map(([mean, scale, peak]) => peak - ((x - mean) * scale) ** 2);
}

function clipped(logs, clip) { //: clipped
  const best = largest(logs);
  return logs.map((log) => Math.max(log - best, -clip));
}

// A category's key in a Map. As in Python, true is 1, and arrays are equal if their items are.
function keyOf(category) { //: categories
  if (Array.isArray(category)) return JSON.stringify(category.map(keyOf));
  if (typeof category === "string") return '"' + category; // The quote parts it from any array.
  return isNumber(category) ? Number(category) : category;
}

const LOOKUPS = CATEGORIES.map(([column, sort, pairs, unseen]) => { //: categories
  const logs = new Map(pairs.map(([category, each]) => [keyOf(category), each]));
  return { column, sort, logs, unseen };
});

// 2 and "2" never match, so a cell of the wrong sort is an error, and no unseen category.
function checkSort(column, cell, sort) { //: categories
  if (Array.isArray(cell) && !sort) return; // It stands for one of Python's tuples.
  if (typeof cell === "string" && sort !== "numbers") return;
  if (isNumber(cell) && sort !== "text") return;
  throw bad(COLUMNS[column], cell, sort ? `like the categories, which are ${sort}` : "a category");
}

function countOf(name, value) { //: counts
  if (!/^\d+$/.test(name)) throw bad(name, name, "a position"); //: positions
  let x = finite(name, value);
  if (Math.abs(x) > LARGEST_COUNT) throw bad(name, x, `a number up to ${LARGEST_COUNT}`);
  if (x < 0) throw bad(name, x, "0 or more"); //: amounts
  if (x !== 0 && x !== 1) throw bad(name, x, "0 or 1"); //: zero_or_one
  x = x > THRESHOLD ? 1 : 0; //: presence
  return x;
}

function addCounts(scores, row) { //: counts
  if (isList(row)) checkList(row);
  const cells = isList(row) ? COLUMNS.map((name, column) => [name, row[column]]) : namedCells(row);
  const present = new Set();
  let informed = false;
  for (const [name, value] of cells) {
    const count = countOf(name, value);
    if (!count) continue;
    present.add(name);
    if (add(scores, COUNTS[POSITIONS.get(name)], count)) informed = true;
  }
  for (const [column, k] of REQUIRED) { //: required_counts
    if (!present.has(COLUMNS[column])) scores[k] = -Infinity;
  }
  // To have no feature at all is evidence too.
  if (!present.size) return true; //: presence
  return informed;
}

function roleOf(char) { //: texts
  const code = char.codePointAt(0);
  const line = rank(ROLE_STARTS, code + 1) - 1;
  let ahead = code - ROLE_STARTS[line];
  let length = 0;
  for (const symbol of ROLE_RUNS[line]) {
    if (symbol <= "9") {
      length = 10 * length + Number(symbol);
      continue;
    }
    ahead -= length || 1;
    if (ahead < 0) return symbol;
    length = 0;
  }
}

// Each range of FOLDS that holds the character gives one character of its plain form.
function plainForm(char) { //: texts
  const code = char.codePointAt(0);
  const [firsts, lasts, forms] = FOLDS;
  let form = "";
  firsts.forEach((first, j) => {
    if (first <= code && code <= lasts[j]) form += String.fromCodePoint(forms[j] + code - first);
  });
  if (form) return form;
  return roleOf(char) === INVISIBLE ? "" : char;
}

// One spelling for all the ways to type a text. The tables are pynb's own, as this engine may know
// another version of Unicode.
function folded(text) { //: texts
  text = text.normalize(); //: composing
  text = text.toLowerCase(); //: pattern
  text = [...text].map((char) => (char < "\x80" ? char.toLowerCase() : plainForm(char))).join("");
  text = text.normalize(); //: composing
  return text;
}

// The characters, with one space for each run of white space.
function characters(text) { //: characters
  const units = [...text].map((char) => (roleOf(char) === GAP ? " " : char));
  return units.filter((char, index) => char !== " " || units[index - 1] !== " ");
}

function continues(wordRole, role) { //: words
  if (role === MARK) return [LETTER, ALONE, EMOJI].includes(wordRole);
  return role === wordRole && (role === LETTER || role === UNSPACED);
}

function pushPieces(found, chars, wordRole) { //: words
  if (wordRole === UNSPACED && chars.length > PIECE) {
    for (let start = 0; start + PIECE <= chars.length; start++) {
      found.push(chars.slice(start, start + PIECE).join(""));
    }
  } else if (chars.length) {
    found.push(chars.join(""));
  }
}

// Each character joins the word so far, or else ends it and may start another.
function words(text) { //: words
  let found = [];
  let chars = [];
  let wordRole = GAP;
  let previous = " ";
  let joiner = "";
  for (const char of text + " ") {
    const role = char < "\x80" ? ASCII_ROLES[char.charCodeAt(0)] : roleOf(char);
    if (role === JOINER) {
      joiner = char;
      continue;
    }
    if (continues(wordRole, role)) {
      chars.push(char);
    } else if (role === EMOJI && wordRole === EMOJI && joiner) {
      chars.push(joiner, char);
    } else if (role === HALF_FLAG && wordRole === HALF_FLAG) {
      chars.push(char);
      wordRole = ALONE;
    } else if (role === KEYCAP && "#*0123456789".includes(previous)) {
      pushPieces(found, chars.slice(0, -1), wordRole); // The key leaves the word that it was in.
      found.push(previous + char);
      chars = [];
      wordRole = GAP;
    } else {
      pushPieces(found, chars, wordRole);
      const startsWord = role <= "Z";
      chars = startsWord ? [char] : [];
      wordRole = startsWord ? role : GAP;
    }
    previous = char;
    joiner = "";
  }
  found = found.filter((word) => [...word].length > 1); //: pattern
  return found;
}

function unitsOf(message) { //: texts
  if (typeof message === "string") return words(folded(message)); //: words
  if (typeof message === "string") return characters(folded(message)); //: characters
  if (Array.isArray(message) && message.every((word) => typeof word === "string")) { //: words
    return message;
  }
  throw new Error(`${String(message)} is not text`);
}

function ngrams(units) { //: ngrams
  const tokens = [];
  for (let size = SHORTEST; size <= LONGEST; size++) {
    for (let start = 0; start + size <= units.length; start++) {
      tokens.push(units.slice(start, start + size).join(GLUE));
    }
  }
  return tokens;
}

const VOCABULARIES = TEXTS.map(([column, lines]) => { //: texts
  const entries = lines.join("").split("\n");
  return { column, places: new Map(entries.map((entry) => entry.split("\t"))) };
});

// A token's logs, or null if it is unknown.
function lookUp(places, token) { //: texts
  const escaped = token.replaceAll("\r", "\rr").replaceAll("\n", "\rn").replaceAll("\t", "\rt");
  const place = places.get(escaped);
  if (!place) return null;
  const line = WORDS[Math.floor(place / WORDS_IN_LINE)];
  const entry = line.split(",")[place % WORDS_IN_LINE].split(" ");
  const logs = SHARED_LOGS[entry[0]].split(" ");
  for (let at = 1; at < entry.length; at += 2) logs[entry[at]] = entry[at + 1];
  return logs.map((log) => (log === "-" ? -Infinity : parseInt(log, 36) / 1e9));
}

function addText(scores, message, places) { //: texts
  if (Array.isArray(message) && message.length === 1) [message] = message; //: one_cell
  let tokens = unitsOf(message);
  tokens = ngrams(tokens); //: ngrams
  tokens = [...new Set(tokens)]; //: once
  let sums = scores.map(() => 0);
  let known = 0;
  for (const token of tokens) {
    if (add(sums, lookUp(places, token))) known++;
  }
  // The words of one message are far from independent, so many count for less.
  sums = sums.map((sum) => sum / Math.sqrt(known || 1)); //: damped
  for (const [token, k] of REQUIRED) { //: required_words
    if (!tokens.includes(token)) sums[k] = -Infinity;
  }
  add(scores, sums);
  return known > 0;
}

// Each class's score, and whether the row gave any evidence.
function score(row) {
  if (typeof row === "string") row = [row]; //: lone_text
  if (!isList(row)) row = inOrder(namedCells(row)); //: names
  checkList(row); //: tables
  const scores = [...START];
  let informed = false;
  for (const [column, curves] of CURVES) { //: unclipped
    const x = number(row, column);
    if (x === null) continue;
    if (add(scores, curveLogs(x, curves))) informed = true;
  }
  for (const [column, lowest, highest, clip, curves] of CLIPPED_CURVES) { //: clipped
    const x = number(row, column);
    if (x === null || x < lowest || x > highest) continue;
    if (add(scores, clipped(curveLogs(x, curves), clip))) informed = true;
  }
  for (const [column, lowest, highest, edges, logs] of BINS) { //: bins
    const x = number(row, column);
    if (x === null || x < lowest || x > highest) continue;
    if (add(scores, logs[rank(edges, x)])) informed = true;
  }
  for (const { column, sort, logs, unseen } of LOOKUPS) { //: categories
    const cell = row[column];
    if (isMissing(cell)) continue;
    checkSort(column, cell, sort);
    if (add(scores, logs.get(keyOf(cell)) ?? unseen)) informed = true;
  }
  for (const { column, places } of VOCABULARIES) { //: text_columns
    if (isMissing(row[column])) continue;
    if (addText(scores, row[column], places)) informed = true;
  }
  for (const [column, blanks, ifMissing, ifPresent] of GAPS) { //: gaps
    const cell = typeof row[column] === "bigint" ? Number(row[column]) : row[column];
    const isGap = isMissing(cell) || blanks.includes(cell);
    if (add(scores, isGap ? ifMissing : ifPresent)) informed = true;
  }
  if (addCounts(scores, row)) informed = true; //: counts
  if (addText(scores, row, VOCABULARIES[0].places)) informed = true; //: messages
  return { scores, informed };
}

function probabilities(scores) {
  const best = largest(scores);
  if (!Number.isFinite(best)) throw new Error("the row rules out every class");
  if (best < FAR) { //: unclipped
    const rivals = scores.filter((each) => each >= best + best * ROUNDING - CLEAR_LEAD);
    if (rivals.length > 1) throw new Error("the row is too far from every class");
  }
  const odds = scores.map((each) => Math.exp(each - best));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

function scoreAll(rows) {
  if (!Array.isArray(rows)) throw new Error("give an array of rows");
  return Array.from(rows, score);
}

export function predictProba(rows) {
  return scoreAll(rows).map(({ scores }) => probabilities(scores));
}

// Given minConfidence, a label is null where it is less probable, or the row gave no evidence.
export function predict(rows, minConfidence = null) {
  if (!(minConfidence >= 0 && minConfidence <= 1)) {
    throw new Error("minConfidence must be from 0 to 1");
  }
  return scoreAll(rows).map(({ scores, informed }) => {
    const p = probabilities(scores);
    const best = largest(p);
    const isSure = minConfidence === null || (informed && best >= minConfidence - TIE);
    return isSure ? classes[p.findIndex((x) => x >= best - TIE)] : null;
  });
}
