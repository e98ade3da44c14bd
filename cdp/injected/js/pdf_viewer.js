// Runs in the own world of Chrome's PDF viewer, which holds the file. Asking the server again may not give the same.

/**
 * @typedef {{ dataToSave: ArrayBuffer, totalFileSize: number }} Block
 * @typedef {{ getSaveDataBlock(kind: string, offset: number, size: number): Promise<Block> }} Plugin
 * @typedef {Element & { loadState_?: string, showPasswordDialog_?: boolean, pluginController_?: Plugin }} Viewer
 */

/**
 * The file, "loading", or why there is none.
 * @param {number} limit
 */
export async function viewedFile(limit) {
  /** @type {Viewer | null} */
  const viewer = document.querySelector("pdf-viewer");
  const plugin = viewer?.pluginController_;
  if (viewer?.showPasswordDialog_) return "locked";
  if (viewer?.loadState_ === "failed") return "damaged";
  if (viewer?.loadState_ !== "success") return "loading";
  if (!plugin?.getSaveDataBlock) return "unavailable";
  const { dataToSave: first, totalFileSize: total } = await plugin.getSaveDataBlock("ORIGINAL", 0, 0);
  if (total > limit) return "too large";
  const blocks = [first];
  // The plugin crashes if it is asked for more than its own block size, or than is left.
  for (let at = first.byteLength; at && at < total; at += first.byteLength)
    blocks.push((await plugin.getSaveDataBlock("ORIGINAL", at, Math.min(first.byteLength, total - at))).dataToSave);
  return new Blob(blocks);
}
