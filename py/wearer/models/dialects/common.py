"""What several dialects do alike."""

from collections.abc import Callable, Iterable

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Call, Conversation, Thought
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_text, arguments, dicts
from wearer.models.schemas import is_strict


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


def temperature(conversation: Conversation) -> Json:
    """Not by `present`, since 0 is a temperature."""
    return {} if conversation.temperature is None else {"temperature": conversation.temperature}


def openai_format(endpoint: Endpoint, conversation: Conversation) -> Json:
    """The answer's schema, as Responses takes it. Empty where only the prompt may ask for it."""
    schema = conversation.schema
    # Other servers hold every reply to the schema, and so let the model call nothing.
    if schema is None or (conversation.allowed_tools and endpoint.preset not in ("openai", "azure")):
        return {}
    if schema in ({}, {"type": "object"}):
        return {"type": "json_object"}
    return {"type": "json_schema", "name": "answer", "schema": schema, "strict": is_strict(schema)}


def take_calls(thought: Thought, calls: Iterable[tuple[object, object]], echo: object) -> None:
    """Each is a name and its arguments. It stops at one that is malformed."""
    for name, given in calls:
        args = arguments(given)
        if args is None or not a_text(name):
            thought.slip = f"a function call that cannot be read: {as_text(name)} {as_text(given)}"
            return
        thought.calls.append(Call(a_text(name), args))
        thought.echo = echo


def answered(parts: list[Json], is_call: Callable[[Json], bool], count: int) -> list[Json]:
    """A reply's parts, up to any call beyond the `count` that the hermit got. Each call needs a result."""
    places = [at for at, part in enumerate(parts) if is_call(part)]
    return parts[: places[count]] if len(places) > count else parts
