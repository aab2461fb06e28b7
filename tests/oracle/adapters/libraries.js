// Adapters for text classifiers from npm. The first argument names one.
const words = (message) => message.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

const libraries = {
  wink({ X, y, query }) {
    const model = require("wink-naive-bayes-text-classifier")();
    X.forEach((message, i) => model.learn(words(message), y[i]));
    model.consolidate();
    // It says "unknown" where it knows no word.
    const labels = query.map((message) => Number(model.predict(words(message))));
    return labels.some(Number.isNaN) ? { unsupported: true } : { predict: labels };
  },
  natural({ X, y, query }) {
    const model = new (require("natural").BayesClassifier)();
    X.forEach((row, i) => model.classifier.addExample(row, y[i]));
    const ranked = query.map((row) => model.classifier.getClassifications(row));
    const by_label = ranked.map((row) => row.sort((a, b) => a.label - b.label));
    return { joint_log: by_label.map((row) => row.map((c) => Math.log(c.value))) };
  },
};

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (Object.keys(request.params).length) return console.log('{"unsupported": true}');
  try { console.log(JSON.stringify(libraries[process.argv[2]](request))); }
  catch (error) { console.log(JSON.stringify({ error: String(error) })); }
});
