"""The role that an element probably has. It shapes the page model; Chrome's own answer is what shows."""

from ..injected.constants import BUTTON_INPUTS, CONTROL_ROLES, DIALOG_ROLES, EDITABLE, FIELD_ROLES, TABLE_ROLES
from ..injected.records import Node

INPUT_ROLES = {
    **dict.fromkeys((*BUTTON_INPUTS, "image", "file"), "button"),
    "checkbox": "checkbox",
    "radio": "radio",
    "range": "slider",
    "number": "spinbutton",
    "search": "searchbox",
}
TAG_ROLES = {
    "a": "link",
    "area": "link",
    "button": "button",
    "summary": "button",
    "input": "textbox",
    "textarea": "textbox",
    "select": "combobox",
    "option": "option",
    "img": "image",
    "svg": "image",
    "canvas": "canvas",
    "video": "video",
    "audio": "audio",
    "progress": "progressbar",
    "meter": "meter",
    "iframe": "iframe",
    "frame": "iframe",
    "main": "main",
    "nav": "navigation",
    "aside": "complementary",
    "header": "banner",
    "footer": "contentinfo",
    "search": "search",
    "form": "form",
    "fieldset": "group",
    "dialog": "dialog",
    "table": "table",
    "thead": "rowgroup",
    "tbody": "rowgroup",
    "tfoot": "rowgroup",
    "tr": "row",
    "td": "cell",
    "th": "columnheader",
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
}

CONTROLS = frozenset({*CONTROL_ROLES, "clickable", "video", "audio"})
FIELDS = frozenset(FIELD_ROLES)
DIALOGS = frozenset(DIALOG_ROLES)
LANDMARKS = frozenset({"main", "navigation", "banner", "contentinfo", "complementary", "search", "form"})
SURROUNDINGS = LANDMARKS - {"main", "form", "search"}  # What a site puts around the content of each page.
TOGGLES = ("checkbox", "radio", "switch")
MENUS = frozenset({"navigation", "menu", "menubar", "tablist", "tree", "listbox", "toolbar", "radiogroup"})
GROUPS = DIALOGS | LANDMARKS | MENUS | {"alert", "tabpanel", "tooltip", "group", "region"}
TABLES = frozenset(TABLE_ROLES)
CELLS = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
GAUGES = frozenset({"progressbar", "meter"})


def likely_role(tag: str, role: str | None, input_type: str) -> str:
    if role and role not in ("none", "presentation"):
        return "image" if role == "img" else role
    native = INPUT_ROLES.get(input_type, "textbox") if tag == "input" else TAG_ROLES.get(tag, "")
    return "" if role and native not in CONTROLS | FIELDS | {"iframe"} else native


def role_of(node: Node) -> str:
    details = node.details
    if node.flags & EDITABLE:
        return "textbox"
    if node.tag == "a" and details.url is None and not details.role:
        return ""
    if node.tag == "label" and details.type not in ("", "for"):  # It stands in for a hidden control.
        return likely_role("input", None, details.type)
    return likely_role(node.tag, details.role, details.type)


def selector_for(role: str) -> str:
    """CSS for every element that could have the role."""
    if role in FIELDS or role in ("button", "listbox"):
        tags = ["input", "select", "textarea", "button", "summary", "[contenteditable]"]
    else:
        wanted = CELLS if role in CELLS else {role}
        tags = [tag for tag, usual in TAG_ROLES.items() if usual in wanted] or ["*"]
    return ", ".join([*tags, "[role]"])
