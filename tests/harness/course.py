"""The main job, from signing in to a player three cross-site frames deep."""

from .agent import ref


async def work_through_the_course(agent, site):
    page = await agent.navigate(url=site.url("/site/course/login.html"))
    await agent.type(target=ref(page, '"User"'), text="ada")
    assert "lovelace" not in await agent.type(target="Password", text="lovelace")
    assert 'heading "My courses"' in await agent.click(target="Sign in")

    course = await agent.click(target="Open course")
    assert "which is now the current tab" in course
    assert course.count('button "SUBMIT"') == 3
    assert "[DOMSnapshot tier]" in course

    assert "[checked]" in await agent.click(target="Fire blanket")
    assert "blanket true;" in await agent.click(target="Shell >> Lesson >> Player >> SUBMIT")
    assert "Slide 2 of 2" in await agent.click(target=ref(course, "Next slide"))

    _, canvas = await agent.picture(target=ref(course, "canvas"))
    x = next(x for x in range(canvas.width) if canvas.getpixel((x, 50)) == (0, 255, 0)) + 20
    assert "green;" in await agent.click(target=ref(course, "canvas"), x=x, y=50)

    home = await agent.click(target="Finish")
    assert "is the current tab again" in home
    assert "Done: blanket true;slide;green;" in home
