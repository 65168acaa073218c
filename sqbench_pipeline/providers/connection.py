"""The way to one endpoint: its URL, proxy and certificates, and a pool of connections."""

import asyncio
import ipaddress
import os
import socket
import ssl
from contextlib import suppress
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

from sqbench_pipeline import __version__
from sqbench_pipeline.errors import InputError

CONNECT = {"timeout": {"connect": 15}}
# Below the 5 s after which common servers close an idle connection: a request that met such a
# close would be unknown spend.
IDLE_S = 4
# Replies that arrive together would take every step abreast, and their next requests would all
# leave last. A few for each turn of the event loop keeps the endpoint and us busy at once.
REPLIES_PER_TURN = 8
# The transport calls a disconnect in mid-request a ConnectError too, so the cause must decide.
BEFORE_SENDING = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
    aiohttp.InvalidURL,
)
BROKEN = (httpx.HTTPError, aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)


class Connection:
    """Uses httpx's transport without its client: we want no redirects, cookies or auth flows."""

    def __init__(self, url: str, headers: dict[str, str], *, reuse: bool) -> None:
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise InputError(f"base_url cannot be used: {error}") from None
        self._headers = httpx.Headers(
            {
                "host": self._url.netloc.decode(),
                "user-agent": f"sqbench-pipeline/{__version__}",
                "content-type": "application/json",
                "accept": "application/json, text/event-stream",
                "accept-encoding": "identity",
            }
            | headers
        )
        self._reuse = reuse
        self._turnstile = asyncio.Semaphore(REPLIES_PER_TURN)
        proxy = _proxy(self._url)
        secure = self._url.scheme == "https" or (proxy is not None and proxy.url.scheme == "https")
        self._trusted: ssl.SSLContext | bool = _authorities() if secure else True
        # The session verifies certificates. `verify` would only load a second, unused set of CAs.
        self._transport = AiohttpTransport(verify=False, proxy=proxy, client=self._session)

    async def post(self, content: bytes) -> httpx.Response:
        # Given as a stream, the body spares httpx a pass over headers that are already complete.
        body = httpx.ByteStream(content)
        request = httpx.Request("POST", self._url, stream=body, extensions=CONNECT)
        request.headers = self._headers
        request.read()
        response = await self._transport.handle_async_request(request)
        async with self._turnstile:
            await asyncio.sleep(0)
        return response

    async def close(self) -> None:
        await self._transport.aclose()

    def _session(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0,
            ssl=self._trusted,
            socket_factory=_socket,
            force_close=not self._reuse,
            keepalive_timeout=IDLE_S if self._reuse else None,
        )
        return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


def never_sent(error: BaseException) -> bool:
    return isinstance(error.__cause__ or error, BEFORE_SENDING)


def untrusted(error: BaseException) -> bool:
    return isinstance(error.__cause__, aiohttp.ClientConnectorCertificateError)


def _socket(address: tuple[Any, ...]) -> socket.socket:
    """With TCP keep-alive, or a NAT drops the connection while a model thinks in silence."""
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_KEEPIDLE"):
        made.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 45)
    return made


def _authorities() -> ssl.SSLContext:
    try:
        context = httpx.create_ssl_context()
    except OSError as error:
        raise InputError(f"SSL_CERT_FILE holds no usable certificates: {error}") from None
    if not os.environ.get("SSL_CERT_FILE"):
        # A company's own authority is in the system's store, not in httpx's list.
        context.load_default_certs()
    return context


def _proxy(url: httpx.URL) -> httpx.Proxy | None:
    if url.host == "localhost" or _within(url.host, ["127.0.0.0/8", "::1", "0.0.0.0"]):
        return None
    proxies = getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    exempt = proxies.get("no", "").split(",")
    if not address or proxy_bypass(url.netloc.decode()) or _within(url.host, exempt):
        return None
    with suppress(ValueError, httpx.InvalidURL):
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
        if proxy.url.scheme in ("http", "https"):
            return proxy
    variable = f"{url.scheme.upper()}_PROXY"
    raise InputError(f"the proxy for {url.host} is not an HTTP proxy; set {variable}=http://...")


def _within(host: str, networks: list[str]) -> bool:
    for network in networks:
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(network.strip(), strict=False):
                return True
    return False
