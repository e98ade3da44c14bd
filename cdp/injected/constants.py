"""What Python and the scripts must agree on. The linker offers these to the scripts as constants.js."""

import secrets

CHANNEL = secrets.token_hex(8)  # Names the events between timers.js and our own world. A page cannot guess it.

# Node.flags
BLOCK = 1
SPACED = 2  # Inline, but set apart from its neighbours.
IN_VIEW = 4
POINTER = 8
LISTENER = 16
SCROLLER = 32
MODAL = 64
FOCUSABLE = 128
EDITABLE = 256
TICKER = 512

# Node.tag, for what is no element
TEXT = "#text"
GAP = "#gap"  # Siblings that were counted and not read.

MAX_DEPTH = 100  # Deeper nesting is flattened.

APART = "\u2063"  # Stands in a page's text where two pieces are drawn apart with no space between them.
# What a search overlooks, besides case: curly quotes, and hints for line breaks.
AS_TYPED = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\xad": "", "\u200b": ""}

# An address with any other scheme is for another app.
BROWSER_SCHEMES: tuple[str, ...] = (
    "http",
    "https",
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "javascript",
    "view-source",
)
BROWSER_SCHEMES += (
    "chrome",
    "chrome-error",
    "chrome-extension",
    "chrome-search",
    "chrome-untrusted",
    "devtools",
    "edge",
)

BUTTON_INPUTS = ("button", "submit", "reset")  # Their value is their label.
LABEL_ATTRIBUTES = ("alt", "placeholder", "title")  # In this order, after all other labels.

OPTION_ROLES = ("option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem")
CONTROL_ROLES = ("button", "link", "tab", *OPTION_ROLES)
FIELD_ROLES = ("textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "slider", "spinbutton")
DIALOG_ROLES = ("dialog", "alertdialog")
TABLE_ROLES = ("table", "grid", "treegrid")
