"""A real HTTP server on loopback whose replies a test scripts."""

import json
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    number: int

    @property
    def prompt(self):
        """The last user message of a chat request."""
        return [m for m in self.body["messages"] if m["role"] == "user"][-1]["content"]


@dataclass
class Response:
    """`body` is JSON data, bytes, or an iterable of byte chunks that ends the connection."""

    body: dict | bytes | Iterable[bytes]
    status: int = 200
    headers: dict = field(default_factory=dict)


def chat(content, *, usage=USAGE, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish}
    choice["message"] = {"role": "assistant", "content": content, **message}
    body = {"id": "c1", "object": "chat.completion", "created": 1, "model": "fake-1"}
    return Response(body | {"choices": [choice]} | ({"usage": usage} if usage else {}))


def tool_call(name, arguments, **more):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": text}}
    return chat(None, finish="tool_calls", tool_calls=[call], **more)


def failure(status, message="failed", code=None, **headers):
    return Response({"error": {"message": message, "code": code}}, status, headers)


def echo(request):
    """Reply with what follows ANSWER= in the prompt."""
    found = re.search(r"ANSWER=(\S+)", request.prompt)
    return chat(found[1] if found else "ok")


class Endpoint(ThreadingHTTPServer):
    """`script` maps a Request to a Response, or to None to drop the connection."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, script: Callable = echo):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.lock = script, [], threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            number = len(self.server.requests) + 1
            request = Request(self.path, headers, json.loads(raw or "{}"), number)
            self.server.requests.append(request)
        response = self.server.script(request)
        if response is None:
            self.close_connection = True
            return
        body = response.body
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        whole = isinstance(body, bytes)
        framing = {"content-length": len(body)} if whole else {"connection": "close"}
        self.send_response(response.status)
        for name, value in (
            {"content-type": "application/json"} | framing | response.headers
        ).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    do_GET = do_POST

    def log_message(self, *_):
        pass
