/** What a kernel may ask of JavaScript. Each answer is kept, so none of these is called for each token. */

/** Zeroed space from the arena. */
export declare function allocate(bytes: usize): usize;

/** Fills a code point's entry in the table of characters. */
export declare function describeCharacter(point: u32, entry: usize): void;

/** Calls the word store's function of this number on a UTF-16 text. */
export declare function ask(question: i32, start: usize, length: i32): usize;
