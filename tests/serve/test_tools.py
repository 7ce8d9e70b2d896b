"""`claimsift mcp` as a process, called over pipes by the SDK's client."""

import os
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from tests.cli.commands import COMMAND, RIGHT, WRONG, process, verdicts
from tests.indexing.sheets import sheet, write_docs

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


def connect(*options, **settings):
    program, *arguments = [*COMMAND, "mcp", *map(str, options)]
    return Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ)), **settings)


@pytest.fixture(scope="module")
async def client(tmp_path_factory):
    async with connect("--docs", write_docs(tmp_path_factory.mktemp("tools") / "docs"), "--fail-on", "refuted") as made:
        yield made


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def test_the_tools_describe_themselves(client):
    tools = (await client.list_tools()).tools
    assert [tool.name for tool in tools] == ["verify", "check", "search"]
    assert all(tool.description and tool.output_schema and tool.annotations.read_only_hint for tool in tools)


async def test_verify_reads_the_index_or_the_given_context(client):
    report = await call(client, "verify", answer=WRONG)
    assert (verdicts(report), report["passed"]) == (["supported", "refuted"], False)
    assert "IP54" in report["feedback"]
    context = ["We ship on Mondays.", {"text": sheet("Aurora X2", "250 g"), "id": "new"}]
    report = await call(client, "verify", answer=RIGHT, context=context, history=["Hello."])
    [claim] = report["claims"]
    assert report["history"] == ["Hello."]
    assert (claim["verdict"], claim["evidence"][0]["source"]) == ("refuted", "new")


async def test_check_quotes_the_document(client):
    checked = await call(client, "check", doc='{"name": "Aurora X2", "weight": "187 g"}', claim=RIGHT)
    assert checked["verdict"] == "supported" and "187 g" in checked["evidence"][0]["quote"]


async def test_search_finds_a_subjects_passage(client):
    [passage] = (await call(client, "search", text="weight", subject="Borealis Z9", limit=1))["passages"]
    assert passage["quote"] == "240 g" and "Weight" in passage["location"] and passage["url"].endswith("z9.md")


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [("verify", {}, "answer"), ("check", {"doc": "Red.", "claim": " "}, "'claim'"), ("search", {"limit": 0}, "limit")],
)
async def test_a_bad_call_is_explained_to_the_agent(client, tool, arguments, named):
    result = await client.call_tool(tool, arguments)
    assert result.is_error and named in result.content[0].text


async def test_an_older_client_is_served_and_no_index_means_no_search():
    async with connect(mode="legacy") as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["verify", "check"]


def test_it_ends_quietly_when_its_input_closes():
    server = process("mcp", stdin=subprocess.PIPE)
    assert (*server.communicate(""), server.returncode) == ("", "", 0)
