/** As src/node/record-filler.ts, but with a loop, since a page's policy may forbid making code. */
export function recordFiller(
  keys: readonly string[],
): (record: Record<string, number>, values: Float32Array, start: number) => void {
  return (record, values, start) => {
    for (let index = 0; index < keys.length; index++) record[keys[index]] = values[start + index];
  };
}
