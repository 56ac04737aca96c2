/** Keeps the work in IndexedDB, writing only what has changed. */
import { type IDBPDatabase, openDB } from "idb";
import { NO_WORK, type Sentence, type Work } from "./work.ts";

/** Sentences are stored in groups by id. A group is quick to copy, and the page can draw between two. */
const GROUP = 64;
const STORES = ["fields", "groups"];
const FIELDS = Object.keys(NO_WORK).filter((name) => name !== "sentences") as (keyof Work)[];

function groupsOf(sentences: readonly Sentence[]): Map<number, Sentence[]> {
  const groups = new Map<number, Sentence[]>();
  for (const sentence of sentences) {
    const key = Math.floor(sentence.id / GROUP);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(sentence);
  }
  return groups;
}

/** Each write counts as a revision. A tab may write only on top of the revision that it last read or wrote. */
export class WorkStorage {
  readonly #name: string;
  #database: IDBPDatabase | undefined;
  #revision = 0;
  /** The work as of that revision. */
  kept: Work = NO_WORK;

  constructor(name: string) {
    this.#name = name;
  }

  async #open(): Promise<IDBPDatabase> {
    this.#database ??= await openDB(this.#name, 1, {
      upgrade(database) {
        for (const store of STORES) database.createObjectStore(store);
      },
      terminated: () => {
        this.#database = undefined;
      },
    });
    return this.#database;
  }

  /** Reads what another tab or an earlier visit wrote, and hands it to `accept`, which may turn it down. */
  async read(accept: (work: Work) => boolean): Promise<void> {
    const transaction = (await this.#open()).transaction(STORES);
    const [fields, groups] = STORES.map((store) => transaction.objectStore(store));
    const revision = (await fields.get("revision")) ?? 0;
    if (revision === this.#revision) return;
    const byId = new Map<number, Sentence>();
    for await (const { value } of groups) for (const sentence of value) byId.set(sentence.id, sentence);
    const order: Uint32Array = (await fields.get("order")) ?? [];
    const work = { ...NO_WORK, sentences: Array.from(order, (id) => byId.get(id) as Sentence) };
    for (const name of FIELDS) Object.assign(work, { [name]: (await fields.get(name)) ?? NO_WORK[name] });
    if (accept(work)) [this.#revision, this.kept] = [revision, work];
  }

  /** Writes all or nothing. It gives false, and writes nothing, if another tab has written meanwhile. */
  async write(work: Work): Promise<boolean> {
    const transaction = (await this.#open()).transaction(STORES, "readwrite");
    const [fields, groups] = STORES.map((store) => transaction.objectStore(store));
    const writeChanges = async (): Promise<boolean> => {
      if (((await fields.get("revision")) ?? 0) !== this.#revision) return false;
      for (const name of FIELDS) if (work[name] !== this.kept[name]) await fields.put(work[name], name);
      const [before, after] = [groupsOf(this.kept.sentences), groupsOf(work.sentences)];
      for (const key of before.keys()) if (!after.has(key)) await groups.delete(key);
      for (const [key, group] of after) {
        const old = before.get(key);
        const isSame = old?.length === group.length && old.every((sentence, at) => sentence === group[at]);
        if (!isSame) await groups.put(group, key);
      }
      await fields.put(new Uint32Array(work.sentences.map(({ id }) => id)), "order");
      await fields.put(this.#revision + 1, "revision");
      return true;
    };
    const writing = writeChanges().catch((error) => {
      // A failed request aborts the transaction by itself, but one that was never made does not.
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [isWritten] = await Promise.all([writing, transaction.done]);
    if (isWritten) [this.#revision, this.kept] = [this.#revision + 1, work];
    return isWritten;
  }
}
