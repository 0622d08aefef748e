"""What several dialects do alike."""

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Call, Thought
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_text, arguments, dicts


def bearer(endpoint: Endpoint) -> dict[str, str]:
    return {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}


def listed_ids(listing: Json) -> list[str]:
    return [a_text(model.get("id")) for model in dicts(listing.get("data"))]


def made_up_id(position: int) -> str:
    return f"call{position:05}"  # Mistral's templates take only nine letters and digits


def lowest(*limits: int | None) -> int | None:
    """A hermit may ask for fewer tokens than the wearer allows, and never for more."""
    return min(filter(None, limits), default=None)


def present(**fields: object) -> Json:
    return {key: value for key, value in fields.items() if value}


def take_call(thought: Thought, name: object, given: object, echo: object) -> None:
    args = arguments(given)
    if args is None or not a_text(name):
        thought.slip = f"a function call that cannot be read: {as_text(name)} {as_text(given)}"
    else:
        thought.call, thought.echo = Call(a_text(name), args), echo


def up_to_second(parts: list[Json], calls: list[Json]) -> list[Json]:
    """A hermit takes one call at a time, and each call that is sent back needs a result."""
    return parts[: [id(part) for part in parts].index(id(calls[1]))] if len(calls) > 1 else parts
