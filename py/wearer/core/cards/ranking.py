"""Which cards a search finds, and in what order."""

from collections.abc import Iterable

from wearer.core.cards.card import Card
from wearer.core.cards.words import COMMON, matches, stems
from wearer.core.text import as_text

_NAMED, _DESCRIBED, _MENTIONED = 3, 2, 1


def ranked(search: str, cards: Iterable[Card]) -> list[Card]:
    """Best first. A card must be about half of the words, or else mention them all."""
    # A word such as "hello.example" stays one, so that an address is not taken for its parts.
    words = [parts for word in search.split() if (parts := stems(word) - COMMON)]
    scored: list[tuple[int, Card]] = []
    for card in cards:
        whole = f"{card.id} {card.skill} {card.interface} {card.invocation} {as_text(card.extras)}"
        places = {
            _NAMED: stems(f"{card.id} {as_text(card.extras.get('keywords'))}"),
            _DESCRIBED: stems(card.skill),
            _MENTIONED: stems(whole),
        }
        weights = [next((weight for weight, held in places.items() if word <= held), 0) for word in words]
        about = sum(weight >= _DESCRIBED for weight in weights)
        if (about and 2 * about >= len(words)) or matches(search, whole):
            scored.append((sum(weights), card))
    return [card for _, card in sorted(scored, key=lambda pair: -pair[0])]
