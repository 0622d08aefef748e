from types import SimpleNamespace

from wearer.core.ports import NoResponse
from wearer.models.connection import check_connection


def test_a_silent_server_is_given_up_on_sooner_than_in_a_run():
    waits = []

    def send(request):
        waits.append(request.timeout)
        raise NoResponse("timeout")

    ports = SimpleNamespace(transport=SimpleNamespace(send=send))
    outcome = check_connection({"kind": "openai", "url": "http://mock.test/v1", "model": "m"}, ports, True)
    assert "timed out" in outcome["problem"]["message"]
    assert waits == [15, 120]
