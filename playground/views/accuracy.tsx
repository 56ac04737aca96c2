import type { JSX } from "preact";
import { counted, percent } from "../wording.ts";
import type { Score } from "../work/work.ts";

const MOST_ROWS = 12;
/** The plot's edges, in a picture of 400 by 200. */
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 388, 10, 172];

/** Accuracy against the size of the corpus. The table has the same figures. */
function Curve({ scores }: { scores: Score[] }): JSX.Element {
  const most = Math.max(...scores.map(({ sentences }) => sentences));
  const floor = Math.min(0.9, Math.floor(10 * Math.min(...scores.map(({ accuracy }) => accuracy))) / 10);
  const heightOf = (accuracy: number): number => BOTTOM - ((BOTTOM - TOP) * (accuracy - floor)) / (1 - floor);
  const points = scores
    .toSorted((first, second) => first.sentences - second.sentences)
    .map(({ sentences, accuracy }) => [LEFT + ((RIGHT - LEFT) * sentences) / most, heightOf(accuracy)]);
  return (
    <svg class="curve" viewBox="0 0 400 200" role="img" aria-label="Accuracy as the corpus grows">
      {[floor, (floor + 1) / 2, 1].map((level) => (
        <g key={level}>
          <line x1={LEFT} x2={RIGHT} y1={heightOf(level)} y2={heightOf(level)} />
          <text x={LEFT - 6} y={heightOf(level) + 4} text-anchor="end">
            {Math.round(100 * level)}%
          </text>
        </g>
      ))}
      <text x={LEFT} y={BOTTOM + 20}>
        0
      </text>
      <text x={RIGHT} y={BOTTOM + 20} text-anchor="end">
        {counted(most, "sentence")}
      </text>
      <polyline points={points.join(" ")} />
      {points.map(([x, y]) => (
        <circle key={x} cx={x} cy={y} r="3" />
      ))}
    </svg>
  );
}

export function Accuracy({ scores }: { scores: Score[] }): JSX.Element {
  const latest = scores.at(-1);
  const alike = scores.filter(({ family }) => family === latest?.family);
  return (
    <section id="accuracy" class="card">
      <h2>Accuracy</h2>
      {latest ? (
        <p>
          <strong class="figure">{percent(latest.accuracy)}</strong> of{" "}
          {counted(latest.testedTokens, "test word")} were right, for the {latest.family} tagger at{" "}
          {counted(latest.sentences, "confirmed sentence")}.
          {latest.rival && ` ${latest.rival.name} got ${percent(latest.rival.accuracy)} of the same words.`}
        </p>
      ) : (
        <p>It is measured at each training, once there are about ten confirmed sentences.</p>
      )}
      {alike.length > 1 && <Curve scores={alike} />}
      {latest && (
        <table>
          <caption>
            {scores.length > MOST_ROWS ? `The latest ${MOST_ROWS} trainings` : "Trainings"}, newest first
          </caption>
          <thead>
            <tr>
              <th>Tagger</th>
              <th>Sentences</th>
              <th>Right</th>
              <th>Right on new words</th>
            </tr>
          </thead>
          <tbody>
            {scores
              .slice(-MOST_ROWS)
              .reverse()
              .map(({ family, sentences, accuracy, unknownAccuracy }) => (
                <tr key={`${family} ${sentences}`}>
                  <td>{family}</td>
                  <td>{sentences.toLocaleString("en")}</td>
                  <td>{percent(accuracy)}</td>
                  <td>{unknownAccuracy === null ? "none met" : percent(unknownAccuracy)}</td>
                </tr>
              ))}
          </tbody>
        </table>
      )}
      <p class="note">
        A trial model learns from four fifths of your confirmed sentences, and is tested on the rest.
        Sentences that came up as least certain are harder than most, so ordinary text is likely to fare
        better.
        {latest?.rival &&
          " The other model has an advantage where you accepted its tags, or where it knew the text."}
      </p>
    </section>
  );
}
