"""Markup that could hide content from an outline, or a change from a reply."""


async def test_a_password_stays_hidden_when_shown_or_dotted_by_style(agent, show):
    page = await show("""<input type=password id=saved value=swordfish><input style="-webkit-text-security: disc" value=x9182>
        <button onclick="saved.type = 'text'">Show</button>""")
    replies = page + await agent.click(target="Show") + await agent.snapshot() + await agent.read(format="html")
    assert "swordfish" not in replies
    assert "x9182" not in replies
