import asyncio
import json

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

RECEIPT = "Juniper Market\n2026-10-11 14:02\nGooseberries  4.20\nTotal  €4.20\nCash  €5.00\nChange  €0.80"


def talk(sandbox, flags, *calls):
    """The names of the tools, and the result of each call."""

    async def converse():
        server = StdioServerParameters(
            command=sandbox.program, args=["mcp", *flags], env=sandbox.env
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            tools = {tool.name for tool in (await session.list_tools()).tools}
            return tools, [
                json.loads((await session.call_tool(*call)).content[0].text)
                for call in calls
            ]

    return asyncio.run(converse())


def test_by_default_no_text_is_given_and_nothing_outside_is_reached(sandbox):
    (sandbox.inbox / "a.txt").write_text(RECEIPT)
    (sandbox.root / "outside.txt").write_text(RECEIPT)
    (sandbox.inbox / "link.txt").symlink_to(sandbox.root / "outside.txt")
    tools, (found, classified, *refused) = talk(
        sandbox,
        [],
        ("find", {"query": "gooseberries"}),
        ("classify", {"path": "a.txt"}),
        ("classify", {"path": "../outside.txt"}),
        ("classify", {"path": "link.txt"}),
        ("find", {"query": "juniper", "folder": str(sandbox.root)}),
        ("preview", {"folder": ".."}),
    )
    assert tools == {"find", "classify", "preview"}
    assert found["hits"][0]["path"] == "a.txt" and "4.20" not in json.dumps(
        found["hits"][0]["why"]
    )
    assert "text" not in found["hits"][0] and "text" not in classified
    assert classified["total"] == "4.20"
    assert all(set(result) == {"error", "code", "cause", "hint"} for result in refused)


def test_with_both_flags_it_reads_and_moves_but_releases_nothing(sandbox):
    (sandbox.inbox / "a.txt").write_text(RECEIPT)
    (sandbox.inbox / "setup.sh").write_text("#!/bin/sh\n")
    plan = json.loads(sandbox.dz("preview", "--json"))["plan"]
    _, (found, run, undone) = talk(
        sandbox,
        ["--allow-read", "--allow-moves"],
        ("find", {"query": "juniper"}),
        ("run", {}),
        ("undo", {}),
    )
    assert "Gooseberries" in found["hits"][0]["text"]
    assert [move["from"] for move in run["moves"]] == ["a.txt"] and undone[
        "restored"
    ] == 1
    assert json.loads(sandbox.dz("status", "--json"))["plan"]["id"] == plan
