from fakes.endpoint import chat, failure
from fakes.project import model


def test_each_model_gets_one_request_and_a_plain_finding(project, endpoint):
    servers = [
        endpoint(),
        endpoint(lambda _: chat("OK", usage=None)),
        endpoint(lambda _: failure(401)),
    ]
    good, silent, refusing = servers
    keyless = model(good, api_key_env="NO_SUCH_KEY")
    project.configure({"good": good, "silent": silent, "refusing": refusing, "keyless": keyless})
    lines = project.run("doctor", expect=1).stdout.splitlines()[2:]
    found = {line.split()[1]: line for line in lines}
    assert [found[name].split()[0] for name in ("good", "silent", "refusing", "keyless")] == [
        "ok",
        "warn",
        "FAIL",
        "FAIL",
    ]
    assert "HTTP 401" in found["refusing"]
    assert "NO_SUCH_KEY" in found["keyless"]
    project.run("doctor", "-m", "refusing", "--offline")
    assert [len(server.requests) for server in servers] == [1, 1, 1]
