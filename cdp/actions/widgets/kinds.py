"""Which widget works a field."""

from ...injected.records import State
from .code import CodeEditor
from .combobox import Combobox, EditorCombobox
from .keyed import KeyTarget, Terminal
from .listbox import Listbox
from .menus import Menu
from .openers import Opener, ReadonlyField
from .pickers import DateSegments, Picker
from .select import Select
from .sliders import Slider
from .text import Editor, TextField
from .toggles import Toggle
from .transfer import Transfer
from .widget import Widget


class FileInput(Widget):
    instead_of_typing = "upload"

    @staticmethod
    def recognizes(state: State) -> bool:
        return state.kind == "file"


# The first that recognizes a field gets it.
_WIDGETS = (
    CodeEditor,
    Terminal,
    KeyTarget,
    Select,
    Toggle,
    Slider,
    Picker,
    DateSegments,
    FileInput,
    Transfer,
    Menu,
    Opener,
    ReadonlyField,
    Combobox,
    EditorCombobox,
    Listbox,
    Editor,
    TextField,
)


def widget_for(state: State) -> type[Widget]:
    return next((each for each in _WIDGETS if each.recognizes(state)), Widget)
