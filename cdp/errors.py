"""Every error that tabwire raises on purpose. A message gives the cause and the next step."""


class TabwireError(Exception):
    """The base of all our errors."""


class UsageError(TabwireError):
    """An argument or a setting is wrong."""


class Refused(TabwireError):
    """A safety rule forbids the request."""


class LaunchError(TabwireError):
    """No browser could be started."""


class ProtocolError(TabwireError):
    """Chrome answered a command with an error."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"Chrome refused {method}: {reason}")
        self.reason = reason


class Disconnected(TabwireError):
    """The browser, tab or frame at the other end is gone."""


class DocumentGone(Disconnected):
    """The frame navigated or was removed while we were using its document."""

    def __init__(self) -> None:
        super().__init__("The page changed during the call. Take a new browser_snapshot.")


class DeadlineError(TabwireError):
    """Something did not happen in time."""


class DialogOpen(TabwireError):
    """A JavaScript dialog blocks the page."""


class NavigationError(TabwireError):
    """A page could not be opened."""


class ScriptError(TabwireError):
    """A script threw in the page."""


class ActionError(TabwireError):
    """A target cannot be found or acted on, and waiting would not help."""


class NotYet(ActionError):
    """A target is missing, moving, disabled or covered, which may pass."""
