"""How a script says which element it means, and the look-up of that in a server's replies."""

import re
from dataclasses import dataclass

_REF = re.compile(r"(?:ref|uid)=(\w+)")


@dataclass(frozen=True)
class Seen:
    """An element that a reply must show first. The fields are regexes, since the servers word their lines apart."""

    role: str
    name: str = ""
    after: str = ""  # Only below the first line that has this.
    nth: int = 0

    def line(self, view: str) -> str | None:
        """Its line. Whole names win over parts."""
        lines = view.splitlines()
        start = next((at + 1 for at, line in enumerate(lines) if re.search(self.after, line)), len(lines))
        role = re.compile(rf"^[-+'\s]*(uid=\w+ )?({self.role})(?![\w-])" if self.role else "")
        lines = [line for line in lines[start if self.after else 0 :] if role.search(line) and _REF.search(line)]
        for form in (r'"({})"|: ({})$', r"(?<!\w)({})(?!\w)") if self.name else ("",):
            if found := [line for line in lines if re.search(form.replace("{}", self.name), line)]:
                return found[self.nth] if -len(found) <= self.nth < len(found) else None
        return None


@dataclass(frozen=True)
class Named:
    """An element whose name the agent knows without a look. A server that acts by name saves that look."""

    name: str
    role: str = ""
    whole: bool = True  # False where the element's accessible name has more.


type Target = Seen | Named | str  # A string is already in the server's own terms.


def ref_in(line: str) -> str:
    return _REF.findall(line)[0]
