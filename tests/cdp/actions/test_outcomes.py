"""The facts that programs get of an action."""

import pytest
from harness.agent import LOOPBACK_ONLY
from tabwire.tools import FormField, Tabwire, ToolError

PAGE = """<form onsubmit="out.textContent = 'Sent'; gone.remove(); return false">
<input aria-label=Code oninput="value = value.toUpperCase()"><input aria-label=Pin type=password>
<select aria-label=Size><option>S<option>M</select><input type=checkbox aria-label=Gift><button>Send</button></form>
<p id=out></p><h2 id=gone>Draft</h2><input aria-label=Ask oninput="confirm('Sure?')">"""


@pytest.fixture(scope="module")
async def browser(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABWIRE_HOME", str(tmp_path_factory.mktemp("home")))
        async with Tabwire(headless=True, isolated=True, browser_arg=LOOPBACK_ONLY) as opened:
            yield opened


async def test_a_form_gives_each_value_the_submission_and_the_changes(browser, site):
    await browser.navigate(site.page(PAGE))
    values = {"Code": "ab1", "Pin": "correct horse 9", "Size": "M", "Gift": "true"}
    reply = await browser.fill_form([FormField(target=key, value=each) for key, each in values.items()], submit=True)
    filled, clicked = reply.data.outcomes
    code, pin, size, gift = (each.read_back for each in filled.fields)
    assert (code.verdict, code.value.text, size.options, gift.value.state) == ("rewritten", "AB1", ["M"], "checked")
    assert (pin.verdict, filled.fields[1].element.secret) == ("kept", True)
    assert "correct horse" not in repr(reply)
    assert (clicked.element.role, clicked.element.name, reply.data.submitted) == ("button", "Send", True)
    assert (reply.data.changes.lines, reply.data.changes.removed) == (["- text: Sent"], ['heading "Draft"'])
    assert f"[ref={clicked.element.ref}]" in reply.text


async def test_a_failure_keeps_what_was_done(browser, site):
    await browser.navigate(site.page(PAGE))
    with pytest.raises(ToolError) as caught:
        await browser.fill_form(
            [FormField(target="Size", value="XL"), FormField(target="Code", value="A")], submit=True
        )
    result = caught.value.reply.data
    (filled,) = result.outcomes
    assert (caught.value.code, filled.withheld, result.submitted) == ("not_found", True, False)
    assert (filled.fields[0].problem.code, filled.fields[1].read_back.verdict) == ("not_found", "kept")


async def test_a_value_that_a_dialog_kept_us_from_reading_is_not_claimed(browser, site):
    await browser.navigate(site.page(PAGE))
    result = (await browser.type("x", target="Ask")).data
    assert (result.outcomes[0].read_back, result.changes) == (None, None)
    assert (await browser.handle_dialog(False)).data.outcomes[0].accepted is False
