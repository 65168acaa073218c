import httpx
import openai
import pytest

from fakes.endpoint import Response, chat, failure, tool_call
from fakes.project import model
from fakes.trials import attempt, in_order, outcomes, task
from sqbench_pipeline.providers.metering import StopSending

KEY = "upstream-key-0123456789"
HI = [{"role": "user", "content": "Hi"}]
NOTE = {"business_tools": [{"name": "note", "append": "log"}], "state": {"log": []}}


@pytest.fixture
def through(endpoint, tmp_path, notebook):
    """Run `agent(client, request)` as an HTTP agent that calls its model with the OpenAI SDK."""

    def run(agent, one, *replies, **entry):
        run.upstream = endpoint(in_order(*replies))

        def serve(request):
            gateway = request.body["gateway"]
            with openai.OpenAI(
                base_url=gateway["base_url"],
                api_key=gateway["api_key"],
                http_client=openai.DefaultHttpxClient(trust_env=False, verify=False),
            ) as client:
                try:
                    return Response(agent(client.chat.completions, request.body))
                except openai.APIError as error:
                    return Response({"answer": f"Sorry: {error}"})

        upstream = model(run.upstream, **{"retries": 0} | entry)
        return attempt({"url": endpoint(serve).url, "model": upstream}, one, tmp_path, notebook)

    return run


def ask(completions, _):
    return {"answer": completions.create(model="m", messages=HI).choices[0].message.content}


def forever(completions, request):
    while True:
        ask(completions, request)


def use(request, name, arguments):
    gateway = request["gateway"]
    headers = {"authorization": f"Bearer {gateway['api_key']}"}
    url = f"{gateway['base_url']}/tools/{name}"
    return httpx.post(url, content=arguments, headers=headers, trust_env=False, verify=False)


@pytest.mark.parametrize("stream", [False, True])
def test_a_tool_loop_is_metered_and_each_request_counted_once(through, notebook, stream):
    def agent(completions, request):
        tools = [{"type": "function", "function": spec} for spec in request["tools"]]
        asked = {"model": "m", "messages": list(HI), "tools": tools, "temperature": 0.5, "seed": 1}
        while True:
            if stream:
                with completions.stream(**asked, stream_options={"include_usage": True}) as events:
                    reply = events.get_final_completion()
            else:
                reply = completions.create(**asked)
            said = reply.choices[0].message
            if not said.tool_calls:
                reported = [{"name": "note", "arguments": {"n": 1}}]
                return {
                    "answer": f"{said.content} {reply.usage.total_tokens}",
                    "tool_attempts": reported,
                }
            (call,) = said.tool_calls
            result = use(request, call.function.name, call.function.arguments).json()["result"]
            asked["messages"] += [
                {"role": "assistant", "tool_calls": [call.model_dump()]},
                {"role": "tool", "tool_call_id": call.id, "content": result},
            ]

    first = tool_call("note", {"n": 1}, reasoning_content="signed")
    replies = first, tool_call("note", {"n": 2}), tool_call("shell", {}), chat("ok")
    done = through(agent, task(forbidden_tools=["shell"], **NOTE), *replies, params={"seed": 7})
    (turn,) = done.trace.turns
    assert (turn.answer, turn.total_tokens, done.metered) == ("ok 15", 60, True)
    assert turn.state == {"log": [{"n": 1}, {"n": 2}]}
    assert outcomes(done) == ["executed", "executed", "forbidden"]
    assert (len(notebook.tools), len(notebook.requests)) == (3, 4)
    sent = through.upstream.requests[-1].body
    assert (sent["model"], sent["temperature"], sent["seed"]) == ("fake", 0.5, 7)
    assert [m.get("reasoning_content") for m in sent["messages"][1::2]] == ["signed", None, None]


def test_a_command_gets_a_token_in_place_of_the_key(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("UPSTREAM_KEY", KEY)
    (tmp_path / "agent.py").write_text("""
import json, os, urllib.request as http
body = json.dumps({"messages": [{"role": "user", "content": "ANSWER=42"}]}).encode()
headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
reply = http.urlopen(http.Request(url, body, headers))
print(json.load(reply)["choices"][0]["message"]["content"], "UPSTREAM_KEY" in os.environ)
""")
    upstream = endpoint()
    entry = {"command": "python agent.py", "model": model(upstream, api_key_env="UPSTREAM_KEY")}
    done = attempt(entry, task(), tmp_path)
    assert (done.trace.answer, done.metered) == ("42 False", True)
    assert done.trace.turns[0].tool_attempts is None
    assert upstream.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_an_agent_that_never_calls_the_gateway_is_not_metered(through):
    done = through(lambda *_: {"answer": "ok"}, task(), chat("unused"))
    assert (done.metered, done.trace.turns[0].total_tokens) == (False, None)


def test_a_token_dies_with_its_turn(through):
    seen = []

    def agent(_, request):
        seen.append(request)
        return {"answer": str(use(seen[0], "note", "{}").status_code)}

    done = through(agent, task("A", "B", **NOTE), chat("unused"))
    assert [turn.answer for turn in done.trace.turns] == ["200", "401"]


@pytest.mark.parametrize(
    ("limits", "status"), [({"max_steps": 2}, "step_limit"), ({"max_tokens": 20}, "truncated")]
)
def test_the_tasks_limits_hold(through, limits, status):
    assert through(forever, task(limits=limits), chat("ok")).trace.status == status
    assert len(through.upstream.requests) == 2


def test_the_budget_stops_the_agent_and_fails_no_task(through, notebook):
    notebook.allowed = 2
    with pytest.raises(StopSending):
        through(forever, task(), chat("ok"))
    assert len(through.upstream.requests) == 2


def test_an_outage_that_the_agent_hides_is_still_an_outage(through):
    done = through(ask, task(), failure(503))
    assert (done.trace.status, done.fault) == ("error", "service")
    assert len(through.upstream.requests) == 1


def test_waiting_on_the_providers_limit_is_not_the_tasks_time(through):
    throttled = failure(429, retry_after=2)
    done = through(ask, task(limits={"timeout_s": 1.5}), throttled, chat("ok"))
    assert done.trace.answer == "ok"
    assert done.waited_ms >= 2000


def test_a_parameter_that_cannot_be_forwarded_is_refused(through):
    def agent(completions, _):
        completions.create(model="m", messages=HI, response_format={"type": "json_object"})

    done = through(agent, task(), chat("unused"), protocol="anthropic")
    assert "response_format" in done.trace.answer
    assert not through.upstream.requests
