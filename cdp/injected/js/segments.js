// A date or a time that is typed in parts. Their labels are in any language; their limits are not.

import { is } from "./dom.js";
import { elementOf, idOf } from "./numbers.js";
import { textOf } from "./text.js";
/** @import { Maybe } from "./dom.js" */

/** @typedef {Partial<Record<"year" | "month" | "day" | "hour" | "minute" | "second" | "period", Element>>} Segments */

/** @param {Element} part */
const limitOf = (part) => Number(part.getAttribute("aria-valuemax"));

/**
 * @param {Maybe<Element>} group
 * @returns {Segments | null}
 */
export function segmentsOf(group) {
  const all = group && is(group, "[role=group]") ? [...group.querySelectorAll("[role=spinbutton]:not(input)")] : [];
  const period = all.find((part) => /^([ap]\.? ?m\.?|aa)$/i.test(textOf(part)));
  const parts = all.filter((part) => part !== period);
  const [minute, second] = parts.filter((part) => limitOf(part) === 59);
  const hour = parts[parts.indexOf(minute) - 1];
  const dated = parts.filter((part) => ![hour, minute, second].includes(part)).sort((a, b) => limitOf(b) - limitOf(a));
  const [year, day, month] = dated;
  const isDate = dated.length === 3 && limitOf(month) === 12 && limitOf(day) < 32 && limitOf(year) > 2000;
  const isTime = hour && [11, 12, 23, 24].includes(limitOf(hour));
  if (!(isDate && (isTime || !minute)) && !(isTime && !dated.length)) return null;
  return { year, month, day, hour, minute, second, period };
}

/**
 * In ISO form, with the hour out of 24.
 * @param {Element} group
 */
export function segmentsValue(group) {
  const parts = segmentsOf(group);
  if (!parts) return undefined;
  const { year, month, day, hour, minute, second, period } = parts;
  const now = (/** @type {Element} */ part) => part.getAttribute("aria-valuenow") ?? "";
  const digits = (/** @type {Element} */ part) => {
    const isShifted = part === hour && period && now(part);
    const value = isShifted ? String((Number(now(part)) % 12) + (/^p/i.test(textOf(period)) ? 12 : 0)) : now(part);
    return value && value.padStart(2, "0");
  };
  const [date, time] = [
    [year, month, day],
    [hour, minute, second],
  ].map((each) => each.filter(Boolean).map(digits));
  return [date.join("-"), time.join(":")].filter(Boolean).join("T");
}

/** @param {number} id */
export function segments(id) {
  const parts = segmentsOf(elementOf(id));
  return (
    parts && Object.fromEntries(Object.entries(parts).flatMap(([name, part]) => (part ? [[name, idOf(part)]] : [])))
  );
}
