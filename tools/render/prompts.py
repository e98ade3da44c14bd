"""What a page wanted of the browser itself."""

from ...cdp.page.prompts import Prompted, PromptKind
from ...cdp.text import clip, one_line
from .text import render

_CANCELLED: dict[PromptKind, str] = {
    "print": "to print, which was cancelled. browser_pdf saves it as a PDF.",
    "passkey": "for a passkey or security key, which was cancelled. Use another way to sign in.",
    "screen": "to share the screen, which was cancelled.",
    "device": "to connect to a device, which was cancelled.",
    "payment": "for the browser's payment sheet, which was cancelled. Use another way to pay.",
    "share": "for the system's share sheet, which was cancelled.",
}


@render.register
def _prompted(prompt: Prompted) -> str:
    subject = clip(one_line(prompt.subject), 200)
    if prompt.kind == "permission":
        remedy = " browser_emulate with geolocation grants it." if subject == "geolocation" else ""
        return f"The page asked for the {subject} permission, which it has not been given.{remedy}"
    if prompt.kind != "app":
        return f"The page asked {_CANCELLED[prompt.kind]}"
    if prompt.prevented:
        return f"The page asked to open {subject} in another app, which was prevented."
    return (
        f"The page asked to open {subject} in another app. If the browser now asks about that, this tab takes no "
        "input until a person answers; a new tab does."
    )
