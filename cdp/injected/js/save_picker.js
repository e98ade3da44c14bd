// Runs in the page's own world. Stands in for the file that a person would pick in `showSaveFilePicker`.

/** @typedef {{ type?: string, data?: BlobPart, position?: number, size?: number }} WriteCommand */

/**
 * @param {Blob} start
 * @param {(content: Blob) => void} save Called when the page closes the stream.
 */
function writableFile(start, save) {
  let [content, at] = [start, 0];
  /** @param {number} size Zeros fill a gap. */
  const resized = (size) => new window.Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
  /** @param {WriteCommand} chunk */
  function write(chunk) {
    const isCommand = !(chunk instanceof window.Blob) && chunk.type;
    const { type, data = "", position = at, size = 0 } = isCommand ? chunk : { data: /** @type {Blob} */ (chunk) };
    const added = new window.Blob([data]);
    at = type === "truncate" ? Math.min(at, size) : position + added.size;
    if (type === "truncate") content = resized(size);
    else if (added.size) content = new window.Blob([resized(position), added, content.slice(at)]);
  }
  const stream = new WritableStream({ write, close: () => save(content) });
  /** @param {unknown} chunk */
  function send(chunk) {
    const writer = stream.getWriter();
    const written = writer.write(/** @type {WriteCommand} */ (chunk));
    writer.releaseLock();
    return written;
  }
  return window.Object.assign(stream, {
    write: send,
    seek: (/** @type {number} */ position) => send({ type: "seek", position }),
    truncate: (/** @type {number} */ size) => send({ type: "truncate", size }),
  });
}

/**
 * A handle whose file is downloaded each time that the page has written it.
 * @param {{ suggestedName?: string, types?: { accept?: Record<string, string | string[]> }[] }} [options]
 */
export async function downloadingHandle(options) {
  const [extension = ""] = window.Object.values(options?.types?.[0]?.accept ?? {}).flat();
  const name = options?.suggestedName || `download${extension}`;
  let saved = new window.Blob();
  /** @param {Blob} content */
  function download(content) {
    const link = /** @type {HTMLAnchorElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "a"));
    link.href = window.URL.createObjectURL((saved = content));
    link.download = name;
    link.click();
    window.URL.revokeObjectURL(link.href);
  }
  return {
    kind: "file",
    name,
    getFile: async () => new window.File([saved], name),
    queryPermission: async () => "granted",
    requestPermission: async () => "granted",
    createWritable: async ({ keepExistingData = false } = {}) =>
      writableFile(keepExistingData ? saved : new window.Blob(), download),
  };
}
