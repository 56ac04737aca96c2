/** What the modules of the Brill and n-gram taggers are given. See src/taggers/tagging/bind-kernels.ts. */

/** The tagging module's kernels, so that these modules need not hold copies. */
export declare function spellWord(words: usize, word: usize): void;

export declare function propertiesOf(words: usize, point: u32): i32;

export declare function rowOfWord(tags: usize, word: usize): i32;

/** Whether a token of the batch may take a label. It is asked only if the batch has restrictions. */
export declare function isAllowed(token: i32, label: i32): bool;
