"""Numbering nodes and reading a document."""

from collections.abc import Sequence

from ..records import Dialogs, Facts, FrameFacts, Handle, Match, MatchStep, RemoteNode, Walked, WalkOptions
from .channel import Call, Calls


class ReadingCalls(Calls):
    __slots__ = ()

    # Nodes that the driver knows

    def adopt(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Number the nodes; 0 for one that is gone or in another document."""
        return self._channel.call_on_nodes("adopt", handles)

    def adopt_listening(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Adopt nodes that listen for presses of the mouse."""
        return self._channel.call_on_nodes("adoptListening", handles)

    def adopt_keyed(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """Adopt nodes that listen for keys."""
        return self._channel.call_on_nodes("adoptKeyed", handles)

    def take_folders(self, handles: Sequence[Handle]) -> Call[list[int]]:
        """1 for each file input that takes a folder, else 0."""
        return self._channel.call_on_nodes("takeFolders", handles)

    def nodes_of(self, node_ids: Sequence[int]) -> Call[list[RemoteNode]]:
        return self._channel.call_for_nodes("nodesOf", node_ids)

    # Reading a document

    def document_title(self) -> Call[str]:
        return self._channel.call(str, "documentTitle")

    def is_loading(self) -> Call[bool]:
        """Whether the parser has more of the document to come."""
        return self._channel.call(bool, "isLoading")

    def viewport_size(self) -> Call[tuple[int, int]]:
        return self._channel.call(tuple[int, int], "viewportSize")

    def screen_size(self) -> Call[tuple[int, int, float]]:
        """The viewport's size, and the device's pixel ratio."""
        return self._channel.call(tuple[int, int, float], "screenSize")

    def foreign_sheets(self) -> Call[list[str]]:
        """The URLs of the style sheets that scripts cannot read, and have not been given."""
        return self._channel.call(list[str], "foreignSheets")

    def adopt_sheets(self, sheets: Sequence[tuple[str, str | None]]) -> Call[None]:
        """Each URL with its text, if that can be had."""
        return self._channel.call(None, "adoptSheets", sheets)

    def note_probed(self, node_ids: Sequence[int]) -> Call[None]:
        """Later walks do not offer these elements as hosts."""
        return self._channel.call(None, "noteProbed", node_ids)

    def walk(self, root: int, options: WalkOptions) -> Call[Walked]:
        return self._channel.call(Walked, "walk", root, options)

    def describe(self, asked: Sequence[tuple[int, bool, bool, int, Sequence[str]]]) -> Call[list[Facts | None]]:
        """For each: a node, whether to find its anchor and drawn text, and an earlier `up` and `anchor` to check."""
        return self._channel.call(list[Facts | None], "describe", asked)

    def html(self, root: int, last: int, source: bool) -> Call[list[str | int]]:
        """Markup, between the numbers of frames. `source` keeps hidden elements and all attributes."""
        return self._channel.call(list[str | int], "html", root, last, source)

    def frame_facts(self) -> Call[FrameFacts]:
        return self._channel.call(FrameFacts, "frameFacts")

    def dialogs(self) -> Call[Dialogs]:
        return self._channel.call(Dialogs, "dialogs")

    def vitals(self) -> Call[list[tuple[str, float | None, int]]]:
        """The name, value and element of each Core Web Vital."""
        return self._channel.call(list[tuple[str, float | None, int]], "vitals")

    def match(self, scope_ids: Sequence[int], step: MatchStep) -> Call[list[Match] | str]:
        """A string says why the selector is malformed."""
        return self._channel.call(list[Match] | str, "match", scope_ids, step)

    def scopes_of(self, text_ids: Sequence[int], match_ids: Sequence[int]) -> Call[list[tuple[int, bool]]]:
        """For each match, the nearest of the texts, and whether it strays from that text's item."""
        return self._channel.call(list[tuple[int, bool]], "scopesOf", text_ids, match_ids)
