/** The tagging module's kernels, which the host passes on so that this module need not hold copies. */

export declare function applyRules(run: usize, word: usize): i32;

export declare function intern(words: usize, start: usize, end: usize, kind: i32): usize;

export declare function internAll(words: usize, bounds: usize, count: i32, kind: i32, target: usize): void;
