import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { catalogue } from "../state/catalogue.ts";
import { chosenModel, facts } from "../state/models.ts";
import { complain, confirmed, update, work } from "../state/store.ts";
import { train, training, untrained } from "../state/training.ts";
import { Job } from "../state/workers.ts";
import { counted, familyName } from "../wording.ts";
import type { Model } from "../work/work.ts";
import { Accuracy } from "./accuracy.tsx";
import { Button, Choice } from "./controls.tsx";

/** What the user's model was trained on, and what it has yet to learn. */
export function Freshness(): JSX.Element {
  const { trained } = work.value;
  if (!trained) return <p>You have no model yet. It learns only from sentences that you have confirmed.</p>;
  return (
    <p>
      Your model ({trained.family}) has learned from {counted(trained.sentences, "confirmed sentence")}.
      {untrained.value > 0 &&
        ` It has yet to learn ${counted(untrained.value, "change")} that you made since.`}
    </p>
  );
}

function Training(): JSX.Element {
  const { family, retrainsItself, trained } = work.value;
  return (
    <section class="card">
      <h2>Your model</h2>
      <Freshness />
      <Choice
        label="Kind of tagger"
        value={family}
        options={catalogue.families.map((name) => [name, familyName(name)])}
        onChange={(chosen) => update({ family: chosen })}
      />
      <label class="field">
        <input
          type="checkbox"
          checked={retrainsItself}
          onChange={() => update({ retrainsItself: !retrainsItself })}
        />
        Retrain by itself as I confirm sentences
      </label>
      <div class="row">
        <Button isPrimary isOff={!!training.value || confirmed.value.length === 0} onClick={train}>
          Train now
        </Button>
        {trained && <p class="note">Training replaces your model. To keep this one, export it first.</p>}
      </div>
    </section>
  );
}

function InUse({ model }: { model: Model }): JSX.Element {
  const speed = useSignal<{ model: Model; rate?: number } | undefined>(undefined);
  async function measure(): Promise<void> {
    speed.value = { model };
    const result = await new Job()
      .finish(async (worker) => {
        await worker.useModel(model.data);
        return worker.measure();
      })
      .catch(complain("The speed could not be measured"));
    speed.value = result && { model, rate: result.tagAll };
  }
  const own = speed.value?.model === model ? speed.value : undefined;
  return (
    <section class="card">
      <h2>
        In use: <bdi>{model.name}</bdi>
      </h2>
      {facts.value && (
        <p>
          A {facts.value.kind} tagger with {counted(facts.value.tagset.length, "tag")}.{" "}
          {!facts.value.hasProbabilities && "It gives no probabilities, so it cannot say what is doubtful."}
        </p>
      )}
      {facts.value?.credit && <p class="note">{facts.value.credit}</p>}
      <div class="row">
        <Button isOff={own && own.rate === undefined} onClick={measure}>
          Measure its speed
        </Button>
        <p id="speed" role="status">
          {own?.rate === undefined
            ? own && "Measuring…"
            : `${model.name} tags ${counted(Number(own.rate.toPrecision(2)), "word")} a second on this device.`}
        </p>
      </div>
    </section>
  );
}

export function ModelView(): JSX.Element {
  return (
    <div class="halves">
      <div>
        <Training />
        {chosenModel.value && <InUse model={chosenModel.value} />}
      </div>
      <Accuracy scores={work.value.scores} />
    </div>
  );
}
