/** A slow CRF++ tagger that shares no code with the product: it looks features up in the trie, and tries every path. */

export function lookUp(cells, key) {
  let base = cells[0];
  for (const byte of key) {
    const cell = base + byte + 1;
    if (2 * cell >= cells.length) throw new Error("CRF++ would read past its trie");
    if (cells[2 * cell + 1] !== base) return undefined;
    base = cells[2 * cell];
  }
  return cells[2 * base + 1] === base && cells[2 * base] < 0 ? -cells[2 * base] - 1 : undefined;
}

export function openReference(bytes, encoding = "utf8") {
  const file = Buffer.from(bytes);
  const strings = (start, end) => file.toString(encoding, start, end).split("\0").filter(Boolean);
  const labelsEnd = 32 + file.readUInt32LE(28);
  const trieStart = labelsEnd + 4 + file.readUInt32LE(labelsEnd);
  const weightStart = trieStart + file.readUInt32LE(24);
  if (weightStart + 4 * file.readUInt32LE(16) !== file.length || trieStart % 4 !== 0)
    throw new Error("CRF++ would refuse this file");
  const labels = strings(32, labelsEnd);
  const templates = strings(labelsEnd + 4, trieStart);
  const cells = new Int32Array(new Uint8Array(file.subarray(trieStart, weightStart)).buffer);
  const weights = new Float32Array(new Uint8Array(file.subarray(weightStart)).buffer);

  const expand = (template, rows, token) =>
    template.replace(/%x\[(-?\d+),(\d+)\]/g, (_, offset, column) => {
      const at = token + Number(offset);
      return at < 0 ? `_B${at}` : (rows[at]?.[column] ?? `_B+${at - rows.length + 1}`);
    });

  /** Every tagging of a sentence, likeliest first. */
  function enumerate(rows, factor = 1) {
    let paths = [{ ids: [], score: 0 }];
    for (const token of rows.keys()) {
      const found = templates.map((text) => lookUp(cells, Buffer.from(expand(text, rows, token), encoding)));
      const gain = (previous, label) =>
        found.reduce((sum, id, index) => {
          if (id === undefined) return sum;
          if (templates[index][0] === "U") return sum + weights[id + label];
          return token === 0 ? sum : sum + weights[id + previous * labels.length + label];
        }, 0);
      paths = paths.flatMap(({ ids, score }) =>
        labels.map((_, label) => ({ ids: [...ids, label], score: score + factor * gain(ids.at(-1), label) })),
      );
    }
    const total = paths.reduce((sum, { score }) => sum + Math.exp(score), 0);
    return paths
      .map(({ ids, score }) => ({ tags: ids.map((id) => labels[id]), probability: Math.exp(score) / total }))
      .sort((first, second) => second.probability - first.probability);
  }
  return { labels, templates, weights, expand, enumerate };
}
