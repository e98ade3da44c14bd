"""What a run of steps shows at its end."""

from tabwire.cdp.snapshot.tokens import estimate


def steps(*calls):
    return [{"tool": tool, "args": arguments} for tool, arguments in calls]


async def test_a_value_is_told_once_unless_it_changes_again(agent, show):
    await show(
        """<input aria-label=City><input aria-label=Code id=code><button onclick="code.value = 'X9'">Fix</button>"""
    )
    typing = [("type", {"target": "City", "text": "Oslo"}), ("type", {"target": "Code", "text": "A1"})]
    reply = await agent.run_steps(steps=steps(*typing, ("click", {"target": "Fix"})))
    assert (reply.count("Oslo"), reply.count("A1"), reply.count("X9")) == (1, 1, 1)


async def test_a_small_budget_confirms_the_last_step(agent, site, show):
    buttons = "".join(f"<p><button>Option {number}</button>" for number in range(80))
    await show(f"<a href={site.page(f'{buttons}<h1>Order 17</h1><p role=alert>Card declined')}>Send</a>")
    reply = await agent.run_steps(steps=steps(("click", {"target": "Send"})), max_tokens=200)
    assert "Order 17" in reply and "Card declined" in reply and "controls" in reply
    assert estimate(reply) < 240
