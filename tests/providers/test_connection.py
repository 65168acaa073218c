import os
import socket
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.connection import _proxy
from sqbench_pipeline.providers.metering import Usage


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


@pytest.fixture
def secure(endpoint, tmp_path):
    """An endpoint behind TLS, with a certificate of its own making in `ca.pem`."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    hosts = [x509.IPAddress(ip_address("127.0.0.1")), x509.DNSName("model.invalid")]
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (tmp_path / "ca.pem").write_bytes(certificate.public_bytes(pem))
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "key.pem").write_bytes(private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    server = endpoint()
    server.get_request = lambda: (
        context.wrap_socket(server.socket.accept()[0], server_side=True),
        ("", 0),
    )
    server.url = server.url.replace("http:", "https:")
    return server


def test_a_certificate_is_trusted_only_once_its_authority_is_named(caller, secure, monkeypatch):
    fault = caller.ask(secure)
    assert (fault.kind, "SSL_CERT_FILE" in str(fault)) == ("unreachable", True)
    assert ([m.usage for m in caller.metered], secure.requests) == ([Usage(0, 0)], [])
    monkeypatch.setenv("SSL_CERT_FILE", str(caller.root / "ca.pem"))
    assert caller.ask(secure).message.content == "ok"


def test_an_unusable_authority_file_is_bad_input(caller, secure, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(caller.root / "absent.pem"))
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        caller.client(secure)


def test_a_proxy_carries_requests_except_to_loopback(caller, endpoint, monkeypatch):
    proxy, local = endpoint(), endpoint()
    monkeypatch.setenv("HTTP_PROXY", f"http://me:pw@127.0.0.1:{proxy.server_port}")
    assert caller.ask("http://model.invalid/v1").message.content == "ok"
    assert caller.ask(local).message.content == "ok"
    [request] = proxy.requests
    assert request.path == "http://model.invalid/v1/chat/completions"
    assert request.headers["proxy-authorization"] == "Basic bWU6cHc="


def test_https_goes_through_a_tunnel_that_never_sees_the_key(caller, secure, monkeypatch):
    heads = []

    def relay(source, sink):
        while data := source.recv(65536):
            sink.sendall(data)

    def tunnel(listener):
        with listener.accept()[0] as near, socket.create_connection(secure.server_address) as far:
            heads.append(near.recv(65536).decode())
            near.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            back = threading.Thread(target=lambda: _quietly(relay, far, near), daemon=True)
            back.start()
            _quietly(relay, near, far)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=tunnel, args=(listener,), daemon=True).start()
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("SSL_CERT_FILE", str(caller.root / "ca.pem"))
        assert caller.ask("https://model.invalid/v1", retries=0).message.content == "ok"
    assert heads[0].startswith("CONNECT model.invalid:443")
    assert caller.key not in heads[0]


def _quietly(function, *arguments):
    with suppress(OSError):
        function(*arguments)


@pytest.mark.parametrize(
    ("host", "direct"),
    [("a.corp.invalid", True), ("192.0.2.7:8000", True), ("[::1]", True), ("b.invalid", False)],
)
def test_no_proxy_takes_domains_and_networks(monkeypatch, host, direct):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", ".corp.invalid, 192.0.2.0/24")
    assert (_proxy(httpx.URL(f"http://{host}")) is None) == direct


def test_a_socks_proxy_is_refused_without_showing_its_password(caller, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://me:hunter2@127.0.0.1:1")
    with pytest.raises(InputError, match="HTTP_PROXY") as raised:
        caller.client("http://model.invalid/v1")
    assert "hunter2" not in str(raised.value)
