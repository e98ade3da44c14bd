// An origin's local storage and IndexedDB, to and from the form of a storage-state file.

/**
 * @typedef {{ keyPath?: string, keyPathArray?: string[] }} Keyed
 * @typedef {{ key?: any, keyEncoded?: any, value?: any, valueEncoded?: any }} SavedRecord
 * @typedef {Keyed & { name: string, multiEntry: boolean, unique: boolean }} SavedIndex
 * @typedef {Keyed & { name: string, autoIncrement: boolean, records: SavedRecord[], indexes: SavedIndex[] }} SavedStore
 * @typedef {{ name: string, version: number, stores: SavedStore[] }} SavedDatabase
 */

const DATABASE_MS = 10_000;
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** A value that the form cannot hold. The message is its type. */
class Unsupported extends Error {}

/** @param {ArrayBufferView} view */
const toBase64 = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength).toBase64();

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.fromBase64(text).buffer;

/**
 * Whether JSON holds the value as it is.
 * @param {any} value
 * @param {Set<object>} seen
 * @returns {boolean}
 */
function isPlain(value, seen = new Set()) {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (typeof value !== "object" || seen.has(value)) return false;
  seen.add(value);
  return (isList(value) || isRecord(value)) && Object.values(value).every((each) => isPlain(each, seen));
}

/** @param {object} value */
function isList(value) {
  return Array.isArray(value) && Object.keys(value).length === value.length;
}

/** @param {object} value */
function isRecord(value) {
  return Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * @param {any} value
 * @param {Map<object, number>} seen Containers, numbered from 1 in the order of their first appearance.
 * @returns {unknown}
 */
function encode(value, seen = new Map()) {
  if (Object.is(value, -0)) return { v: "-0" };
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value === "bigint") return { bi: String(value) };
  if (value === null || typeof value !== "object") return { v: String(value) };
  if (value instanceof Date && value.toJSON()) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  for (const [k, type] of Object.entries(TYPED_ARRAYS)) {
    if (value instanceof type) return { ta: { b: toBase64(value), k } };
  }
  if (seen.has(value)) return { ref: seen.get(value) };
  const id = seen.size + 1;
  seen.set(value, id);
  /** @param {unknown} part */
  const inner = (part) => encode(part, seen);
  if (isList(value)) return { a: value.map(inner), id };
  if (isRecord(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
  if (value instanceof Map) return { m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  throw new Unsupported(Array.isArray(value) ? "sparse Array" : value.constructor.name);
}

/**
 * @param {any} form
 * @param {Map<number, unknown>} seen
 * @returns {any}
 */
function decode(form, seen = new Map()) {
  if (form === null || typeof form !== "object") return form;
  // Newer releases of Playwright write a container as [tag, ...parts]. They all read the spelling that we write.
  if (Array.isArray(form)) return decodeContainer(form[0], form.slice(1), seen.size + 1, seen);
  const tag = ["a", "o", "m", "s"].find((each) => each in form);
  if (tag) {
    const parts = "as".includes(tag) ? form[tag] : form[tag].flatMap((/** @type {any} */ pair) => [pair.k, pair.v]);
    return decodeContainer(tag, parts, form.id, seen);
  }
  if ("ref" in form) return seen.get(form.ref);
  if ("v" in form) return form.v === "undefined" ? undefined : form.v === "null" ? null : Number(form.v);
  if ("bi" in form) return BigInt(form.bi);
  if ("d" in form) return new Date(form.d);
  if ("r" in form) return new RegExp(form.r.p, form.r.f);
  if ("e" in form) return Object.assign(new Error(form.e.m), { name: form.e.n, stack: form.e.s });
  if ("ab" in form) return fromBase64(form.ab.b);
  if ("ta" in form)
    return new TYPED_ARRAYS[/** @type {keyof typeof TYPED_ARRAYS} */ (form.ta.k)](fromBase64(form.ta.b));
  throw new Error("a value has an unknown encoding");
}

/**
 * @param {string} tag
 * @param {unknown[]} parts
 * @param {number} id
 * @param {Map<number, unknown>} seen
 */
function decodeContainer(tag, parts, id, seen) {
  const container = { a: [], o: {}, m: new Map(), s: new Set() }[tag];
  if (!container) throw new Error("a value has an unknown encoding");
  seen.set(id, container);
  const values = parts.map((each) => decode(each, seen)).values();
  for (const first of values) {
    if (Array.isArray(container)) container.push(first);
    else if (container instanceof Set) container.add(first);
    else if (container instanceof Map) container.set(first, values.next().value);
    // An assignment would take the key __proto__ for the prototype.
    else Object.defineProperty(container, first, { value: values.next().value, enumerable: true, configurable: true });
  }
  return container;
}

/**
 * @param {"key" | "value"} name
 * @param {unknown} value
 * @returns {SavedRecord}
 */
function field(name, value) {
  return isPlain(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) };
}

/**
 * @param {IDBObjectStore | IDBIndex} source
 * @returns {Keyed}
 */
function keyed({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/**
 * Runs `work` in one transaction over a whole database: all of it takes effect, or none. A page can hold a database
 * for ever, and a request to open one cannot be withdrawn, so one that is granted too late does nothing.
 * @param {string} name
 * @param {number | undefined} version To write at. Without it, the database is only read.
 * @param {(database: IDBDatabase, stores: IDBObjectStore[], mode: string, fail: (why: unknown) => void) => void} work
 * @returns {Promise<void>}
 */
function transact(name, version, work) {
  return new Promise((resolve, reject) => {
    /** @type {IDBTransaction | null} */
    let transaction = null;
    let failed = false;
    /** @param {unknown} reason */
    const fail = (reason) => {
      failed = true;
      try {
        transaction?.abort();
      } catch {
        return; // It has ended, and its own event tells how.
      }
      reject(reason);
    };
    const timer = setTimeout(() => fail(new Error("an open page keeps it busy, or it is too large")), DATABASE_MS);
    const request = indexedDB.open(name, version);
    /** @param {IDBTransaction | null} started */
    const run = (started) => {
      const database = request.result;
      transaction = started;
      if (failed) return fail(null);
      started?.addEventListener("complete", () => resolve(clearTimeout(timer)));
      started?.addEventListener("abort", () => reject(started.error));
      try {
        const stores = started ? Array.from(database.objectStoreNames, (each) => started.objectStore(each)) : [];
        work(database, stores, started?.mode ?? "readonly", fail);
      } catch (error) {
        return fail(error);
      }
      if (!started) resolve(clearTimeout(timer));
    };
    request.onblocked = () => fail(new Error("an open page holds an older version; close the site's tabs"));
    request.onerror = () => {
      const isNewer = request.error?.name === "VersionError";
      reject(isNewer ? new Error(`the session has a newer version than ${version}`) : request.error);
    };
    request.onupgradeneeded = () => {
      if (!version) fail(new Error("it was deleted meanwhile"));
      run(request.transaction);
    };
    request.onsuccess = () => {
      const database = request.result;
      const names = [...database.objectStoreNames];
      if (!transaction) run(names.length ? database.transaction(names, version ? "readwrite" : "readonly") : null);
      database.close();
    };
  });
}

/**
 * @param {string} name
 * @param {number} limit In characters of JSON.
 * @returns {Promise<{ database: SavedDatabase, skipped: Record<string, number> }>} Skipped records are counted by type.
 */
async function saveDatabase(name, limit) {
  /** @type {SavedDatabase} */
  const saved = { name, version: 1, stores: [] };
  /** @type {Record<string, number>} */
  const skipped = {};
  let size = 0;
  await transact(name, undefined, (database, stores, _mode, fail) => {
    saved.version = database.version;
    for (const store of stores) {
      const indexes = Array.from(store.indexNames, (each) => store.index(each)).map((index) => ({
        name: index.name,
        ...keyed(index),
        multiEntry: index.multiEntry,
        unique: index.unique,
      }));
      /** @type {SavedRecord[]} */
      const records = [];
      saved.stores.push({ name: store.name, autoIncrement: store.autoIncrement, ...keyed(store), records, indexes });
      const request = store.openCursor();
      request.onsuccess = () => {
        const cursor = request.result;
        if (!cursor) return;
        try {
          const record = { ...(store.keyPath === null && field("key", cursor.key)), ...field("value", cursor.value) };
          size += JSON.stringify(record).length;
          records.push(record);
        } catch (error) {
          if (!(error instanceof Unsupported)) return fail(error);
          skipped[error.message] = (skipped[error.message] ?? 0) + 1;
        }
        if (size > limit) fail(new Error(`it has over ${limit / 1e6} MB`));
        else cursor.continue();
      };
    }
  });
  return { database: saved, skipped };
}

/**
 * Adds the records to the database, which is created or upgraded if need be.
 * @param {SavedDatabase} saved
 */
function loadDatabase(saved) {
  return transact(saved.name, saved.version, (database, stores, mode) => {
    const mayChange = mode === "versionchange";
    for (const { name, autoIncrement, records, indexes, ...keys } of saved.stores) {
      const keyPath = keys.keyPathArray ?? keys.keyPath ?? null;
      let store = stores.find((each) => each.name === name);
      if (!store && mayChange) store = database.createObjectStore(name, { keyPath, autoIncrement });
      if (!store || JSON.stringify(store.keyPath) !== JSON.stringify(keyPath)) {
        throw new Error("its stores or keys differ from those in the session");
      }
      for (const index of indexes) {
        if (mayChange && !store.indexNames.contains(index.name)) {
          store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
        }
      }
      for (const record of records) {
        const value = "value" in record ? record.value : decode(record.valueEncoded);
        store.put(value, record.key ?? decode(record.keyEncoded));
      }
    }
  });
}

/** What the origin has, apart from the content of its databases. */
async function survey() {
  const names = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "").sort();
  /** @type {StorageEstimate & { usageDetails?: Record<string, number> } | undefined} */
  const estimate = await navigator.storage?.estimate();
  return {
    items: names.map((name) => ({ name, value: localStorage.getItem(name) })),
    databases: (await indexedDB.databases()).map((each) => each.name),
    usage: estimate?.usageDetails ?? {},
  };
}

/** @param {{ name: string, value: string }[]} items */
function loadItems(items) {
  for (const { name, value } of items) localStorage.setItem(name, value);
}

/**
 * The entry point. Both directions are JSON text, which keeps the halves of surrogate pairs that CDP would replace.
 * @param {string} origin
 * @param {"survey" | "saveDatabase" | "loadDatabase" | "loadItems"} name
 * @param {string} parameters
 */
export async function runTask(origin, name, parameters) {
  try {
    if (location.origin !== origin) throw new Error("Chrome opens no page there");
    /** @type {Function} */
    const task = { survey, saveDatabase, loadDatabase, loadItems }[name];
    return JSON.stringify({ result: await task(...JSON.parse(parameters)) });
  } catch (error) {
    return JSON.stringify({ error: error instanceof Error ? error.message || error.name : "it was aborted" });
  }
}
