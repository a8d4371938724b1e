"""One keep-alive HTTP connection to the front door, cheap enough to run hundreds of them."""

import asyncio
import json
import re
from dataclasses import dataclass

from bench.tools.mcp import Question

LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
TIMEOUT_SECONDS = 60


@dataclass
class Reply:
    status: int
    head: bytes
    body: bytes

    @property
    def answered(self) -> bool:
        """Quotes inside the answer's text are escaped, so they cannot be mistaken for these."""
        return (
            self.status == 200 and b'"result":' in self.body and b'"isError":true' not in self.body
        )

    @property
    def retryable(self) -> bool:
        return self.status in (429, 503) and b"retry-after:" in self.head.lower()


def post(path: str, headers: dict[str, str], body: bytes) -> bytes:
    fields = {"host": "127.0.0.1", "content-type": "application/json"} | headers
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"POST {path} HTTP/1.1\r\n{lines}content-length: {len(body)}\r\n\r\n".encode() + body


def tool_call(token: str, question: Question) -> bytes:
    params = {"name": question[0], "arguments": question[1]}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    headers = {"authorization": f"Bearer {token}", "accept": "application/json, text/event-stream"}
    return post("/mcp", headers, json.dumps(message).encode())


class Connection:
    def __init__(self, port: int) -> None:
        self.port = port
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        return self.streams

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def send(self, request: bytes) -> Reply:
        """Nothing is tried twice. A connection that fails gives the status 0."""
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reader, writer = await self.open()
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                length = LENGTH.search(head)
                body = await reader.readexactly(int(length[1]) if length else 0)
        except (OSError, EOFError) as error:
            self.close()
            return Reply(0, b"", repr(error).encode())
        if b"connection: close" in head.lower():
            self.close()
        return Reply(int(head[9:12]), head, body)


def send_once(port: int, request: bytes) -> Reply:
    async def exchange() -> Reply:
        connection = Connection(port)
        reply = await connection.send(request)
        connection.close()
        return reply

    return asyncio.run(exchange())
