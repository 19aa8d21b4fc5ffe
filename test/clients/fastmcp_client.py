"""Calls every tool with FastMCP's client, and prints what each gave. Usage: fastmcp_client.py URL TOKEN"""

import asyncio
import json
import sys
from pathlib import Path

from fastmcp import Client


async def main(url: str, token: str) -> None:
    calls = json.loads(Path(__file__).with_name("every-tool.json").read_text())
    async with Client(url, auth=token) as client:
        names = [tool.name for tool in await client.list_tools()]
        replies = []
        for name, arguments in calls:
            reply = await client.call_tool(name, arguments)
            content = [block.model_dump(exclude_none=True, by_alias=True) for block in reply.content]
            replies.append({"content": content, "structuredContent": reply.structured_content})
    print(json.dumps({"names": names, "replies": replies}))


asyncio.run(main(*sys.argv[1:]))
