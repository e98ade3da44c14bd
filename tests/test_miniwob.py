"""MiniWoB++ tasks (Farama Foundation, MIT licence), solved from the tools' replies alone.

Only the harness runs scripts: to seed an episode, and to read its reward.
"""

import re
from datetime import datetime

import pytest
from harness.site import VENDOR

SOLVERS = {}


def solver(function):
    SOLVERS[function.__name__.replace("_", "-")] = function
    return function


def quoted(text):
    return re.findall(r'"([^"]*)"', text)


def refs(reply, pattern):
    """The refs on the lines that match."""
    return [
        found[1]
        for line in reply.splitlines()
        if re.search(pattern, line) and (found := re.search(r"ref=(e\d+)", line))
    ]


async def pick_date(agent, field, wanted):
    date = datetime.strptime(wanted, "%m/%d/%Y")
    reply = await agent.click(target=field)
    while (shown := datetime.strptime(re.search(r"text: (\w+ \d{4})", reply)[1], "%B %Y")) != date.replace(day=1):
        reply = await agent.click(target="Prev" if shown > date else "Next")
    await agent.click(target=f'role=link[name="{date.day}"]')


@solver
async def book_flight(agent, task, page):
    best, origin, destination, date = re.match(r"Book the (\w+) .* from: (.*) to: (.*) on (.*)\.", task).groups()
    for field, place in (("From:", origin), ("To:", destination)):
        reply = await agent.type(target=field, text=place)
        await agent.click(target=refs(reply.split("\n", 1)[1], re.escape(place))[0])
    await pick_date(agent, refs(page, "readonly")[0], date)
    results = await agent.click(target="Search")
    flights = re.findall(r"(\d+)h (\d+)m.*?\$(\d+)", results, re.DOTALL)
    costs = [int(price) if best == "cheapest" else 60 * int(h) + int(m) for h, m, price in flights]
    await agent.click(target=f"Book flight for >> nth={costs.index(min(costs))}")


@solver
async def choose_date(agent, task, page):
    await pick_date(agent, refs(page, "readonly")[0], task.split()[1])
    await agent.click(target="Submit")


@solver
async def choose_list(agent, task, page):
    await agent.select_option(target=refs(page, "combobox")[0], values=[re.match("Select (.*) from the list", task)[1]])
    await agent.click(target="Submit")


@solver
async def click_checkboxes_large(agent, task, page):
    names = re.match("Select (.*) and click", task)[1].split(", ")
    await agent.fill_form(fields=[{"target": f'"{name}"', "value": "true"} for name in names])
    await agent.click(target="Submit")


@solver
async def click_collapsible_2(agent, task, page):
    link, reply = f'clickable "{re.escape(quoted(task)[0])}"', page
    for tab in refs(page, "- tab "):
        if not refs(reply, link):
            reply = await agent.click(target=tab)
    await agent.click(target=refs(reply, link)[0])


SOLVERS["click-tab-2"] = click_collapsible_2


@solver
async def click_dialog_2(agent, task, page):
    await agent.click(target=f"dialog >> {quoted(task)[0].replace('x', 'Close')}")


@solver
async def click_menu(agent, task, page):
    *path, last = task.removeprefix("Select ").split(">")
    for name in path:
        page = await agent.hover(target=refs(page, f'"{name}"')[0])
    await agent.click(target=refs(page, f'"{last}"')[0])


@solver
async def drag_items(agent, task, page):
    names = re.findall(r'^- (?:text: |\w+ ")([\w-]+)(?:".*)?$', page, re.MULTILINE)[:5]
    name, way = re.match(r"Drag (\S+) (.*)", task).groups()
    start = names.index(name)
    ends = {"top": 0, "bottom": 4, "up": start - 1, "down": start + 1}
    end = next((at for word, at in ends.items() if word in way), None)
    end = int(re.search(r"\d", way)[0]) - 1 if end is None else end
    await agent.drag(target=f'"{name}" >> nth=-1', to=f'"{names[end]}"', position="before" if end < start else "after")


@solver
async def email_inbox(agent, task, page):
    email = refs(page, rf"- \[?{re.search(r'by (.*?) and', task)[1]} ")[0]
    if icon := re.search(r"the (trash|star) icon", task):
        return await agent.click(target=f"{email} >> {icon[1]}")
    await agent.click(target=email)
    is_reply = "reply" in task
    form = await agent.click(target='"Reply"' if is_reply else '"Forward"')
    text = quoted(task)[0] if is_reply else re.search(r"email to (.*)\.", task)[1]
    await agent.type(target=refs(form, "textbox")[0], text=text)
    await agent.click(target=refs(form, "send")[0])


@solver
async def enter_date(agent, task, page):
    date = datetime.strptime(task.split()[1], "%m/%d/%Y")
    await agent.type(target=refs(page, "type=date")[0], text=f"{date:%Y-%m-%d}")
    await agent.click(target="Submit")


@solver
async def enter_time(agent, task, page):
    time = datetime.strptime(re.search(r"\d+:\d+ [AP]M", task)[0], "%I:%M %p")
    await agent.type(target=refs(page, "type=time")[0], text=f"{time:%H:%M}")
    await agent.click(target="Submit")


@solver
async def login_user_popup(agent, task, page):
    for field, text in zip(refs(page, "textbox"), quoted(task), strict=True):
        reply = await agent.raw("type", target=field, text=text)
        if "Cancel" in reply.content[0].text:
            await agent.click(target="Cancel")
            await agent.type(target=field, text=text)
    await agent.click(target=refs(page, 'button "OK"')[0])


@solver
async def navigate_tree(agent, task, page):
    wanted, folders = f'"{quoted(task)[0]}" \\[ref', refs(page, "expandable")
    while not refs(page, wanted):
        page = (await agent.click(target=folders.pop())).split("\n", 1)[1]
        folders += refs(page, "expandable")
    await agent.click(target=refs(page, wanted)[0])


@solver
async def search_engine(agent, task, page):
    await agent.type(target=refs(page, "textbox")[0], text=quoted(task)[0])
    await agent.click(target=refs(page, 'button "Search"')[0])
    number, place = divmod(int(re.search(r"the (\d+)", task)[1]) - 1, 3)
    if number:
        await agent.click(target=f'role=link[name="{number + 1}"]')
    await agent.click(target=refs(await agent.snapshot(), r'link "[A-Z]')[place])


@solver
async def social_media_some(agent, task, page):
    amount, author = re.search(r"on (\d+) posts? by (\S+)", task).groups()
    for post in refs(page, f"{author} \\|")[: int(amount)]:
        await agent.click(target=f"{post} >> {quoted(task)[0]}")
    await agent.click(target=refs(page, 'button "Submit"')[0])


@solver
async def use_autocomplete(agent, task, page):
    start, end = [*quoted(task), ""][:2]
    reply = await agent.type(target="Tags:", text=start)
    await agent.click(target=refs(reply.split("\n", 1)[1], f'"{start}.*(?<={end})"')[0])
    await agent.click(target="Submit")


@solver
async def use_slider(agent, task, page):
    wanted, handle = int(task.split()[1]), refs(page, "handle")[0]
    while (now := int(re.findall(r"text: (-?\d+)$", page, re.MULTILINE)[0])) != wanted:
        page = await agent.press_key(target=handle, key="ArrowRight" if now < wanted else "ArrowLeft")
    await agent.click(target="Submit")


@solver
async def use_spinner(agent, task, page):
    wanted = int(task.split()[1])
    for _ in range(abs(wanted)):
        await agent.press_key(target=refs(page, "spinbutton")[0], key="ArrowUp" if wanted > 0 else "ArrowDown")
    await agent.click(target="Submit")


@pytest.mark.parametrize("name", SOLVERS)
async def test_full_reward_on_five_seeds(agent, site, name):
    site.folders["miniwob"] = VENDOR / "python/miniwob/html"
    for seed in range(5):
        await agent.navigate(url=site.url(f"/miniwob/miniwob/{name}.html"))
        await agent.evaluate(script=f"Math.seedrandom('{seed}'); core.EPISODE_MAX_TIME = 1e6; core.startEpisodeReal()")
        page = await agent.snapshot()
        await SOLVERS[name](agent, re.search(r"- text: (.*)", page)[1], page)
        assert await agent.js("WOB_RAW_REWARD_GLOBAL") == 1, f"seed {seed}:\n{page}"
