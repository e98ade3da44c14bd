"""What has closed leaves nothing behind."""

import gc
import weakref

from harness.traffic import eventually
from tabwire.tools.runtime.dispatch import dispatch


async def collected(*watched):
    def all_gone():
        gc.collect()
        return not any(each() for each in watched)

    return await eventually(all_gone)


async def test_a_popup_that_closed_during_a_call_is_freed_and_its_opener_keeps_its_requests(caller, call, site):
    popup = site.page("<p>Popup</p>")
    await call("navigate", url=site.page(f"<a href={popup} target=_blank rel=opener>Open</a>"))
    await call("click", target="Open")
    await call("navigate", url=f"{popup}?again")
    watched = list(map(weakref.ref, (caller.current, caller.current.tab, caller.current.tab.main)))
    closing = {"script": "setTimeout(close); await new Promise(() => {})"}
    assert "closed" in (await dispatch(caller, "evaluate", closing)).text
    assert await collected(*watched)
    assert f"{popup}?again" in await call("network")


async def test_the_requests_of_a_closed_tab_go_with_it(caller, call, site):
    await call("tabs", action="new", url=site.page("Stays"))
    await call("tabs", action="new", url=site.page("Goes"))
    connection_to_page = weakref.ref(caller.current.tab.driver.session)  # Each record holds it.
    await call("tabs", action="close")
    assert await collected(connection_to_page)
    assert "(document" in await call("network")


async def test_a_closed_session_is_freed(caller, call, site):
    await call("navigate", url="about:blank")
    await call("session", action="start", name="brief")
    await call("navigate", url=site.page(f"<iframe src={site.page('<button>Go</button>', 'b')}></iframe>"))
    await call("click", target="Go")
    watched = list(map(weakref.ref, (caller.session, caller.session.context, caller.current.tab)))
    await call("session", action="close")
    assert await collected(*watched)
