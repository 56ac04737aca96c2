import { expect } from "vitest";

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

/** Vitest walks a typed array item by item. Here it is spared that for equal ones, and still shows how others differ. */
function haveSameBytes(first, second) {
  const areAlike = ArrayBuffer.isView(first) && first.constructor === second?.constructor;
  return (areAlike && bytesOf(first).equals(bytesOf(second))) || undefined;
}

// This file runs again for each test file of a process.
if (!globalThis.isSetUp) expect.addEqualityTesters([haveSameBytes]);
globalThis.isSetUp = true;
