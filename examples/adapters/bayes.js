// pynb check --model text --allow unseen-words-scored -- node bayes.js
const bayes = require("bayes");

const words = (message) => message.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
// The library takes only words, so a row of counts is spelled out: [2, 1] is "w0 w0 w1".
const spelled = (counts) => counts.flatMap((count, j) => Array(count).fill(`w${j}`));
const spellable = (count) => Number.isInteger(count) && count < 1e4;

async function answer({ model, params, X, y, query, sample_weight }) {
  const counted = model === "multinomial" && X && [...X, ...query].flat().every(spellable);
  if (!X || sample_weight || Object.keys(params).length || !(counted || model === "text"))
    return { unsupported: true };
  const classifier = bayes({ tokenizer: counted ? spelled : words });
  for (const [i, row] of X.entries()) await classifier.learn(row, y[i]);
  const labels = await Promise.all(query.map((row) => classifier.categorize(row)));
  return { predict: labels.map(Number) };
}

(async () => {
  for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const reply = await answer(JSON.parse(line)).catch((error) => ({ error: String(error) }));
    console.log(JSON.stringify(reply));
  }
})();
