import contextlib
import os

from tests.support.agents import McpAgent, refused


def test_every_tool_refuses_an_argument_that_it_does_not_have(home):
    with contextlib.closing(McpAgent(dict(os.environ))) as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
        assert len(tools) > 10
        for tool in tools:
            with refused("unknown_argument") as caught:
                agent.call(tool.name.removeprefix("terminal_"), timeout=5)
            assert f"{tool.name} has no argument 'timeout'" in str(caught.value)
        with refused("unknown_argument") as caught:
            agent.run("pwd", cwd="/")
        assert "'cwd'" in str(caught.value)
        assert "Run `cd FOLDER` first" in str(caught.value)
        # Gemini CLI's own argument gets as far as looking for a session.
        with refused("no_session"):
            agent.run("pwd", wait_for_previous=True)
