"""Whether a reply was false, early or silent. It has no I/O and no clock."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from .reading import EDITOR, Fact, Reading
from .replies import Reply, squash, tokens, without_numbers

type Verdict = Literal["false", "early", "silent"]
VERDICTS: tuple[Verdict, ...] = ("false", "early", "silent")
type Shape = tuple[str, str]

_AGE = re.compile(r"(.* )?(now|(\d+|an?) ?[a-z]+\.? ago|last \w+|yesterday)", re.I)
_CHROME_WORDS = "choose files no file chosen submit reset details day month year hours minutes am pm show date picker"


class Change(NamedTuple):
    how: Literal["new", "gone", "moved"]
    fact: Fact

    def __str__(self) -> str:
        return f"{self.how} {self.fact.kind} {self.fact.text[:100]!r} in {' '.join(self.fact.place.split()[-4:])}"


@dataclass(frozen=True)
class Step:
    """One action, and all that was seen of it."""

    reply: Reply
    before: Reading
    at_reply: Reading
    quiet: Reading
    earlier: Reply  # All that was shown of this document before the action.
    overdue: Sequence[Fact] = ()  # What had changed by itself since the last reply.
    restless: Set[Shape] = frozenset()
    passing: Sequence[str] = ()
    alerts: Sequence[str] = ()  # Those that came before the reply.
    opened_tab: bool = False


def shape(fact: Fact) -> Shape:
    """What stays the same of a text that ticks."""
    return fact.place, without_numbers(squash(fact.text))


def changes_by_itself(fact: Fact, restless: Set[Shape]) -> bool:
    return shape(fact) in restless or bool(_AGE.fullmatch(fact.text))


def changes(old: Reading, new: Reading) -> list[Change]:
    """By content, so that a part that is rebuilt alike is no change. Nor is a text that only fades or is clipped."""
    olds, news = _worded(old.facts), _worded(new.facts)
    if old.document != new.document:
        return [Change("new", fact) for fact in news]
    if olds == news:
        return []
    surplus = Counter(news) - Counter(olds)
    missing = Counter(olds) - Counter(news) - (Counter(new.concealed) - Counter(old.concealed))
    # A highlighter splits a line into other pieces.
    old_lines, new_lines = _lines(olds), _lines(news)
    came, went = (
        Counter(a.values()) - Counter(b.values()) for a, b in ((new_lines, old_lines), (old_lines, new_lines))
    )
    olds = [fact for fact in olds if fact not in missing or old_lines[fact.block] in went]
    news = [fact for fact in news if fact not in surplus or new_lines[fact.block] in came]
    are_fields_in_place = _fields(old.facts) == _fields(new.facts)  # Then equal values only seem to move.
    found = []
    for tag, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        found += [Change("new" if fact in surplus else "moved", fact) for fact in news[c:d]]
        # A line that takes the place of another stands for its removal.
        replaced = list(dict.fromkeys(fact.block for fact in olds[a:b]))[: len({fact.block for fact in news[c:d]})]
        found += [Change("gone", fact) for fact in olds[a:b] if fact in missing and fact.block not in replaced]
    return [each for each in found if each.how != "moved" or each.fact.kind == "text" or not are_fields_in_place]


def _fields(facts: Iterable[Fact]) -> list[int]:
    return [fact.block for fact in facts if fact.kind != "text"]


def _lines(facts: Iterable[Fact]) -> dict[int, str]:
    lines: dict[int, str] = {}
    for fact in facts:
        lines[fact.block] = lines.get(fact.block, "") + (squash(fact.text) if fact.kind == "text" else f"<{fact.text}>")
    return lines


def _worded(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.kind != "text" or squash(fact.text)]


def untold(step: Step, reply: Reply, since: Reading) -> list[Change]:
    """The changes from a reading to the quiet page that a reply does not account for."""
    is_same_page = step.before.document == step.quiet.document

    def is_told(change: Change) -> bool:
        how, fact = change
        if how == "moved":
            return reply.has_lines or reply.tells_removal or reply.tells_move
        if how == "gone":
            if not ((step.earlier.shows(fact) and fact not in step.overdue) or step.reply.shows(fact)):
                return True
            rest_of_line = [each for each in _worded(step.quiet.facts) if each.block == fact.block]
            if since is step.at_reply and reply is step.reply:  # It was still there, so only a fade is told already.
                return reply.tells_removal and fact in step.before.facts
            if EDITOR in fact.place.split() and (reply.text.startswith("Typed") or "[code editor]" in reply.text):
                return True  # An editor is one line, whose new value stands for the lines that it drew before.
            return reply.tells_removal or any(map(reply.shows, rest_of_line))
        if not squash(fact.text):  # A field that is empty now.
            return reply.has_lines or reply.text.startswith(("Typed", "Selected"))
        was_listed = is_same_page and fact in step.before.concealed and step.earlier.shows(fact)
        return was_listed or reply.shows(fact)

    found = [each for each in changes(since, step.quiet) if not changes_by_itself(each.fact, step.restless)]
    return [change for change in found if not is_told(change)]


def needs_follow_up(step: Step) -> bool:
    """Also after any late removal: if it came back with the next action, no reply would owe a word of it."""
    late = (each for each in changes(step.at_reply, step.quiet) if not changes_by_itself(each.fact, step.restless))
    return any(each.how == "gone" for each in late) or bool(
        untold(step, step.reply, step.before) or untold(step, step.reply, step.at_reply) or _passed(step)
    )


def judge(step: Step, follow_up: Reply, expanded: Reply, final: Reading) -> dict[Verdict, list[str]]:
    """The evidence for each verdict that holds.

    `follow_up` is the next reply, to a call that does nothing. `expanded` is what the refs of both replies' "…" lines
    stand for, and `final` the page after those calls.
    """
    reply = step.reply
    unstable = {change.fact for change in changes(step.quiet, final)} | (set(step.quiet.facts) ^ set(final.facts))
    missed = [change for change in untold(step, reply, step.before) if change.fact not in unstable]
    never_told = untold(step, follow_up, step.before)
    silent = [each for each in missed if each in never_told and not (each.how == "new" and expanded.shows(each.fact))]
    late = [change for change in untold(step, reply, step.at_reply) if change not in silent]
    # The server read the page a moment before we did. Only its next reply shows that a change fell in between.
    if not reply.left_out:
        late += [change for change in missed if change not in never_told and change not in late]
    withheld = [*map(str, silent), *_withheld_ticks(step)]
    withheld += [f"passing alert {text!r}" for text in _passed(step) if not follow_up.shows(Fact("text", text))]
    false = [f"never on the page: {text!r}" for text in _invented(step)]
    if reply.claims_no_change and (withheld or step.opened_tab):
        false.append(f"says that nothing changed, despite: {withheld[0] if withheld else 'a new tab'}")
    evidence: dict[Verdict, list[str]] = {
        "false": false,
        "early": [] if reply.names_pending else [*map(str, late)],
        "silent": withheld,
    }
    return {verdict: lines for verdict, lines in evidence.items() if lines}


def _withheld_ticks(step: Step) -> Iterator[str]:
    """What ticks has moved on since any reading, so any number will do."""
    if step.before.document != step.quiet.document or step.reply.left_out:
        return
    shown, remaining = without_numbers(step.reply.squashed), {shape(fact) for fact in step.at_reply.facts}
    for fact in step.overdue:
        if shape(fact) in remaining & step.restless and shape(fact)[1] not in shown:
            yield f"the latest value of {fact.text!r}"


def _passed(step: Step) -> list[str]:
    """The alerts that came and went untold."""
    facts = [Fact("text", " ".join(text.split())) for text in step.alerts]
    staying = [*step.before.facts, *step.quiet.facts, *step.quiet.concealed]
    return [fact.text for fact in facts if fact not in staying and not step.reply.shows(fact)]


def _invented(step: Step) -> Iterator[str]:
    readings = (step.before, step.at_reply, step.quiet)
    drawn = [fact.text for each in readings for fact in (*each.facts, *each.concealed)]
    drawn += [*step.passing, *(label for each in readings for label in each.labels)]
    # A name may come from an element that is hidden, or from Chrome.
    source = [*drawn, *{text for each in readings for text in each.source}, _CHROME_WORDS]
    for claims, texts in ((step.reply.texts(), drawn), (step.reply.names(), source)):
        known = "".join(map(squash, texts)) if claims else ""
        yield from (claim for claim in claims if any(squash(token) not in known for token in tokens(claim)))
