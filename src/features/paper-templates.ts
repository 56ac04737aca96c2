/** The feature sets of the Hindi and Kokborok papers, as presets for any tagger that takes a `template`. */
import { MORPHOLOGY_TEMPLATES } from "./default-templates.ts";

function affixes(side: "prefix" | "suffix", longest: number): string {
  return Array.from(
    { length: longest },
    (_, index) => `U${side}${index + 1}:%${side}[0,0,${index + 1}]\n`,
  ).join("");
}

/** The paper gives its columns but not its template file, so each is read at the current token alone. */
const HINDI = `Uword:%x[0,0]\n${affixes("prefix", 7)}${affixes("suffix", 4)}Ulength:%length[0,0]\nB\n`;

const KOKBOROK_CONTEXT = `Ubias
Uword-1:%x[-1,0]
Uword+0:%x[0,0]
Uword+1:%x[1,0]
B
`;

/** The paper leaves the affixes' length open. */
const KOKBOROK_AFFIXES = `${KOKBOROK_CONTEXT}${affixes("prefix", 4)}${affixes("suffix", 4)}Udigit:%digit[0,0]
Usymbol:%symbol[0,0]
Ushort:%short[0,0,4]
Ufrequent:%frequent[0,0]
`;

export const KOKBOROK_PRESETS: Record<string, { template: string }> = {
  "kokborok-context": { template: KOKBOROK_CONTEXT },
  "kokborok-affixes": { template: KOKBOROK_AFFIXES },
  kokborok: { template: KOKBOROK_AFFIXES + MORPHOLOGY_TEMPLATES },
};

/** Ready to be a trainer's `presets`. */
export const PAPER_PRESETS: Record<string, { template: string }> = {
  hindi: { template: HINDI },
  ...KOKBOROK_PRESETS,
};
