/** Format 1 had other names for some fields, recorded no targets, and called the canonical normalisation standard. */

/** Format 2's names, by the old name alone or after its owner's. */
const RENAMED = new Map(
  Object.entries({
    kind: "family",
    columnCount: "columns",
    held: "base",
    initial: "base",
    atoms: "strings",
    "weights.names": "stateNames",
    "weights.pairNames": "transitionNames",
    "forbidden.pairs": "transitions",
    "vectors.names": "attributeNames",
    "vectors.targets": "scoredLabels",
  }),
);

function rename(value: unknown, owner = ""): unknown {
  // A morphology's features are named by its author.
  if (typeof value !== "object" || !value || ArrayBuffer.isView(value) || owner === "morphology")
    return value;
  if (Array.isArray(value)) return value.map((item) => rename(item));
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      RENAMED.get(`${owner}.${name}`) ?? RENAMED.get(name) ?? name,
      rename(field, name),
    ]),
  );
}

export function fromFormat1({ model, normalization, ...rest }: Record<string, unknown>): unknown {
  return {
    ...rest,
    model: rename(model),
    targets: [],
    normalization: normalization === "standard" ? "canonical" : normalization,
  };
}
