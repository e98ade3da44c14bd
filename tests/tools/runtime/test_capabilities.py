"""Chrome stands in for an engine that has no optional capability."""

import pytest
from tabwire.tools.runtime.dispatch import dispatch

PAGE = """<main aria-hidden=true><p>Drawn, and hidden from the accessibility tree</p></main>
<div id=zone ondragover="event.preventDefault()" ondrop="event.preventDefault()">Zone</div>
<div id=pick onclick=file.click()>Pick</div><input id=file type=file hidden>"""


@pytest.fixture
async def lacking(caller, call, site):
    await call("tabs", action="new", url=site.page(PAGE))
    assert "DOMSnapshot tier" in await call("snapshot")
    caller.current.tab.driver.capabilities = frozenset()
    return caller


async def test_a_missing_feature_is_unsupported(lacking, call, engine):
    file = str(engine.policy.save("note.txt", b"text"))
    for tool, arguments, what in [
        ("pdf", {}, "print to PDF"),
        ("performance", {"action": "start_trace"}, "record a trace"),
        ("cdp", {"method": "Browser.getVersion"}, "take DevTools commands"),
        ("snapshot", {"tier": "dom"}, "read a page with the DOMSnapshot tier"),
        ("upload_file", {"target": "css=#zone", "paths": [file]}, "drop files on a page"),
    ]:
        assert (await dispatch(lacking, tool, arguments)).error == ("unsupported", f"Chrome cannot {what}.")
    assert "Gave" in await call("upload_file", target="css=#pick", paths=[file])


async def test_an_outline_does_without(lacking, call, site):
    assert "DOMSnapshot tier" not in await call("snapshot")
    listening = site.page("<div id=row>Row</div><script>row.addEventListener('click', () => {})</script>")
    assert "[ref=" not in await call("navigate", url=listening)
    del lacking.current.tab.driver.capabilities
    assert "[ref=" in await call("snapshot")
