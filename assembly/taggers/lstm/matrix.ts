/** Products of dense f32 matrices. Sizes are in floats, and a product's width is a multiple of 16. */
import { multiplyAdd } from "../../runtime/vector";

/** target[rows × width] += left · right[depth × width], where left[i][k] is at i · rowStep + k · depthStep bytes. */
function addProducts(
  target: usize,
  left: usize,
  rowStep: usize,
  depthStep: usize,
  right: usize,
  rows: i32,
  depth: i32,
  width: i32,
): void {
  const bytes = (<usize>width) << 2;
  for (const last = right + bytes; right < last; right += 64, target += 64) {
    const end = right + depth * bytes;
    for (let row = 0; row < rows; row++) {
      const sums = target + row * bytes;
      let sum0 = v128.load(sums);
      let sum1 = v128.load(sums, 16);
      let sum2 = v128.load(sums, 32);
      let sum3 = v128.load(sums, 48);
      for (let at = right, cell = left + row * rowStep; at < end; at += bytes, cell += depthStep) {
        const factor = v128.load32_splat(cell);
        sum0 = multiplyAdd(sum0, factor, v128.load(at));
        sum1 = multiplyAdd(sum1, factor, v128.load(at, 16));
        sum2 = multiplyAdd(sum2, factor, v128.load(at, 32));
        sum3 = multiplyAdd(sum3, factor, v128.load(at, 48));
      }
      v128.store(sums, sum0);
      v128.store(sums, sum1, 16);
      v128.store(sums, sum2, 32);
      v128.store(sums, sum3, 48);
    }
  }
}

/** target[rows × width] += left[rows × depth] · right[depth × width] */
// @inline
export function multiply(target: usize, left: usize, right: usize, rows: i32, depth: i32, width: i32): void {
  addProducts(target, left, depth << 2, 4, right, rows, depth, width);
}

/** target[rows × width] += the transpose of left[depth × rows] · right[depth × width] */
// @inline
export function multiplyTransposed(
  target: usize,
  left: usize,
  right: usize,
  rows: i32,
  depth: i32,
  width: i32,
): void {
  addProducts(target, left, 4, rows << 2, right, rows, depth, width);
}

/** target[columns × rows] = the transpose of source[rows × columns] */
export function transposeInto(target: usize, source: usize, rows: i32, columns: i32): void {
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++, target += 4)
      store<f32>(target, load<f32>(source + ((row * columns + column) << 2)));
  }
}
