// Runs in the page's own world for the length of one action, the only place where timers show.
// Reports the timers that the page set meanwhile, and whether the action's input led to each.
// Our isolated world talks to it through events that are named after `channel`, which the page cannot guess.
(channel) => {
  const pending = new Map();
  const fired = new Set();
  const restores = [];
  let inCausedTimer = false;
  let stopped = false;

  const isCaused = () =>
    inCausedTimer ||
    window.event instanceof UIEvent ||
    /^(input|change|submit|paste|message)$/.test(window.event?.type);

  function nextTask(callback) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (port1.close(), callback());
    port2.postMessage(0);
  }

  function wrap(name, apply) {
    const original = window[name];
    const proxy = new Proxy(original, {
      apply: (call, _, args) => (stopped ? Reflect.apply(call, window, args) : apply(call, args)),
    });
    window[name] = proxy;
    restores.push(() => window[name] === proxy && (window[name] = original));
  }

  function track(setName, clearName, family, repeats) {
    wrap(setName, (set, [callback, ...rest]) => {
      const delay = Number(rest[0]) || 0;
      if (typeof callback !== "function" || (repeats && delay > 50)) return set.call(window, callback, ...rest);
      const caused = isCaused();
      const signature = `${delay} ${callback}`;
      const key =
        family +
        set.call(
          window,
          function (...args) {
            if (!repeats) pending.delete(key);
            fired.add(signature);
            // What the callback awaits runs after it returns, still in this task.
            if (caused && !stopped) ((inCausedTimer = true), nextTask(() => (inCausedTimer = false)));
            return callback.apply(this, args);
          },
          ...rest,
        );
      // A slow timer that sets itself again is a clock or a poll; one that input sets again is a debounce.
      // A quick interval counts as the steps of an animation, awaited only while the page changes.
      if (delay <= 50 || window.event instanceof UIEvent || !fired.has(signature))
        pending.set(key, { delay: repeats ? 0 : delay, caused, due: performance.now() + delay });
      return Number(key.slice(family.length));
    });
    wrap(clearName, (clear, args) => (pending.delete(family + args[0]), clear.apply(window, args)));
  }

  function report() {
    const now = performance.now();
    const timers = [...pending.values()].map(({ delay, caused, due }) => [delay, due - now, Number(caused)]);
    performance.dispatchEvent(new CustomEvent(`${channel} answer`, { detail: timers.join(";") }));
  }

  function stop() {
    stopped = true;
    restores.forEach((restore) => restore());
    clearTimeout(failsafe);
    performance.removeEventListener(`${channel} ask`, report);
    performance.removeEventListener(`${channel} stop`, stop);
  }

  // On `performance`, since `document.open` drops the listeners of the window.
  performance.addEventListener(`${channel} ask`, report);
  performance.addEventListener(`${channel} stop`, stop);
  const failsafe = setTimeout(stop, 15000); // In case we never come back.
  track("setTimeout", "clearTimeout", "timer", false);
  track("setInterval", "clearInterval", "timer", true);
  track("requestAnimationFrame", "cancelAnimationFrame", "frame", false);
};
