// An action from its start to its end, and whether the page is still busy with it.

import { action, endAction, noteCause, noteInput, startAction } from "./action.js";
import { isSpinner, startupStage } from "./busy.js";
import { changes, fieldValues, neighbourhood } from "./changes.js";
import { CHANNEL } from "./constants.js";
import { fieldState } from "./fields.js";
import { allAnimations, changeCount, flushMutations, touch } from "./mutations.js";
import { elementOf, idOf } from "./numbers.js";
import { endGuard } from "./press.js";
import { idle, nextFrame, pause } from "./tasks.js";
import { within } from "./tree.js";
import { isSecret } from "./values.js";
/** @import { Action } from "./action.js" */

/**
 * The field to read back, and whether to read the changes.
 * @typedef {{ field: number | null, changes: boolean }} Questions
 */

const INPUTS = ["pointerover", "pointerdown", "pointerup", "click", "keydown", "keyup", "input", "change", "drop"];
const TIMER_KINDS = ["once", "repeats", "answer", "hover"];
const LAYOUT =
  /opacity|transform|translate|scale|height|width|top|left|right|bottom|margin|visibility|display|grid|clip/i;

/**
 * Start of an action. Gives the subtree around its target, for a caller who has not read it yet.
 * @param {number} id
 */
export function beginAction(id) {
  flushMutations();
  endAction();
  const target = id ? elementOf(id) : null;
  const { invalid, listeners, downloads } = startAction({
    target,
    since: changeCount,
    text: "none",
    spans: [],
    shown: 0,
    downloads: [],
    invalid: new Set(),
    values: fieldValues(),
    animations: new Set(allAnimations()),
    listeners: new AbortController(),
  });
  for (const type of INPUTS) addEventListener(type, noteInput, { capture: true, signal: listeners.signal });
  performance.addEventListener(`${CHANNEL} cause`, noteCause, { signal: listeners.signal });
  addEventListener("invalid", (event) => invalid.add(/** @type {HTMLInputElement} */ (event.target)), {
    capture: true,
    signal: listeners.signal,
  });
  // DevTools hears of a link's download only once the server has answered.
  const noteDownload = (/** @type {NavigateEvent} */ event) => event.downloadRequest !== null && downloads.push(event);
  navigation.addEventListener("navigate", noteDownload, { signal: listeners.signal });
  // A popover opens without a mutation.
  addEventListener("beforetoggle", (event) => (touch(/** @type {Element} */ (event.target)).self = true), {
    capture: true,
    signal: listeners.signal,
  });
  return target ? idOf(neighbourhood(target)) : 0;
}

export function finishAction() {
  performance.dispatchEvent(new Event(`${CHANNEL} stop`));
  endAction();
  endGuard();
}

/**
 * How long the transitions that an action started, and that can show or hide things, still run.
 * @param {Animation[]} started
 * @param {Element | null} target
 */
function transitionTime(started, target) {
  const left = started.map((animation) => {
    const { playState, currentTime } = animation;
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (playState !== "running" || !effect?.target) return 0;
    // The target's own are ripples and the like, unless it was dragged and now glides into its place.
    const isOwn = target && within(effect.target, target) && getComputedStyle(effect.target).position !== "fixed";
    if (effect.pseudoElement || isOwn) return 0;
    const properties = effect
      .getKeyframes()
      .flatMap(Object.keys)
      .filter((name) => !/color/i.test(name));
    const time = Number(effect.getComputedTiming().endTime) - Number(currentTime);
    return time < 2000 && LAYOUT.test(properties.join()) ? time : 0;
  });
  return Math.max(0, ...left);
}

/**
 * It pales something or restores it, which neither shows nor hides it. Pages do that while they work.
 * @param {Animation} animation
 */
function isDimming({ effect }) {
  const frames = /** @type {KeyframeEffect | null} */ (effect)?.getKeyframes() ?? [];
  return frames.every(({ opacity, ...rest }) => Number(opacity) > 0 && !LAYOUT.test(Object.keys(rest).join()));
}

/**
 * What timers.js knows. It runs in the page's world, so its answer may be anything.
 */
function workInPage() {
  let answer = "";
  const listen = (/** @type {Event} */ event) => (answer = String(/** @type {CustomEvent<unknown>} */ (event).detail));
  performance.addEventListener(`${CHANNEL} answer`, listen);
  performance.dispatchEvent(new Event(`${CHANNEL} ask`));
  performance.removeEventListener(`${CHANNEL} answer`, listen);
  const [bodies, ...rest] = answer.split(";");
  const timers = rest
    .map((each) => each.split(",").map(Number))
    .filter((each) => each.length === 4 && each.every(Number.isFinite))
    .map(([delay, left, caused, kind]) => ({ delay, left, caused: caused > 0, kind: TIMER_KINDS[kind] ?? "once" }));
  return { timers, bodies: /^(read|streamed|unread)$/.test(bodies) ? bodies : "unknown" };
}

/**
 * What cannot be answered is left out.
 * @param {Questions} questions
 */
const answersTo = (questions) => ({
  field: (questions.field !== null && fieldState(questions.field)) || undefined,
  changes: (questions.changes && changes(true)) || undefined,
});

/**
 * `questions` are answered unless a transition runs.
 * @param {{ questions: Questions, awaitsFrame: boolean }} asking
 */
export async function activity({ questions, awaitsFrame }) {
  await idle();
  // Observers and scroll listeners run with the next frame, and a view transition makes its change after that.
  if (awaitsFrame && action && !action.shown && !action.edited) await nextFrame().then(idle);
  const update = document.activeViewTransition?.updateCallbackDone;
  if (update) await Promise.race([update, pause(200)]).then(idle, idle);
  if (!action) return {};
  const invalid = [...action.invalid]
    .filter((field) => !field.validity.valid)
    .map((field) => [idOf(field), isSecret(field) ? "" : field.validationMessage]);
  const { animations, target } = action;
  const started = allAnimations().filter((each) => !animations.has(each));
  const { dims = [], others = [] } = Object.groupBy(started, (each) => (isDimming(each) ? "dims" : "others"));
  const [dimming, transition] = [dims, others].map((each) => transitionTime(each, target));
  return {
    answers: transition ? {} : answersTo(questions),
    ...workInPage(),
    spans: action.spans.splice(0),
    text: action.text,
    edited: Boolean(action.edited),
    spinning: started.some(isSpinner),
    changes: action.shown,
    invalid,
    busy: Boolean(action.busy),
    transition,
    dimming,
    closing: window.closed,
    downloads: action.downloads
      .splice(0)
      .filter((each) => !each.defaultPrevented)
      .map((each) => [each.destination.url.slice(0, 2000), performance.now() - each.timeStamp]),
  };
}

/**
 * How far a new page has come, after `ms`.
 * @param {number} ms
 */
export async function startup(ms) {
  if (ms) await pause(ms).then(idle);
  return { ...startupStage(ms > 0), changes: changeCount };
}
