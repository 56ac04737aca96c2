export { classifyWord, learnWord } from "../words/embedding/classifier";
export { findNearest, normaliseVectors, sumByClass } from "../words/embedding/nearest";
export { placeWords } from "../words/embedding/placement";
export { countContexts, sampleSentences, thinSample, weighContexts } from "../words/embedding/sample";
export { orthonormalise, projectRows } from "../words/embedding/subspace";
