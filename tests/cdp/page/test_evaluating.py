async def test_characters_that_do_not_show_are_escaped(agent):
    assert await agent.evaluate(script=r"'a\u200bb é😀'") == r'"a\u200bb é😀"'
    text = "\x1b\x7f\x9b\u202e\u2028\ufeff\xa0\U000e0041"
    script = f"(text => ({{ [text]: [text] }}))(String.fromCodePoint(...{[*map(ord, text)]}))"
    assert (await agent.evaluate(script=script)).isascii()
    assert await agent.js(script) == {text: [text]}


async def test_objects_that_keep_their_state_in_getters(agent, show):
    await show("<input id=field required style='color: red'><iframe srcdoc='<p id=p>Hi'></iframe>")
    response = await agent.js("new Response('x', { status: 404, headers: { a: 'b' } })")
    assert (response["status"], response["ok"], response["headers"][0]) == (404, False, ["a", "b"])
    assert (await agent.js("field.validity"))["valueMissing"] is True
    assert (await agent.js("[new File(['abc'], 'a.txt')]"))[0]["size"] == 3
    assert await agent.js("field.style") == {"color": "red"}
    assert await agent.js("[frames[0].p, frames[0], Promise.resolve(), {}, new String('s')]") == [
        *("<p id='p'> Hi", "[window]", "[Promise]", {}, "s")
    ]


async def test_a_getter_of_the_page_runs_only_if_there_is_nothing_else(agent):
    assert await agent.js("new (class { #a = 1; get a() { return this.#a } })") == {"a": 1}
    assert await agent.js("new (class { a = 1; get b() { return 2 } })") == {"a": 1}
