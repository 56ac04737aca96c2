/** Writes probabilities as bytes, with no string for each. */
import type { ByteWriter } from "./byte-writer.ts";

const [MINUS, POINT, ZERO] = [45, 46, 48];

/** [number × 3] → its three digits. */
let thousands: Uint8Array | undefined;

/** Writes the last six digits of a whole number at `at`. */
function putSixDigits(buffer: Uint8Array, at: number, number: number): void {
  thousands ??= new TextEncoder().encode(
    Array.from({ length: 1000 }, (_, index) => String(index).padStart(3, "0")).join(""),
  );
  const digits = thousands;
  const low = 3 * (number % 1000);
  const high = 3 * (((number / 1000) | 0) % 1000);
  buffer[at] = digits[high];
  buffer[at + 1] = digits[high + 1];
  buffer[at + 2] = digits[high + 2];
  buffer[at + 3] = digits[low];
  buffer[at + 4] = digits[low + 1];
  buffer[at + 5] = digits[low + 2];
}

/** A probability as `toFixed(6)` has it. */
export function writeSixPlaces(output: ByteWriter, probability: number): void {
  const millionths = Math.min(1_000_000, (probability * 1e6 + 0.5) | 0);
  const buffer = output.reserve(8);
  const at = output.length;
  buffer[at] = millionths < 1_000_000 ? ZERO : ZERO + 1;
  buffer[at + 1] = POINT;
  putSixDigits(buffer, at + 2, millionths);
  output.length = at + 8;
}

/** A number to six significant digits, as JSON has it. */
export function writeSixDigits(output: ByteWriter, value: number): void {
  const size = Math.abs(value);
  // Such a number may have an exponent, or no fraction.
  if (!(size >= 1e-6 && size < 1e4)) {
    output.text(JSON.stringify(Number(value.toPrecision(6))));
    return;
  }
  let places = 0;
  let scale = 1;
  // Rounding may carry into a seventh digit, and then one place fewer is enough.
  for (; size * scale < 99_999.95; places++) scale *= 10;
  if (value < 0) output.byte(MINUS);
  // The digits follow the point, and any that belong before it are then moved there.
  if (places >= 6) output.byte(ZERO);
  const point = output.length;
  output.byte(POINT);
  for (let zeros = places - 6; zeros > 0; zeros--) output.byte(ZERO);
  const buffer = output.reserve(6);
  putSixDigits(buffer, output.length, (size * scale + 0.5) | 0);
  output.length += 6;
  for (let at = point; at < point + 6 - places; at++) {
    buffer[at] = buffer[at + 1];
    buffer[at + 1] = POINT;
  }
  while (output.buffer[output.length - 1] === ZERO) output.length--;
  if (output.buffer[output.length - 1] === POINT) output.length--;
}
