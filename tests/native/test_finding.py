"""What a person may type or paste to name a hermit."""

import json
from urllib.parse import urlencode

import pytest

import wearer
from support.hermits import built
from support.loopback import Reply
from wearer.cli import main
from wearer.errors import WearerError


def ids(text, **options):
    return [found["card"]["id"] for found in wearer.find(text, **options)["cards"]]


@pytest.fixture
def host(publisher):
    """A site with two hermits, named without its scheme."""
    card = publisher.publish(built("puppet"), id="one")
    publisher.publish(built("puppet"), id="two.io")
    publisher.routes.update(
        {"/": "<!doctype html>", "/index.html": "<!doctype html>", "/one/card.json": card}
    )
    return publisher.url.removeprefix("http://")


@pytest.mark.parametrize("scheme", ["", "http://"])
@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("", ["one", "two.io"]),
        ("/index.html#history", ["one", "two.io"]),
        ("/one/card.json", ["one"]),
        ("/one/", ["one"]),
        ("/?card=two.io&task=x", ["two.io"]),
        ("/index.html#card=one&task=x", ["one"]),
        ("/?card=one%2Fcard.json", ["one"]),
        ("/?card=hello", ["hello"]),
    ],
)
def test_an_address_opens(host, scheme, path, found):
    assert ids(scheme + host + path) == found


def test_a_link_can_hold_a_card_or_name_an_index(host, publisher, serve):
    link = serve({"/": "<!doctype html>"}).url
    assert ids(f"{link}/?{urlencode({'card': json.dumps(publisher.cards['one'])})}") == ["one"]
    assert ids(f"{link}/?{urlencode({'card': 'one', 'index': publisher.url})}") == ["one"]


def test_a_link_cannot_name_a_local_file(host, publisher, tmp_path):
    (tmp_path / "card.json").write_text(json.dumps(publisher.cards["one"]))
    with pytest.raises(WearerError, match="cannot read local files"):
        ids(f"{host}/?card={(tmp_path / 'card.json').as_uri()}")


def test_an_id_or_a_folder_that_looks_like_a_host_is_still_found(host, publisher, tmp_path, monkeypatch):
    assert ids("two.io", index=publisher.url) == ["two.io"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.test").mkdir()
    (tmp_path / "my.test/card.json").write_text(json.dumps(publisher.cards["one"]))
    assert ids("my.test/card.json") == ["one"]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/x.wasm", "Use the card's address"),
        ("/nothing/here", "An address should be that of a card"),
        ("/#run=abc", "link is to a run"),
        (f"/?card=one&hash={'0' * 64}", "0" * 64),
        ("999/card.json", "cannot be used"),
    ],
)
def test_the_terminal_says_what_to_paste(host, capsys, path, said):
    assert main(["inspect", host + path]) != 0
    assert said in capsys.readouterr().err


def test_the_terminal_opens_an_address_without_a_scheme(host):
    assert main(["inspect", f"{host}/one/card.json"]) == main(["inspect", f"{host}/?card=one"]) == 0


@pytest.mark.parametrize(
    "words", ["references", "citations", "Citing", "referencing", "retractions", "citation checker"]
)
def test_search_takes_any_simple_form_of_a_word(words):
    assert ids(words)[0] == "cite-check"


def test_search_does_not_take_a_stem_for_part_of_a_word(publisher):
    publisher.publish(built("puppet"), skill="Explicit city queries.")
    assert ids("one citation", index=publisher.url) == ids("two citations", index=publisher.url) == []
    assert ids("cities query", index=publisher.url) == ["guest"]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("check my paper", "paper-audit"),
        ("statistics checker", "paper-audit"),
        ("find mistakes in a manuscript", "paper-audit"),
        ("do my taxes", "uk-tax"),
        ("how much tax do I owe?", "uk-tax"),
        ("analyse my spreadsheet", "data-profiler"),
        ("are these references real", "cite-check"),
        ("check the citations in my paper", "cite-check"),
        ("does this author have a conflict of interest?", "disclosures"),
        ("do some maths", "hello"),
        ("help with the docs", "guide"),
        ("bake my banana bread", None),
        ("check qqqq wwww", None),
    ],
)
def test_everyday_words_find_the_right_example_first(words, first):
    assert next(iter(ids(words)), None) == first


def test_any_card_is_ranked_by_where_it_has_the_words(publisher):
    publisher.publish(built("puppet"), id="aside", interface="Not for zebras.")
    publisher.publish(built("puppet"), id="described", skill="Counts zebras.")
    publisher.publish(built("puppet"), id="named", keywords=["zebra"])
    assert ids("zebras", index=publisher.url) == ["named", "described", "aside"]
    assert ids("groom my zebra", index=publisher.url) == ["named", "described"]


def test_a_mounted_hermit_is_found_while_its_listing_is_down(host, publisher, serve):
    address = f"{publisher.url}/beads.json"
    publisher.routes["/beads.json"] = {**publisher.cards["one"], "id": "abacus", "skill": "Counts beads."}
    wearer.mount("one", index=publisher.url)
    wearer.mount(address)
    assert ids("beads") == ["abacus"]
    assert ids("told", index=publisher.url) == ["one", "two.io"]
    publisher.close()

    def found(text, index=publisher.url):
        outcome = wearer.find(text, index=index)
        [problem] = outcome["problems"]
        assert "No card" not in problem["message"]
        return [each["card"]["id"] for each in outcome["cards"]], outcome["exact"]

    assert found("one") == (["one"], True)
    assert found(address) == (["abacus"], True)
    assert found("told") == (["one"], False)
    assert found("") == (["one", "abacus"], False)
    # Another index may give that id to another hermit.
    assert found("one", index=serve({"*": Reply(status=503)}).url) == (["one"], False)
    assert ids(wearer.Untrusted("beads")) == []


def test_an_id_is_not_called_unknown_while_an_index_is_down(serve):
    error = wearer.wear("absent", index=serve({"*": Reply("", 503)}).url).error
    assert error.code == "index_unreachable" and error.message.startswith("Not every index answered")
