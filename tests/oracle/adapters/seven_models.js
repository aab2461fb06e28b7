// A port of all seven models, written from the manual alone, by a model that had not read the
// checker. `node seven_models.js BUG` plants one of twenty bugs in it.
const BUG = process.argv[2];
const bug = (name) => BUG === name;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (n) => [...Array(n).keys()];

function logPriors(params, classes) {
  const given = params.priors || params.class_prior;
  if (given) return (bug("given-priors-reversed") ? [...given].reverse() : given).map(Math.log);
  if (params.fit_prior === false) return classes.map(() => 0);
  const sizes = classes.map((rows) =>
    bug("prior-ignores-weights") ? rows.length : sum(rows.map((row) => row.weight)));
  return sizes.map((size) => Math.log(size / sum(sizes)));
}

// Each of these functions returns the log likelihood of a query row in each class.
function gaussianColumn(classes, j) {
  const fits = classes.map((rows) => {
    let n = 0, mean = 0, squares = 0;
    for (const { x, weight } of rows) {
      if (!weight || (x[j] === null && !bug("null-is-zero"))) continue;
      const step = x[j] - mean;
      n += weight;
      mean += (step * weight) / n;
      squares += weight * step * (bug("welford-old-mean") ? step : x[j] - mean);
    }
    return { n, mean, squares, variance: squares / n };
  });
  const pooled = sum(fits.map((fit) => fit.squares)) / sum(fits.map((fit) => fit.n));
  return (row) => fits.map(({ mean, variance }) => {
    if (row[j] === null) return 0;
    if (!(variance > 0)) throw new Error("no variance");
    const v = bug("pooled-variance") ? pooled : variance;
    const height = 0.5 * Math.log(2 * Math.PI * v);
    const square = (row[j] - mean) ** 2;
    const distance = bug("precedence") ? (square / 2) * v : square / (2 * v);
    return (bug("normaliser-sign") ? height : -height) - distance;
  });
}

function categoricalColumn(classes, j, params) {
  const alpha = params.alpha ?? 1;
  const present = (rows) => rows.filter(({ x, weight }) => weight && x[j] !== null);
  const seen = (rows) => new Set(present(rows).map(({ x }) => x[j])).size;
  const width = classes.flat()[0].x.length;
  const least = [params.min_categories ?? 0].flat();
  const kinds = Math.max(seen(classes.flat()), least[j] ?? least[0]);
  const sizes = range(width).map((c) => new Set(classes.flat().map(({ x }) => x[c])).size);
  const most = Math.max(...sizes);
  return (row) => classes.map((rows) => {
    if (row[j] === null) return 0;
    const weightOf = (some) => sum(some.map(({ weight }) => weight));
    let count = weightOf(present(rows).filter(({ x }) => x[j] === row[j]));
    if (bug("counts-shared-by-columns"))
      count = sum(rows.map(({ x, weight }) => weight * x.filter((v) => v === row[j]).length));
    const size = bug("widest-column-for-all") ? Math.max(most, kinds) : kinds;
    return Math.log((count + alpha) / (weightOf(present(rows)) + alpha * size));
  });
}

function byColumn(classes, isNumeric, params) {
  const columns = range(classes.flat()[0].x.length).map((j) =>
    isNumeric(j) ? gaussianColumn(classes, j) : categoricalColumn(classes, j, params));
  const used = bug("skips-first-column") ? columns.slice(1) : columns;
  return (row) => {
    const terms = used.map((column) => column(row));
    return classes.map((_, c) => sum(terms.map((term) => term[c])));
  };
}

const totals = (rows, width, cell = (v) => v) =>
  range(width).map((j) => sum(rows.map(({ x, weight }) => weight * cell(x[j]))));
const dot = (row, logs) => sum(row.map((v, j) => (v ? v * logs[j] : 0)));

function multinomial(classes, params, width) {
  const alpha = params.alpha ?? 1;
  let carried = 0;
  const logs = classes.map((rows) => {
    const counts = totals(rows, width);
    carried += sum(counts);
    const total = bug("total-never-reset") ? carried : sum(counts);
    const slots = bug("smooths-by-classes") ? classes.length : width;
    return counts.map((count) => Math.log((count + alpha) / (total + alpha * slots)));
  });
  return (row) => logs.map((own) => dot(row, own));
}

function complement(classes, params, width) {
  const alpha = params.alpha ?? 1;
  const weights = classes.map((_, c) => {
    const counts = totals(classes.filter((_, other) => other !== c).flat(), width);
    const logs = counts.map((count) => Math.log((count + alpha) / (sum(counts) + alpha * width)));
    const norm = bug("norm-is-euclidean") ? -Math.hypot(...logs) : sum(logs);
    return logs.map((log) => (params.norm ? log / norm : -log));
  });
  return (row) => weights.map((own) => dot(row, own));
}

function bernoulli(classes, params, width) {
  const alpha = params.alpha ?? 1, limit = params.binarize ?? 0;
  const above = (v) => (v > limit ? 1 : 0);
  const chances = classes.map((rows) => {
    const n = sum(rows.map(({ weight }) => weight));
    return totals(rows, width, above).map((count) => (count + alpha) / (n + 2 * alpha));
  });
  const absent = (p) => (bug("one-minus-log") ? 1 - Math.log(p) : Math.log(1 - p));
  const isOn = (v) => (bug("query-not-binarized") ? v === 1 : above(v));
  return (row) =>
    chances.map((own) => sum(own.map((p, j) => (isOn(row[j]) ? Math.log(p) : absent(p)))));
}

function text(classes, params) {
  const pattern = bug("ascii-words") ? /\w+/g : /[\p{L}\p{N}_]+/gu;
  const [shortest, longest] = params.ngram_range ?? [1, 1];
  const terms = (row, isQuery) => {
    const lowered = isQuery && bug("query-keeps-case") ? row : row.toLowerCase();
    const words = lowered.match(pattern) ?? [];
    const found = [];
    for (let n = shortest; n <= longest; n++) {
      const last = words.length - n - (n > 1 && bug("drops-last-pair") ? 1 : 0);
      for (let i = 0; i <= last; i++) found.push(words.slice(i, i + n).join(" "));
    }
    return found;
  };
  const seen = new Map();
  for (const { x, weight } of classes.flat())
    for (const term of bug("min-count-of-documents") ? new Set(terms(x)) : terms(x))
      if (weight) seen.set(term, (seen.get(term) ?? 0) + weight);
  const places = new Map();
  for (const [term, count] of seen)
    if (count >= (params.min_count ?? 0)) places.set(term, places.size);
  const counted = (row, isQuery) => {
    const counts = Array(places.size).fill(0);
    for (const term of terms(row, isQuery)) if (places.has(term)) counts[places.get(term)]++;
    return counts;
  };
  const rows = classes.map((own) => own.map(({ x, weight }) => ({ x: counted(x), weight })));
  const fit = { multinomial, bernoulli, complement }[params.kind ?? "multinomial"];
  const score = fit(rows, params, places.size);
  return (row) => score(counted(row, true));
}

const examples = (X, y, weights) =>
  X.map((x, i) => ({ x, label: y[i], weight: weights?.[i] ?? 1 }));

function replay(steps) {
  const models = [[], []];
  for (const { call, on, X, y, sample_weight } of steps) {
    const rows = examples(X ?? [], y, sample_weight);
    if (call === "fit") models[on] = bug("fit-keeps-old-rows") ? models[on].concat(rows) : rows;
    if (call === "partial_fit") models[on] = models[on].concat(rows);
    if (call === "merge") models[on] = models[on].concat(models[1 - on]);
  }
  return models[0];
}

function answer({ model, params, X, y, sample_weight, steps, query }) {
  const rows = steps ? replay(steps) : examples(X, y, sample_weight);
  const classes = range(Math.max(...rows.map((row) => row.label)) + 1).map((c) =>
    rows.filter((row) => row.label === c));
  const width = rows[0].x.length;
  const score = {
    gaussian: () => byColumn(classes, () => true, params),
    categorical: () => byColumn(classes, () => false, params),
    mixed: () => byColumn(classes, (j) => rows.some(({ x }) => typeof x[j] === "number"), params),
    multinomial: () => multinomial(classes, params, width),
    complement: () => complement(classes, params, width),
    bernoulli: () => bernoulli(classes, params, width),
    text: () => text(classes, params),
  }[model]();
  const hasNoPrior = (params.kind ?? model) === "complement";
  const priors = hasNoPrior ? classes.map(() => 0) : logPriors(params, classes);
  const proba = query.map((row) => {
    const scores = score(row).map((log, c) => log + priors[c]);
    const top = Math.max(...scores);
    if (top === -Infinity) throw new Error("no class is possible");
    const shares = scores.map((log) => Math.exp(log - top));
    return shares.map((share) => share / sum(shares));
  });
  return { proba };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  let reply;
  try {
    reply = answer(JSON.parse(line));
  } catch (error) {
    reply = { error: error.message };
  }
  console.log(JSON.stringify(reply));
});
