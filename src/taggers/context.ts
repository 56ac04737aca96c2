import type { Team } from "../runtime/team.ts";
import { normalizerOf } from "../text/normalize.ts";
import { Engine } from "./engine.ts";
import { chooseTagger } from "./settings.ts";
import type { Progress, Setup, TrainingContext } from "./trainer.ts";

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
      const { trainer, options } = chooseTagger(tagger);
      return trainer.train(corpus, options, context);
    },
  };
  return context;
}
