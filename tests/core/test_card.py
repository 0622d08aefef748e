import json

import pytest

from wearer.core.cards.card import read_card, rows_in
from wearer.errors import Refused

HASH = "ab" * 32
PLAIN = {"id": "x", "content_hash": HASH, "required_capabilities": ["infer", "http_get"]}


@pytest.mark.parametrize("listing", [PLAIN, [PLAIN], {"functions": [PLAIN], "total": 1}, {"card": PLAIN}])
def test_one_object_a_list_or_a_wrapped_list(listing):
    assert rows_in("\ufeff" + json.dumps(listing), "It") == [PLAIN]


@pytest.mark.parametrize(
    "change",
    [
        {"content_hash": f"SHA256:{HASH.upper()}"},
        {"required_capabilities": ["Infer", "http-get"]},
        {"required_capabilities": [{"name": "infer"}, {"capability": "env.http_get"}]},
        {"required_capabilities": "infer, http_get"},
        {"required_capabilities": {"infer": True, "http_get": {}, "query": False}},
        {"buffer_bytes": "262144"},
    ],
)
def test_other_spellings_read_the_same(change):
    assert read_card({**PLAIN, **change}) == read_card(PLAIN)


def test_unknown_keys_are_kept_and_a_card_survives_a_round_trip():
    card = read_card({**PLAIN, "reviews": [{"stars": 4.5}], "required_secrets": ["KEY"]})
    assert card.extras == {"reviews": [{"stars": 4.5}]}
    assert read_card(card.to_json()) == card


@pytest.mark.parametrize("domains", [True, 7, [{"host": "a.example"}], {"a.example": 1}])
def test_unreadable_domains_grant_nothing(domains):
    assert read_card({**PLAIN, "allowed_domains": domains}).domains is None


@pytest.mark.parametrize(
    "change",
    [
        {"id": ""},
        {"content_hash": "abc"},
        {"content_hash": None},
        {"buffer_bytes": -1},
        {"buffer_bytes": "big"},
    ],
)
def test_a_card_that_cannot_be_used_names_the_key(change):
    with pytest.raises(Refused, match=next(iter(change))):
        read_card({**PLAIN, **change})


@pytest.mark.parametrize("text", ["{", "<html>", "[" * 100_000, '{"a": NaN}', "[1e999]", "[" * 99 + "]" * 99])
def test_text_that_is_no_json(text):
    with pytest.raises(Refused, match="not JSON"):
        rows_in(text, "It")


@pytest.mark.parametrize(
    ("words", "size"),
    [
        ({"interface": "Plain text, through a 64KB buffer."}, 65_536),
        ({"interface": "It has a 4,096-byte shared reply buffer"}, 4096),
        ({"invocation": "The buffer is only 1.5 KiB."}, 1536),
        ({"skill": "Rhymes. Buffer size: 8192."}, 8192),
        ({"Notes": "I/O buffer (32 kB)"}, 32_768),
        ({"buffer": "16K"}, 16_384),
        ({"buffer_size": 1000}, 1000),
        ({"interface": "Replies must not exceed 2 kilobytes"}, 2048),
        ({"interface": "A 1 MB buffer, and 4 KB pages"}, 262_144),
        ({"interface": "Buffer size: 1 MB"}, 262_144),
        ({"skill": "Reads 4 KB files. Keeps a buffer of 20 lines."}, 262_144),
        ({"example_task": "Write a 64 byte buffer in C"}, 262_144),
        ({"interface": "A 64KB buffer", "buffer_bytes": 262_144}, 262_144),  # as proofs and rosters hold it
    ],
)
def test_a_smaller_buffer_in_words_is_honoured(words, size):
    card = read_card({**PLAIN, **words})
    assert card.buffer_bytes == size
    assert read_card(card.essentials()).essentials() == card.essentials()
