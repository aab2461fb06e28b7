// The fixed code of a JavaScript predictor; layout.py explains its tags.
// ---- Code
// ---- The model's data replaces this sample
export const classes = ["only"];
const COLUMNS = ["x"], START = [], THRESHOLD = 0, SHORTEST = 1, LONGEST = 1, GLUE = " ", CLIPS = new Map();
const CURVES = [], BINS = [], CATEGORIES = [], GAPS = [], COUNTS = [], REQUIRED = [], TEXTS = [], SHARED = [], OWN = [];
const FOLDS = [[], [], []], STARTS = [0], ROLES = ["1114112g"];
// ---- Code
if ("é".charCodeAt(0) !== 0xe9) throw new Error("this file must be saved and read as UTF-8"); //: readable

const POSITIONS = new Map(COLUMNS.map((name, column) => [name, column])); //: names counts

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

const isMissing = (x) => x === null || x === undefined || Number.isNaN(x); //: tables

function bad(name, value, problem) { //: curves bins categories counts
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  return new Error(`column ${JSON.stringify(name)}: ${shown} is not ${problem}`);
}

function finite(name, x) { //: curves bins counts
  if (!["number", "boolean", "bigint"].includes(typeof x) || !Number.isFinite(Number(x))) {
    throw bad(name, x, "a finite number");
  }
  return Number(x);
}

function number(row, column) { //: curves bins
  if (GAPS.includes(row[column])) return null; //: gaps
  return isMissing(row[column]) ? null : finite(COLUMNS[column], row[column]);
}

function entries(row) { //: names counts
  if (row instanceof Map) return [...row].map(([name, x]) => [String(name), x]);
  if (row === null || typeof row !== "object") throw new Error("a row must be an array or an object");
  return Object.entries(row);
}

function byName(row) { //: names
  const cells = new Map(entries(row));
  const unknown = [...cells.keys()].filter((name) => !POSITIONS.has(name));
  if (unknown.length && cells.size - unknown.length < COLUMNS.length) {
    throw new Error(`column ${JSON.stringify(unknown[0])} is unknown, and another is absent`);
  }
  return COLUMNS.map((name) => cells.get(name));
}

// The result is whether that was evidence.
function add(scores, logs, times = 1) {
  logs?.forEach((log, k) => (scores[k] += times * log));
  return Boolean(logs);
}

const largest = (values) => values.reduce((a, b) => Math.max(a, b));

// How many are below x.
const rank = (rising, x) => rising.filter((each) => each < x).length; //: bins texts

// As in Python, true is 1, and arrays are equal if their items are.
function key(x) { //: categories
  if (Array.isArray(x)) return JSON.stringify(x.map(key));
  return typeof x === "string" ? `"${x}` : typeof x === "boolean" || typeof x === "bigint" ? Number(x) : x;
}

const LOOKUPS = CATEGORIES.map(([column, sort, logs, unseen]) => { //: categories
  return [column, sort, new Map(logs.map(([category, each]) => [key(category), each])), unseen];
});

function addCounts(scores, row) { //: counts
  if (isList(row) && row.length !== COLUMNS.length) throw new Error(`a row must list ${COLUMNS.length} cells`);
  const present = new Set();
  let informed = false;
  for (const [name, value] of isList(row) ? COLUMNS.map((name, j) => [name, row[j]]) : entries(row)) {
    if (!/^\d+$/.test(name)) throw bad(name, name, "a position"); //: positions
    let x = finite(name, value);
    if (Math.abs(x) > 1e110) throw bad(name, x, "a number up to 1e110");
    if (x < 0) throw bad(name, x, "0 or more"); //: amounts
    if (x !== 0 && x !== 1) throw bad(name, x, "0 or 1"); //: zero_or_one
    x = Number(x > THRESHOLD); //: presence
    if (x) present.add(name);
    if (x && add(scores, COUNTS[POSITIONS.get(name)], x)) informed = true;
  }
  for (const [column, k] of REQUIRED) if (!present.has(COLUMNS[column])) scores[k] = -Infinity; //: required_counts
  if (!present.size) return true; //: presence
  return informed;
}

// The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
function roleOf(char) { //: texts
  const line = rank(STARTS, char.codePointAt(0) + 1) - 1;
  let ahead = char.codePointAt(0) - STARTS[line], length = 0;
  for (const role of ROLES[line]) {
    if (role <= "9") length = 10 * length + Number(role);
    else if (ahead < (length || 1)) return role;
    else [ahead, length] = [ahead - (length || 1), 0];
  }
}

const ASCII_ROLES = Array.from({ length: 128 }, (_, code) => roleOf(String.fromCharCode(code))); //: words

// Each range of FOLDS that holds a character gives one character of its plain form.
function plain(char) { //: texts
  const code = char.codePointAt(0), [firsts, lasts, tos] = FOLDS;
  const form = firsts.flatMap((first, j) => (first <= code && code <= lasts[j] ? code - first + tos[j] : []));
  return String.fromCodePoint(...form) || (roleOf(char) === "i" ? "" : char);
}

// The tables are pynb's own, as this engine may know another version of Unicode.
function folded(text) { //: texts
  text = text.normalize(); //: composing
  text = text.toLowerCase(); //: pattern
  text = [...text].map((char) => (char < "\x80" ? char.toLowerCase() : plain(char))).join("");
  text = text.normalize(); //: composing
  return text;
}

function characters(text) { //: characters
  const units = [...text].map((char) => (roleOf(char) === "g" ? " " : char));
  return units.filter((char, index) => char !== " " || units[index - 1] !== " ");
}

// Roles: gap, invisible, keycap, joiner, mark; Letter, Alone, Unspaced script, Emoji, half a Flag.
function words(text) { //: words
  let found = [], chars = [], word = "g", previous = " ", joiner = "";
  for (const char of text + " ") {
    const role = char < "\x80" ? ASCII_ROLES[char.charCodeAt(0)] : roleOf(char);
    if (role === "j") {
      joiner = char;
      continue;
    }
    if (role === "E" && word === "E" && joiner) chars.push(joiner);
    else if (role === word && "LUF".includes(role)) word = role === "F" ? "A" : role;
    else if (!(role === "m" && "LAE".includes(word))) {
      const keycap = role === "k" && "#*0123456789".includes(previous);
      if (keycap) chars.pop();
      if (word === "U" && chars.length > 3) {
        for (let start = 0; start + 3 <= chars.length; start++) found.push(chars.slice(start, start + 3).join(""));
      } else if (chars.length) found.push(chars.join(""));
      if (keycap) found.push(previous + char);
      [chars, word] = [[], role < "a" ? role : "g"];
    }
    if (word !== "g") chars.push(char);
    [previous, joiner] = [char, ""];
  }
  found = found.filter((each) => [...each].length > 1); //: pattern
  return found;
}

function unitsOf(message) { //: texts
  if (typeof message === "string") return words(folded(message)); //: words
  if (typeof message === "string") return characters(folded(message)); //: characters
  if (Array.isArray(message) && message.every((word) => typeof word === "string")) return message; //: words
  throw new Error(`${String(message)} is not text`);
}

function ngrams(units) { //: ngrams
  const found = [];
  for (let n = SHORTEST; n <= LONGEST; n++) {
    for (let start = 0; start + n <= units.length; start++) found.push(units.slice(start, start + n).join(GLUE));
  }
  return found;
}

// Each token's place in OWN, which has 16 to a line. There it names a line of SHARED, then classes and their logs.
const PLACES = TEXTS.map(([, lines]) => new Map(lines.join("").split("\n").map((entry) => entry.split("\t")))); //: texts

function lookUp(places, token) { //: texts
  const place = places.get(token.replaceAll("\r", "\rr").replaceAll("\n", "\rn").replaceAll("\t", "\rt"));
  if (!place) return null;
  const own = OWN[place >> 4].split(",")[place % 16].split(" "), logs = SHARED[own[0]].split(" ");
  for (let at = 1; at < own.length; at += 2) logs[own[at]] = own[at + 1];
  return logs.map((billionths) => (billionths === "-" ? -Infinity : parseInt(billionths, 36) / 1e9));
}

function addText(scores, message, j) { //: texts
  if (Array.isArray(message) && message.length === 1) [message] = message; //: one_cell
  let tokens = unitsOf(message), sums = scores.map(() => 0);
  tokens = ngrams(tokens); //: ngrams
  tokens = [...new Set(tokens)]; //: once
  const known = tokens.filter((token) => add(sums, lookUp(PLACES[j], token)));
  sums = sums.map((sum) => sum / Math.sqrt(known.length || 1)); //: damped
  for (const [token, k] of REQUIRED) if (!known.includes(token)) sums[k] = -Infinity; //: required_words
  add(scores, sums);
  return known.length > 0;
}

// The probabilities, and whether the row gave any evidence.
function answer(row) {
  if (typeof row === "string") row = [row]; //: lone_text
  if (!isList(row)) row = byName(row); //: names
  if (!isList(row) || row.length !== COLUMNS.length) throw new Error(`a row must list ${COLUMNS.length} cells`); //: tables
  const scores = classes.map((_, k) => START[k] ?? 0);
  let evidence = 0;
  for (const [column, curves] of CURVES) { //: curves
    let x = number(row, column);
    if (x === null) continue;
    const [low, high, clip] = CLIPS.get(column); //: clipped
    x = Math.min(Math.max(x, low), high); //: clipped
    let logs = curves.map(([mean, scale, peak]) => peak - ((x - mean) * scale) ** 2);
    const best = largest(logs); //: clipped
    logs = logs.map((log) => Math.max(log - best, -clip)); //: clipped
    evidence += add(scores, logs);
  }
  for (const [column, edges, logs] of BINS) { //: bins
    const x = number(row, column);
    if (x !== null) evidence += add(scores, logs[rank(edges, x)]);
  }
  for (const [column, sort, logs, unseen] of LOOKUPS) { //: categories
    const x = row[column];
    if (isMissing(x)) continue;
    if (!Array.isArray(x) && (typeof x === "object" || (sort && (typeof x === "string") !== (sort === "text")))) {
      throw bad(COLUMNS[column], x, `like the categories${sort && ", which are " + sort}`);
    }
    evidence += add(scores, logs.get(key(x)) ?? unseen);
  }
  evidence += addCounts(scores, row); //: counts
  evidence += addText(scores, row, 0); //: messages
  for (const [j, [column]] of TEXTS.entries()) if (!isMissing(row[column])) evidence += addText(scores, row[column], j); //: text_columns
  const best = largest(scores);
  if (!Number.isFinite(best)) throw new Error("the row rules out every class");
  if (best < -1e8 && scores.filter((score) => score >= best * (1 + 1e-11) - 20).length > 1) { //: unclipped
    throw new Error("the row is too far from every class to tell them apart");
  }
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b);
  return [odds.map((each) => each / total), evidence > 0];
}

function answers(rows) {
  if (!isList(rows)) throw new Error("give an array of rows");
  return Array.from(rows, answer);
}

export function predictProba(rows) {
  return answers(rows).map(([p]) => p);
}

// Given minConfidence, a label is null where its probability is lower, or the row gave no evidence.
export function predict(rows, minConfidence = null) {
  if (!(minConfidence >= 0 && minConfidence <= 1)) throw new Error("minConfidence must be from 0 to 1");
  return answers(rows).map(([p, informed]) => {
    const best = largest(p), sure = minConfidence === null || (informed && best >= minConfidence - 1e-8);
    return sure ? classes[p.findIndex((x) => x >= best - 1e-8)] : null;
  });
}
