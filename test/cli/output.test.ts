/** No command loses a file, or calls part of one a success. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { formatCorpus, load } from "tagloom";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TABLE_IDS } from "../../src/report/report.ts";
import { CLI, COMMAND, scratchFolder } from "../support/cli.ts";
import { toySentences } from "../support/toy-language.ts";

const file = scratchFolder();
const read = (name) => readFileSync(file(name), "utf8");

/** Runs a line of shell in the scratch folder, where `tagloom` is the built command. */
function sh(line, encoding = "utf8") {
  const script = `tagloom() { "${COMMAND.join('" "')}" "$@"; }; ${line}`;
  return spawnSync("bash", ["-o", "pipefail", "-c", script], {
    cwd: file(),
    encoding,
    timeout: 30_000,
    maxBuffer: 2 ** 28,
  });
}

/** Words enough that every output is larger than a small disk. */
const words = Array.from({ length: 3000 }, (_, index) => [
  [(Math.imul(index + 1, 2654435761) >>> 0).toString(36), `T${index % 5}`],
  ["ends", "END"],
]);
file("large.tsv", formatCorpus(words, "columns"));
file("c.tsv", formatCorpus(toySentences(40, 1, 0.1), "columns"));
file("text.txt", "The dog barks at the cat.\n".repeat(3000));
file("template", "U0:%x[0,0]\nB\n");
file("lexicon", "dog NOUN\n");
mkdirSync(file("folder/inner"), { recursive: true });
file("folder/inner/c.tsv", read("c.tsv"));

beforeAll(() => {
  const made =
    sh(`set -e; tagloom train c.tsv --template template -o m; tagloom analyze --lang kha -o pack.yaml
    tagloom train large.tsv --template template -o large.model; tagloom convert c.tsv --to csv -o tags.csv
    cp tags.csv counts.csv; cp tags.csv costs.csv`);
  expect(made.status, made.stderr).toBe(0);
});

describe.skipIf(process.platform === "win32")("a disk that fills part of the way through", () => {
  const TO_FILE = [
    "train large.tsv --template template --threads 1 -o",
    "train large.tsv --template template --threads 1 -o OUT.gz #",
    "tag text.txt -o",
    "convert large.tsv --to conllu -o",
    "stats c.tsv --html OUT.html #",
    "export large.model --to crfsuite -o",
    "analyze --induce large.tsv -o",
    "crf_learn template large.tsv",
    "crf_test -m large.model large.tsv -o",
  ];
  const TO_STANDARD_OUTPUT = [
    "tag text.txt",
    "convert large.tsv --to conllu",
    "eval large.tsv --json",
    "inspect large.model --top 1000",
    "train large.tsv --template template --threads 1 -o -",
  ];
  mkdirSync(file("limited"));
  mkdirSync(file("disk"));
  const isMounted = sh("mount -t tmpfs -o size=12k tmpfs disk").status === 0;
  afterAll(() => void (isMounted && sh("umount disk")));

  describe.for([
    ["a limit on a file's size", "limited", "ulimit -f 8", "larger than a file may be"],
    ["a small tmpfs", "disk", ":", "the disk is full"],
  ])("as %s shows it", ([, folder, limit, reason]) => {
    const run = (line) => sh(`rm -f ${folder}/*; ${limit}; ${line}`);
    const it = test.skipIf(folder === "disk" && !isMounted);

    it.each(TO_FILE)("%s keeps the old file", (command) => {
      const name = `old${/OUT(\S+)/.exec(command)?.[1] ?? ""}`;
      const line = `${command.replace(/OUT.*/, "")} ${folder}/${name}`;
      const { status, stdout, stderr } = run(`echo good > ${folder}/${name}; tagloom ${line}`);
      expect([status, stderr]).toEqual([1, expect.stringMatching(`${name}: cannot be written: .*${reason}`)]);
      expect(stdout + stderr).not.toContain("Saved");
      expect([readdirSync(file(folder)), read(`${folder}/${name}`)]).toEqual([[name], "good\n"]);
    });

    it("review -o leaves no file", () => {
      expect(run(`tagloom review large.tsv -o ${folder}/new`).status).toBe(1);
      expect(readdirSync(file(folder))).toEqual([]);
    });

    it.each(TO_STANDARD_OUTPUT)("%s > FILE fails", (command) => {
      const { status, stderr } = run(`tagloom ${command} > ${folder}/out`);
      expect([status, stderr]).toEqual([1, expect.stringMatching(`standard output: .*${reason}`)]);
      expect(lstatSync(file(`${folder}/out`)).size).toBeGreaterThan(0);
    });
  });

  test("help that is cut short fails too", () => {
    expect(sh("ulimit -f 1; tagloom train --help > limited/help").status).toBe(1);
  });
});

describe.skipIf(process.platform === "win32")("an output that is an input is refused", () => {
  beforeAll(() => {
    linkSync(file("c.tsv"), file("hard"));
    symlinkSync("c.tsv", file("soft"));
    symlinkSync("counts.csv", file("page.html"));
  });

  test.each([
    ["analyze --induce c.tsv -o c.tsv", "c.tsv"],
    ["analyze --lang pack.yaml -o pack.yaml", "pack.yaml"],
    ["train folder -o folder/inner/c.tsv", "folder/inner/c.tsv"],
    ["train c.tsv -o hard", "c.tsv"],
    ["train c.tsv -o soft", "c.tsv"],
    ["train soft -o ./folder/../c.tsv", "c.tsv"],
    ["train - -o c.tsv < c.tsv", "c.tsv"],
    ["train large.tsv --dev c.tsv -o c.tsv", "c.tsv"],
    ["train c.tsv --template template -o template", "template"],
    ["train c.tsv --lang pack.yaml -o pack.yaml", "pack.yaml"],
    ["train c.tsv --lexicon lexicon -o lexicon", "lexicon"],
    ["tag text.txt -m m -o m", "m"],
    ["tag text.txt -m file://$PWD/m -o m", "m"],
    ["tag text.txt --lexicon lexicon -o lexicon", "lexicon"],
    ["tag text.txt -o text.txt", "text.txt"],
    ["tag -o text.txt < text.txt", "text.txt"],
    ["tag text.txt >> text.txt", "text.txt"],
    ["stats counts.csv --tables .", "counts.csv"],
    ["eval c.tsv --predictions tags.csv --tables .", "tags.csv"],
    ["eval c.tsv -m m --html m", "m"],
    ["compare c.tsv --test costs.csv --tables .", "costs.csv"],
    ["inspect m >> m", "m"],
    ["bench c.tsv >> c.tsv", "c.tsv"],
    ["export m --to crfpp -o m", "m"],
    ["crf_learn template c.tsv template", "template"],
    ["crf_test -m m c.tsv -o c.tsv", "c.tsv"],
  ])("%s", (command, input) => {
    const before = readFileSync(file(input));
    expect(sh(`tagloom ${command}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is an input"),
    });
    expect(readFileSync(file(input))).toEqual(before);
  });

  test.each(["--html page.html --tables .", "--html both.html > both.html"])("as is stats %s", (options) => {
    const { status, stderr } = sh(`tagloom stats c.tsv ${options}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("written twice")]);
  });

  test.each([
    "cp m again; tagloom train c.tsv --from again -o again",
    "mkdir en; touch en/out; tagloom tag text.txt -m en -o en/out",
    "mkdir hi; touch hi/out; tagloom train c.tsv --tagger baseline --lang hi -o hi/out",
    "cp tags.csv errors.csv; mkdir own; mv errors.csv own; tagloom stats own/errors.csv --tables own",
  ])("but not %s", (line) => {
    const { status, stderr } = sh(line);
    expect(status, stderr).toBe(0);
  });

  test.each([
    ["statistics", "stats c.tsv"],
    ["evaluation", "eval c.tsv"],
    ["comparison", "compare c.tsv --taggers baseline,hmm --folds 2 --sizes 50"],
  ])("every table of a %s is among those checked", (kind, command) => {
    sh(`tagloom ${command} --tables ${kind}`);
    const ids = readdirSync(file(kind)).map((name) => name.split(".")[0]);
    expect(ids.length).toBeGreaterThan(8);
    expect(TABLE_IDS[kind]).toEqual(expect.arrayContaining(ids));
  });
});

describe.skipIf(process.platform === "win32")("every output takes -, .gz and a named pipe", () => {
  test.each([
    ["train c.tsv --tagger crf -o", "model"],
    ["tag c.tsv -o", "tsv"],
    ["convert c.tsv --to inline -o", "txt"],
    ["stats c.tsv --html", "html"],
    ["export m --to crfsuite -o", "crfsuite"],
    ["analyze --lang trp -o", "yaml"],
    ["crf_learn template c.tsv", "crfpp"],
    ["crf_test -m m c.tsv -o", "columns"],
  ])("%s", (command, kind) => {
    const { status, stdout, stderr } = sh(
      `set -e; tagloom ${command} -; exec >&2; tagloom ${command} out.${kind}; tagloom ${command} out.${kind}.gz
      mkfifo pipe.${kind}; timeout 20 cat pipe.${kind} > piped & tagloom ${command} pipe.${kind}; wait`,
      "buffer",
    );
    expect(status, String(stderr)).toBe(0);
    const plain = readFileSync(file(`out.${kind}`));
    expect(plain.length).toBeGreaterThan(100);
    for (const bytes of [
      stdout,
      gunzipSync(readFileSync(file(`out.${kind}.gz`))),
      readFileSync(file("piped")),
    ])
      expect(bytes.equals(plain)).toBe(true);
    expect([lstatSync(file(`pipe.${kind}`)).isFIFO(), existsSync(file("-"))]).toEqual([true, false]);
  });

  test("what is compressed opens again", async () => {
    const { stdout } = sh(`set -e; tagloom analyze --lang kha -o kha.yaml.gz
      tagloom train c.tsv --lang kha.yaml.gz -o zipped.gz >&2; tagloom export m --to crfpp -o crfpp.gz
      echo the dog | tagloom tag -m zipped.gz; printf 'the\\ndog\\n' | tagloom crf_test -m crfpp.gz`);
    expect(stdout).toBe("the/DET dog/NOUN\nthe\tDET\ndog\tNOUN\n\n");
    expect((await load(file("zipped.gz"))).tag(["the", "dog"])).toEqual(["DET", "NOUN"]);
  });

  test.each(["stats c.tsv --tables -", "crf_learn -t template c.tsv -"])("%s is several files", (command) => {
    expect([sh(`tagloom ${command}`).status, existsSync(file("-"))]).toEqual([2, false]);
  });

  test("a device is written to, not replaced", ({ skip }) => {
    // Linux's null device, under a name of our own.
    if (process.platform !== "linux" || sh("mknod sink c 1 3 && echo > sink").status !== 0) skip();
    expect(sh("tagloom train c.tsv --tagger baseline -o sink").status).toBe(0);
    expect(lstatSync(file("sink")).isCharacterDevice()).toBe(true);
  });

  test("so is a descriptor that the shell opened", () => {
    expect(sh("echo first > log; echo the dog | tagloom tag -m m -o /dev/fd/3 3>> log").status).toBe(0);
    expect(read("log")).toBe("first\nthe/DET dog/NOUN\n");
  });
});

describe.skipIf(process.platform === "win32")("a pipe on standard output", () => {
  test("that closes early ends endless input, and is no failure", () => {
    const { stdout } = sh("yes the dog . | tagloom tag --format tokens | head -n 1; echo $((PIPESTATUS[1]))");
    expect(stdout).toBe("the/DET dog/NOUN ./PUNCT\n0\n");
  });

  test("that closes early does not cost the model", () => {
    expect(sh("tagloom crf_learn template c.tsv unheard | true").status).toBe(0);
    expect(existsSync(file("unheard"))).toBe(true);
  });

  test.each(["convert large.tsv --to conllu", "eval large.tsv --json"])(
    "waits for a slow reader of %s",
    async (command) => {
      const child = spawn(process.execPath, [CLI, ...command.split(" ")], { cwd: file() });
      const closed = once(child, "close");
      await once(child.stdout, "readable");
      await sleep(200);
      const received = Buffer.concat(await child.stdout.toArray()).toString();
      expect([(await closed)[0], received === sh(`tagloom ${command}`).stdout]).toEqual([0, true]);
    },
  );
});
