"""One model in sqbench.yaml. No message here repeats a value, which could be a pasted key."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit, urlunsplit

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.providers.price import Price

ProtocolName = Literal["openai-chat", "openai-responses", "anthropic", "gemini"]

SECRET_NAME = re.compile(
    r"(?i)(.*[-_])?(api[-_]?key|key|(access|auth|api)[-_]?token|secret|password|authorization)"
    r"|(.*-)?(token|auth|cookie)|sig"
)
KEY_SHAPE = re.compile(r"\bsk-[\w-]{20}|\bAIza[\w-]{30}")
KEEP_KEYS_OUT = "put the key in the environment or .env, and name its variable in"
ROUTE = re.compile(
    r"/(chat/completions|responses|messages|models(/[^/]+:(generate|streamGenerate)Content)?)$"
)
OURS = frozenset(
    {"model", "stream", "tools", "functions", "messages", "input", "contents", "system"}
    | {"instructions", "systemInstruction", "system_instruction"}
    | {"previous_response_id", "conversation", "background"}
)
CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
CHOICES = ("n", "best_of", "candidateCount", "candidate_count")
FRAMING = frozenset({"host", "content-length", "transfer-encoding", "accept-encoding"})
# The Anthropic protocol refuses a request without a cap.
ANTHROPIC_CAP = 8192


def _variable(name: str) -> str:
    random_run = any(not run.isalpha() for run in re.findall(r"[A-Za-z0-9]{20,}", name))
    if random_run or KEY_SHAPE.search(name) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError("must be a variable's name, such as MY_API_KEY, not the key or a $")
    return name


def _header(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", name) or name.lower() in FRAMING:
        raise ValueError("is not a header that can be set")
    return name


Variable = Annotated[str, AfterValidator(_variable)]
Header = Annotated[str, AfterValidator(_header)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


class ModelConfig(Frozen):
    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True)

    protocol: ProtocolName = "openai-chat"
    base_url: str
    model: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
    api_key_env: Variable | None = None
    headers: dict[Header, str] = {}
    headers_env: dict[Header, Variable] = {}
    stream: bool = False
    params: dict[str, JsonValue] = {}
    price: Price | None = None
    concurrency: Annotated[int, Field(ge=1, le=4096)] = 16
    rpm: Annotated[float, Field(gt=0)] | None = None
    tpm: Annotated[int, Field(gt=0)] | None = None
    retries: Annotated[int, Field(ge=0, le=100)] = 3
    timeout_s: Seconds = 600
    throttle_wait_s: Seconds = 70

    @property
    def identity(self) -> dict[str, JsonValue]:
        """What must not change under an evaluation."""
        return {
            "protocol": self.protocol,
            "base_url": self.base_url,
            "model": self.model,
            "params": self.params,
        }

    @property
    def output_cap(self) -> int | None:
        """The most tokens that a reply may have, if the request says so."""
        caps = [cap for cap in _settings(self.params, CAPS) if isinstance(cap, int) and cap > 0]
        return max(caps, default=ANTHROPIC_CAP if self.protocol == "anthropic" else None)

    @model_validator(mode="before")
    @classmethod
    def _holds_no_key(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        if any(SECRET_NAME.fullmatch(str(name)) for name in fields):
            raise ValueError(f"a key does not belong in this file: {KEEP_KEYS_OUT} api_key_env")
        # In YAML, `params:` with nothing under it is null.
        maps = ("params", "headers", "headers_env")
        return {
            name: value for name, value in fields.items() if value is not None or name not in maps
        }

    @field_validator("base_url")
    @classmethod
    def _endpoint(cls, text: str, info: ValidationInfo) -> str:
        try:
            url = urlsplit(text.strip())
            host = (url.hostname or "").encode("idna").decode()
            usable = url.scheme in ("http", "https") and url.port != 0 and not url.fragment
        except ValueError:
            usable = False
        if not usable or not re.fullmatch(r"[\w.:-]+", host) or re.search(r"\s", text.strip()):
            raise ValueError("must be a URL such as https://api.example.com/v1")
        named = any(SECRET_NAME.fullmatch(name) for name, _ in parse_qsl(url.query))
        if named or "@" in url.netloc or KEY_SHAPE.search(text):
            raise ValueError(f"must not hold a key or password: {KEEP_KEYS_OUT} api_key_env")
        path = ROUTE.sub("", url.path.rstrip("/"))
        query = "&".join(pair for pair in url.query.split("&") if pair != "alt=sse")
        # These vendors' own clients add the version, so their manuals leave it out of the URL.
        version = {"anthropic": "/v1", "gemini": "/v1beta"}.get(info.data.get("protocol", ""))
        if version and not re.search(r"/v\d", path):
            path += version
        return urlunsplit((url.scheme, url.netloc.lower(), path, query, ""))

    @field_validator("params")
    @classmethod
    def _one_answer_to_our_messages(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := sorted(OURS.intersection(params)):
            raise ValueError(f"{taken[0]} comes from the task or the model's own fields; remove it")
        if any(SECRET_NAME.fullmatch(name) and name != "prompt_cache_key" for name in params) or (
            KEY_SHAPE.search(str(params))
        ):
            raise ValueError(f"must not hold a key: {KEEP_KEYS_OUT} api_key_env")
        if any(count not in (1, None) for count in _settings(params, CHOICES)):
            raise ValueError("asks for several answers to one request, but a trial is one pass")
        return params

    @model_validator(mode="after")
    def _headers_are_plain(self) -> Self:
        for name, value in self.headers.items():
            if SECRET_NAME.fullmatch(name) or KEY_SHAPE.search(value):
                raise ValueError(f"header {name} is a secret: {KEEP_KEYS_OUT} headers_env")
            if not (value.isascii() and value.isprintable()):
                raise ValueError(f"header {name} must be one line of ASCII text")
        return self


def _settings(params: dict[str, JsonValue], names: tuple[str, ...]) -> list[JsonValue]:
    """The values given under any of these names. Gemini keeps its settings one level down."""
    places = (params, params.get("generationConfig"), params.get("generation_config"))
    return [p[name] for p in places if isinstance(p, dict) for name in names if name in p]
