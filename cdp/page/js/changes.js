// Which subtrees changed since they were last read, and whether the page is still changing.

const SMALL = 400; // A subtree with fewer elements is read again whole, which also catches pure CSS effects.
const MANY = 50;
const INPUTS = ["pointerup", "click", "keydown", "input", "change", "drop"];
const BUSY = /(\.\.\.|…)\s*$|\b(loading|please wait)\b/i;
const LAYOUT =
  /opacity|transform|translate|scale|height|width|top|left|right|bottom|margin|visibility|display|grid|clip/i;

const observer = new MutationObserver(noteMutations);
const watched = new WeakSet();
const shadowRoots = new Set();
const pulses = new WeakMap(); // How often, and when, an element changed.
const restyled = new WeakMap();
const waiters = new Set();
let touched = new Map(); // Element -> whether it changed itself, and the children that came and went.
let lastRoot = null; // `document.open` replaces it, and no element is touched by that.
let offered = null; // The root and the hosts of the latest `changes`.
let changeCount = 0;
let lastScroll = -Infinity;
let lastEdited = null; // By an action.
let action = null;

function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  if (root !== document) shadowRoots.add(new WeakRef(root));
  else addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

function noteScroll({ target }) {
  lastScroll = performance.now();
  const isOurs = action?.aimedAt && (target === document || within(action.aimedAt, target));
  if (action?.hadInput && !isOurs) action.scrolled = true;
}

function watchedRoots() {
  for (const ref of shadowRoots) if (!ref.deref()) shadowRoots.delete(ref);
  return [...shadowRoots].map((ref) => ref.deref()).filter((root) => root?.isConnected);
}

const allAnimations = () => [document, ...watchedRoots()].flatMap((root) => root.getAnimations());

function touch(element) {
  if (touched.size > 2000) touched = new Map([[rootElement(), { self: true, added: [], removed: [], rebuilt: true }]]);
  if (!touched.has(element)) touched.set(element, { self: false, added: [], removed: [], rebuilt: false });
  return Object.assign(touched.get(element), { read: false });
}

function noteMutations(records) {
  const elements = new Set();
  let shows = false;
  for (const { type, target, attributeName, addedNodes, removedNodes } of records) {
    const element = isElement(target) ? target : (target.host ?? parentOf(target) ?? rootElement());
    if (!element || document.head?.contains(element)) continue;
    elements.add(element);
    const change = touch(element);
    // A button that marks itself as pressed or open has yet to show its effect.
    const isMark = element === action?.target ? /^(class|style|aria-expanded|data-.*)$/ : /^data-/;
    shows ||= !isMark.test(attributeName) && !isTicker(element);
    if (attributeName === "style") restyled.set(element, performance.now());
    if (type !== "childList") change.self = true;
    else if (
      (change.rebuilt ||= change.added.length + addedNodes.length + change.removed.length + removedNodes.length > MANY)
    )
      continue;
    change.added.push(...addedNodes);
    change.removed.push(...removedNodes);
  }
  for (const element of elements) {
    notePulse(element);
    if (isTicker(element)) continue;
    changeCount++;
    if (action) action.busy ||= looksBusy(element);
  }
  if (action && shows) action.shown++;
  for (const wake of waiters) wake();
}

const looksBusy = (element) =>
  is(element, ":disabled, [aria-busy=true]") || (hasFewer(element, 5) && BUSY.test(dom(element).textContent));

function notePulse(element) {
  const now = performance.now();
  const pulse = pulses.get(element);
  // What changes along with our input is its effect, unless it was about to change anyway.
  if (action?.inInput && !(pulse?.idle > 1 && now - pulse.at < 250)) return pulses.delete(element);
  const fresh = !pulse || now - pulse.at > 5000 ? { idle: 0, acting: 0 } : pulse;
  // One change in each of several actions is their effect, and no sign of a ticker.
  if (action && fresh.during !== action) Object.assign(fresh, { acting: 0, during: action });
  fresh[action ? "acting" : "idle"]++;
  pulses.set(element, Object.assign(fresh, { at: now }));
}

/** An element that keeps changing with nobody's help. */
function isTicker(element) {
  const pulse = pulses.get(element);
  if (!pulse) return false;
  const isClock = hasFewer(element, 5) && /\d:\d\d/.test(dom(element).textContent);
  return pulse.idle + isClock > 1 || ((pulse.idle || isClock) && pulse.acting > 1);
}

function forgetChanges() {
  noteMutations(observer.takeRecords());
  touched = new Map();
  lastRoot = rootElement();
}

/** The largest small subtree around a node. */
function neighbourhood(node) {
  const line = lineage(node);
  const big = line.findIndex((each) => isElement(each) && !hasFewer(each, SMALL));
  return big < 0 ? line.at(-1) : line[Math.max(0, big - 1)];
}

function noteInput(event) {
  const current = action;
  if (!current) return;
  if (event?.type === "input") [current.edited, lastEdited] = [true, focused()];
  current.inInput = current.hadInput = true;
  tick().then(() => (current.inInput = false));
}

/** What the fields hold. A script changes that without a mutation. */
function fieldValues() {
  const fields = Array.prototype.slice.call(
    document.querySelectorAll("input:not([type=hidden]), select, textarea"),
    0,
    500,
  );
  return fields.map((field) => [field, heldBy(field)]);
}

const isSuggestion = (element) => closest(element, SUGGESTIONS);
const heldBy = (field) => field.checked || field.value;

const fragmentElement = () => (location.hash ? document.querySelector(":target") : null);

/** What CSS alone may show or hide for an action: the fragment's element, and the siblings of a hidden checkbox. */
function steeredBy(target) {
  const control = closest(target, "label")?.control ?? target;
  const fragments = [action.fragment, fragmentElement()];
  return [isHiddenToggle(control) && parentOf(control), ...(fragments[0] === fragments[1] ? [] : fragments)].filter(
    Boolean,
  );
}

/** The page of an app that has loaded its scripts and drawn nothing yet, or only that it is loading. */
function isShell({ body } = document) {
  if (!body || !hasFewer(body, 60) || !document.querySelector("script[src]")) return false;
  if (queryAll(body, "canvas, iframe, video, input, button").some(isVisible)) return false;
  const isSkipped = (each) => isHidden(each) || is(each, "a[href^='#']");
  return textsOf(body, 5, isSkipped).every((text) => BUSY.test(text));
}

function endAction() {
  secretFields.endTyping();
  action?.listeners.abort();
  action = null;
}

/** How long the transitions that the action started, and that can show or hide things, still run. */
function transitionTime() {
  const left = allAnimations().map((animation) => {
    const { effect, playState, currentTime } = animation;
    if (action.animations.has(animation) || playState !== "running" || !effect?.target) return 0;
    // The target's own are ripples and the like, unless it was dragged and now glides into its place.
    const isOwn =
      action.target && within(effect.target, action.target) && getComputedStyle(effect.target).position !== "fixed";
    if (effect.pseudoElement || isOwn) return 0;
    const properties = effect
      .getKeyframes()
      .flatMap(Object.keys)
      .filter((name) => !/color/i.test(name));
    const time = effect.getComputedTiming().endTime - currentTime;
    return time < 2000 && LAYOUT.test(properties.join()) ? time : 0;
  });
  return Math.max(0, ...left);
}

/** What ../timers.js knows. It runs in the page's world, so its answer may be anything. */
function pendingTimers(channel) {
  let answer = "";
  const listen = (event) => (answer = String(event.detail));
  performance.addEventListener(`${channel} answer`, listen);
  performance.dispatchEvent(new Event(`${channel} ask`));
  performance.removeEventListener(`${channel} answer`, listen);
  const timers = answer.split(";").map((each) => each.split(",").map(Number));
  return timers
    .filter((each) => each.length === 4 && each.every(Number.isFinite))
    .map(([delay, left, caused, isAnswer]) => ({ delay, left, caused: caused > 0, isAnswer: isAnswer > 0 }));
}

/** The subtrees to read again, each with whether its children were replaced wholesale, and the nodes that left. */
function changedParts() {
  noteMutations(observer.takeRecords());
  const roots = new Map();
  const removed = lastRoot && lastRoot !== rootElement() ? [idOf(lastRoot)] : [];
  const mark = (node, rebuilt = false) => roots.set(node, rebuilt || Boolean(roots.get(node)));
  if (action && rootElement() && hasFewer(document, SMALL)) mark(rootElement());
  if (dom(action?.target)?.isConnected && hasFewer(action.target, SMALL)) mark(neighbourhood(action.target));
  for (const [field, held] of action?.values ?? []) if (heldBy(field) !== held) touch(field).self = true;
  for (const element of action ? steeredBy(action.target) : []) touch(element).self = true;
  for (const [element, change] of touched) {
    if (!dom(element).isConnected) continue;
    const moved = change.added.some((node) => change.removed.includes(node) && dom(node).isConnected);
    if (hasFewer(element, SMALL)) mark(neighbourhood(element), true);
    else if (change.self || change.rebuilt || moved) mark(element, change.rebuilt);
    else {
      for (const node of change.added) if (dom(node).isConnected) mark(node, true);
      removed.push(...change.removed.map((node) => numbers.get(node)).filter(Boolean));
    }
  }
  return { roots, removed };
}

Object.assign(api, {
  /** Not on installing, which may happen while the parser still adds thousands of nodes. */
  watch: () => watch(document),

  /** Start of an action. Gives the subtree around its target, for a caller who has not read it yet. */
  begin(id) {
    noteMutations(observer.takeRecords());
    endAction();
    const target = id ? elementOf(id) : null;
    action = {
      target,
      since: changeCount,
      fragment: fragmentElement(),
      shown: 0,
      downloads: [],
      invalid: new Set(),
      values: fieldValues(),
      animations: new Set(allAnimations()),
      listeners: new AbortController(),
      keyUp: Promise.withResolvers(),
    };
    for (const type of INPUTS) addEventListener(type, noteInput, { capture: true, signal: action.listeners.signal });
    const { invalid, keyUp, listeners } = action;
    addEventListener("keyup", keyUp.resolve, { capture: true, signal: listeners.signal });
    addEventListener("invalid", (event) => invalid.add(event.target), { capture: true, signal: listeners.signal });
    // DevTools hears of a link's download only once the server has answered.
    const noteDownload = (event) => event.downloadRequest !== null && action.downloads.push(event);
    navigation.addEventListener("navigate", noteDownload, { signal: listeners.signal });
    // A popover opens without a mutation.
    addEventListener("beforetoggle", (event) => (touch(event.target).self = true), {
      capture: true,
      signal: listeners.signal,
    });
    return target ? idOf(neighbourhood(target)) : 0;
  },

  /** Whether the action has put these words on the page, as a field for tags does with what it takes. */
  hasAdded: (words) =>
    [...touched.values()].some(({ added }) =>
      added.some(
        (node) =>
          dom(node).isConnected && !isSuggestion(node) && textsOf(node, 200, isSuggestion).join("").includes(words),
      ),
    ),

  end(channel) {
    performance.dispatchEvent(new Event(`${channel} stop`));
    endAction();
    guarded?.listeners.abort();
  },

  /**
   * `questions` are other entry points with their arguments. They are answered unless a transition runs.
   * With `afterKey`, it first waits for a key to come up, and tells nothing if none does.
   */
  async activity(channel, { questions, afterKey, awaitsFrame }) {
    if (afterKey && !(await Promise.race([action?.keyUp.promise, pause(20)]))) return {};
    await idle();
    // Observers and scroll listeners run with the next frame, and a view transition makes its change after that.
    if (awaitsFrame && action && !action.shown && !action.edited) await nextFrame().then(idle);
    const update = document.activeViewTransition?.updateCallbackDone;
    if (update) await Promise.race([update, pause(200)]).then(idle, idle);
    if (!action) return {};
    const invalid = [...action.invalid]
      .filter((field) => !field.validity.valid)
      .map((field) => [idOf(field), isSecret(field) ? "" : field.validationMessage]);
    const transition = transitionTime();
    const answers = transition ? [] : Object.entries(questions).map(([name, args]) => [name, api[name](...args)]);
    return {
      answers: Object.fromEntries(answers.filter(([, answer]) => answer)),
      timers: pendingTimers(channel),
      changes: action.shown,
      invalid,
      busy: Boolean(action.busy),
      transition,
      closing: window.closed,
      downloads: action.downloads
        .splice(0)
        .filter((each) => !each.defaultPrevented)
        .map((each) => [each.destination.url.slice(0, 2000), performance.now() - each.timeStamp]),
    };
  },

  /** Reads again what changed, and what is around the action's target. With `ifSmall`, only if that is quick. */
  changes(ifSmall) {
    const { roots, removed } = changedParts();
    const outermost = [...roots.keys()].filter(
      (root) =>
        !lineage(root)
          .slice(1)
          .some((each) => roots.has(each)),
    );
    const isSmall = (root) => !isElement(root) || hasFewer(root, SMALL);
    if (ifSmall && (outermost.length > 3 || !outermost.every(isSmall))) return null;
    outermost.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    const walk = outermost.length ? new Walk({}) : null;
    const patches = outermost.map((root) => ({
      id: idOf(root),
      parent: numbers.get(parentOf(root)) ?? 0,
      nodes: walk.read(root),
      rebuilt: [...roots].some(
        ([each, rebuilt]) =>
          rebuilt && !hasFewer(isElement(each) ? each : dom(root).parentNode, SMALL) && within(each, root),
      ),
    }));
    const restyled = Boolean(action) && changeCount > action.since;
    const grew = [...touched.values()].some((change) => change.rebuilt || change.added.some(isElement));
    for (const change of touched.values()) change.read = true;
    offered = { root: rootElement(), hosts: walk?.hosts ?? [] };
    const scrolled = Boolean(action?.scrolled);
    return { patches, removed, hosts: offered.hosts, grew, restyled, scrolled, title: document.title };
  },

  /** The latest `changes` has been shown. Until then, the next one repeats it. */
  changesShown() {
    noteMutations(observer.takeRecords());
    for (const [element, change] of touched) if (change.read) touched.delete(element);
    lastRoot = offered.root;
    noteProbed(offered.hosts);
  },

  async appStarted(ms) {
    for (const end = performance.now() + ms; isShell() && performance.now() < end;) await api.nextChange(100);
  },

  /** Resolves at the next mutation or after `ms`. Gives the count of changes so far, tickers aside. */
  async nextChange(ms) {
    const { promise, resolve } = Promise.withResolvers();
    waiters.add(resolve);
    await Promise.race([promise, pause(ms)]);
    waiters.delete(resolve);
    const finite = (each) => each.playState === "running" && each.effect?.getComputedTiming().endTime < Infinity;
    return allAnimations().some(finite) ? ++changeCount : changeCount;
  },
});
