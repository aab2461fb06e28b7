// pynb check --model multinomial -- node ml_naivebayes.js
const { GaussianNB, MultinomialNB } = require("ml-naivebayes");

function answer({ model, params, X, y, query, sample_weight }) {
  const Model = { gaussian: GaussianNB, multinomial: MultinomialNB }[model];
  if (!Model || !X || sample_weight || Object.keys(params).length) return { unsupported: true };
  const classifier = new Model();
  classifier.train(X, y);
  return { predict: classifier.predict(query) };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    console.log(JSON.stringify(answer(JSON.parse(line))));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
});
