/**
 * The exact n best paths of any model that can say, walking back from the end, what the best path through each
 * choice scores.
 *
 * Taking another choice than the best costs the difference, its regret. A path scores the best path's score less
 * its regrets. Every path but the best is an earlier one with one more such turn, before that one's own last turn,
 * so walking each path once offers every other exactly once. The offers wait in a heap, which is cut back to those
 * that can still be taken whenever it has twice as many.
 */
import { checkCount, LimitError, UsageError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** A path that follows `parent` back to `token`, takes `choice` there, and then takes the best choices. */
interface Turn {
  parent: Int32Array;
  token: number;
  choice: number;
  regret: number;
  /** Of equal regrets the first offered wins, so that a short list is the start of a longer one. */
  serial: number;
}

/** [choice] → the best score, less any constant, of the paths that take it at `token` and follow `path` after. */
export type ScoreChoices = (token: number, path: Int32Array) => ArrayLike<number>;

export function checkTaggingCount(count: number): void {
  checkCount("the number of taggings", count);
  if (count > LIMITS.taggings)
    throw new UsageError(`${count} taggings are past the limit of ${LIMITS.taggings}; ask for fewer`);
}

function byRegret(first: Turn, second: Turn): number {
  return first.regret - second.regret || first.serial - second.serial;
}

/** Puts `turn` in the heap's hole at `place`, or as far above it as it belongs. */
function rise(heap: Turn[], place: number, turn: Turn): void {
  for (; place > 0 && byRegret(turn, heap[(place - 1) >> 1]) < 0; place = (place - 1) >> 1)
    heap[place] = heap[(place - 1) >> 1];
  heap[place] = turn;
}

function takeBest(heap: Turn[]): Turn {
  const best = heap[0];
  const last = heap.pop() as Turn;
  let hole = 0;
  for (let child = 1; child < heap.length; child = 2 * hole + 1) {
    if (child + 1 < heap.length && byRegret(heap[child + 1], heap[child]) < 0) child++;
    heap[hole] = heap[child];
    hole = child;
  }
  if (heap.length > 0) rise(heap, hole, last);
  return best;
}

/** Up to `count` possible paths, best first, each with how far its score is below the best. */
export function rankPaths(
  length: number,
  scoreChoices: ScoreChoices,
  count: number,
): { path: Int32Array; regret: number }[] {
  if (count * length > LIMITS.taggingTokens) {
    throw new LimitError(
      `${count} taggings of ${length} tokens are past the limit of ${LIMITS.taggingTokens} tags; ask for fewer`,
    );
  }
  const paths: { path: Int32Array; regret: number }[] = [];
  const offers: Turn[] = [{ parent: new Int32Array(length), token: length, choice: 0, regret: 0, serial: 0 }];
  let tooCostly = Infinity;
  let serial = 1;
  while (offers.length > 0 && paths.length < count) {
    const turn = takeBest(offers);
    const path = turn.parent.slice();
    const room = count - paths.push({ path, regret: turn.regret });
    if (turn.token < length) path[turn.token] = turn.choice;
    for (let token = turn.token - 1; token >= 0; token--) {
      const scores = scoreChoices(token, path);
      let best = 0;
      for (let choice = 1; choice < scores.length; choice++) if (scores[choice] > scores[best]) best = choice;
      path[token] = best;
      for (let choice = 0; choice < scores.length && room > 0; choice++) {
        const regret = turn.regret + (scores[best] - scores[choice]);
        if (choice === best || !(regret < tooCostly)) continue;
        rise(offers, offers.length, { parent: path, token, choice, regret, serial: serial++ });
        if (offers.length < 2 * room) continue;
        // A sorted array is a heap too.
        offers.sort(byRegret).length = room;
        tooCostly = offers[room - 1].regret;
      }
    }
  }
  return paths;
}
