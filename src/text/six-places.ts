let thousandths: string[] | undefined;

/** `toFixed(6)` for a probability, several times as fast. */
export function sixPlaces(probability: number): string {
  thousandths ??= Array.from({ length: 1000 }, (_, index) => String(index).padStart(3, "0"));
  const millionths = Math.round(probability * 1e6);
  if (millionths === 0) return "0.000000";
  if (millionths >= 1e6) return "1.000000";
  return `0.${thousandths[Math.floor(millionths / 1000)]}${thousandths[millionths % 1000]}`;
}
