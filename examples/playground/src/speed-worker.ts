/** Measuring keeps a thread busy for seconds, so it is done off the page's. */
import { load, measureSpeed } from "tagloom";

addEventListener("message", ({ data: model }: MessageEvent<Uint8Array>) => {
  load(model)
    .then((tagger) => postMessage(measureSpeed(tagger)))
    .catch(reportError);
});
