"""Which control turns a list's page. Structure decides before words do, since it is the same in every language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from ...injected.list_records import Control
from ...text import folded


def _one_of(words: str) -> str:
    return "|".join(words.split())


_NEXT = _one_of("""
    next older weiter nächste[rs]? vor vorwärts ältere suivante?s? siguientes? próxim[ao] seguinte
    successiv[ao] avanti prossima volgende nästa neste næste seuraava następn[ae] dalej další ďalšia
    következő următoare?a? înainte sonraki ileri следующая далее дальше впер[её]д наступна далі следваща
    επόμεν[ηο] הבא التالي التالية بعدی अगला ถัดไป tiếp sau berikutnya selanjutnya
    下一页 下一頁 下页 后页 次へ 次のページへ? 次
    次の件 다음
""")
_PAGE = _one_of("""
    go to the page pages results? posts entries items seite zur beiträge página pagina sida side sivu strona
    strana stránka oldal sayfa страница сторінка σελίδα الصفحة صفحه 페이지 trang theo halaman la à a ir aller
""")
_NEXT_LABEL = re.compile(rf"(?:(?:{_PAGE}) )*(?:{_NEXT})(?: (?:{_PAGE}))*")
_SHOW = _one_of("""
    load show view see display fetch laden anzeigen zeigen afficher charger voir cargar mostrar ver carregar
    carica mostra toon laad meer visa ladda vis last indlæs näytä lataa pokaż załaduj wczytaj načíst
    zobrazit mutass betöltése göster yükle показать загрузить показати завантажити عرض تحميل xem muat lihat
    tampilkan încarcă arată φόρτωση טען הצג
""")
_MORE = _one_of("""
    more older mehr weitere plus davantage más mais altri altro più meer fler mer flere mere lisää więcej
    další více több további fazla ещ[её] больше більше ще المزيد thêm lainnya banyak mult multe
    περισσότερ\\w+ עוד
""")
_MORE_ALONE = re.compile(
    rf"(?:{_MORE})(?: (?:{_PAGE}|\w+s))?"
    r"|(?:加载|加載|載入|查看|显示|顯示|点击加载)?更多\w{0,3}|(?:もっと|さらに)\w{2,5}|더 ?보기|(?:โหลด|ดู)เพิ่ม.*"
)
_ELSEWHERE = re.compile(r"\b(about|details?|info\w*|filters?|options?|actions?|categories|less|settings)\b")
_ARROWS = set("›>→❯▶▸►⟩〉⇨➔➜")
_DOUBLE_ARROWS = {"»", ">>", "≫"}
_NEXT_CLUE = re.compile(r"\bnext\b|(chevron|arrow|angle|caret) (right|forward)|right (arrow|outlined)")
_MORE_CLUE = re.compile(r"\b(load|show) ?more\b|\bmore (link|button|btn|results)\b")
_PAGER = re.compile(r"pagin|pager|paging|page.?(nav|numbers|links)", re.IGNORECASE)
_OTHER_WIDGET = re.compile(
    r"carousel|slider|swiper|slick|calendar|datepicker|wizard|stepper|\baside\b|sidebar", re.IGNORECASE
)
_PAGE_PARAMETER = re.compile(r"p|pg|pn|\w*page\w*|offset|start|from|skip", re.IGNORECASE)
_NEAR = 200  # Characters of other text.


@dataclass(frozen=True)
class Pager:
    next: Control | None = None
    is_last: bool = False  # The pager itself says so.
    page: int | None = None
    doubtful: Control | None = None  # A lone button after the list, whose words say nothing to us.


def find_pager(controls: Sequence[Control], url: str) -> Pager:
    own = [each for each in controls if not each.opens and not _OTHER_WIDGET.search(each.around)]
    page, following = _numbered(own)
    rated = [(rating, each) for each in own if each.pressable and (rating := _rating(each, url, following, bool(page)))]
    if rated:
        _, best = max(rated, key=lambda each: (each[0], each[1].after, -each[1].distance))
        return Pager(None if best.disabled else best, best.disabled, page)
    after = [each for each in own if each.after and each.pressable and not each.distance and not each.headings]
    is_lone = len(after) == 1 and not page and not after[0].url and not after[0].disabled
    return Pager(None, bool(page), page, after[0] if is_lone else None)


def _number(control: Control) -> int | None:
    found = re.fullmatch(r"\D{0,12}?(\d{1,6})\D{0,12}", control.text)
    return int(found[1]) if found and (len(control.text) - len(found[1]) < 3 or _PAGER.search(control.around)) else None


def _numbered(controls: Sequence[Control]) -> tuple[int | None, Control | None]:
    """The current page in a row of page numbers, and the control of the one after it."""
    numbers = [(number, each) for each in controls if (number := _number(each)) is not None and each.headings < 2]
    found = []
    for at, (number, each) in enumerate(numbers):
        beside = {
            other: control
            for other, control in numbers[max(0, at - 1) : at + 2]
            if control.pressable and control.after == each.after and abs(control.distance - each.distance) < 20
        }
        following, preceding = beside.get(number + 1), beside.get(number - 1)
        if (each.current or each.disabled or not each.pressable) and (following or preceding):
            found.append(((each.current, bool(following), each.after, -each.distance), number, following))
    return max(found, key=lambda each: each[0])[1:] if found else (None, None)


def _rating(control: Control, url: str, following: Control | None, has_numbers: bool) -> int:
    """0 unless it is for more of the list."""
    in_pager = bool(_PAGER.search(f"{control.around} {control.clues}")) or (has_numbers and control.distance < _NEAR)
    if (control.posts or control.headings) and not in_pager and "next" not in control.rel.split():
        return 0
    if "next" in control.rel.split():
        return 7
    labels = [" ".join(re.sub(r"[\d\W_]+", " ", folded(each)).split()) for each in (control.text, *control.labels)]
    clues, is_near = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", control.clues).lower(), control.distance < _NEAR
    is_step = _is_step(url, control.url)
    if any(map(_NEXT_LABEL.fullmatch, labels)) and (is_near or in_pager or is_step):
        return 6 if in_pager or is_step or control.after else 3
    if control is following:
        return 5
    if control.after and control.distance < _NEAR / 2 and (any(map(_says_more, labels)) or _MORE_CLUE.search(clues)):
        return 4 if not control.url or _stays(url, control.url) or is_step else 0
    if _number(control) is not None or re.search(
        r"\b(last|double|prev\w*|first|end|jump)\b", " ".join([clues, *labels])
    ):
        return 0
    has_arrow = control.text in _ARROWS or (not labels[0] and _NEXT_CLUE.search(clues))
    if (has_arrow and (in_pager or (is_near and control.after))) or (re.search(r"\bnext\b", clues) and in_pager):
        return 3
    if is_step and (is_near or in_pager):
        return 2
    # Beside page numbers, a double arrow may lead to the last page.
    return int(control.text in _DOUBLE_ARROWS and is_near and not has_numbers)


def _says_more(label: str) -> bool:
    if len(label.split()) > 6 or _ELSEWHERE.search(label):
        return False
    return bool(
        _MORE_ALONE.fullmatch(label) or (re.search(rf"\b({_SHOW})\b", label) and re.search(rf"\b({_MORE})\b", label))
    )


def _stays(url: str, link: str) -> bool:
    """A "See more" that leads to another part of the site is no pager."""
    here, there = urlsplit(url), urlsplit(link)
    return (here.netloc, here.path) == (there.netloc, there.path)


def _is_step(url: str, link: str) -> bool:
    """Whether a link is this page's address with the next page's number."""
    if not link:
        return False
    here, there = urlsplit(url), urlsplit(link)
    if _stays(url, link):
        old, new = dict(parse_qsl(here.query)), dict(parse_qsl(there.query))
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        if len(changed) != 1 or not _PAGE_PARAMETER.fullmatch(name := changed[0]):
            return False
        before, after = old.get(name, "1"), new.get(name, "")
        return bool(re.fullmatch(r"\d{1,9} \d{1,9}", f"{before} {after}")) and int(after) == int(before) + 1
    paged = re.compile(r"(.*?)(?:/page[/-]?(\d{1,9}))?(?:/|\.html?)?")
    first, second = paged.fullmatch(here.path), paged.fullmatch(there.path)
    return bool(
        first
        and second
        and here.netloc == there.netloc
        and first[1] == second[1]
        and int(second[2] or 0) == int(first[2] or 1) + 1
    )
