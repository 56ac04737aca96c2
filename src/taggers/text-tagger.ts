import { UsageError } from "../errors.ts";
import type { Tagger } from "./tagger.ts";

export interface TaggedToken {
  text: string;
  tag: string;
  start: number;
  end: number;
}

export class TextTagger {
  constructor(readonly tagger: Tagger) {}

  tag(_text: string): TaggedToken[][] {
    throw new UsageError("not built yet");
  }
}
