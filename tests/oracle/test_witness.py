"""The oracle in a browser: what it reads, and that it catches a server that lies."""

from harness.oracle.actions import Call
from harness.oracle.pages import section
from harness.oracle.run import oracle

PAGE = """<meta charset=utf-8><style>#sign::before { content: "+" }</style>
<p id=sign>plain</p><input value=typed><input type=checkbox checked><select><option>one<option selected>two</select>
<div id=host></div><script>host.attachShadow({mode: "closed"}).innerHTML = "sealed"</script>
<div style="height: 20px; overflow: auto"><p style="margin-top: 90px">scrolled</div>
<p hidden>hidden<p style="visibility: hidden">invisible</p><details><summary></summary>folded</details>
<p style="opacity: 0">transparent<p style="height: 0; overflow: hidden">collapsed
<p style="position: absolute; left: -999px">away</p><iframe srcdoc=near></iframe>"""


async def test_it_reads_what_a_person_sees(site):
    async with oracle(window=0.1) as judge:
        await judge.open(site.page(f"{PAGE}<iframe src={site.page('far', 'b')}></iframe>"))
    seen = {"+", "plain", "typed", "checked", "two", "sealed", "scrolled", "near", "far"}
    assert {fact.text for fact in judge.page.facts} == seen
    assert [fact.text for fact in judge.page.concealed] == ["transparent", "collapsed", "away"]


async def test_it_catches_a_server_that_denies_a_change(site):
    async with oracle(window=0.1) as judge:
        await judge.open(site.page(section("Seats", "handler", "number")))
        click, honest = Call("click", {"target": "Update Seats"}), judge.agent.raw
        await judge.act(click)
        assert not judge.report.findings

        async def deny(tool, **arguments):
            result = await honest(tool, **arguments)
            result.content[0].text = "Nothing changed."
            return result

        judge.agent.raw = deny
        await judge.act(click)
    (finding,) = judge.report.findings
    assert set(finding.evidence) == {"false", "silent"}
    assert "Seats left: 102" in finding.evidence["silent"][0]
