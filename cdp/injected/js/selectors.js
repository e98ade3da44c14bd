// The kinds of element that several modules tell apart.

import { CONTROL_ROLES, DIALOG_ROLES, FIELD_ROLES, OPTION_ROLES, TABLE_ROLES } from "./constants.js";

/** @param {string[]} roles */
const withRole = (roles) => roles.map((role) => `[role=${role}]`).join(", ");

export const CONTROLS = `a[href], area[href], button, input, select, textarea, summary, [contenteditable=""],
  [contenteditable=true], [contenteditable=plaintext-only], ${withRole([...CONTROL_ROLES, ...FIELD_ROLES])}`;
export const FIELDS = `input:not([type=button], [type=submit], [type=reset], [type=image]), select, textarea,
  [contenteditable]:not([contenteditable=false]), ${withRole([...FIELD_ROLES, "listbox", "radiogroup"])}`;
export const TOGGLES = "input:is([type=checkbox], [type=radio])";
export const OPTIONS = withRole(OPTION_ROLES);
export const SUGGESTIONS = `${OPTIONS}, [role=listbox], [aria-live]`; // What a field offers or announces, and does not hold.
export const LABELLED =
  "[aria-label], [aria-labelledby], [alt], [title], [placeholder], input, select, textarea, button[id], svg, svg :has(> title)";
export const GRIDS = withRole(TABLE_ROLES);
export const ROWS = "tr, li, article, [role=row], [role=listitem]";
export const DIALOGS = `dialog[open], ${withRole(DIALOG_ROLES)}, [aria-modal=true], :popover-open`;
export const MODALS = ":modal, [aria-modal=true]";
export const UNDRAWN = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "defs"]);
export const INLINE = new Set("a abbr b bdi code em font i mark s slot small span strong sub sup u".split(" "));
