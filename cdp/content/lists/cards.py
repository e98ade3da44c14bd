"""Aligning the fields of cards into columns: first by meaning, then by their labels, then by their place."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise, product

from ...injected.list_records import ListContent
from ...text import folded
from .fields import Field, Parts, parts_of
from .linked_data import LinkedData
from .meanings import MEANINGS, Meanings
from .table import Row, distinct

MAX_COLUMNS = 12
_OVERLAP = 20  # Characters.
_LEARNED = 200  # Cards.
_CAPTION = re.compile(r"([^\W\d][^\d$€£¥:：~]{0,30})(?:[:：] ?(?=[^\s/])| (?=[$€£¥]\d))")  # "SKU: 123", "Save $5"
_CAPTION_NAME = re.compile(r"(label|key|term|caption|sr-only)\b")
_GENERATED = re.compile(r"[:\[/]|^(sc|css|jsx|svelte)-|(?=[a-z]*\d)[a-z\d]{5,}$|-\d+$")  # Or a utility.
_COUNTED = re.compile(r"\(?[\d.,]+[kKM+]? ?([^\W\d]{2,20})\)?")  # "12 comments"
# The words of class names that tell of looks or of structure, and not of what a field means.
_STYLING = set(
    """text font size base bold semibold medium normal light small large tiny mini color colour muted gray grey dark
    white black red green blue yellow primary secondary info success warning danger flex grid row col column inline
    block item items card list wrapper wrap container content inner outer body box main left right center top bottom
    truncate clamp line leading tracking rounded border shadow hidden visible only clearfix span div link btn button
    css root module styles style styled mui typography ant chakra uppercase italic nowrap justify align gap space auto
    full width height relative absolute element component product result entry post value field view slate zinc
    hide clipped ellipsis neutral indigo pull float padding margin bg the and has""".split()  # noqa: SIM905
)


def _outline(text: str) -> str:
    """What kinds of character it has, in their order."""
    return re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub(r"[^\W\d]| ", "a", text[:40])))


def _telling_name(own: Field) -> str:
    if own.prop:
        return own.prop
    for names in own.names[:2]:
        for name in names.split():
            part = "" if _GENERATED.search(name) else name.rpartition("__")[2].partition("--")[0]
            parts = re.split(r"[-_]|(?<=[a-z])(?=[A-Z][a-z]{2})", part)
            words = [word.lower() for word in parts if re.fullmatch(r"[A-Za-z][a-z]{2,}|[A-Z]{3,}", word)]
            if words := [word for word in words if word not in _STYLING and re.search(r"[aeiouy]", word)]:
                return " ".join(words[-2:])
    return "link" if own.url else "text"


@dataclass(eq=False)
class _Column:
    name: str
    is_labelled: bool
    is_action: bool
    first: str
    names_control: bool  # As "Add 123 to your list" does. It is given only on request.
    count: int = 0
    varies: bool = False


@dataclass
class _Repeats:
    """A slot that a card has several of: either a list of tags, or fields that only their values tell apart."""

    values: list[Counter[str]] = field(default_factory=list)  # For each position, in the cards that have them all.
    is_list: bool = False

    def positions(self, texts: Sequence[str]) -> Sequence[int]:
        if len(texts) >= len(self.values):
            return range(len(texts))

        def fit(positions: Sequence[int]) -> float:
            pairs = zip(map(self.values.__getitem__, positions), texts, strict=True)
            return sum(2 * (text in seen) + seen[f"\0{_outline(text)}"] / seen.total() for seen, text in pairs)

        return max(combinations(range(len(self.values)), len(texts)), key=fit)


def _repeats(runs: list[list[str]]) -> _Repeats:
    width = max(map(len, runs))
    whole = [run for run in runs if len(run) == width]
    places = Counter(text for text, _ in {(text, at) for run in whole for at, text in enumerate(run)})
    values = [Counter([*texts, *(f"\0{_outline(text)}" for text in texts)]) for texts in zip(*whole, strict=True)]
    is_alike = len({_outline(text) for run in runs for text in run}) == 1
    wanders = any(count > 1 and not text[0].isdigit() for text, count in places.items())
    return _Repeats(values, width > 8 or wanders or (is_alike and 2 * len(whole) < len(runs)))


class Cards:
    """Cards of one list, which may come in several readings. The first one teaches what is where."""

    def __init__(self) -> None:
        self._meanings: Meanings | None = None
        self._captions: set[str] = set()
        self._units: dict[str, str] = {}  # By their first letters, since they have a singular.
        self._repeats: dict[str, _Repeats] = {}
        self._columns: dict[tuple[str, int], _Column] = {}
        self._together: set[tuple[str, ...]] = set()
        self._meant: set[str] = set()
        self._count = 0

    def columns(self) -> tuple[list[str], list[str]]:
        """Those that are shown, and the rest. A button or link that reads the same in every card is none."""
        meant = [name for name in MEANINGS if name in self._meant]
        others = [each for each in dict.fromkeys(self._columns.values()) if each.varies or not each.is_action]

        def worth(column: _Column) -> float:
            share = column.count / self._count
            return share * (1 if column.varies else 0.5 if share < 1 else 0.1) * (1 + column.is_labelled)

        ranked = sorted((each for each in others if not each.names_control), key=worth, reverse=True)
        best = {each.name for each in ranked[: MAX_COLUMNS - len(meant)]}
        names = [each.name for each in others]
        return meant + [name for name in names if name in best], [name for name in names if name not in best]

    def rows(self, content: ListContent) -> list[Row]:
        cards = [parts_of(card, content.traits) for card in content.cards]
        linked = LinkedData(content.linked_data)
        for card in cards:
            card.facts = linked.facts(card.links, [each.text for each in card.fields]) | card.facts
        sample = cards[:_LEARNED]
        self._learn_captions(sample)
        for card in cards:
            self._attach_captions(card)
        if not cards:
            return []
        self._meanings = self._meanings or Meanings(sample, content.language)
        rows = [self._meanings.take(card) for card in cards]
        for card, row in zip(cards, rows, strict=True):
            self._meant.update(row)
            title = folded(row.get("title", ""))
            card.fields = [each for each in card.fields if not each.is_picture and not _repeats_title(each, title)]
            for each in card.fields:
                each.url = "" if each.url == row.get("url") else each.url  # A whole card may be one link.
        self._learn_places(sample)
        self._count += len(cards)
        return [row | self._others(card) for card, row in zip(cards, rows, strict=True)]

    def _learn_captions(self, cards: Sequence[Parts]) -> None:
        seen: Counter[str] = Counter()
        for card in cards:
            seen.update({found[1] for each in card.fields if (found := _CAPTION.match(each.text)) and not each.url})
            seen.update({first.text for first, second in pairwise(card.fields) if _may_name(first, second)})
        self._captions.update(text for text, count in seen.items() if count > 1)

    def _attach_captions(self, card: Parts) -> None:
        fields: list[Field] = []
        for own in card.fields:
            if fields and _may_name(fields[-1], own) and (fields[-1].text in self._captions or fields[-1].tag == "dt"):
                own.caption = fields.pop().text.rstrip(":： ")
            elif not own.in_heading and (found := _CAPTION.match(own.text)) and found[1] in self._captions:
                own.caption, own.text = found[1].strip(), own.text[found.end() :]
            fields.append(own)
        card.fields = fields

    def _learn_places(self, cards: Sequence[Parts]) -> None:
        units = Counter(found[1] for card in cards for each in card.fields if (found := _COUNTED.fullmatch(each.text)))
        for unit, count in units.most_common():
            if count > 1:
                self._units.setdefault(_stem(unit), unit)
        runs: defaultdict[str, list[list[str]]] = defaultdict(list)
        for card in cards:
            for key, fields in (grouped := self._by_key(card)).items():
                runs[key].append([each.text for each in fields])
            self._together.update(product([*grouped][:50], repeat=2))
        self._repeats = {key: _repeats(own) for key, own in runs.items() if key not in self._repeats} | self._repeats

    def _label(self, own: Field) -> str:
        counted = _COUNTED.fullmatch(own.text)
        return own.caption or (self._units.get(_stem(counted[1]), "") if counted else "")

    def _by_key(self, card: Parts) -> dict[str, list[Field]]:
        grouped: defaultdict[str, list[Field]] = defaultdict(list)
        for own in card.fields:
            grouped[f":{label}" if (label := self._label(own)) else own.slot].append(own)
        return grouped

    def _others(self, card: Parts) -> Row:
        row: Row = {}
        for key, fields in self._by_key(card).items():
            texts, repeats = [each.text for each in fields], self._repeats.get(key) or _Repeats()
            if repeats.is_list:
                texts = [", ".join(texts)]
            for at, text, own in zip([0] if repeats.is_list else repeats.positions(texts), texts, fields, strict=False):
                column = self._columns.get((key, at)) or self._add_column(key, at, text, own)
                column.count += 1
                column.varies |= text != column.first
                row[column.name] = f"{row[column.name]}, {text}" if column.name in row else text
        return row

    def _add_column(self, key: str, at: int, text: str, own: Field) -> _Column:
        label = self._label(own)
        wanted = label or _telling_name(own)
        for (other, _), column in self._columns.items():
            # Variants of a card may style one field in several ways.
            if not at and column.name == wanted not in ("text", "link") and (key, other) not in self._together:
                self._columns[key, at] = column
                return column
        (name,) = distinct([wanted], [*MEANINGS, *(each.name for each in self._columns.values())])
        is_button = own.in_control or bool(own.url and not re.search(r"tag|label|badge|categ|author|user", name))
        is_action = not label and (is_button or own.is_unseen or (own.is_label and own.tag != "img") or len(text) < 4)
        names_control = not label and own.in_control and (own.is_label or own.is_unseen or own.tag == "label")
        column = self._columns[key, at] = _Column(name, bool(label), is_action, text, names_control)
        return column


def _stem(unit: str) -> str:
    return unit.lower().removesuffix("s")[:5]


def _may_name(first: Field, second: Field) -> bool:
    """Whether a field reads like the caption of the next."""
    if len(first.text) > 30 or first.caption or first.in_control or first.is_label or re.search(r"\d", first.text):
        return False
    if first.text.endswith((":", "：")) or (first.tag in ("dt", "th") and not first.url):
        return True
    if first.parent != second.parent or first.slot == second.slot or first.url:
        return False
    is_preposition = bool(second.url) and first.text.islower() and " " not in first.text
    return first.is_unseen or is_preposition or bool(first.names and _CAPTION_NAME.search(first.names[0]))


def _repeats_title(own: Field, title: str) -> bool:
    """As the labels of a card's buttons and pictures do."""
    text = folded(own.text)
    if len(title) > _OVERLAP and len(text) < len(title) + 40 and len(text) > _OVERLAP:
        return title[-_OVERLAP:] in text or text[-_OVERLAP:] in title
    return text == title or bool(title and title in text and (own.is_label or own.in_control or own.is_unseen))
