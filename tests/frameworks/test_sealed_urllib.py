"""The bridge in a real shell, with the one client that needs no package index."""

import json

import wearer
from support.loopback import Reply

SCRIPT = """# /// script
# [tool.hermit]
# capabilities = ["infer", "http_get"]
# allowed_domains = ["HOST"]
# ///
import json, os, sys
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

page = urlopen(sys.argv[1] + "/page").read().decode()
body = json.dumps({"model": "theirs", "messages": [{"role": "user", "content": page}]}).encode()
key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
with urlopen(Request("https://models.invalid/v1/chat/completions", body, key)) as reply:
    print(json.load(reply)["choices"][0]["message"]["content"])
try:
    urlopen(sys.argv[1] + "/missing")
except HTTPError as error:
    print(error.code, error.read().decode())
try:
    urlopen("http://127.0.0.1:9/")
except URLError as error:
    print(error.reason)
"""


def test_urllib_reaches_the_model_and_granted_hosts_and_no_other(tmp_path, model, serve):
    host = serve({"/page": "Blåbær".encode(), "/missing": Reply(b"Gone", status=404)})
    (tmp_path / "agent.py").write_text(SCRIPT.replace("HOST", host.url))
    result = wearer.wear(tmp_path, host.url, brain=model.brain, grants={"http_get": [host.url]})
    answer, missing, ungranted = result.stdout.splitlines()
    assert (answer, missing) == ("echo Blåbær", "404 Gone")
    assert "not granted: http://127.0.0.1:9 is not among" in ungranted
    assert [seen.json["model"] for seen in model.requests if seen.body] == ["mock"]
    assert "needs-no-key" not in json.dumps(result.proof)
