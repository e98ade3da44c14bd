"""Every error that tabwire raises on purpose. It gives the cause and the next step."""

from typing import Literal

# A caller would act differently on each.
Code = Literal[
    "bad_argument", "not_found", "ambiguous", "stale_ref", "covered", "unreachable", "disabled", "not_editable",
    "not_kept", "dialog_open", "timeout", "navigation_failed", "download_failed", "script_error", "check_failed",
    "refused", "unsupported", "launch_failed", "closed", "crashed", "internal",
]  # fmt: skip
# A next step that takes another tool. tools/render has the words for each.
Advice = Literal[
    "look", "look_again", "look_anyway", "list_inputs", "search", "read", "click", "click_or_type", "type", "select",
    "choose", "fill", "upload", "drag_or_press", "answer_dialog", "list_tabs", "select_tab", "reopen_page",
    "restart_browser", "go_online",
]  # fmt: skip


class TabwireError(Exception):
    """The base of all our errors. Each class has its usual code."""

    code: Code = "internal"

    def __init__(
        self,
        cause: str = "",
        code: Code | None = None,
        advice: Advice | None = None,
        *,
        fix: str = "",
        output: str = "",
    ) -> None:
        """`output` is what another program said about it."""
        self.message = "\n".join(filter(None, [f"{cause} {fix}" if fix else cause, output]))
        super().__init__(self.message)
        self.code = code or self.code
        self.cause, self.advice, self.fix, self.output = cause, advice, fix, output


class UsageError(TabwireError):
    """An argument or a setting is wrong."""

    code = "bad_argument"


class Refused(TabwireError):
    """A safety rule forbids the request."""

    code = "refused"


class LaunchError(TabwireError):
    """No browser could be started."""

    code = "launch_failed"


class ProtocolError(TabwireError):
    """Chrome answered a command with an error."""

    code = "refused"

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"Chrome refused {method}: {reason}")
        self.reason = reason


class Disconnected(TabwireError):
    """The browser, tab or frame at the other end is gone."""

    code: Code = "closed"


class DocumentGone(Disconnected):
    """The frame navigated or was removed while we were using its document."""

    code = "stale_ref"

    def __init__(self) -> None:
        super().__init__("The page changed during the call.", advice="look_again")


class DeadlineError(TabwireError):
    """Something did not happen in time."""

    code = "timeout"


class DialogOpen(TabwireError):
    """A JavaScript dialog blocks the page."""

    code = "dialog_open"


class NavigationError(TabwireError):
    """A page could not be opened."""

    code = "navigation_failed"


class ScriptError(TabwireError):
    """A script threw in the page."""

    code = "script_error"


class ActionError(TabwireError):
    """A target cannot be found or acted on, and waiting would not help."""

    def __init__(self, message: str, code: Code, advice: Advice | None = None) -> None:
        super().__init__(message, code, advice)


class NotYet(ActionError):
    """A target is missing, moving, disabled or covered, which may pass."""
