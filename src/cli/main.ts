#!/usr/bin/env node
// `tag` is often run on little text, so it has a bundle of its own, which starts sooner.
await (process.argv[2] === "tag" ? import("./tag-command.ts") : import("./commands.ts"));
