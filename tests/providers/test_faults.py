import pytest

from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.faults import meaning, summary
from sqbench_pipeline.providers.waits import hinted_s

CONFIG = ModelConfig(base_url="http://127.0.0.1/v1", model="m", params={"max_tokens": 100})
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def error(message, **fields):
    return {"error": {"message": message, **fields}}


def google(quota):
    details = [{"violations": [{"quotaId": f"GenerateRequests{quota}PerProject"}]}]
    return [error(QUOTA, code=429, status="RESOURCE_EXHAUSTED", details=details)]


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (429, error(QUOTA, code="insufficient_quota"), "account"),
        (
            429,
            error(f"{QUOTA} help.aliyun.com#token-limit", code="insufficient_quota"),
            "throttled",
        ),
        (
            429,
            error("Free allocated quota exceeded.", code="Throttling.AllocationQuota"),
            "account",
        ),
        (429, google("PerDay"), "account"),
        (429, google("PerMinute"), "throttled"),
        (429, error("", code="1113"), "account"),
        (429, error("", code="1302"), "throttled"),
        (429, error("", type="exceeded_current_quota_error"), "account"),
        (429, error("", type="engine_overloaded_error"), "throttled"),
        (429, error("Rate limit reached. Upgrade at /settings/billing"), "throttled"),
        (429, error("You have reached your API usage limits", type="rate_limit_error"), "account"),
        (429, error("Request too large on tokens per min"), "rejected"),
        (429, "<html>Too Many Requests</html>", "throttled"),
        (400, error("", code="Arrearage"), "account"),
        (400, error("Your credit balance is too low"), "account"),
        (400, error("API key not valid.", status="INVALID_ARGUMENT"), "account"),
        (400, error("Model Not Exist"), "account"),
        (400, {"message": '"auto" tool choice requires --enable-auto-tool-choice'}, "account"),
        (400, error("Content Exists Risk"), "blocked"),
        (400, error("", code="1301"), "blocked"),
        (400, error("", innererror={"code": "ResponsibleAIPolicyViolation"}), "blocked"),
        (403, error("Your input was flagged", code=403), "blocked"),
        (403, error("Your account was suspended under our usage policies"), "account"),
        (403, error("Forbidden"), "account"),
        (400, error("Unknown parameter: 'moderation'"), "rejected"),
        (422, {"detail": [{"msg": "Field required", "input": "on content policy"}]}, "rejected"),
        (400, error("prompt is too long: 250000 tokens > 200000 maximum"), "unfit"),
        (400, error("", type="exceed_context_size_error"), "unfit"),
        (400, error("'max_tokens' is too large for the maximum context length"), "rejected"),
        (413, "", "unfit"),
        (408, "", "service"),
        (529, error("", type="overloaded_error"), "service"),
    ],
)
def test_an_error_means_what_its_provider_means_by_it(status, body, expected):
    assert meaning(CONFIG, status, summary(body), None) == expected


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after-ms": "1500", "retry-after": "2"}, "", 1.5),
        ({"retry-after": " 0.5"}, "", 0.5),
        (
            {"retry-after": "Sat, 02 Jan 1999 00:00:07 GMT", "date": "Sat Jan  2 00:00:00 1999"},
            "",
            7,
        ),
        ({"retry-after": "Sat, 02 Jan 1999 00:00:07 GMT"}, "", 0),
        ({}, '{"retryDelay": "45.8s"}', 45.8),
        *[({"retry-after": text}, "", None) for text in ("soon", "-1", "nan", "inf", "")],
    ],
)
def test_a_wait_is_read_in_each_of_its_forms(headers, body, seconds):
    assert hinted_s(headers, body) == seconds
