/** Runs the recipes in examples/cluster for real. It needs `spark-submit`, Java and GNU `parallel` on the PATH. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI, scratchFolder, tagloom } from "../support/cli.ts";
import { SENTENCES, smallTagger } from "../support/formats.ts";

const path = scratchFolder();
const model = path("small.model", (await smallTagger()).save());
const COMMAND = `'${process.execPath}' '${CLI}'`;

const sentences = Array.from({ length: 20_000 }, (_, number) =>
  number % 1000 === 7 ? [] : [...SENTENCES[number % SENTENCES.length].map(([word]) => word), `w${number}`],
);
const input = path("input.txt", sentences.map((words) => `${words.join(" ")}\n`).join(""));
const expected = tagloom(["tag", input, "-m", model, "--format", "tokens"]).stdout;
const damaged = path(
  "damaged.jsonl",
  sentences
    .map((tokens, number) => (number === 15_000 ? "{oops\n" : `${JSON.stringify({ tokens })}\n`))
    .join(""),
);

function run(program, args, env = {}) {
  const result = spawnSync(program, args, {
    encoding: "utf8",
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 28,
  });
  if (result.error) throw result.error;
  return result;
}

test("one process tags every line", () => expect(expected.split("\n").length).toBe(sentences.length + 1));

describe("Spark, with two executors", () => {
  const SETTINGS = [
    "spark.ui.enabled=false",
    "spark.driver.host=127.0.0.1",
    "spark.task.maxFailures=1",
    "spark.executor.memory=512m",
    "spark.scheduler.minRegisteredResourcesRatio=1",
    "spark.scheduler.maxRegisteredResourcesWaitingTime=120s",
    "spark.cores.max=2",
  ];
  const submit = (...args) =>
    run(
      "spark-submit",
      [
        ...["--master", "local-cluster[2,1,1024]", ...SETTINGS.flatMap((setting) => ["--conf", setting])],
        ...[
          "examples/cluster/spark_tag.py",
          ...args,
          "--model",
          model,
          "--tagloom",
          COMMAND,
          "--partitions",
          "4",
        ],
      ],
      { SPARK_LOCAL_IP: "127.0.0.1" },
    );

  test("gives one process's output", () => {
    const { status, stderr } = submit(input, path("tagged"));
    expect(status, stderr).toBe(0);
    const executors = stderr.match(/(?<=Finished task .*)\(executor \d+\)/g);
    expect(new Set(executors).size, stderr).toBe(2);
    const parts = readdirSync(path("tagged")).filter((name) => name.startsWith("part-"));
    expect(parts.length).toBeGreaterThanOrEqual(4);
    expect(
      parts
        .sort()
        .map((name) => readFileSync(path(`tagged/${name}`), "utf8"))
        .join(""),
    ).toBe(expected);
  });

  test("fails if a partition does", () => {
    const { status, stdout, stderr } = submit(damaged, path("failed"), "--format", "jsonl");
    expect(status).not.toBe(0);
    expect(stdout + stderr).toMatch(/exited with error code 1/i);
    expect(existsSync(path("failed/_SUCCESS"))).toBe(false);
  });
});

describe("GNU parallel", () => {
  const tagInBlocks = (from, to, env = {}) =>
    run("examples/cluster/parallel-tag.sh", [model, from, to, "--block", "100k"], {
      TAGLOOM: COMMAND,
      ...env,
    });

  test("gives one process's output", () => {
    const { status, stderr } = tagInBlocks(input, path("parallel.txt"));
    expect(status, stderr).toBe(0);
    expect(readFileSync(path("parallel.txt"), "utf8")).toBe(expected);
  });

  test("leaves no output if a block fails", () => {
    const { status, stderr } = tagInBlocks(damaged, path("lost.jsonl"), { FORMAT: "jsonl" });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/not valid JSON/)]);
    expect(readdirSync(path()).filter((name) => name.startsWith("lost"))).toEqual([]);
  });
});
