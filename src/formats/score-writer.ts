/** Writes probabilities as bytes, with no string for each. */
import type { ByteWriter } from "./byte-writer.ts";

const [MINUS, POINT, ZERO] = [45, 46, 48];

/** Writes `digitCount` digits of a whole number, with a point before the last `places`. */
function writeDigits(output: ByteWriter, number: number, digitCount: number, places: number): void {
  const buffer = output.reserve(digitCount + 1);
  const start = output.length;
  const point = start + digitCount - places;
  for (let at = start + digitCount, rest = number; at >= start; at--) {
    if (at === point) continue;
    const tens = (rest / 10) | 0;
    buffer[at] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  buffer[point] = POINT;
  output.length = start + digitCount + 1;
}

/** A probability as `toFixed(6)` has it. */
export function writeSixPlaces(output: ByteWriter, probability: number): void {
  writeDigits(output, Math.min(1e6, (probability * 1e6 + 0.5) | 0), 7, 6);
}

/** A number to six significant digits, as JSON has it. */
export function writeSixDigits(output: ByteWriter, value: number): void {
  const size = Math.abs(value);
  // Such a number may have an exponent, or no fraction.
  if (!(size >= 1e-6 && size < 1e5)) {
    output.text(JSON.stringify(Number(value.toPrecision(6))));
    return;
  }
  let places = 0;
  let scale = 1;
  for (; size * scale < 1e5; places++) scale *= 10;
  const digits = (size * scale + 0.5) | 0;
  if (value < 0) output.byte(MINUS);
  writeDigits(output, digits, Math.max(places + 1, digits < 1e6 ? 6 : 7), places);
  while (output.buffer[output.length - 1] === ZERO) output.length--;
  if (output.buffer[output.length - 1] === POINT) output.length--;
}
