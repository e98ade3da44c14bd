"""PDFs in a tab, in a frame and from http_request."""

import re

from aiohttp import web
from harness.agent import ref
from harness.pdfs import pdf
from harness.traffic import reply_with, saved_path
from tabwire.cdp.pdf import MAX_BYTES, MAX_PAGES, read_pdf

REPORT = pdf(["Größe: 12 €", "The harbour froze in", "the night."], [], ["Total due: 99.50"])
SUMMARY = "PDF, 3 pages; no text on page 2, as in a scan"


def serve(site, data, host="a"):
    """It can be had once, as a signed link can."""
    asked = []

    async def handler(request):
        asked.append(request.method)
        if len(asked) > 1:
            raise web.HTTPGone
        return web.Response(body=data, content_type="application/pdf", headers={"Cache-Control": "no-store"})

    return site.route(handler, host), asked


async def test_the_answer_to_a_form_is_read_without_asking_again(agent, site, show):
    url, asked = serve(site, REPORT)
    await show(f"<form method=post action={url}><button>Print</button></form>")
    outline = await agent.click(target="Print")
    for words in ("Title: Annual report", SUMMARY, "  - text: Größe: 12 €", "[no text]", "Total due: 99.50"):
        assert words in outline
    assert re.search(r'1 hit.*\n- page "3" \[ref=e\d+\]\n  - text: Total due', await agent.find(pattern="due"))
    assert (await agent.find(pattern="froze in the night")).startswith("1 hit")
    assert f"Not all was seen: the page is a {SUMMARY}" in await agent.find(pattern="absent")
    for form in ("markdown", "readable", "text", "html"):
        assert "the night.\n\n[Page 3]\nTotal due: 99.50" in await agent.read(format=form)
    assert "harbour" not in (last := await agent.read(target=ref(outline, 'page "3"')))
    assert "Total due" in last
    assert "sidebar" not in await agent.press_key(key="Shift")
    assert "browser_read" in await agent.fails("extract")
    assert asked == ["POST"]


async def test_a_long_one_is_expanded_by_its_refs(agent, site):
    pages = [[f"Clause {page}.{line} holds for both parties." for line in range(40)] for page in range(1, 31)]
    reply = await agent.navigate(url=serve(site, pdf(*pages, padding=17_000_000))[0])  # More than one block.
    assert "Clause 1.0 " in reply
    seen, waiting = set(), []
    while True:
        seen.update(re.findall(r"Clause ([\d.]+) ", reply))
        waiting += re.findall(r"….*\[ref=(e\d+)\]$", reply, re.MULTILINE)
        if not waiting:
            break
        reply = await agent.snapshot(target=waiting.pop())
    assert len(seen) == 1200


async def test_frames_and_blobs(agent, site, show):
    framed, embedded = serve(site, pdf(["In a frame"]), "b")[0], serve(site, pdf(["Embedded"]))[0]
    await show(f"""<h1>Invoice</h1><embed src={embedded} type=application/pdf>
        <iframe src={framed} style="margin-top: 3000px"></iframe>
        <script>fetch('{serve(site, pdf(["From a blob"]))[0]}').then((each) => each.blob()).then((blob) =>
          document.body.append(Object.assign(document.createElement('iframe'), {{src: URL.createObjectURL(blob)}})))
        </script>""")
    texts = ["In a frame", "Embedded", "From a blob"]
    for words in texts:
        await reply_with(words, agent.read)
    for reply in (await agent.snapshot(), await agent.find(pattern="|".join(texts))):
        assert [words for words in texts if words not in reply] == []


async def test_one_that_cannot_be_read_says_why(agent, site):
    for data, words in [
        (pdf([], []), "PDF, 2 pages; no text, as in a scan"),
        (pdf(["Secret"], locked=True), "locked with a password"),
        (b"%PDF-1.4\nnothing", "it is damaged"),
    ]:
        assert words in await agent.navigate(url=serve(site, data)[0])
        assert words in await agent.read()
        assert words in await agent.http_request(url=serve(site, data)[0])


async def test_fetched(agent, site):
    assert f"[{SUMMARY}]\n\n[Page 1]\nGröße: 12 €\n" in await agent.http_request(url=serve(site, REPORT)[0])
    assert saved_path(await agent.http_request(url=serve(site, REPORT)[0], save_as="r.pdf")).read_bytes() == REPORT
    assert "Use save_as" in await agent.http_request(url=serve(site, pdf(["Big"], padding=MAX_BYTES))[0])


async def test_pages_past_the_limit_are_told():
    read = await read_pdf(pdf(*[["Words"]] * (MAX_PAGES + 1)))
    assert (read.summary, read.is_whole) == ("PDF, 2,001 pages; only the first 2,000 were read", False)
