/** The end of the chain, which stays in JavaScript for its regular expressions and its hints. */

/** The label of the first pattern that the word matches, or else the default. */
export declare function lastResort(word: usize): i32;

/** A row's commonest label among those that a token is allowed. */
export declare function commonestAllowed(token: i32, row: i32): i32;
