"""What Python and the scripts must agree on. The linker offers these to the scripts as constants.js."""

import secrets

from .. import text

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
PREFORMATTED = 1024  # A text whose line breaks and indentation are drawn.
TRANSPARENT = 2048  # Its opacity is 0, until it is hovered or scrolled to.

# Node.tag, for what is no element
TEXT = "#text"
GAP = "#gap"  # Siblings that were counted and not read.

MAX_DEPTH = 100  # Deeper nesting is flattened.

STRUCK = "~~"  # Stands on both sides of a text that is struck out.
APART = "\u2063"  # Stands in a page's text where two pieces are drawn apart with no space between them.
AS_TYPED = text.AS_TYPED
# In the markup for reading, these blanks stand for what a converter would drop or escape.
STAND_INS = {" ": "\u2800", "\t": "\u3164", STRUCK: "\uffa0"}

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

CODE_EDITOR, TERMINAL = "code editor", "terminal"  # Among the states of such a field.

BUTTON_INPUTS = ("button", "submit", "reset")  # Their value is their label.
LABEL_ATTRIBUTES = ("alt", "placeholder", "title")  # In this order, after all other labels.

OPTION_ROLES = ("option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem")
CONTROL_ROLES = ("button", "link", "tab", *OPTION_ROLES)
FIELD_ROLES = ("textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "slider", "spinbutton")
DIALOG_ROLES = ("dialog", "alertdialog")
TABLE_ROLES = ("table", "grid", "treegrid")
