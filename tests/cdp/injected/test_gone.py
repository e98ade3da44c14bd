"""A question about a node that has left the page is no script error."""

import pytest
from harness.running import running_browser
from tabwire.cdp.browser.browser import Browser
from tabwire.cdp.errors import DocumentGone
from tabwire.cdp.page.document import Element

QUESTIONS = {
    **dict.fromkeys(["peek", "main_link", "controls_in", "is_scroller", "options_of", "unlock"], ()),
    **dict.fromkeys(["has_tag", "pick", "preload", "phrase_point", "select_code"], ("text",)),
    "paste": ("text", True),
    "select_phrase": ("text", 100),
    "whole_text": (),
    "select_options": ([0],),
}


async def test_a_node_that_is_gone(tmp_path):
    async with running_browser(tmp_path) as running:
        browser = Browser(running.connection, lazy=False)
        await browser.start()
        scripts = Element((await browser.new_tab()).main, 1_000_000).scripts
        for name, arguments in QUESTIONS.items():
            with pytest.raises(DocumentGone):
                await getattr(scripts, name)(*arguments)
