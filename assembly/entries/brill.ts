export { correctTags, listClause } from "../taggers/brill/rules";
export { listSpellings } from "../taggers/brill/spelling";
