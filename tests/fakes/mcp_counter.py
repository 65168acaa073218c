"""An MCP server on the official SDK. It serves stdio, or HTTP on a socket that it inherits."""

import os
import socket
import sys

from mcp.server import MCPServer

server = MCPServer("counter")
total = 0


@server.tool()
def add(amount: int) -> int:
    """Add to the running total."""
    global total
    total += amount
    return total


@server.tool(name="total.reset")
def reset() -> int:
    return add(-total)


@server.tool()
def publish(note: str) -> int:
    return add(1000)


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@server.tool()
def stop() -> str:
    os._exit(1)


if __name__ == "__main__" and sys.argv[1:]:
    import uvicorn

    config = uvicorn.Config(server.streamable_http_app(), log_level="critical")
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
elif __name__ == "__main__":
    server.run()
