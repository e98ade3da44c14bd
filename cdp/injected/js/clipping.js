// What the boxes around an element leave of it.

import { elementOf } from "./numbers.js";
import { pause } from "./tasks.js";
import { lineage } from "./tree.js";

/** @param {Element} element */
function mayClip(element) {
  const { overflow, clipPath, contain, contentVisibility } = getComputedStyle(element);
  return overflow !== "visible" || clipPath !== "none" || contain !== "none" || contentVisibility !== "visible";
}

/**
 * Its box without what is clipped or scrolled away, whether in the viewport or not. The browser works that out with
 * its next frame; null if it draws none, or if nothing around the element clips.
 * @param {number} id
 */
export async function unclippedBox(id) {
  const element = elementOf(id);
  if (!element || !lineage(element).slice(1).some(mayClip)) return null;
  /** @type {PromiseWithResolvers<IntersectionObserverEntry[]>} */
  const { promise, resolve } = Promise.withResolvers();
  const observer = new IntersectionObserver(resolve, { root: document, rootMargin: "10000000px" });
  observer.observe(element);
  const box = (await Promise.race([promise, pause(1000)]))?.[0].intersectionRect;
  observer.disconnect();
  return box ? [box.left, box.top, box.width, box.height] : null;
}
