// The entry points of our isolated world. ../scripts.py has a method for each.

export { activity, beginAction, finishAction, startup } from "./activity.js";
export { aim, bringIntoView, controlsIn, domClick, mainLink, reveal } from "./aim.js";
export { elementBox, screenSize, viewportSize } from "./boxes.js";
export { calendarStep, datePattern } from "./calendars.js";
export { changes, changesShown, hasAdded } from "./changes.js";
export {
  activeChoice,
  choices,
  hasTag,
  notShown,
  optionsOf,
  scrollToChoice,
  selectOptions,
  valueText,
} from "./choices.js";
export { unclippedBox } from "./clipping.js";
export { nodeParts, partsOf, revealerOf, transferOf } from "./composites.js";
export { frameFacts, html } from "./content.js";
export { describe } from "./describe.js";
export { documentTitle, isLoading } from "./dom.js";
export { dropAccepted, dropPoint, hasLanded, isDraggable, nudge, startDrop } from "./drop.js";
export { endEdit, focusOn, leave, paste, pick, typingSecret, unlock } from "./editing.js";
export { phrasePoint, preload, selectCode, selectedText, selectPhrase, wholeText } from "./editors.js";
export { fieldState, fileCounts, submitters, takeFolders } from "./fields.js";
export { inkBoxes } from "./ink.js";
export { tooltip } from "./labels.js";
export { adoptKeyed, adoptListening } from "./listeners.js";
export { findLists, pagerControls, readList, readListLike, scrollList } from "./lists.js";
export { match } from "./match.js";
export { dialogs } from "./modal.js";
export { nextChange, watchDocument } from "./mutations.js";
export { scopesOf } from "./neighbours.js";
export { adopt, nodesOf } from "./numbers.js";
export { bareGround, isInside, isOnShow, popupOf, watchPopups } from "./popups.js";
export { pressVerdict } from "./press.js";
export { hitTest, peek } from "./reach.js";
export { frameToScroll, isScroller, scrollFrom, scrollPosition } from "./scroll.js";
export { segments } from "./segments.js";
export { adoptSheets, foreignSheets } from "./sheets.js";
export { enterVerdict, guardEnter, releaseEnter } from "./submit.js";
export { holdSubmits, isForTags, tagsOf } from "./tags.js";
export { drawn, tick } from "./tasks.js";
export { vitals } from "./vitals.js";
export { noteProbed, walk } from "./walk.js";
