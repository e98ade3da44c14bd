"""Finding, reading and scrolling tables and lists."""

from typing import Literal

from ..list_records import Control, FoundLists, ListContent, ListOptions, Look
from .channel import Call, Calls


class ListCalls(Calls):
    __slots__ = ()

    def find_lists(self, root: int, last: int) -> Call[FoundLists]:
        return self._channel.call(FoundLists, "findLists", root, last)

    def read_list(self, at: int, options: ListOptions) -> Call[ListContent | str]:
        """One of those that were just found. A string is a selector that is malformed."""
        return self._channel.call(ListContent | str, "readList", at, options)

    def read_list_like(self, look: Look, options: ListOptions) -> Call[ListContent | bool]:
        """False if there is none."""
        return self._channel.call(ListContent | bool, "readListLike", look, options)

    def pager_controls(self) -> Call[list[Control]]:
        """Around the list that was last read, in the order of the page."""
        return self._channel.call(list[Control], "pagerControls")

    def scroll_list(self, where: Literal["start", "on", "end"]) -> Call[bool]:
        """The list that was last read. True if it moved."""
        return self._channel.call(bool, "scrollList", where)
