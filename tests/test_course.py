from harness.course import work_through_the_course


async def test_an_agent_works_through_the_course(agent, site):
    await work_through_the_course(agent, site)
