"""What a provider's error means. Providers share statuses and even wording for unlike things."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.reply import FaultKind

Meaning = FaultKind | Literal["blocked", "throttled"]


@dataclass(frozen=True, slots=True)
class Fault:
    """`wait_s` is what the provider asked for; `account_wide`, that it asks it of every request."""

    meaning: Meaning
    text: str
    retry: bool = False
    wait_s: float | None = None
    account_wide: bool = False


MODERATION = (
    r"data_?inspection_?failed|content[_ ]?(filter|policy|management policy|exists risk)"
    r"|responsibleaipolicy|(bio|cyber|misalignment)_policy|usage polic|moderation|guardrail"
    r"|flagged|considered high risk|(inappropriate|sensitive|prohibited)[_ ]?(content|words)"
    r"|\[1301\]|敏感|不安全"
)
BANNED = r"(account|organi[sz]ation|project) .{0,40}(flagged|suspended|deactivated|disabled|banned)"
PARAMETER = r"(unsupported|unknown|unrecognized|invalid)[_ ](request )?(parameter|argument|field):"
SPENT = (
    r"insufficient[_ ](user_)?(quota|balance|credits|funds)|arrearage|exceeded_current_quota"
    r"|exceeded your current quota|credit[_ ]balance|spend(ing)?[_ ](limit|cap)"
    r"|billing[_ ](hard|not|err)"
    r"|(api|monthly) usage limit|monthly (limit|cap|quota)|budget[_ ](has been )?exceeded"
    r"|quota[_ ](is |has been )?(exhausted|spent|used up)|\[1113\]|余额不足|欠费|额度(不足|已用)"
)
SET_UP = (
    r"api[_ ]key[_ ](is )?(not valid|invalid|expired)|(invalid|incorrect)[_ ]api[_ ]key"
    r"|model[_ ]not[_ ](found|exist)|(invalid|unknown|not a valid) model|\[1211\]|模型不存在"
    r"|enable-auto-tool-choice|not support tools|requires --jinja|location is not supported"
)
OVERFLOW = (
    r"context[_ ](length|size|window|limit)|(prompt|input) (is )?too long|maximum model length"
    r"|input token count.{0,40}exceeds|range of input length|exceeded model token limit"
    r"|prompt exceeds max length|string_above_max_length|\[1261\]"
)
CAP = r"max_(completion_|output_|new_)?tokens|in the completion|output tokens"
THROTTLE = r"rate[_ ]?limit|too many requests|throttling|resource_exhausted|\[130[23]\]"
PER_MINUTE = r"per[_ -]?min|\b[rt]pm\b"
PER_DAY = r"per[_ -]?day|\b[rt]pd\b|daily"
# What the error types of a stream or a 200 body would have been as statuses.
STATUS_OF = {
    THROTTLE: 429,
    r"authentication_error|permission_error|not_found_error": 401,
    r"invalid_request|invalid_?parameter|invalid_argument|invalid_prompt": 400,
}


def summary(body: Any) -> str:
    """An error's codes and message. The rest is left out, because it can quote the prompt."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return str(body)
    error = body.get("error") or body
    if not isinstance(error, dict):
        return f"{error} {body.get('message') or ''}".strip()
    inner = error.get("innererror")
    codes = [error.get(name) for name in ("code", "type", "status")]
    codes += [inner.get("code")] if isinstance(inner, dict) else []
    codes += re.findall(r"'quotaId': '([\w-]+)'", str(error.get("details")))
    message = error.get("message") or error.get("msg") or error.get("detail") or ""
    if isinstance(message, list):
        message = "; ".join(
            f"{m.get('loc')} {m.get('msg')}" for m in message if isinstance(m, dict)
        )
    # OpenRouter wraps the error of the provider behind it.
    raw = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    labels = [f"[{code}]" for code in dict.fromkeys(map(str, filter(None, codes)))]
    return " ".join(map(str, filter(None, [*labels, message, raw]))) or str(body)


def implied_status(said: str, otherwise: int = 500) -> int:
    """The status of an error that arrived after HTTP 200."""
    if code := re.match(r"\[([45]\d\d)\]", said):
        return int(code[1])
    known = (status for words, status in STATUS_OF.items() if _has(words, said))
    return next(known, 400 if _has(MODERATION, said) else otherwise)


def meaning(config: ModelConfig, status: int, said: str, wait_s: float | None) -> Meaning:
    if status < 500 and _has(BANNED, said):
        return "account"
    if status == 429:
        return _too_many(config, said, wait_s)
    if status in (400, 403, 422, 451) and _has(MODERATION, said) and not _has(PARAMETER, said):
        return "blocked"
    if status < 400 or status in (401, 402, 403, 404, 405, 407) or _has(f"{SPENT}|{SET_UP}", said):
        return "account"
    if status == 413 or (_has(OVERFLOW, said) and status <= 500):
        # A cap that leaves no room for any prompt is the configuration's fault, not the task's.
        return "rejected" if config.output_cap and _has(CAP, said) else "unfit"
    return "service" if status >= 500 or status in (408, 409, 425) else "rejected"


def is_account_wide(said: str) -> bool:
    return _has(f"{PER_MINUTE}|{PER_DAY}", said)


def _too_many(config: ModelConfig, said: str, wait_s: float | None) -> Meaning:
    # Gemini gives a short wait even for a daily quota, and for one that is zero.
    if re.search(r"\[\w*PerDay|limit: 0\b", said) or (wait_s is None and _has(PER_DAY, said)):
        return "account"
    if _has("request too large", said):
        return "rejected"
    # Qwen and Gemini word a per-minute throttle just as OpenAI words a spent account.
    if _has(r"aliyun|alibabacloud|dashscope|throttling\.|allocated quota", said + config.base_url):
        return "account" if _has(r"free|arrearage", said) else "throttled"
    if _has(PER_MINUTE, said) or (wait_s is not None and "[RESOURCE_EXHAUSTED]" in said):
        return "throttled"
    return "account" if _has(SPENT, said) else "throttled"


def _has(words: str, text: str) -> bool:
    return re.search(words, text, re.IGNORECASE) is not None
