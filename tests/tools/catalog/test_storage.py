from harness.traffic import Recorder


async def test_cookies(agent, site):
    page = Recorder(site, "jar", content_type="text/html")
    await agent.navigate(url=page.url)
    reply = await agent.storage(
        action="set", name="sid", value="v1", attributes="HttpOnly; Max-Age=60; SameSite=strict"
    )
    assert reply.startswith("- sid=[masked]; Domain=jar.localhost; Path=/; Expires=")
    assert reply.endswith("HttpOnly; SameSite=Strict")
    await agent.storage(action="set", name="theme", value="dark")
    await agent.storage(action="set", name="far", value="1", url=site.url("/", "other.jar"))
    await agent.navigate(go="reload")
    assert page.last.cookie == "sid=v1; theme=dark"
    assert await agent.js("document.cookie") == "theme=dark"

    await agent.storage(action="delete", name="sid")
    await agent.navigate(go="reload")
    assert page.last.cookie == "theme=dark"
    assert await agent.storage(action="clear") == "Deleted 1 cookie of jar.localhost."
    assert await agent.storage() == "No cookie for jar.localhost."
    assert "far=" in await agent.storage(url=site.url("/", "other.jar"))


async def test_a_cookie_that_chrome_would_drop_is_an_error(agent, show):
    await show("")
    for value, attributes in [("1", "Domain=b.localhost"), ("1", "SameSite=None"), ("a;b", ""), ("1", "HtpOnly")]:
        assert "was not set" in await agent.fails("storage", action="set", name="x", value=value, attributes=attributes)


async def test_web_storage(agent, site, show):
    await show("<script>localStorage.clear(); localStorage.key1 = 'one'</script>", host="store")
    odd = "');\n\"</script>😀"
    for kind in ("local", "session"):
        await agent.storage(kind=kind, action="set", name=odd, value=odd)
        assert (await agent.js(f"({{ ...{kind}Storage }})"))[odd] == odd
        await agent.storage(kind=kind, action="delete", name=odd)
    assert await agent.storage(kind="local") == '- "key1": "one"'
    assert await agent.storage(kind="session") == "sessionStorage is empty."

    elsewhere = Recorder(site, "unopened", content_type="text/html")
    await agent.storage(kind="local", action="set", name="early", value="bird", url=elsewhere.url)
    assert not elsewhere.requests
    assert len((await agent.tabs()).splitlines()) == 1
    await agent.navigate(url=elsewhere.url)
    assert await agent.js("localStorage.early") == "bird"


async def test_the_clipboard_works_and_stays_closed_to_the_page(agent, show):
    await show("<input aria-label=Note>")
    await agent.storage(kind="clipboard", action="set", value="pasted ✓")
    await agent.press_key(key="ControlOrMeta+V", target="Note")
    assert await agent.js("document.querySelector('input').value") == "pasted ✓"
    await agent.type(target="Note", text="copied")
    for key in "AC":
        await agent.press_key(key=f"ControlOrMeta+{key}")
    assert await agent.storage(kind="clipboard") == '"copied"'
    assert await agent.js("(await navigator.permissions.query({ name: 'clipboard-read' })).state") == "prompt"


async def test_an_attribute_that_would_be_ignored_is_an_error(agent, show):
    await show("<p>Page")
    for attribute in ("Expires=2030-01-01", "Max-Age=1h", "SameSite=no_restriction", "Path=api", "HttpOnly=false"):
        reply = await agent.fails("storage", action="set", name="unread", value="1", attributes=attribute)
        assert f"{attribute.partition('=')[0].lower()} takes" in reply
    assert "No cookie" in await agent.storage(name="unread")


async def test_a_value_may_come_as_json_data(agent, show):
    await show("<p>Page")
    await agent.storage(kind="session", action="set", name="user", value={"id": 7})
    assert await agent.js("JSON.parse(sessionStorage.user)") == {"id": 7}
