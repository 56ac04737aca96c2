// Finds people and places, with a feature function as one would write it for sklearn-crfsuite.
// Run: node examples/named-entities.mjs
import { attributeCorpus, train } from "tagloom";

function features(words) {
  return words.map((word, at) => ({
    bias: 1,
    lower: word.toLowerCase(),
    suffix: word.slice(-3),
    capital: /^\p{Lu}/u.test(word),
    before: words[at - 1]?.toLowerCase() ?? "BOS",
    after: words[at + 1]?.toLowerCase() ?? "EOS",
  }));
}

const examples = [
  ["Asha Rao lives in Shillong .", "B-PER I-PER O O B-LOC O"],
  ["Ravi flew to New Delhi .", "B-PER O O B-LOC I-LOC O"],
  ["We met Mina Das in Dhaka .", "O O B-PER I-PER O B-LOC O"],
  ["The train to Surat was late .", "O O O B-LOC O O O"],
  ["Tom Bell flew to Agartala .", "B-PER I-PER O O B-LOC O"],
  ["She lives in West Bengal .", "O O O B-LOC I-LOC O"],
];
const X = examples.map(([text]) => features(text.split(" ")));
const y = examples.map(([, tags]) => tags.split(" "));

const crf = await train(attributeCorpus(X, y), { tagger: "crf", c2: 0.1 });
// No I-PER without a B-PER before it.
const tagger = crf.withLegalTransitions();

const words = "Lila Sen flew to Kolkata .".split(" ");
const tags = tagger.tag(features(words));
console.log(words.map((word, at) => `${word}/${tags[at]}`).join(" "));
// Lila/B-PER Sen/I-PER flew/O to/O Kolkata/B-LOC ./O
