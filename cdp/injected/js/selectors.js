// The kinds of element that several modules tell apart.

export const CONTROLS = `a[href], area[href], button, input, select, textarea, summary, [contenteditable=""],
  [contenteditable=true], [contenteditable=plaintext-only], [role=button], [role=link], [role=checkbox],
  [role=radio], [role=switch], [role=tab], [role=option], [role^=menuitem], [role=treeitem],
  [role=combobox], [role=textbox], [role=searchbox], [role=slider], [role=spinbutton]`;
export const FIELDS = `input:not([type=button], [type=submit], [type=reset], [type=image]), select, textarea,
  [contenteditable]:not([contenteditable=false]), [role=checkbox], [role=radio], [role=switch],
  [role=combobox], [role=listbox], [role=radiogroup], [role=textbox], [role=searchbox], [role=slider],
  [role=spinbutton]`;
export const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
export const SUGGESTIONS = `${OPTIONS}, [role=listbox], [aria-live]`; // What a field offers or announces, and does not hold.
export const LABELLED =
  "[aria-label], [aria-labelledby], [alt], [title], [placeholder], input, select, textarea, button[id], svg, svg :has(> title)";
export const ROWS = "tr, li, article, [role=row], [role=listitem]";
export const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], :popover-open";
export const UNDRAWN = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "defs"]);
export const INLINE = new Set("a abbr b bdi code em font i mark s slot small span strong sub sup u".split(" "));
export const BUTTON_INPUTS = new Set(["button", "submit", "reset"]);
