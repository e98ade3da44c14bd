// Turns of the page's event loop.

/**
 * Remembers a function's answers until the page's scripts can run again.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function perTask(compute) {
  /** @type {Map<K, V> | null} */
  let answers = null;
  return (key) => {
    if (!answers) {
      answers = new Map();
      queueMicrotask(() => (answers = null));
    }
    return answers.getOrInsertComputed(key, compute);
  };
}

/** A turn of the event loop. Timers would be clamped, and a hidden page draws no frames. */
export const tick = () => scheduler.postTask(() => {});

/** @param {number} delay */
export const pause = (delay) => scheduler.postTask(() => {}, { delay });

/** When the page has no task left to run, or soon if it always has one. */
export const idle = () => Promise.race([scheduler.postTask(() => {}, { priority: "background" }), pause(10)]);

export const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(50)]);

export const drawn = async () => void (await nextFrame(), await nextFrame());
