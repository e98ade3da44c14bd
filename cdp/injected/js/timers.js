// Runs in the page's own world for the length of one action, the only place where timers show.
// Reports the timers that the page set meanwhile, whether the action's input led to each, the answers of
// workers and databases that it still waits for, and what it does with the bodies that it fetches.
// Our isolated world talks to it through events.

import { CHANNEL } from "./constants.js";

export function watchTimers() {
  const ANSWER_MS = 300;
  const [ONCE, REPEATS, ANSWER, HOVER] = [0, 1, 2, 3];
  /** @type {Map<string | EventTarget, { delay: number, caused: boolean, due: number, kind: number }>} */
  const pending = new Map();
  /** @type {Set<string>} */
  const fired = new Set();
  /** @type {(() => void)[]} */
  const restores = [];
  let inCausedTask = false;
  let stopped = false;
  let answersDue = 0;
  let bodiesRead = 0; // At this moment.
  let hasStreamed = false;
  let followsBodies = false; // The page may have locked or replaced Response.

  const isCaused = () =>
    inCausedTask ||
    window.event instanceof UIEvent ||
    /^(input|change|submit|paste|message)$/.test(window.event?.type ?? "");

  /** @param {() => void} callback */
  function nextTask(callback) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (port1.close(), callback());
    port2.postMessage(0);
  }

  /** What a callback awaits runs after it returns, still in this task. */
  function noteCausedTask() {
    if (stopped) return;
    inCausedTask = true;
    performance.dispatchEvent(new Event(`${CHANNEL} cause`));
    nextTask(() => (inCausedTask = false));
  }

  /**
   * @param {Record<string, any>} owner The page may have put anything there.
   * @param {string} name
   * @param {(call: Function, args: unknown[], self: unknown) => unknown} apply
   */
  function wrap(owner, name, apply) {
    const original = owner[name];
    const proxy = new Proxy(original, {
      apply: (call, self, args) => (stopped ? Reflect.apply(call, self, args) : apply(call.bind(self), args, self)),
    });
    owner[name] = proxy;
    restores.push(() => owner[name] === proxy && (owner[name] = original));
  }

  /**
   * A call that is answered by an event, on what it returns or else on its object.
   * @param {object} owner
   * @param {string} name
   * @param {string[]} types
   */
  function follow(owner, name, types) {
    wrap(owner, name, (call, args, self) => {
      const result = call(...args);
      const source = result ?? self;
      const isPoll = window.event?.target === source && !inCausedTask;
      if (!isCaused() || isPoll || !(source instanceof EventTarget)) return result;
      // One allowance for a whole conversation, which may never end.
      if (!answersDue || window.event instanceof UIEvent) answersDue = performance.now() + ANSWER_MS;
      pending.set(source, { delay: ANSWER_MS, caused: true, due: answersDue, kind: ANSWER });
      const end = () => pending.delete(source) && noteCausedTask();
      for (const type of types) source.addEventListener(type, end, { capture: true, once: true });
      return result;
    });
  }

  /**
   * @param {string} setName
   * @param {string} clearName
   * @param {string} family Timers of one family share their numbers.
   * @param {boolean} repeats
   */
  function track(setName, clearName, family, repeats) {
    wrap(window, setName, (set, [callback, ...rest]) => {
      const delay = Number(rest[0]) || 0;
      // RxJS debounces with an interval, which it clears at the first beat.
      const isDebounce = repeats && delay > 50 && /^(input|change|keydown|keyup)$/.test(window.event?.type ?? "");
      const caused = isCaused();
      if (typeof callback !== "function" || (repeats && delay > 50 && !caused)) return set(callback, ...rest);
      const signature = `${delay} ${callback}`;
      const note = (/** @type {string} */ name, /** @type {number} */ kind) =>
        pending.set(name, { delay: repeats && delay <= 50 ? 0 : delay, caused, due: performance.now() + delay, kind });
      /** @type {string} */
      const key =
        family +
        set(
          /**
           * @this {unknown}
           * @param {unknown[]} args
           */
          function (...args) {
            if (!repeats || isDebounce) pending.delete(key);
            else if (delay > 50 && pending.has(key)) note(key, REPEATS);
            fired.add(signature);
            if (caused) noteCausedTask();
            return callback.apply(this, args);
          },
          ...rest,
        );
      // A slow timer that sets itself again is a countdown or a poll; one that input sets again is a debounce.
      // A quick interval counts as the steps of an animation.
      const isAgain = delay > 50 && !(window.event instanceof UIEvent) && fired.has(signature);
      const isHover = !repeats && /^(mouse|pointer)(enter|over)$/.test(window.event?.type ?? "");
      if (caused || !isAgain) note(key, isAgain ? REPEATS : isHover ? HOVER : ONCE);
      return Number(key.slice(family.length));
    });
    wrap(window, clearName, (clear, args) => (pending.delete(family + args[0]), clear(...args)));
  }

  function followBodies() {
    const { prototype } = Response;
    for (const name of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"])
      wrap(prototype, name, (read) => (bodiesRead++, read().finally(() => bodiesRead--)));
    const original = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, "body"));
    const get = new Proxy(/** @type {() => unknown} */ (original.get), {
      apply: (call, self) => ((hasStreamed = true), call.call(self)),
    });
    Object.defineProperty(prototype, "body", { get });
    restores.push(() => Object.defineProperty(prototype, "body", original));
    followsBodies = true;
  }

  function report() {
    const now = performance.now();
    const timers = [...pending.values()]
      .filter(({ due, kind }) => kind !== ANSWER || due > now)
      .map(({ delay, caused, due, kind }) => [delay, due - now, caused, kind].map(Number));
    const bodies = !followsBodies ? "" : bodiesRead ? "read" : hasStreamed ? "streamed" : "unread";
    performance.dispatchEvent(new CustomEvent(`${CHANNEL} answer`, { detail: [bodies, ...timers].join(";") }));
  }

  function stop() {
    stopped = true;
    restores.forEach((restore) => restore());
    clearTimeout(failsafe);
    performance.removeEventListener(`${CHANNEL} ask`, report);
    performance.removeEventListener(`${CHANNEL} stop`, stop);
  }

  // On `performance`, since `document.open` drops the listeners of the window.
  performance.addEventListener(`${CHANNEL} ask`, report);
  performance.addEventListener(`${CHANNEL} stop`, stop);
  const failsafe = setTimeout(stop, 15000); // In case we never come back.
  track("setTimeout", "clearTimeout", "timer", false);
  track("setInterval", "clearInterval", "timer", true);
  track("requestAnimationFrame", "cancelAnimationFrame", "frame", false);
  follow(Worker.prototype, "postMessage", ["message", "error"]);
  follow(IDBDatabase.prototype, "transaction", ["complete", "abort"]);
  followBodies();
}
