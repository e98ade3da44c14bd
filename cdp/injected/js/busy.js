// A page's signs that it is working, in any language, and how far an app has started.

import { dom, hasFewer, is } from "./dom.js";
import { labelOf } from "./labels.js";
import { isHidden, textsOf } from "./text.js";
import { queryAll } from "./tree.js";
import { isVisible } from "./visibility.js";

export const TRAILS_OFF = /(\.\.\.|…)\s*$/;
const WORKING = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])";
const SIGNS = "img[alt], :is(svg, [role=img], [role=status])[aria-label]";
const SPARSE = 300; // Characters.

/** @param {Element} element */
export const looksBusy = (element) =>
  is(element, `:disabled, ${WORKING}`) ||
  (hasFewer(element, 5) && (TRAILS_OFF.test(dom(element).textContent) || Boolean(element.querySelector(WORKING))));

/**
 * A caret blinks for ever too, and does not turn.
 * @param {Animation} animation
 */
export function isSpinner(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  if (animation.playState !== "running" || effect?.getComputedTiming().endTime !== Infinity) return false;
  const turns = effect.getKeyframes().some((frame) => "rotate" in frame || /rotate/.test(String(frame.transform)));
  return turns && Boolean(effect.target?.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
}

/** A progress bar, a spinner, or a picture or a status whose label trails off. */
const showsWork = () =>
  document.getAnimations().some(isSpinner) ||
  queryAll(document.body, WORKING).some(isVisible) ||
  queryAll(document.body, SIGNS).some((each) => TRAILS_OFF.test(labelOf(each)) && isVisible(each));

/**
 * An app draws its frame first, and its content later.
 * @param {Element | null} main
 */
const isUnfilled = (main) =>
  main &&
  hasFewer(main, 20) &&
  !textsOf(main, 1).length &&
  !queryAll(main, "canvas, iframe, video, img, input, textarea, button").length &&
  isVisible(main);

/**
 * A page with no script file is drawn, whatever it shows. A bare one has a picture or a few words.
 * A full page may keep a spinner for ever, so that counts only if the page `wasStarting`.
 * @param {boolean} wasStarting
 * @param {Document} page
 */
export function startupStage(wasStarting, { body } = document) {
  const full = () => ({ stage: wasStarting && body && showsWork() ? "busy" : "drawn", isSparse: false });
  if (!body || !document.querySelector("script[src]")) return full();
  if (isUnfilled(body.querySelector("main, [role=main]")) && !showsWork()) return { stage: "bare", isSparse: true };
  if (!hasFewer(body, 400)) return full();
  const isSkipped = (/** @type {Element} */ each) => isHidden(each) || is(each, "a[href^='#']");
  const texts = textsOf(body, 60, isSkipped);
  const length = texts.join("").length;
  const has = (/** @type {string} */ selector) => queryAll(body, selector).some(isVisible);
  if (length > SPARSE) return full();
  const isBare = length <= 40 && !has("canvas, iframe, video, input, button, a[href]:not([href^='#'])");
  if (showsWork() || (isBare && texts.some((text) => TRAILS_OFF.test(text)))) return { stage: "busy", isSparse: true };
  return { stage: !isBare ? "drawn" : length || has("img, svg") ? "bare" : "blank", isSparse: true };
}
