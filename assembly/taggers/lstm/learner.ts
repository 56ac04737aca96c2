/**
 * One step of training the network of network.ts, by backpropagation through time on a few sentences.
 *
 * The stages are in the order in which they run. Each is a few jobs that write nothing in common, so the result is the
 * same whichever threads take them. A source is what the softmax reads: the two directions, and then the word.
 */
import { logSoftmax } from "../../runtime/softmax";
import { addScaled, addTo, dot, exponentiate, multiplyAdd } from "../../runtime/vector";
import { advance, CANDIDATE, centred, FORGET, GATE_BYTES, GATES, OUTPUT, UNIT_BYTES, UNITS } from "./cell";
import { multiply, multiplyTransposed, transposeInto } from "./matrix";

/** A direction's weights are W [UNITS × GATES], U [UNITS × GATES] and b [GATES], end to end. */
const RECURRENT: usize = UNITS * GATE_BYTES;
const BIAS: usize = 2 * RECURRENT;
const DIRECTION_BYTES: usize = BIAS + GATE_BYTES;

const SOURCES = 3;
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/** Keeps a step finite, and a mean square from becoming denormal, where there is no gradient. */
const LEAST_SQUARE: f32 = 1e-12;

/** What a direction keeps between its two passes. Each is by token, and UNITS wide but for the gates. */
@unmanaged
export class Trace {
  /** Their values, and then the gradient of the sums that they were made from. */
  gates: usize;
  hiddenBefore: usize;
  cellBefore: usize;
  squashed: usize;
  inputGradient: usize;
  /** h and c, or their gradients, at the token in hand. */
  state: usize;
  /** f32 [2][GATES][UNITS] the transposes of W and U. */
  transposed: usize;
}

@unmanaged
export class Learner {
  labelCount: i32;
  stride: i32;
  barrier: usize;
  /** A label's weights are the sum of its parts' rows: i32 [label + 1] → index into i32 parts. */
  partStarts: usize;
  parts: usize;
  partCount: i32;
  /** The two directions, then f32 [source][partCount][UNITS]. The next three have the same shape. */
  weights: usize;
  gradient: usize;
  means: usize;
  squares: usize;
  /** The summed rows and their gradients, [source][stride][UNITS]; and the rows as V, [source][UNITS][stride]. */
  labelRows: usize;
  labelGradients: usize;
  outputs: usize;
  /** f32 [feature][UNITS], and [feature] the sum of its gradients' mean squares. */
  embeddings: usize;
  embeddingSquares: usize;

  /** The step's sentences: i32 [sentence + 1] → token, [token] → label or -1, and [token + 1] → index into features. */
  sentenceCount: i32;
  tokenCount: i32;
  sentenceStarts: usize;
  labels: usize;
  featureStarts: usize;
  features: usize;
  /** What makes up for the features that were dropped. */
  featureScale: f32;
  /** f32 [source][token][UNITS] each: dropout's factors, the sources after it, and their gradients before it. */
  masks: usize;
  sources: usize;
  sourceGradients: usize;
  /** f32 [token][stride] scores, then their gradient; and [token] → its loss. */
  scores: usize;
  losses: usize;
  /** A row of scores for each half of the tokens. */
  scratch: usize;
  forward: Trace;
  backward: Trace;

  /** Adam's, corrected for its start from zero, and AdaGrad's. */
  rate: f32;
  embeddingRate: f32;
}

/** The offset of a token's vector in `masks`, `sources` or `sourceGradients`. */
// @inline
function placeOf(learner: Learner, source: i32, token: i32): usize {
  return (source * learner.tokenCount + token) * UNIT_BYTES;
}

// @inline
function entry(list: usize, index: i32): i32 {
  return load<i32>(list + (index << 2));
}

function applyMask(target: usize, source: usize, mask: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * UNIT_BYTES; at += 16)
    v128.store(target + at, f32x4.mul(v128.load(source + at), v128.load(mask + at)));
}

/** One job. */
export function embedTokens(learner: Learner): void {
  const inputs = learner.sources + placeOf(learner, 2, 0);
  memory.fill(inputs, 0, learner.tokenCount * UNIT_BYTES);
  for (let token = 0; token < learner.tokenCount; token++) {
    for (let at = entry(learner.featureStarts, token); at < entry(learner.featureStarts, token + 1); at++) {
      const embedding = learner.embeddings + entry(learner.features, at) * UNIT_BYTES;
      addScaled(inputs + token * UNIT_BYTES, embedding, learner.featureScale, UNIT_BYTES);
    }
  }
  applyMask(inputs, inputs, learner.masks + placeOf(learner, 2, 0), learner.tokenCount);
}

/** A job for each direction. */
export function readTokens(learner: Learner, direction: i32): void {
  const trace = direction ? learner.backward : learner.forward;
  const weights = learner.weights + direction * DIRECTION_BYTES;
  const hidden = trace.state;
  const cell = hidden + UNIT_BYTES;
  for (let token = 0; token < learner.tokenCount; token++)
    memory.copy(trace.gates + token * GATE_BYTES, weights + BIAS, GATE_BYTES);
  multiply(trace.gates, learner.sources + placeOf(learner, 2, 0), weights, learner.tokenCount, UNITS, GATES);
  for (let sentence = 0; sentence < learner.sentenceCount; sentence++) {
    const first = entry(learner.sentenceStarts, sentence);
    const end = entry(learner.sentenceStarts, sentence + 1);
    memory.fill(hidden, 0, 2 * UNIT_BYTES);
    for (let step = first; step < end; step++) {
      const token = direction ? first + end - 1 - step : step;
      const at = token * UNIT_BYTES;
      memory.copy(trace.hiddenBefore + at, hidden, UNIT_BYTES);
      memory.copy(trace.cellBefore + at, cell, UNIT_BYTES);
      multiply(trace.gates + token * GATE_BYTES, hidden, weights + RECURRENT, 1, UNITS, GATES);
      advance(trace.gates + token * GATE_BYTES, trace.squashed + at, hidden, cell);
      const place = placeOf(learner, direction, token);
      applyMask(learner.sources + place, hidden, learner.masks + place, 1);
    }
  }
}

/** Turns a token's scores into the gradient of its cross-entropy, p less 1 at its label, and gives that loss. */
function compare(learner: Learner, scores: usize, label: i32, scratch: usize): f32 {
  const bytes = (<usize>learner.stride) << 2;
  if (label < 0) {
    memory.fill(scores, 0, bytes);
    return 0;
  }
  logSoftmax(scores, scratch, bytes);
  const loss = -load<f32>(scores + (label << 2));
  // The barrier opens with 0, for no shift.
  exponentiate(scores, scores, learner.barrier, 1, bytes);
  addTo(scores + (label << 2), -1);
  return loss;
}

/** A job for each half of the tokens. */
export function scoreTokens(learner: Learner, half: i32): void {
  const stride = learner.stride;
  const bytes = (<usize>stride) << 2;
  const first = (half * learner.tokenCount) >> 1;
  const count = (((half + 1) * learner.tokenCount) >> 1) - first;
  const scores = learner.scores + first * bytes;
  for (let token = 0; token < count; token++) memory.copy(scores + token * bytes, learner.barrier, bytes);
  for (let source = 0; source < SOURCES; source++) {
    const vectors = learner.sources + placeOf(learner, source, first);
    multiply(scores, vectors, learner.outputs + source * stride * UNIT_BYTES, count, UNITS, stride);
  }
  const scratch = learner.scratch + half * bytes;
  for (let token = first; token < first + count; token++) {
    const loss = compare(learner, learner.scores + token * bytes, entry(learner.labels, token), scratch);
    store<f32>(learner.losses + (token << 2), loss);
  }
  for (let source = 0; source < SOURCES; source++) {
    const gradient = learner.sourceGradients + placeOf(learner, source, first);
    memory.fill(gradient, 0, count * UNIT_BYTES);
    multiply(gradient, scores, learner.labelRows + source * stride * UNIT_BYTES, count, stride, UNITS);
    if (source < 2) applyMask(gradient, gradient, learner.masks + placeOf(learner, source, first), count);
  }
}

/** σ' = σ (1 - σ), times a gradient. */
// @inline
function throughLogistic(gradient: v128, value: v128): v128 {
  return f32x4.mul(gradient, f32x4.sub(value, f32x4.mul(value, value)));
}

/** Undoes `advance`: from the gradients of a token's h and c to those of its gates and of the c before it. */
function retreat(trace: Trace, token: i32, fromSoftmax: usize): void {
  const gates = trace.gates + token * GATE_BYTES;
  const four = f32x4.splat(4);
  for (let at: usize = 0; at < UNIT_BYTES; at += 16) {
    const input = v128.load(gates + at);
    const forget = v128.load(gates + at, FORGET);
    const output = v128.load(gates + at, OUTPUT);
    const candidate = v128.load(gates + at, CANDIDATE);
    const squashed = v128.load(trace.squashed + token * UNIT_BYTES + at);
    const before = v128.load(trace.cellBefore + token * UNIT_BYTES + at);
    const ofHidden = f32x4.add(v128.load(trace.state + at), v128.load(fromSoftmax + at));
    const throughTanh = throughLogistic(f32x4.mul(ofHidden, output), squashed);
    const ofCell = multiplyAdd(v128.load(trace.state + at, UNIT_BYTES), four, throughTanh);
    v128.store(gates + at, throughLogistic(f32x4.mul(ofCell, centred(candidate)), input));
    v128.store(gates + at, throughLogistic(f32x4.mul(ofCell, before), forget), FORGET);
    v128.store(gates + at, throughLogistic(f32x4.mul(ofHidden, centred(squashed)), output), OUTPUT);
    v128.store(gates + at, throughLogistic(f32x4.mul(ofCell, f32x4.add(input, input)), candidate), CANDIDATE);
    v128.store(trace.state + at, f32x4.splat(0));
    v128.store(trace.state + at, f32x4.mul(ofCell, forget), UNIT_BYTES);
  }
  multiply(trace.state, gates, trace.transposed + RECURRENT, 1, GATES, UNITS);
}

function findDirectionGradient(learner: Learner, direction: i32): void {
  const trace = direction ? learner.backward : learner.forward;
  const count = learner.tokenCount;
  const gradient = learner.gradient + direction * DIRECTION_BYTES;
  memory.fill(gradient, 0, DIRECTION_BYTES);
  for (let sentence = 0; sentence < learner.sentenceCount; sentence++) {
    const first = entry(learner.sentenceStarts, sentence);
    const end = entry(learner.sentenceStarts, sentence + 1);
    memory.fill(trace.state, 0, 2 * UNIT_BYTES);
    for (let step = first; step < end; step++) {
      const token = direction ? step : first + end - 1 - step;
      retreat(trace, token, learner.sourceGradients + placeOf(learner, direction, token));
      addScaled(gradient + BIAS, trace.gates + token * GATE_BYTES, 1, GATE_BYTES);
    }
  }
  multiplyTransposed(gradient, learner.sources + placeOf(learner, 2, 0), trace.gates, UNITS, count, GATES);
  multiplyTransposed(gradient + RECURRENT, trace.hiddenBefore, trace.gates, UNITS, count, GATES);
  memory.fill(trace.inputGradient, 0, count * UNIT_BYTES);
  multiply(trace.inputGradient, trace.gates, trace.transposed, count, GATES, UNITS);
}

/** The offset of a source's rows among the weights. */
// @inline
function rowsOf(learner: Learner, source: i32): usize {
  return 2 * DIRECTION_BYTES + source * learner.partCount * UNIT_BYTES;
}

function findOutputGradient(learner: Learner, source: i32): void {
  const ofParts = learner.gradient + rowsOf(learner, source);
  const ofLabels = learner.labelGradients + source * learner.stride * UNIT_BYTES;
  const vectors = learner.sources + placeOf(learner, source, 0);
  memory.fill(ofParts, 0, learner.partCount * UNIT_BYTES);
  memory.fill(ofLabels, 0, learner.stride * UNIT_BYTES);
  multiplyTransposed(ofLabels, learner.scores, vectors, learner.stride, learner.tokenCount, UNITS);
  for (let label = 0; label < learner.labelCount; label++) {
    for (let at = entry(learner.partStarts, label); at < entry(learner.partStarts, label + 1); at++)
      addScaled(
        ofParts + entry(learner.parts, at) * UNIT_BYTES,
        ofLabels + label * UNIT_BYTES,
        1,
        UNIT_BYTES,
      );
  }
}

/** A job for each direction, and then one for each source. */
export function findGradient(learner: Learner, job: i32): void {
  if (job < 2) findDirectionGradient(learner, job);
  else findOutputGradient(learner, job - 2);
}

/** Adam (Kingma and Ba, 2015), on the weights from one offset to another. */
function descend(learner: Learner, first: usize, end: usize): void {
  const rate = f32x4.splat(-learner.rate);
  const meanShare = f32x4.splat(1 - MEAN_DECAY);
  const squareShare = f32x4.splat(1 - SQUARE_DECAY);
  const least = f32x4.splat(LEAST_SQUARE);
  for (let at = first; at < end; at += 16) {
    const gradient = v128.load(learner.gradient + at);
    let mean = v128.load(learner.means + at);
    let square = v128.load(learner.squares + at);
    mean = multiplyAdd(mean, meanShare, f32x4.sub(gradient, mean));
    square = multiplyAdd(square, squareShare, f32x4.sub(multiplyAdd(least, gradient, gradient), square));
    v128.store(learner.means + at, mean);
    v128.store(learner.squares + at, square);
    const step = f32x4.div(mean, f32x4.sqrt(square));
    v128.store(learner.weights + at, multiplyAdd(v128.load(learner.weights + at), rate, step));
  }
}

function updateDirection(learner: Learner, direction: i32): void {
  const trace = direction ? learner.backward : learner.forward;
  const first = direction * DIRECTION_BYTES;
  descend(learner, first, first + DIRECTION_BYTES);
  transposeInto(trace.transposed, learner.weights + first, UNITS, GATES);
  transposeInto(trace.transposed + RECURRENT, learner.weights + first + RECURRENT, UNITS, GATES);
}

function updateOutput(learner: Learner, source: i32): void {
  const rows = learner.weights + rowsOf(learner, source);
  const bytes = learner.stride * UNIT_BYTES;
  const sums = learner.labelRows + source * bytes;
  descend(learner, rowsOf(learner, source), rowsOf(learner, source + 1));
  memory.fill(sums, 0, bytes);
  for (let label = 0; label < learner.labelCount; label++) {
    for (let at = entry(learner.partStarts, label); at < entry(learner.partStarts, label + 1); at++)
      addScaled(sums + label * UNIT_BYTES, rows + entry(learner.parts, at) * UNIT_BYTES, 1, UNIT_BYTES);
  }
  transposeInto(learner.outputs + source * bytes, sums, learner.stride, UNITS);
}

/** AdaGrad, a token at a time, with one rate for each embedding. It completes the word's entry in `sourceGradients`. */
function updateEmbeddings(learner: Learner): void {
  const count = learner.tokenCount;
  const scale = learner.featureScale;
  const gradients = learner.sourceGradients + placeOf(learner, 2, 0);
  addScaled(gradients, learner.forward.inputGradient, 1, count * UNIT_BYTES);
  addScaled(gradients, learner.backward.inputGradient, 1, count * UNIT_BYTES);
  applyMask(gradients, gradients, learner.masks + placeOf(learner, 2, 0), count);
  for (let token = 0; token < count; token++) {
    const gradient = gradients + token * UNIT_BYTES;
    const square = (scale * scale * dot(gradient, gradient, UNIT_BYTES)) / <f32>UNITS;
    for (let at = entry(learner.featureStarts, token); at < entry(learner.featureStarts, token + 1); at++) {
      const feature = entry(learner.features, at);
      const squares = load<f32>(learner.embeddingSquares + (feature << 2)) + square;
      store<f32>(learner.embeddingSquares + (feature << 2), squares);
      const embedding = learner.embeddings + feature * UNIT_BYTES;
      addScaled(embedding, gradient, (-learner.embeddingRate * scale) / sqrt<f32>(squares), UNIT_BYTES);
    }
  }
}

/** A job for the embeddings, then one for each direction and each source. */
export function update(learner: Learner, job: i32): void {
  if (job === 0) updateEmbeddings(learner);
  else if (job < 3) updateDirection(learner, job - 1);
  else updateOutput(learner, job - 3);
}
