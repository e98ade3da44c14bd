"""Chrome's events, replayed, and what a tab makes of them. No browser is needed."""

import asyncio
import json

import pytest
from tabwire.cdp.browser.browser import Browser
from tabwire.cdp.errors import DialogOpen
from tabwire.cdp.protocol.connection import Connection


class Chrome:
    """A transport that answers nothing. A tab's session has the tab's id."""

    def __init__(self):
        self.inbox = asyncio.Queue()
        self.writes = []
        self.browser = Browser(Connection(self))

    async def receive(self):
        return await self.inbox.get()

    async def send(self, messages):
        self.writes.append([json.loads(each)["method"] for each in messages])

    async def close(self):
        pass

    async def emit(self, method, session="top", **params):
        self.inbox.put_nowait(json.dumps({"method": method, "sessionId": session, "params": params}).encode())
        for _ in range(3):
            await asyncio.sleep(0)

    async def open(self, tab_id, **more):
        info = {"targetId": tab_id, "type": "page", "title": "", "url": "", **more}
        await self.emit("Target.attachedToTarget", "", sessionId=tab_id, targetInfo=info)
        return self.browser.tabs[tab_id]

    async def request(self, request_id, kind, url="http://a.test/", loaderId="1"):
        request = {"url": url, "method": "POST"}
        ids = {"requestId": request_id, "loaderId": loaderId, "frameId": "top"}
        await self.emit("Network.requestWillBeSent", type=kind, request=request, initiator={}, wallTime=0, **ids)


@pytest.fixture
async def chrome():
    yield (chrome := Chrome())
    await chrome.browser.connection.close()


@pytest.fixture
async def tab(chrome):
    return await chrome.open("top")


async def test_a_tab_is_set_up_in_one_write_and_resumed_last(chrome, tab):
    (write,) = chrome.writes
    assert (write[0], write[-1]) == ("Page.enable", "Runtime.runIfWaitingForDebugger")


async def test_only_requests_that_may_change_the_page_are_awaited(chrome, tab):
    await chrome.request("picture", "Image")
    await chrome.request("worker", "Script", loaderId="")
    await chrome.request("extension", "Fetch", "chrome-extension://id/data")
    assert not tab.activity.is_waiting(0)
    await chrome.request("data", "Fetch")
    assert tab.activity.is_waiting(0)
    await chrome.emit("Network.loadingFinished", requestId="data")
    assert not tab.activity.is_waiting(0)


async def test_a_cancelled_document_ends_its_navigation(chrome, tab):
    await chrome.emit("Page.frameStartedNavigating", frameId="top", url="http://a.test/file", loaderId="2")
    assert tab.activity.navigation
    await chrome.emit("Network.loadingFailed", requestId="2", errorText="net::ERR_ABORTED", canceled=True)
    assert not tab.activity.navigation


async def test_an_answer_that_was_not_stored_asks_to_resubmit(chrome, tab):
    await chrome.request("1", "Document")
    await chrome.emit("Network.loadingFailed", requestId="1", errorText="net::ERR_CACHE_MISS")
    frame = {"id": "top", "url": "chrome-error://chromewebdata/", "loaderId": "1", "unreachableUrl": "http://a.test/"}
    await chrome.emit("Page.frameNavigated", frame=frame)
    assert (tab.url, tab.dialog.kind) == ("http://a.test/", "resubmit")
    assert isinstance(tab.blocker, DialogOpen)


async def test_popups_get_their_addresses_in_turn(chrome, tab):
    for name in "ab":
        await chrome.emit("Page.windowOpen", url=f"http://{name}.test/")
    popups = [await chrome.open(name, openerId="top") for name in "ab"]
    assert [(each.opener, each.first_url) for each in popups] == [(tab, "http://a.test/"), (tab, "http://b.test/")]
    assert not tab.activity.awaits_popup


@pytest.mark.parametrize("acting", [True, False])
async def test_a_popup_with_no_opener_belongs_to_the_action_that_expects_it(chrome, tab, acting):
    await chrome.emit("Page.windowOpen", url="http://blocked.test/")
    tab.activity.start_action()
    await chrome.emit("Page.frameRequestedNavigation", frameId="top", url="http://a.test/", disposition="newTab")
    if not acting:
        tab.activity.end_action()
    popup = await chrome.open("popup")
    assert (popup.opener, popup.first_url) == ((tab, "http://a.test/") if acting else (None, ""))
