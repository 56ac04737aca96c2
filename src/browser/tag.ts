/** All that a page without a bundler needs to tag. As an entry point it also keeps that code in chunks of its own. */
export { InputError, LimitError, ModelError, TagloomError, UsageError } from "../errors.ts";
export { load } from "../load.ts";
