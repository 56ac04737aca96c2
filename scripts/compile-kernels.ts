/**
 * Compiles each file in assembly/entries to src/generated/NAME.ts, which holds the binary, the types of its
 * exports and the field offsets of its structs. Both come from the compiler, so they cannot drift.
 *
 * A comment line `// @inline` stands for the decorator of that name, which TypeScript tools cannot parse on a
 * function.
 */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ENTRIES = "assembly/entries";
const OUTPUT = "src/generated";
/** With TAGLOOM_PROFILE set, the binaries keep their function names for a profiler. */
const PROFILING_FLAGS = process.env.TAGLOOM_PROFILE ? ["--debug"] : [];

/** The text of `file` and of everything it imports, by path. */
function sourcesOf(file: string, found = new Map<string, string>()): Map<string, string> {
  if (found.has(file)) return found;
  const text = readFileSync(file, "utf8");
  found.set(file, text);
  for (const [, path] of text.matchAll(/from "(\.[^"]+)"/g))
    sourcesOf(join(dirname(file), `${path}.ts`), found);
  return found;
}

/** The part of the compiler's program representation that describes classes. */
interface CompiledProgram {
  instancesByName: Map<
    string,
    {
      name: string;
      nextMemoryOffset?: number;
      members?: Map<string, { instance?: { memoryOffset: number; type: object } }>;
    }
  >;
}

/** The `structs` constant, for the classes that `source` exports. See `layoutsOf` for the form of its text. */
function describeStructs(program: CompiledProgram, source: string): string {
  const types: string[] = [];
  const descriptions: string[] = [];
  for (const [path, { name, nextMemoryOffset: size, members = [] }] of program.instancesByName) {
    if (!path.startsWith("assembly/") || size === undefined || !source.includes(`export class ${name} `))
      continue;
    const names: string[] = [];
    const slots: string[] = new Array(Math.ceil(size / 4)).fill("");
    for (const [field, { instance }] of members) {
      if (!instance || !(instance.memoryOffset >= 0)) continue;
      const type = String(instance.type);
      // A narrower field is the kernels' own.
      if (/^(bool|[iu](8|16))$/.test(type)) continue;
      slots[instance.memoryOffset / 4] = /^f(32|64)$/.test(type) ? `${field}:${type}` : field;
      names.push(`"${field}"`);
    }
    types.push(`  ${name}: Layout<${names.join(" | ") || "never"}>;`);
    descriptions.push([name, ...slots].join(" "));
  }
  return `/* @__PURE__ */ layoutsOf("${descriptions.join()}") as {\n${types.join("\n")}\n}`;
}

/** See `decode` in src/runtime/loader.ts. */
function encode(binary: Buffer): string {
  const spell = (byte: number): string =>
    String.fromCharCode(...(byte < 80 ? [] : [35 + Math.floor(byte / 80)]), 40 + (byte % 80));
  return JSON.stringify(Array.from(binary, spell).join(""));
}

/** The import of env.memory, up to its limits. */
const MEMORY_IMPORT = Buffer.from("\x03env\x06memory\x02");
/** "From 1 page to 65,536", as asconfig.json has it. */
const COMPILED_LIMITS = Buffer.of(0x01, 0x01, 0x80, 0x80, 0x04);
/** "From 1 page, with no maximum", padded to the same length so that the loader can put others in their place. */
const OPEN_LIMITS = Buffer.of(0x00, 0x81, 0x80, 0x80, 0x00);

/** Takes the maximum off a binary's memory, and gives the place of its limits. */
function openLimits(binary: Buffer, entry: string): number {
  const found = binary.indexOf(Buffer.concat([MEMORY_IMPORT, COMPILED_LIMITS]));
  if (found < 0) throw new Error(`${entry} does not import the memory that the loader gives`);
  binary.set(OPEN_LIMITS, found + MEMORY_IMPORT.length);
  return found + MEMORY_IMPORT.length;
}

/** Modules may share a memory, so each has its own part of the first page for its constants. Parts start at multiples of this. */
const CONSTANTS_STEP = 1024;
const PAGE = 65_536;

/** Added to each entry, so that the module itself can say where its constants end. */
const END_EXPORT = "\nexport function constantsEnd(): usize { return __data_end; }\n";

function constantsEnd(binary: Uint8Array<ArrayBuffer>): number {
  const env = { memory: new WebAssembly.Memory({ initial: 2 }) };
  const host = new Proxy({}, { get: () => (): void => {} });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env, host });
  return (exports.constantsEnd as () => number)();
}

async function compile(entry: string, flags: string[]): Promise<string> {
  const { default: asc } = await import("assemblyscript/asc");
  const outputs = new Map<string, Uint8Array | string>();
  let program: CompiledProgram = { instancesByName: new Map() };
  const { error, stderr } = await asc.main([entry, "--outFile", "kernel.wasm", ...flags], {
    readFile(name: string, folder: string): string | null {
      const path = join(folder, name);
      if (!existsSync(path)) return null;
      return (
        readFileSync(path, "utf8").replace(/\/\/ @inline$/gm, "@inline") + (path === entry ? END_EXPORT : "")
      );
    },
    writeFile: (name: string, contents: Uint8Array | string): void => void outputs.set(name, contents),
    transforms: [
      class {
        declare program: CompiledProgram;
        afterParse(): void {
          program = this.program;
        }
      } as never,
    ],
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr.toString()}`);
  const signatures = [...String(outputs.get("kernel.d.ts")).matchAll(/export function (.*);/g)].map(
    ([, signature]) => `  ${signature.replace(/__Record\d+<\w+>/g, "number")};`,
  );
  const binary = Buffer.from(outputs.get("kernel.wasm") as Uint8Array);
  const limitsAt = openLimits(binary, entry);
  const end = constantsEnd(binary);
  if (end > PAGE) throw new Error(`with ${entry}, the kernels' constants no longer fit in the first page`);
  return `// Its constants end at ${end}
import { type Layout, layoutsOf } from "../runtime/arena.ts";
import type { Binary } from "../runtime/loader.ts";
export interface Exports {\n${signatures.join("\n")}\n}
export const structs = ${describeStructs(program, [...sourcesOf(entry).values()].join())};
export const binary: Binary<Exports> = { limitsAt: ${limitsAt}, text: ${encode(binary)} };
`;
}

export async function compileKernels(): Promise<void> {
  mkdirSync(OUTPUT, { recursive: true });
  let base = CONSTANTS_STEP;
  for (const file of readdirSync(ENTRIES)) {
    const entry = join(ENTRIES, file);
    const flags = [
      ...PROFILING_FLAGS,
      // Neighbours that resemble each other compress better.
      "--runPasses",
      "reorder-functions-by-name",
      "--memoryBase",
      String(base),
    ];
    const inputs = [
      ...sourcesOf(entry).values(),
      ...flags,
      readFileSync("asconfig.json"),
      readFileSync("node_modules/assemblyscript/package.json"),
      readFileSync("scripts/compile-kernels.ts"),
    ];
    const stamp = `// Generated from ${entry}, ${createHash("sha1").update(inputs.join()).digest("hex")}\n`;
    const output = join(OUTPUT, `${file.split(".")[0]}.ts`);
    if (!existsSync(output) || !readFileSync(output, "utf8").startsWith(stamp))
      writeFileSync(output, stamp + (await compile(entry, flags)));
    const end = Number(/constants end at (\d+)/.exec(readFileSync(output, "utf8"))?.[1]);
    base = Math.max(base, CONSTANTS_STEP * Math.ceil(end / CONSTANTS_STEP));
  }
}
