import os
import subprocess
import sys

import pytest

from fakes.endpoint import chat
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.presets import PRESETS

KEY = "sk-0123456789abcdefghijklmnop"


def config(**fields):
    given = {"base_url": "https://a.invalid/v1", "model": "m"} | fields
    return validated(ModelConfig, given, file="sqbench.yaml")


@pytest.mark.parametrize(
    ("protocol", "typed", "meant"),
    [
        ("openai-chat", " https://A.invalid/v1/ ", "/v1"),
        ("openai-chat", "https://a.invalid/v1/chat/completions/", "/v1"),
        ("openai-responses", "https://a.invalid/v1/responses?api-version=2", "/v1?api-version=2"),
        ("anthropic", "https://a.invalid/anthropic", "/anthropic/v1"),
        ("anthropic", "https://a.invalid/v1/messages", "/v1"),
        ("gemini", "https://a.invalid/v1beta/models/g:streamGenerateContent?alt=sse", "/v1beta"),
    ],
)
def test_a_pasted_url_is_forgiven(protocol, typed, meant):
    assert config(protocol=protocol, base_url=typed).base_url == f"https://a.invalid{meant}"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"api_key": KEY}, "api_key_env"),
        ({"api_key_env": KEY}, "variable's name"),
        ({"api_key_env": "gsk_0123456789abcdefghijklmnop"}, "variable's name"),
        ({"base_url": f"https://me:{KEY}@a.invalid"}, "must not hold a key"),
        ({"base_url": "https://a.invalid/v1?key=0123456789"}, "must not hold a key"),
        ({"headers": {"Authorization": "Bearer 0123456789"}}, "headers_env"),
        ({"headers": {"X-Title": "a\r\nb: c"}}, "one line"),
        ({"params": {"api_key": KEY}}, "must not hold a key"),
        ({"params": {"messages": []}}, "messages"),
        ({"params": {"stream": True}}, "stream"),
        ({"params": {"n": 2}}, "one pass"),
        ({"params": {"generationConfig": {"candidateCount": 2}}}, "one pass"),
        ({"params": {"temperature": float("nan")}}, "params"),
        ({"concurrency": 0}, "concurrency"),
        *[
            ({"base_url": url}, "must be a URL")
            for url in (
                "a.invalid/v1",
                "ftp://a",
                "http://",
                "http://a:port",
                "http://a b",
                "http://[",
            )
        ],
    ],
)
def test_a_bad_model_is_refused_without_repeating_a_key(fields, cause):
    with pytest.raises(InputError, match=cause) as raised:
        config(**fields)
    assert "0123456789" not in str(raised.value)


def test_identity_holds_only_what_changes_the_answers():
    same = config(concurrency=1, stream=True, api_key_env="K", base_url="https://a.invalid/v1/")
    assert config(params=None).identity == same.identity
    for change in ({"model": "n"}, {"params": {"seed": 1}}, {"protocol": "anthropic"}):
        assert config(**change).identity != same.identity


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_valid_and_sets_no_price_or_sampling(name):
    preset = ModelConfig(**PRESETS[name])
    assert (preset.price, preset.base_url) == (None, PRESETS[name]["base_url"])
    assert list(preset.params) == (["max_tokens"] if preset.protocol == "anthropic" else [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_key_comes_from_the_environment_then_from_the_file(tmp_path, monkeypatch, encoding):
    text = f'A_KEY="{KEY}"\r\n# 我的密钥\r\nexport B_KEY = x${{y}} \r\n'
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    keys = Keys(tmp_path)
    assert (keys.value("A_KEY"), keys.value("B_KEY")) == (KEY, "x${y}")
    assert "A_KEY" not in os.environ
    monkeypatch.setenv("A_KEY", "exported\n")
    assert keys.value("A_KEY") == "exported"


@pytest.mark.parametrize("value", ["", f"“{KEY}”", f"{KEY}\u200b", f"{KEY}\nx"])
def test_an_unusable_key_is_named_by_its_variable(tmp_path, monkeypatch, value):
    monkeypatch.setenv("A_KEY", value)
    with pytest.raises(InputError, match="A_KEY") as raised:
        Keys(tmp_path).require(config(api_key_env="A_KEY"))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("placeholder", ["EMPTY", "ollama", "x", "12345678", "not-needed"])
def test_a_placeholder_key_leaves_answers_alone(caller, endpoint, monkeypatch, placeholder):
    monkeypatch.setenv("FAKE_KEY", placeholder)
    assert caller.ask(endpoint(lambda _: chat(placeholder))).message.content == placeholder


def test_reading_the_configuration_loads_no_http_library():
    modules = ", ".join(
        f"sqbench_pipeline.providers.{m}" for m in ("keys", "presets", "reservation")
    )
    code = f"import sys, {modules}; sys.exit('httpx' in sys.modules or 'aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
