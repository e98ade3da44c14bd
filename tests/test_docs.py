import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_reference_and_the_methods_are_current():
    for path, text in runpy.run_path(str(ROOT / "scripts/reference.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run scripts/reference.py"


def test_links_between_pages_lead_somewhere():
    links = [
        page.parent / target
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
