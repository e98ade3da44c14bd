"""The one class through which Python calls js/index.js."""

from .calls.editors import EditorCalls
from .calls.fields import FieldCalls
from .calls.lists import ListCalls
from .calls.pointer import PointerCalls
from .calls.reading import ReadingCalls
from .calls.waiting import WaitingCalls
from .calls.widgets import WidgetCalls
from .linker import linked

# Functions for a driver to call on the object that `source` gives.
CALL_ONE = "function (name, ...args) { return this[name](...args) }"
CALL_MANY = """async function (calls) {
  this.watchDocument();
  return JSON.stringify(await Promise.all(calls.map(([name, args]) => this[name](...args))));
}"""


def source() -> str:
    """An expression that installs the scripts, and gives the object that holds their entry points."""
    # Each lookup of a global asks Blink for an element of that name first, which adds up in a walk.
    return f"(({{ document, getComputedStyle, Node, Object }}) => {linked('index.js')})(window)"


class Scripts(EditorCalls, FieldCalls, ListCalls, PointerCalls, ReadingCalls, WaitingCalls, WidgetCalls):
    """The scripts of one document. Methods about an element ask about the node with this number; 0 is the root.

    A node that has left the page raises DocumentGone, unless the result may be None.
    A method that returns nothing to await sends its call and does not wait for it.
    """

    __slots__ = ()
