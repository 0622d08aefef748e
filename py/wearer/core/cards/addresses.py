"""What a pasted address can be, besides a card's own."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl

_HOST = r"localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\]|(?:[\w-]+\.)+(?!(?:json|wasm)\b)[a-z]{2,}"
_WITHOUT_SCHEME = re.compile(rf"(?:{_HOST})(?::\d+)?(?:[/?#]\S*)?", re.IGNORECASE)


class Address(NamedTuple):
    page: str  # without the query and the fragment
    fields: dict[str, str]  # of both, as a long link to a wearer has them in its fragment

    @property
    def is_shell(self) -> bool:
        return self.page.lower().endswith(".wasm")

    @property
    def site(self) -> str | None:
        """The folder of a wearer that this could be a page of."""
        if not re.match(r"https?://[^/]", self.page, re.IGNORECASE) or "/api/functions" in self.page:
            return None
        folder = re.sub(r"/[^/]*\.html?$", "", self.page).rstrip("/")
        return None if folder.lower().endswith(".json") else f"{folder}/"


def read_address(text: str) -> Address:
    rest, _, fragment = text.partition("#")
    page, _, query = rest.partition("?")
    return Address(page, dict(parse_qsl(query) + parse_qsl(fragment)))


def lacks_scheme(text: str) -> bool:
    """Whether it begins with a host. An id or a relative path can look the same."""
    return bool(_WITHOUT_SCHEME.fullmatch(text))
