// The text that a code editor or a terminal holds, reached as a person would: select, then copy.
// The events are our own, so the browser does nothing for them and the clipboard stays as it is.

import { dom, isTag } from "./dom.js";
import { drawnPart, isDrawnWhole } from "./surfaces.js";
/** @import { Surface } from "./surfaces.js" */

/** @typedef {[key: string, keyCode: number, modifiers?: KeyboardEventInit]} Stroke */

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** @type {Record<"left" | "up" | "right" | "down" | "pageUp" | "pageDown" | "start" | "end" | "all", Stroke>} */
const STROKES = {
  left: ["ArrowLeft", 37],
  up: ["ArrowUp", 38],
  right: ["ArrowRight", 39],
  down: ["ArrowDown", 40],
  pageUp: ["PageUp", 33],
  pageDown: ["PageDown", 34],
  start: IS_APPLE ? ["ArrowUp", 38, { metaKey: true }] : ["Home", 36, { ctrlKey: true }],
  end: IS_APPLE ? ["ArrowDown", 40, { metaKey: true }] : ["End", 35, { ctrlKey: true }],
  all: ["a", 65, IS_APPLE ? { metaKey: true } : { ctrlKey: true }],
};
const TRAVELLING = { bubbles: true, cancelable: true, composed: true };

/** @type {(text: string, a: number, b: number) => number} */
const linesBetween = (text, a, b) => text.slice(Math.min(a, b), Math.max(a, b)).split("\n").length - 1;

/** The keys that move the caret, from coarse to fine, each with the least distance that it is used for. */
const STRIDES = /** @type {const} */ ([
  { forth: "pageDown", back: "pageUp", least: 40, distance: linesBetween },
  { forth: "down", back: "up", least: 1, distance: linesBetween },
  { forth: "right", back: "left", least: 1, distance: (/** @type {string} */ _, a = 0, b = 0) => Math.abs(a - b) },
]);

/**
 * What the page would put on the clipboard. Null if it leaves copying to the browser, and has nothing for that.
 * @param {HTMLElement} input
 */
export function copyFrom(input) {
  const clipboardData = new DataTransfer();
  const isHandled = !input.dispatchEvent(new ClipboardEvent("copy", { clipboardData, ...TRAVELLING }));
  if (isHandled || clipboardData.types.length) return clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
  return isTag(input, "textarea") ? input.value.slice(input.selectionStart, input.selectionEnd) : null;
}

/** A code editor that has the focus. It is steered with keys that move the caret, since no keymap edits with those. */
export class CodeModel {
  /**
   * @param {Surface} surface
   * @param {number} [ms] How long its caret may be steered.
   */
  constructor(surface, ms = 1000) {
    this.deadline = performance.now() + ms;
    this.surface = surface;
    this.input = surface.input;
    // Behind a hidden input, it has only the lines around the caret.
    this.context = surface.box === surface.input ? surface.input.editContext : null;
  }

  /**
   * True if the editor knew the key.
   * @param {keyof typeof STROKES} name
   * @param {boolean} [shiftKey]
   */
  press(name, shiftKey = false) {
    const [key, keyCode, modifiers] = STROKES[name];
    const init = { key, code: key === "a" ? "KeyA" : key, keyCode, which: keyCode, shiftKey, ...modifiers };
    const isHandled = !this.input.dispatchEvent(new KeyboardEvent("keydown", { ...init, ...TRAVELLING }));
    this.input.dispatchEvent(new KeyboardEvent("keyup", { ...init, ...TRAVELLING }));
    return isHandled;
  }

  /** With nothing selected, most editors give the caret's line. */
  copy() {
    return copyFrom(this.input);
  }

  /** With all selected. Null if the editor draws text and copies none. */
  copyAll() {
    return this.copy() || (/\S/.test(drawnPart(this.surface)) ? null : "");
  }

  selectAll() {
    const isSelected = (this.press("start") && this.press("end", true)) || this.press("all");
    if (!isSelected) this.context?.updateSelection(0, this.context.text.length);
    return isSelected;
  }

  selectEnd() {
    const isMoved = this.press("end");
    if (!isMoved) this.context?.updateSelection(this.context.text.length, this.context.text.length);
    return isMoved || Boolean(this.context);
  }

  /**
   * All of the text, or null if the editor does not give it. The selection is put back as far as keys can do that.
   * @returns {string | null}
   */
  read() {
    if (isDrawnWhole(this.surface)) return drawnPart(this.surface);
    const selected = this.copy();
    if (!this.press("start", true)) return this.readBySelectingAll();
    const head = this.copy();
    this.press("end", true);
    const tail = this.copy();
    if (selected === null || head === null || tail === null) {
      this.press("left");
      return this.context?.text ?? null;
    }
    // The anchor of the selection has not moved. A side of one line may be no selection, but the line that was copied.
    if ([head, tail].every((side) => side.slice(0, -1).includes("\n"))) {
      this.press("left");
      this.reselect(head + tail, head.length, selected);
      return head + tail;
    }
    this.selectAll();
    const all = this.copyAll();
    if (all === null) {
      this.press("right");
      return null;
    }
    const text = all === "\n" ? "" : all; // An empty editor's only line.
    const anchor = head + tail === text ? head.length : tail === text && head !== text ? 0 : text.length;
    this.moveTo(text, anchor);
    this.reselect(text, anchor, selected);
    return text;
  }

  readBySelectingAll() {
    if (this.context) return this.context.text;
    if (!this.press("all")) return null;
    const text = this.copyAll();
    this.press("right");
    return text;
  }

  /**
   * Select again what was copied before the caret moved, unless that was just its line.
   * @param {string} text
   * @param {number} anchor
   * @param {string} selected
   */
  reselect(text, anchor, selected) {
    if (!selected || selected === this.copy()) return;
    if (text.startsWith(selected, anchor)) this.extend(text, anchor, anchor + selected.length);
    else if (text.endsWith(selected, anchor)) this.select(text, anchor - selected.length, anchor);
  }

  /**
   * False if the caret cannot get there, as in a fold.
   * @param {string} text All that the editor holds.
   * @param {number} from
   * @param {number} to
   */
  select(text, from, to) {
    if (this.context && !this.press("start")) {
      this.context.updateSelection(from, to);
      return true;
    }
    return this.moveTo(text, from) && this.extend(text, from, to);
  }

  /**
   * From the nearer end of the text.
   * @param {string} text
   * @param {number} offset
   */
  moveTo(text, offset) {
    const isNearStart = 2 * offset < text.length;
    const anchor = isNearStart ? 0 : text.length;
    if (!this.press(isNearStart ? "start" : "end")) return false;
    if (offset === anchor) return true;
    const hasArrived = this.extend(text, anchor, offset);
    this.press(isNearStart ? "right" : "left");
    return hasArrived;
  }

  /**
   * Extend the selection from the caret. A key's step depends on wrapping, folds and tabs, so a copy tells where it led.
   * @param {string} text
   * @param {number} anchor
   * @param {number} goal
   */
  extend(text, anchor, goal) {
    let at = anchor;
    for (const { forth, back, distance, least } of STRIDES) {
      // One press shows how far the key leads. Then half of the rest is covered at a time.
      for (let stride = Infinity, left = distance(text, at, goal); left >= least;) {
        const presses = Math.max(1, Math.floor(left / Math.max(stride, 1) / 2));
        for (let done = 0; done < presses && performance.now() < this.deadline; done++)
          this.press(goal > at ? forth : back, true);
        const from = at;
        at = anchor + Math.sign(goal - anchor) * (this.copy()?.length ?? 0);
        const now = distance(text, at, goal);
        stride = distance(text, from, at) / presses;
        if (from === at || now > left || (now < stride && least > 1) || (now === left && stride)) break;
        left = now;
      }
    }
    return at === goal && this.copy() === text.slice(Math.min(anchor, goal), Math.max(anchor, goal));
  }
}

/**
 * A terminal's screen, or null. One that is painted on a canvas gives it when the mouse is dragged over it.
 * @param {Surface} surface
 */
export function screenOf(surface) {
  const { box, input } = surface;
  const drawn = drawnPart(surface);
  // With another cursor, the mouse belongs to the program that runs in it.
  if (drawn || getComputedStyle(box).cursor !== "text") return drawn || null;
  const { left, top, right, bottom } = box.getBoundingClientRect();
  /** @type {(type: string, clientX: number, clientY: number) => void} */
  const send = (type, clientX, clientY) => {
    const buttons = Number(type !== "mouseup");
    dom(box).dispatchEvent(new MouseEvent(type, { clientX, clientY, buttons, detail: 1, view: window, ...TRAVELLING }));
  };
  // Some pages copy whatever is selected.
  const listeners = new AbortController();
  const hold = (/** @type {Event} */ event) =>
    event.isTrusted && (event.preventDefault(), event.stopImmediatePropagation());
  addEventListener("copy", hold, { capture: true, signal: listeners.signal });
  send("mousedown", left + 1, top + 1);
  send("mousemove", right - 1, bottom - 1);
  const text = copyFrom(input);
  for (const type of ["mousemove", "mouseup"]) send(type, left + 1, top + 1);
  listeners.abort();
  return text?.replace(/[ \xa0]+$/gm, "").trimEnd() || null;
}
