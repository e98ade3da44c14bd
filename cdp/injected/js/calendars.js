// Finding a day in a calendar of any make: its cells count from 1, and its heading names the month.

import { wordsOf } from "./composites.js";
import { dom, is, isTag, known } from "./dom.js";
import { labelsOf } from "./labels.js";
import { looksClickable } from "./listeners.js";
import { elementOf, idOf } from "./numbers.js";
import { popupFor } from "./popups.js";
import { folded, textOf, textsOf } from "./text.js";
import { closest, lineage, queryAll } from "./tree.js";
import { isDisabled, valueOf } from "./values.js";
import { isVisible } from "./visibility.js";

const TURNS = { back: /prev|back|left|[<‹«←◀]/i, on: /next|forward|right|[>›»→▶]/i };
const BY_YEAR = /year|super|double|[«»]|<<|>>/i;

/**
 * The cells of each whole month on show.
 * @param {Element} calendar
 */
function monthsIn(calendar) {
  const isNumber = (/** @type {Element} */ each) => /^\d\d?$/.test(textOf(each));
  const cells = queryAll(calendar, "*").filter(
    (each) => isNumber(each) && ![...each.children].some(isNumber) && !isTag(each, "option") && isVisible(each),
  );
  /** @type {Element[][]} */
  const runs = [[]];
  for (const cell of cells) {
    const day = Number(textOf(cell));
    if (day === known(runs.at(-1)).length + 1) known(runs.at(-1)).push(cell);
    else if (day === 1) runs.push([cell]); // Any other is a week's number, or a day of another month.
  }
  return runs.filter((run) => run.length >= 28);
}

/**
 * Counted from year 0. NaN if the text names none.
 * @param {string} text
 * @param {string} lang
 */
function monthNamed(text, lang) {
  const numeric = /\b(\d{4}) ?[-/.年년] ?(\d\d?)(?!\d)/.exec(text);
  if (numeric) return Number(numeric[1]) * 12 + Number(numeric[2]) - 1;
  const languages = [/^[a-z]{2,3}(-[a-z]{2})?$/i.test(lang) ? lang : "en", navigator.language, "en"];
  const names = languages.flatMap((each) =>
    /** @type {const} */ (["long", "short"]).flatMap((month) =>
      Array.from({ length: 12 }, (_, at) => new Date(2000, at, 15).toLocaleString(each, { month }).replace(".", "")),
    ),
  );
  const month = folded(text)
    .match(/\p{L}+/gu)
    ?.map((word) => names.map(folded).indexOf(word))
    .find((at) => at >= 0);
  return Number(/\b\d{4}\b/.exec(text)?.[0]) * 12 + (known(month) % 12);
}

/**
 * From the labels of a day, or else from the nearest heading.
 * @param {Element} day
 * @param {Element} calendar
 */
function monthOf(day, calendar) {
  const lang = closest(day, "[lang]")?.getAttribute("lang") ?? "";
  const line = lineage(day).slice(0, lineage(day).indexOf(calendar) + 1);
  const isSkipped = (/** @type {Element} */ each) => !isVisible(each) || isTag(each, "select");
  const heading = (/** @type {Element} */ box) =>
    [...queryAll(box, "select, input").filter(isVisible).map(valueOf), ...textsOf(box, 100, isSkipped)].join(" ");
  const labels = line
    .slice(0, 3)
    .flatMap(labelsOf)
    .filter((label) => label.match(/\b\d{4}\b/g)?.length === 1);
  return [...labels, ...line.map(heading)].map((text) => monthNamed(text, lang)).find((month) => !isNaN(month)) ?? NaN;
}

/**
 * What to click next on the way to a day. See CalendarStep in ../calls/widgets.py.
 * @param {number} id
 * @param {number[]} date
 */
export function calendarStep(id, date) {
  const [year, month, day] = date;
  const field = elementOf(id);
  const calendar = field && (popupFor(field) ?? field);
  const months = calendar ? monthsIn(calendar) : [];
  const shown = months.length ? monthOf(months[0][14], known(calendar)) : NaN;
  if (!calendar || isNaN(shown)) return null;
  const distance = year * 12 + month - 1 - shown;
  const cell = months[distance]?.[day - 1];
  if (cell) {
    const isOff = (/** @type {Element} */ each) => /(?<![a-z-]:)disabled(?!:)/i.test(each.getAttribute("class") ?? "");
    return { kind: isDisabled(cell) || lineage(cell, 2).some(isOff) ? "disabled" : "day", id: idOf(cell), shown };
  }
  const hasYear = (/** @type {Element} */ each) =>
    queryAll(each, "option").some((option) => textOf(option) === String(year));
  const years = queryAll(calendar, "select").find((each) => isVisible(each) && hasYear(each));
  if (years && valueOf(years) !== String(year)) return { kind: "year", id: idOf(years), shown };
  const turns = queryAll(calendar, "*").filter(
    (each) =>
      dom(each).childElementCount < 4 &&
      !/\d/.test(textOf(each)) &&
      looksClickable(each) &&
      !is(each, "svg *, select, option") &&
      isVisible(each) &&
      (distance < 0 ? TURNS.back : TURNS.on).test(wordsOf(each)) &&
      !(distance < 0 ? /next/i : /prev/i).test(wordsOf(each)),
  );
  const turn = turns.find((each) => BY_YEAR.test(wordsOf(each)) === Math.abs(distance) > 11);
  const button = turn ?? turns.find((each) => !BY_YEAR.test(wordsOf(each)));
  return button && !isDisabled(button) ? { kind: "turn", id: idOf(button), shown } : { kind: "disabled", id: 0, shown };
}

/**
 * How a text field says that it wants dates written, such as `DD.MM.YYYY`.
 * @param {number} id
 */
export function datePattern(id) {
  const hints = elementOf(id) ? labelsOf(known(elementOf(id))).join(" ") : "";
  return /\b(?:dd?|mm?|yyyy)([-/.])(?:dd?|mm?)\1(?:dd?|mm?|yyyy)\b/i.exec(hints)?.[0].toUpperCase() ?? "";
}
