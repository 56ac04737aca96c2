/** The parts that each label is made of. A part is a piece of a label, a whole cell of it, or all of it. */
export interface TagParts {
  /** Names the code that decodes with them, which is loaded on demand. */
  kind: "parts";
  names: string[];
  /** [label + 1] → index into `parts`. No label is without parts. */
  starts: Int32Array;
  /** A label's first part is its category. The others follow in one order for all labels, commonest first. */
  parts: Uint16Array;
}

export function partsOfLabel({ starts, parts }: TagParts, label: number): Uint16Array {
  return parts.subarray(starts[label], starts[label + 1]);
}

/** The labels, in groups that have the same first part. */
export function labelsByCategory({ starts, parts }: TagParts): number[][] {
  const groups = new Map<number, number[]>();
  for (const [label, start] of starts.subarray(0, -1).entries()) {
    const labels = groups.get(parts[start]) ?? [];
    groups.set(parts[start], labels);
    labels.push(label);
  }
  return [...groups.values()];
}
