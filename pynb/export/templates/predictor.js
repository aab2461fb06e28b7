// The fixed code of a JavaScript predictor.
// A line that ends in tags is kept only for a model that needs one of them: see layout.py.
// ---- Code
// ---- The model's data replaces this sample
export const classes = ["only"];
const COLUMNS = ["x"], START = [0], THRESHOLD = 0, SHORTEST = 1, LONGEST = 1, GLUE = " ";
const CURVES = [], TWINS = [], CLIPPED = [], BINS = [], CATEGORIES = [], COUNTS = [], REQUIRED = [], TEXTS = [];
const GAPS = [], FOLDS = [], ASCII_ROLES = "g".repeat(128), ROLES = [[0], ["1114112g"]];
// ---- Code
const POSITIONS = new Map(COLUMNS.map((name, column) => [name, column])); //: names counts

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

const isMissing = (x) => x === null || x === undefined || Number.isNaN(x); //: tables

function bad(name, value, problem) { //: curves twins clipped bins categories counts
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  return new Error(`column ${JSON.stringify(name)}: ${shown} is not ${problem}`);
}

function finite(name, x) { //: curves twins clipped bins counts
  if (!["number", "boolean", "bigint"].includes(typeof x) || !Number.isFinite(Number(x))) {
    throw bad(name, x, "a finite number");
  }
  return Number(x);
}

function number(row, column) { //: curves twins clipped bins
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

function add(scores, logs, times = 1) { //: curves clipped bins categories counts texts
  for (let k = 0; k < scores.length; k++) scores[k] += times * logs[k];
}

const largest = (values) => values.reduce((a, b) => Math.max(a, b));

// How many are below x.
const rank = (rising, x) => rising.filter((each) => each < x).length; //: bins texts

function heights(x, curves) { //: curves clipped
  return curves.map((curve) => curve[2] - ((x - curve[0]) * curve[1]) ** 2);
}

// Far out, equally wide curves give huge z * z that must cancel exactly.
function logRatio(x, [mean, scale, peak], [otherMean, otherScale, otherPeak]) { //: twins
  const z = (x - mean) * scale, otherZ = (x - otherMean) * otherScale;
  if (z * z === Infinity && otherZ * otherZ === Infinity) return NaN;
  const gap = scale === otherScale ? (otherMean - mean) * scale : z - otherZ;
  return peak - otherPeak - gap * (z + otherZ);
}

function againstBest(scores, row) { //: twins
  const cells = TWINS.map(([column, curves]) => [number(row, column), curves]).filter(([x]) => x !== null);
  const odds = (k, other) =>
    scores[k] - scores[other] + cells.reduce((sum, [x, curves]) => sum + logRatio(x, curves[k], curves[other]), 0);
  let best = Math.max(scores.indexOf(largest(scores)), 0);
  for (let k = 0; k < scores.length; k++) if (odds(k, best) > 0) best = k;
  return scores.map((_, k) => odds(k, best));
}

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
  const present = new Set(); //: required_counts
  for (const [name, value] of isList(row) ? COLUMNS.map((name, j) => [name, row[j]]) : entries(row)) {
    if (!/^\d+$/.test(name)) throw bad(name, name, "a position"); //: positions
    let x = finite(name, value);
    if (Math.abs(x) > 1e110) throw bad(name, x, "a number up to 1e110");
    if (x < 0) throw bad(name, x, "0 or more"); //: amounts
    if (x !== 0 && x !== 1) throw bad(name, x, "0 or 1"); //: zero_or_one
    x = Number(x > THRESHOLD); //: presence
    if (x && POSITIONS.has(name)) {
      add(scores, COUNTS[POSITIONS.get(name)], x);
      present.add(POSITIONS.get(name)); //: required_counts
    }
  }
  for (const [column, k] of REQUIRED) if (!present.has(column)) scores[k] = -Infinity; //: required_counts
}

// The runs "48g10L" say that 48 characters are of kind g, and the next 10 of kind L.
function roleOf(char) { //: texts
  const [starts, lines] = ROLES, line = rank(starts, char.codePointAt(0) + 1) - 1;
  let ahead = char.codePointAt(0) - starts[line], length = 0;
  for (const kind of lines[line]) {
    if (kind <= "9") length = 10 * length + Number(kind);
    else if (ahead < (length || 1)) return kind;
    else [ahead, length] = [ahead - (length || 1), 0];
  }
}

// Each range of FOLDS that holds a character gives one character of its plain form.
function plain(char) { //: texts
  const code = char.codePointAt(0), ranges = FOLDS.filter(([first, last]) => first <= code && code <= last);
  return String.fromCodePoint(...ranges.map(([first, , to]) => code - first + to)) || (roleOf(char) === "i" ? "" : char);
}

// The tables are pynb's own, as this engine may know another version of Unicode.
function folded(text) { //: texts
  return [...text.normalize()].map((char) => (char < "\x80" ? char.toLowerCase() : plain(char))).join("").normalize();
}

function characters(text) { //: characters
  const units = [...text].map((char) => (roleOf(char) === "g" ? " " : char));
  return units.filter((char, index) => char !== " " || units[index - 1] !== " ");
}

// Roles: gap, invisible, keycap, joiner, mark; Letter, Alone, Unspaced script, Emoji, half a Flag.
function words(text) { //: words
  const found = [];
  let chars = [], word = "g", previous = " ", joiner = "";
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

// A row of one cell is the message in it, unless that is a known token.
function addText(scores, message, text) { //: texts
  const logs = text[1];
  if (Array.isArray(message) && message.length === 1) { //: messages
    if (!logs.has(message[0])) [message] = message; //: words
    [message] = message; //: characters
  }
  let tokens = unitsOf(message);
  tokens = ngrams(tokens); //: ngrams
  tokens = [...new Set(tokens)]; //: once
  const found = tokens.filter((token) => logs.has(token));
  for (const token of found) add(scores, logs.get(token)); //: undamped
  for (const token of found) add(scores, logs.get(token), found.length ** -0.5); //: damped
  const required = text[2]; //: required_words
  for (const [token, k] of required) if (!found.includes(token)) scores[k] = -Infinity; //: required_words
}

function proba(row) {
  if (typeof row === "string") row = [row]; //: lone_text
  if (!isList(row)) row = byName(row); //: names
  if (!isList(row) || row.length !== COLUMNS.length) throw new Error(`a row must list ${COLUMNS.length} cells`); //: tables
  let scores = [...START];
  for (const [column, curves] of CURVES) { //: curves
    const x = number(row, column);
    if (x !== null) add(scores, heights(x, curves));
  }
  for (const [column, curves, clip, low, high] of CLIPPED) { //: clipped
    const x = number(row, column);
    if (x === null) continue;
    const logs = heights(Math.min(Math.max(x, low), high), curves), best = largest(logs);
    add(scores, logs.map((log) => Math.max(log - best, -clip)));
  }
  for (const [column, edges, logs] of BINS) { //: bins
    const x = number(row, column);
    if (x !== null) add(scores, logs[rank(edges, x)]);
  }
  for (const [column, sort, logs, unseen] of LOOKUPS) { //: categories
    const x = row[column];
    if (isMissing(x)) continue;
    if (!Array.isArray(x) && (typeof x === "object" || (sort && (typeof x === "string") !== (sort === "text")))) {
      throw bad(COLUMNS[column], x, `like the categories${sort && ", which are " + sort}`);
    }
    add(scores, logs.get(key(x)) ?? unseen);
  }
  addCounts(scores, row); //: counts
  addText(scores, row, TEXTS[0]); //: messages
  for (const text of TEXTS) if (!isMissing(row[text[0]])) addText(scores, row[text[0]], text); //: text_columns
  scores = againstBest(scores, row); //: twins
  const best = largest(scores);
  if (!Number.isFinite(best)) throw new Error("the row rules out every class");
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

export function predictProba(rows) {
  if (!isList(rows)) throw new Error("give an array of rows");
  return Array.from(rows, proba);
}

export function predict(rows) {
  return predictProba(rows).map((p) => classes[p.indexOf(largest(p))]);
}
