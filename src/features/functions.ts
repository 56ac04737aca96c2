/** Something a macro can do to a field. */
export interface FieldFunction {
  /** Whether it takes a number, as in %suffix[0,0,3]. */
  takesSize: boolean;
  /** A built-in function's number in assembly/features/views.ts, or else the function itself. */
  operation: number | ((text: string) => string);
}

export type FieldFunctions = ReadonlyMap<string, FieldFunction>;

export const BUILT_IN_FUNCTIONS: FieldFunctions = new Map(
  "x lower prefix suffix shape length short capital digit symbol hyphen inside"
    .split(" ")
    .map((name, operation) => [name, { takesSize: ["prefix", "suffix", "short"].includes(name), operation }]),
);
