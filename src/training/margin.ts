/**
 * Trains for accuracy, by descent with a margin and dropout (see assembly/training/descent.ts), and averages the
 * weights of several runs. The runs do not depend on each other, so they are shared among threads.
 *
 * Trained together, strong features explain the data and leave weak ones with almost no weight, though those are
 * all there is when the strong ones are wrong. So a run may see only a subset of the attributes. The mean of such
 * runs is again one CRF (Sutton, Sindelar and McCallum, 2006).
 */
import { Random } from "../random.ts";
import { threadsFor } from "../runtime/team.ts";
import { CrfDescent } from "./crf-descent.ts";
import { CrfProblem } from "./crf-problem.ts";
import { runEpochs } from "./online.ts";
import type { Fitted, Penalties, Plan, RunContext } from "./optimiser.ts";
import { attributeFrequencies, largestValues, selectRows } from "./shape.ts";

export interface MarginSettings extends Penalties {
  margin: number;
  dropout: number;
  maxPasses?: number;
  /** How many there are for each subset. */
  runs?: number;
  /** An attribute seen once keeps only the weights that reach this. */
  minWeight?: number;
}

/** A small corpus needs more passes and, as chance matters more, more runs. It can afford them, but not pruning. */
export const SMALL_CORPUS = { tokens: 100_000, runs: 2, minWeight: 0 };
export const LARGE_CORPUS = { runs: 1, minWeight: 0.07 };
export const USUAL_PASSES = { least: 5, most: 12 };
/** Shared weights learn in fewer passes, and there are more of them to prune. */
export const WITH_PARTS = { mostPasses: 6, addedMinWeight: 0.07 };

/** How far a token's score first moves for a residual of 1, summed over its attributes; and a transition's. */
const SCORE_RATE = 9;
const TRANSITION_RATE = 0.1;
/** Weights are rounded to multiples of this. That costs no accuracy, and makes the model file far smaller. */
const WEIGHT_STEP = 1 / 64;

interface Run {
  seed: number;
  /** [attribute] → whether the run sees it. */
  isUsed: Uint8Array;
}

/** One thread's share of the runs. */
export interface RunsRequest {
  plan: Plan;
  settings: MarginSettings & Pick<RunContext, "isFirstCellGiven"> & { maxPasses: number };
  items: Run[];
}

/**
 * A margin inflates the scores. Dividing all weights by this changes no tag, and brings the probabilities close
 * to the accuracy on held-out text.
 */
export function temperatureOf(margin: number): number {
  return 1 + 0.18 * margin;
}

/** An epoch's share of the penalties on the label weights, at each row's own rate. */
function penalise(problem: CrfProblem, history: Float32Array, rate: number, { c1, c2 }: Penalties): void {
  const { offsets, references } = problem.layout;
  const { rowSizes } = problem.shape;
  const weights = problem.weights.view;
  for (let attribute = 0, weight = 0; attribute < rowSizes.length; attribute++) {
    const step = rate / Math.sqrt(1 + history[(references[attribute] + 63) >>> 6]);
    for (const end = weight + rowSizes[attribute]; weight < end; weight++) {
      const value = weights[offsets[weight]];
      weights[offsets[weight]] =
        (Math.sign(value) * Math.max(0, Math.abs(value) - c1 * step)) / (1 + 2 * c2 * step);
    }
  }
}

/** A wrong label is wrong in several parts, which ages a row sooner. The rate makes up for that. */
function meanParts({ parts }: Plan): number {
  return parts ? parts.parts.length / (parts.starts.length - 1) : 1;
}

/** The rates fall evenly to 0. Each run's `values` are those of the rows that it sees, then the transitions. */
export function descendRuns(
  { plan, settings, items }: RunsRequest,
  report: RunContext["report"] = () => {},
): Fitted[] {
  const { margin, dropout, maxPasses: epochs, c1, c2, isFirstCellGiven } = settings;
  return items.map(({ seed, isUsed }, run) => {
    const problem = new CrfProblem({ ...plan, shape: selectRows(plan.shape, isUsed) });
    const history = problem.instance.arena.region(Float32Array, problem.layout.size / 2 + 1);
    const tuning = { pruning: 0.002, smallResidual: 0.05, batchTokens: 128 };
    const descent = new CrfDescent(problem, { ...tuning, seed, margin, dropout, history, isFirstCellGiven });
    const rate = (SCORE_RATE * Math.sqrt(meanParts(plan))) / ((problem.meanAttributes + 1) * (1 - dropout));
    const context: Omit<RunContext, "team"> = {
      seed,
      report: (progress) => report({ ...progress, fraction: (run + progress.fraction) / items.length }),
    };
    const schedule = { stage: "descent", segmentCount: problem.segmentCount, epochs };
    const reached = runEpochs(schedule, context, (order, epoch) => {
      const left = (done: number): number => 1 - (epoch + done) / epochs;
      const objective = descent.visit(order, (done) => ({
        rate: rate * left(done),
        transitionRate: TRANSITION_RATE * left(done),
      }));
      if (c1 > 0 || c2 > 0) penalise(problem, history.view, rate * left(0.5), settings);
      return { objective };
    });
    return { ...reached, values: problem.readWeights() };
  });
}

/** Adds a run's weights to `sums`, which has every row. */
function addRun(sums: Float32Array, rowSizes: Uint16Array, { isUsed }: Run, { values }: Fitted): void {
  let [from, to] = [0, 0];
  for (let attribute = 0; attribute < rowSizes.length; attribute++) {
    const end = to + rowSizes[attribute];
    if (isUsed[attribute]) while (to < end) sums[to++] += values[from++];
    to = end;
  }
  while (to < sums.length) sums[to++] += values[from++];
}

/** Scales and rounds the sums, and sets the label weights that are too small to 0. */
function round(
  sums: Float32Array,
  { examples, shape }: Plan,
  scale: number,
  dropout: number,
  minWeight: number,
): void {
  const frequencies = attributeFrequencies(examples);
  const largest = examples.lists.values && largestValues(examples.lists, examples.lists.values);
  let weight = 0;
  for (let attribute = 0; attribute < frequencies.length; attribute++) {
    // A weight matters more the more often it is used, and the larger the values that it multiplies.
    const size = Math.max(1, largest?.[attribute] ?? 1);
    const least = Math.max(WEIGHT_STEP, minWeight / Math.sqrt(Math.sqrt(frequencies[attribute])));
    for (const end = weight + shape.rowSizes[attribute]; weight < end; weight++) {
      // In use no attribute is hidden, so each counts for less than it did in training.
      const value = sums[weight] * scale * (1 - dropout) * size;
      sums[weight] = Math.abs(value) < least ? 0 : (Math.round(value / WEIGHT_STEP) * WEIGHT_STEP) / size;
    }
  }
  for (; weight < sums.length; weight++)
    sums[weight] = Math.round((sums[weight] * scale) / WEIGHT_STEP) * WEIGHT_STEP;
}

/**
 * Each of `subsets` marks the attributes of some runs. The objective is a run's mean loss in its last pass. A pass over
 * `copies` of a text counts as that many, or the model would grow too sure of itself.
 */
export async function trainWithMargin(
  { examples, shape, parts }: Plan,
  settings: MarginSettings,
  { seed, team, report, isFirstCellGiven }: RunContext,
  copies: number,
  subsets: Uint8Array[] = [new Uint8Array(shape.rowSizes.length).fill(1)],
): Promise<Fitted> {
  const plan = { examples, shape, parts };
  // In place, so that the first copies can be freed.
  const { lists } = examples;
  lists.attributes = team.publish(lists.attributes);
  lists.listOfToken &&= team.publish(lists.listOfToken);
  const tokens = examples.labels.length / copies;
  const usual = tokens < SMALL_CORPUS.tokens ? SMALL_CORPUS : LARGE_CORPUS;
  const passes = Math.max(
    USUAL_PASSES.least,
    Math.min(parts ? WITH_PARTS.mostPasses : USUAL_PASSES.most, Math.round(2400 / Math.sqrt(tokens))),
  );
  const {
    runs: repeats = usual.runs,
    minWeight = usual.minWeight + (parts ? WITH_PARTS.addedMinWeight : 0),
    maxPasses = Math.ceil(passes / copies),
  } = settings;
  const random = new Random(seed);
  const runs = Array.from({ length: repeats * subsets.length }, (_, run) => ({
    seed: Math.floor(random.next() * 2 ** 31),
    isUsed: subsets[run % subsets.length],
  }));
  const request = { plan, settings: { ...settings, maxPasses, isFirstCellGiven }, items: runs };
  const results = await team.share("descend", request, threadsFor(examples.labels.length), (own) =>
    descendRuns(own, report),
  );
  const values = new Float32Array(
    shape.labels.length + examples.pairs.attributeCount * examples.labelCount ** 2,
  );
  for (const [run, result] of results.entries()) addRun(values, shape.rowSizes, runs[run], result);
  round(values, plan, 1 / (runs.length * temperatureOf(settings.margin)), settings.dropout, minWeight);
  const total = (figure: "objective" | "passes"): number =>
    results.reduce((sum, result) => sum + result[figure], 0);
  return { values, objective: total("objective") / runs.length, passes: total("passes") };
}
