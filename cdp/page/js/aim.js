// Finding a point where the mouse really hits an element, and checking that it did.

const SAMPLES = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.1, 0.1],
  [0.9, 0.9],
  [0.9, 0.1],
  [0.1, 0.9],
];
const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const HEADINGS = "h1, h2, h3, h4, [role=heading]";
let guarded = null;

/** A combobox's input may lie under what shows the choice, or let the mouse through. Its box takes the press. */
function isInOwnBox(hit, input) {
  if (!is(input, "input[role=combobox]")) return false;
  const box = closest(parentOf(input), "[role=combobox]") ?? parentOf(input);
  const [own, other] = [box, hit].map((each) => each.getBoundingClientRect());
  const isInside = within(hit, box) && own.height < 100 && other.height <= own.height;
  return isInside && within(input, closest(hit, CONTROLS) ?? input) && getComputedStyle(box).pointerEvents !== "none";
}

/** Whether a press on `hit` reaches `element`, and not some other control inside it. */
function reaches(hit, element) {
  if (closest(hit, "label")?.control === element || isInOwnBox(hit, element)) return true;
  const isSeeThrough = () => !is(element, CONTROLS) && getComputedStyle(element).pointerEvents === "none";
  if (within(element, hit) && isSeeThrough()) return true;
  // A link whose ::after is stretched over its card takes the presses on the card's text.
  const isStretched = () =>
    is(hit, "a[href]") && within(element, hit.offsetParent) && getComputedStyle(hit, "::after").position === "absolute";
  if (!closest(element, CONTROLS) && isStretched()) return true;
  return within(hit, element) || (shadowOf(hit) && within(element, hit) && !is(element, CONTROLS));
}

/** Whether a press on `hit` goes to a control of its own inside the element, such as a card's delete icon. */
function landsOnPart(hit, element) {
  if (!within(element, closest(hit, CONTROLS) ?? element)) return true;
  const listens = (each) => listening.has(each) || each.hasAttribute("onclick");
  const isPart = (each) => !within(element, each) && listens(each) && textOf(each) !== textOf(element);
  return listens(element) && !is(element, CONTROLS) && lineage(hit).some(isPart);
}

/** The boxes that a click on the element can land in: its own, its content's, or its labels'. */
function boxesOf(element) {
  const sized = (boxes) => [...boxes].filter((box) => box.width > 1 && box.height > 1);
  if (tagOf(element) === "area") return imageOf(element) ? [areaBox(element)] : [];
  const own = element.checkVisibility({ visibilityProperty: true }) ? sized(element.getClientRects()) : [];
  const labels = labelElements(element);
  const others = [...(own.length ? [] : dom(element).children), ...labels].flatMap((each) =>
    sized(each.getClientRects()),
  );
  return [...own, ...others, ...(own.length ? [] : sized([boxOf(element)]))].slice(0, 6);
}

/** The point to use, or what is in the way. `offset` is a point in the element's box that the caller insists on. */
function findPoint(element, offset) {
  const viewport = viewportBox();
  const box = element.getBoundingClientRect();
  const points = offset
    ? [
        [
          box.left + offset.x * (offset.relative ? box.width : 1),
          box.top + offset.y * (offset.relative ? box.height : 1),
        ],
      ]
    : boxesOf(element)
        .filter((each) => overlaps(each, viewport))
        .map((each) => intersect(each, viewport))
        .flatMap(({ left, top, right, bottom }) =>
          SAMPLES.map(([x, y]) => [left + x * (right - left), top + y * (bottom - top)]),
        );
  let cover = null,
    fallback = null;
  for (const [x, y] of points) {
    const hit = elementAt(x, y);
    if (!hit) continue;
    if (!reaches(hit, element)) cover ??= hit;
    // A click on a card or a label must not land on some button or link inside it.
    else if (offset || !landsOnPart(hit, element)) return { x, y };
    else fallback ??= { x, y };
  }
  if (!fallback && cover && ignoresMouse(element)) return { problem: "inert" };
  return fallback ?? (cover ? coveredBy(cover, element) : { problem: "offscreen" });
}

/** Behind a modal much is made so, and there the modal is the better answer. */
const ignoresMouse = (element) =>
  (closest(element, "[inert]") || getComputedStyle(element).pointerEvents === "none") && !topDialog().element;

/** Names the whole banner, dialog or overlay that a covering element is part of. */
function coveredBy(cover, element) {
  const own = lineage(cover).filter((each) => !within(element, each));
  const isLayer = (each) => is(each, DIALOGS) || /fixed|sticky|absolute/.test(getComputedStyle(each).position);
  const dialog = topDialog();
  const layer = dialog.blocking && !within(element, dialog.element) ? dialog.element : (own.findLast(isLayer) ?? cover);
  const overlay = is(layer, DIALOGS) || getComputedStyle(layer).position === "fixed";
  return { problem: "covered", cover: idOf(layer), overlay };
}

/** Whether the element moves. It is watched for some frames only when there is a reason to think so. */
async function isMoving(element) {
  const now = performance.now();
  const animations = lineage(element)
    .flatMap((each) => each.getAnimations())
    .filter((each) => each.playState === "running");
  const finite = animations.filter((each) => each.effect.getComputedTiming().endTime < Infinity);
  const moves = (each) =>
    /transform|translate|scale|rotate|top|left|right|bottom|margin|height|width/.test(
      each.effect.getKeyframes().flatMap(Object.keys).join(),
    );
  if (!finite.some(moves) && now - lastScroll > 50 && !lineage(element).some((each) => now - restyled.get(each) < 50))
    return false;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await api.drawn();
  return place() !== before;
}

function scrollToOffset(element, offset) {
  const box = element.getBoundingClientRect();
  const [x, y] = [offset.x * (offset.relative ? box.width : 1), offset.y * (offset.relative ? box.height : 1)];
  scrollBy({ left: box.left + x - innerWidth / 2, top: box.top + y - innerHeight / 2, behavior: "instant" });
}

/** A press that ends an edit may bring up a complaint, which pushes the element from under the mouse or rebuilds it. */
function watchRelease(element, state) {
  const field = focused();
  if (!is(field, FIELDS) || field === element) return;
  const corner = () => String([element.getBoundingClientRect().left, element.getBoundingClientRect().top]);
  const [before, text] = [corner(), textOf(element)];
  const check = (event) => {
    const hit = event.composedPath()[0];
    if (focused() === field || reaches(hit, element)) return;
    const isTwin = (each) => text && tagOf(each) === tagOf(element) && textOf(each) === text;
    const slipped = dom(element).isConnected ? isVisible(element) && corner() !== before : lineage(hit, 4).some(isTwin);
    if (slipped) state.verdict = "slipped";
  };
  addEventListener("pointerup", check, { capture: true, once: true, signal: state.listeners.signal });
}

/** Watch the next press. If it lands elsewhere, because the page moved, the page never gets it. */
function guardPress(element) {
  guarded?.listeners.abort();
  const state = (guarded = { verdict: "unseen", listeners: new AbortController() });
  const check = (event) => {
    if (!event.isTrusted) return;
    if (state.verdict === "unseen") {
      const hit = elementAt(event.clientX, event.clientY);
      const isHit = reaches(event.composedPath()[0], element) || (hit && reaches(hit, element));
      state.verdict = isHit ? "hit" : "missed";
      if (isHit) watchRelease(element, state);
    }
    if (state.verdict !== "missed") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: state.listeners.signal });
  // Never leave a guard behind that would swallow a person's click.
  scheduler.postTask(() => state.listeners.abort(), { delay: 3000 });
}

Object.assign(api, {
  async aim(id, { offset, needsEnabled, reveal, guard, focus }) {
    const element = elementOf(id);
    if (!element) return { problem: "gone" };
    if (needsEnabled && isDisabled(element)) return { problem: "disabled" };
    if (!boxesOf(element).length || !(isVisible(element) || labelElements(element).length))
      return { problem: "hidden" };
    if (await isMoving(element)) return { problem: "moving" };
    let found = reveal ? {} : findPoint(element, offset);
    let scrolled = false;
    const anchor = element.getClientRects().length
      ? element
      : (labelElements(element)[0] ?? imageOf(element) ?? element);
    // The middle is clear of most sticky bars; the edges are for those that take half the screen.
    for (const block of ["center", "end", "start"]) {
      if ("x" in found || (found.cover && is(nodeOf(found.cover), ":modal, [aria-modal=true]"))) break;
      anchor.scrollIntoView({ block, inline: "center", behavior: "instant" });
      if (offset && findPoint(element, offset).problem === "offscreen") scrollToOffset(element, offset);
      scrolled = true;
      found = findPoint(element, offset);
    }
    if (action && scrolled) action.aimedAt = element;
    if (guard && "x" in found) guardPress(element);
    const overFrame = "x" in found && document.elementsFromPoint(found.x, found.y).some(isFrame);
    const focused = Boolean(focus) && "x" in found && (await focusForTyping(element, focus));
    return { ...found, scrolled, overFrame, focused };
  },

  /** What is at a point. With `id`, reports anything else there as a cover. */
  hit(x, y, id) {
    const hit = elementAt(x, y);
    if (!hit) return { problem: "offscreen" };
    if (id && hit !== nodeOf(id)) return coveredBy(hit, nodeOf(id));
    return { x, y, hit: idOf(closest(hit, CONTROLS) ?? hit), isFrame: isFrame(hit) };
  },

  /** Scroll only as far as it takes to show the element. True if that moved it. */
  reveal(id) {
    const before = String(api.box(id));
    elementOf(id)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return before !== String(api.box(id));
  },

  peek: (id) => findPoint(elementOf(id)),
  size: () => [innerWidth, innerHeight],
  screen: () => [innerWidth, innerHeight, devicePixelRatio],

  verdict() {
    guarded?.listeners.abort();
    return guarded?.verdict ?? "hit";
  },

  /** What a click on a row or card means: its most prominent link, else the thing itself. */
  mainLink(id) {
    const item = elementOf(id);
    const links = queryAll(item, "a[href], [role=link]").filter(isVisible);
    const sameAddress = Map.groupBy(links, (link) => link.getAttribute("href"));
    // A title is a heading, or is written largest, or leads where the picture does, or comes first.
    const ranks = links.map((link) => [
      Boolean(link.closest(HEADINGS) ?? link.querySelector(HEADINGS)),
      textOf(link)
        ? Math.max(...[link, ...link.children].map((each) => parseFloat(getComputedStyle(each).fontSize)))
        : 0,
      sameAddress.get(link.getAttribute("href")).length,
      /\p{L}{2}/u.test(textOf(link)),
    ]);
    const [best] = [...links.keys()].sort((a, b) => ranks[b].map((rank, at) => rank - ranks[a][at]).find(Boolean) ?? 0);
    return idOf(links[best] ?? item);
  },

  controlsIn: (id) => queryAll(elementOf(id), CONTROLS).filter(isVisible).map(idOf),

  box(id) {
    const box = elementOf(id)?.getBoundingClientRect();
    return box && [box.left, box.top, box.width, box.height];
  },

  /** A point given from the viewport's corner, scrolled to if it lies beyond the viewport. */
  bringIntoView({ x, y, relative }) {
    if (relative) return [Math.min(x * innerWidth, innerWidth - 1), Math.min(y * innerHeight, innerHeight - 1), false];
    const [left, top] = [scrollX, scrollY];
    const beyond = (at, size) => (at < 0 || at >= size ? at - size / 2 : 0);
    scrollBy({ left: beyond(x, innerWidth), top: beyond(y, innerHeight), behavior: "instant" });
    return [x - (scrollX - left), y - (scrollY - top), scrollX !== left || scrollY !== top];
  },

  domClick(id) {
    const element = elementOf(id);
    if (!element || isDisabled(element)) return false;
    noteInput();
    if (dom(element).click) dom(element).click();
    else element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
    return true;
  },
});
