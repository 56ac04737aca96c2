/**
 * Forward-backward on logarithms. It is exact however badly the scores are scaled, and takes an exp for each
 * pair of labels at each token, so it runs only where the scaled form (forward-backward.ts) would be wrong.
 *
 *   forward[t][j]   ln α[t][j], normalised so that the row sums to 1
 *   backward[t][j]  score[t][j] + ln β[t][j], scaled so that p(i, j) = exp(forward[t-1][i] + T[i][j] + this)
 */
import { cellOf, Lattice, loadTransitions } from "./lattice";

/** ln Σ exp(first[i] + second[i]) */
function logSumExp(first: usize, second: usize, count: i32): f64 {
  let most: f64 = -Infinity;
  for (let at = 0; at < count << 2; at += 4)
    most = max(most, <f64>load<f32>(first + at) + load<f32>(second + at));
  if (most === -Infinity) return most;
  let sum: f64 = 0;
  for (let at = 0; at < count << 2; at += 4) {
    sum += Mathf.exp(<f32>(<f64>load<f32>(first + at) + load<f32>(second + at) - most));
  }
  return most + Mathf.log(<f32>sum);
}

export function forwardBackwardInLogSpace(lattice: Lattice, length: i32): f64 {
  const labelCount = lattice.labelCount;
  const rowBytes = lattice.rowBytes;
  let logNormaliser: f64 = 0;
  lattice.isLogarithmic = 1;
  for (let token = 0; token < length; token++) {
    if (token > 0 && lattice.edgeStep) loadTransitions(lattice, token);
    const row = cellOf(lattice, lattice.forward, token, 0);
    const scores = cellOf(lattice, lattice.scores, token, 0);
    for (let label = 0; label < labelCount; label++) {
      const column = cellOf(lattice, lattice.transposed, label, 0);
      store<f32>(row + (label << 2), token === 0 ? 0 : <f32>logSumExp(row - rowBytes, column, labelCount));
    }
    const logScale = logSumExp(row, scores, labelCount);
    if (logScale === -Infinity) return logScale;
    logNormaliser += logScale;
    for (let at = 0; at < labelCount << 2; at += 4) {
      const score = <f64>load<f32>(scores + at) - logScale;
      store<f32>(row + at, <f32>(score + load<f32>(row + at)));
      store<f32>(cellOf(lattice, lattice.backward, token, 0) + at, <f32>score);
    }
  }
  memory.fill(lattice.marginals, 0, <usize>length * rowBytes);
  const logBeta = lattice.scratchRow;
  for (let token = length - 1; token >= 0; token--) {
    const isLast = token === length - 1;
    if (!isLast && lattice.edgeStep) loadTransitions(lattice, token + 1);
    const row = cellOf(lattice, lattice.backward, token, 0);
    const forward = cellOf(lattice, lattice.forward, token, 0);
    for (let label = 0; label < labelCount; label++) {
      const outgoing = cellOf(lattice, lattice.transitions, label, 0);
      store<f32>(logBeta + (label << 2), isLast ? 0 : <f32>logSumExp(row + rowBytes, outgoing, labelCount));
    }
    // This is 0 but for rounding, which would otherwise build up along the sentence.
    const drift = logSumExp(forward, logBeta, labelCount);
    for (let at = 0; at < labelCount << 2; at += 4) {
      const beta = <f64>load<f32>(logBeta + at) - drift;
      store<f32>(
        cellOf(lattice, lattice.marginals, token, 0) + at,
        Mathf.exp(<f32>(beta + load<f32>(forward + at))),
      );
      store<f32>(row + at, <f32>(beta + load<f32>(row + at)));
    }
  }
  return logNormaliser;
}
