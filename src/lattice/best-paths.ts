/**
 * The exact n best paths of any model that can say, walking back from the end, what the best path through each
 * choice scores.
 *
 * Taking another choice than the best costs the difference, its regret. A path scores the best path's score less
 * its regrets. Every path but the best is an earlier one with one more such turn, before that one's own last turn,
 * so walking each path once offers every other exactly once.
 */
import { checkCount, LimitError, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

export interface RankedPath {
  labels: Int32Array;
  logProbability: number;
}

/** One sentence's likeliest paths, best first, and [token × stride + label] → probability. */
export interface SentenceScores {
  paths: RankedPath[];
  marginals: Float32Array;
  stride: number;
}

/** A path of choices, and how far its score is below the best. */
export interface RegrettedPath {
  path: Int32Array;
  regret: number;
}

/** A path that follows `parent` back to `token`, takes `choice` there, and then takes the best choices. */
interface Turn {
  parent: Int32Array;
  token: number;
  choice: number;
  regret: number;
}

/**
 * [choice] → the best score, less any constant, of the paths that take it at `token` and follow `path` after. That
 * may depend on the path's next two choices, and on no others.
 */
export type ScoreChoices = (token: number, path: Int32Array) => ArrayLike<number>;

export function checkTaggingCount(count: number): void {
  checkCount("the number of taggings", count);
  if (count > LIMITS.taggings)
    throw new UsageError(`${count} taggings are past the limit of ${LIMITS.taggings}; ask for fewer`);
}

/**
 * Puts a turn among the `count` best, which are in order. Of equal regrets the first offered wins, so that a short
 * list is the start of a longer one.
 */
function offer(turns: Turn[], turn: Turn, count: number): void {
  let place = 1;
  for (let end = turns.length; place < end; ) {
    const middle = (place + end) >> 1;
    if (turns[middle].regret <= turn.regret) place = middle + 1;
    else end = middle;
  }
  turns.splice(place, 0, turn);
  if (turns.length > count) turns.pop();
}

/** Up to `count` possible paths, best first. */
export function rankPaths(length: number, scoreChoices: ScoreChoices, count: number): RegrettedPath[] {
  if (count * length > LIMITS.taggingTokens) {
    throw new LimitError(
      `${count} taggings of ${length} tokens are past the limit of ${LIMITS.taggingTokens} tags; ask for fewer`,
    );
  }
  const paths: RegrettedPath[] = [];
  // A typed array with a buffer of its own is slow to make.
  const all = new Int32Array(count * length);
  const first = all.subarray(0, length);
  const turns: Turn[] = [{ parent: first, token: length, choice: 0, regret: 0 }];
  /** [token] → the least regret of a turn from the first path. */
  const leastRegrets = new Array<number>(length).fill(0);
  let tooCostly = count > 1 ? Infinity : 0;
  for (let rank = 0; rank < turns.length; rank++) {
    const turn = turns[rank];
    const path = all.subarray(rank * length, (rank + 1) * length);
    path.set(turn.parent);
    paths.push({ path, regret: turn.regret });
    if (rank > 0) path[turn.token] = turn.choice;
    for (let token = turn.token - 1; token >= 0; token--) {
      // A path soon rejoins the first, and then needs no scores but where a turn is cheap enough.
      const afterNext = Math.min(token + 2, length - 1);
      const hasRejoined =
        rank > 0 && path[token + 1] === first[token + 1] && path[afterNext] === first[afterNext];
      if (hasRejoined && turn.regret + leastRegrets[token] >= tooCostly) {
        path[token] = first[token];
        continue;
      }
      const scores = scoreChoices(token, path);
      let best = 0;
      let most = scores[0];
      let second = -Infinity;
      for (let choice = 1; choice < scores.length; choice++) {
        const score = scores[choice];
        if (!(score > second)) continue;
        second = Math.min(score, most);
        if (!(score > most)) continue;
        best = choice;
        most = score;
      }
      path[token] = best;
      if (rank === 0) leastRegrets[token] = most - second;
      for (let choice = 0; choice < scores.length && turn.regret + (most - second) < tooCostly; choice++) {
        const regret = turn.regret + (most - scores[choice]);
        if (choice === best || !(regret < tooCostly)) continue;
        offer(turns, { parent: path, token, choice, regret }, count);
        if (turns.length === count) tooCostly = turns[count - 1].regret;
      }
    }
  }
  return paths;
}
