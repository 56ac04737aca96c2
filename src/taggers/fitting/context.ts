import type { Corpus } from "../../corpus/corpus.ts";
import type { Team } from "../../runtime/team.ts";
import { normalizerOf } from "../../text/normalize.ts";
import { loadCodeFor } from "../lazy-code.ts";
import { chooseTagger, type TaggerChoice } from "../options/settings.ts";
import { Engine } from "../tagging/engine.ts";
import type { Progress, Setup, Trained, TrainingContext } from "./trainer.ts";

/** Trains a model that is ready to open. A trainer may also open its own family's on the way. */
export async function trainChosen(
  { family, trainer, options }: TaggerChoice,
  corpus: Corpus,
  context: TrainingContext,
): Promise<Trained> {
  await loadCodeFor({ family });
  const trained = await trainer.train(corpus, options, context);
  await loadCodeFor(trained.model);
  return trained;
}

export function contextOf(
  setup: Setup,
  team: Team,
  report: (progress: Progress) => void = () => {},
): TrainingContext {
  const context: TrainingContext = {
    ...setup,
    team,
    report,
    spell: normalizerOf(setup.normalization),
    open: (model) => new Engine({ model, normalization: "none" }),
    async train(corpus, tagger) {
      return trainChosen(chooseTagger(tagger), corpus, context);
    },
  };
  return context;
}
