// Runs in the world of a user's script. Turns its result into JSON of at most about `limit` characters.

/**
 * @this {unknown}
 * @param {number} limit
 */
export function show(limit) {
  "use strict";
  let room = limit;
  /** @type {object[]} */
  const path = [];
  const text = (/** @type {string} */ value) => {
    const kept = value.slice(0, Math.max(0, room)).toWellFormed();
    room -= kept.length + 4;
    return kept.length < value.length ? `${kept}… (${value.length - kept.length} more characters)` : kept;
  };
  /**
   * @param {Iterable<[string | number, () => unknown]>} pairs
   * @param {number} [total]
   * @returns {[string | number, unknown][]}
   */
  function entries(pairs, total) {
    /** @type {[string | number, unknown][]} */
    const shown = [];
    for (const [key, read] of pairs) {
      if (room <= 0) {
        shown.push(["…", total ? `… (${total - shown.length} more)` : "(more)"]);
        break;
      }
      let value;
      try {
        value = read();
      } catch (error) {
        value = `[${error}]`;
      }
      shown.push([typeof key === "string" ? text(key) : key, plain(value)]);
    }
    return shown;
  }
  /**
   * @param {Iterable<unknown>} items
   * @returns {Generator<[number, () => unknown]>}
   */
  function* indexed(items) {
    for (const item of items) yield [0, () => item];
  }
  /**
   * Its own, and those of the getters in which the platform's objects keep their state. The getters of a page's
   * classes may do anything, and so run only if there is nothing else to show.
   * @param {object} value
   */
  function keysOf(value) {
    const own = Object.keys(value);
    const keys = new Set(own);
    for (let owner = Object.getPrototypeOf(value); owner; owner = Object.getPrototypeOf(owner))
      for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
        if (get && key !== "__proto__" && (!own.length || String(get).endsWith("[native code] }"))) keys.add(key);
    return [...keys];
  }
  /**
   * @param {any} value Whatever the user's script made.
   * @returns {unknown}
   */
  function plain(value) {
    room -= 4;
    if (typeof value === "string") return text(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "bigint" || typeof value === "symbol") return String(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null) return value;
    if (path.includes(value)) return "[circular]";
    if (path.length > 40) return "[too deep]";
    if (value.window === value) return "[window]";
    // `instanceof` fails for what comes from another frame.
    const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
    const isNode = kind !== "Object" && typeof value.nodeType === "number";
    if (isNode && value.nodeType === Node.ELEMENT_NODE) {
      const names = ["id", "class", "name"].filter((name) => value.hasAttribute(name));
      const attributes = names.map((name) => ` ${name}='${value.getAttribute(name)}'`).join("");
      return text(
        `<${value.localName}${attributes}> ${value.textContent.trim().replace(/^(.{100}).+/su, "$1…")}`.trim(),
      );
    }
    if (isNode) return text(`${value.nodeName} ${value.nodeValue ?? ""}`.trim());
    if (value instanceof Error || /^(Error|DOMException|RegExp)$/.test(kind)) return text(String(value));
    if (/^(String|Number|Boolean|BigInt)$/.test(kind)) return plain(value.valueOf());
    path.push(value);
    try {
      if (typeof value.toJSON === "function") return plain(value.toJSON());
      if (kind.startsWith("CSSStyle") && "getPropertyValue" in value)
        return Object.fromEntries(entries([...value].map((name) => [name, () => value.getPropertyValue(name)])));
      if (Symbol.iterator in value) return entries(indexed(value), value.length ?? value.size).map(([, item]) => item);
      const keys = keysOf(value);
      if (!keys.length && !/^(Object|Storage|DOMStringMap)$/.test(kind)) return `[${kind}]`;
      return Object.fromEntries(entries(keys.map((key) => [key, () => value[key]])));
    } finally {
      path.pop();
    }
  }
  return JSON.stringify(plain(this));
}
