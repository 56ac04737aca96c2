/**
 * CRFsuite's model file. Fields are little-endian u32 unless stated.
 *
 *   header  "lCRF", file size, "FOMC", version, 0, labels, attributes, then the offsets of the five chunks
 *   FEAT    size, count, then features: type, source (an attribute, or the previous label), label, f64 weight
 *   CQDB    the labels, and then the attributes: size, 0, byte-order mark, count, offset of the records'
 *           offsets, 256 × (offset, slots) of hash tables, records (id, size, bytes and a NUL), the tables'
 *           (hash, record offset) slots, the records' offsets. Offsets count from the chunk's start.
 *   LFRF    for each label, and AFRF for each attribute: size, count, the file offsets of lists, then the lists
 *           (length, feature ids)
 */
export const VERSION = 100;
export const HEADER_BYTES = 48;
/** Where the header has the offset of each chunk. */
export const CHUNK_FIELDS = { features: 28, labels: 32, attributes: 36 } as const;
export const CHUNK_HEADER_BYTES = 12;
export const FEATURE_BYTES = 20;
export const STATE = 0;
export const TRANSITION = 1;
export const BYTE_ORDER_MARK = 0x62445371;

/** Four letters as the number that their bytes make. */
export function tagOf(letters: string): number {
  return [...letters].reduceRight((word, letter) => word * 256 + letter.charCodeAt(0), 0);
}
