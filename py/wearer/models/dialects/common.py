"""What several dialects do alike."""

from collections.abc import Callable, Iterable

from wearer.core.ports import Json
from wearer.core.text import as_text
from wearer.models.conversation import Call, Conversation, Thought
from wearer.models.endpoint import Endpoint
from wearer.models.loose import a_text, arguments, dicts, objects_in_a_row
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
        each = _joined_arguments(a_text(given)) if args is None else [args]
        if not each or not a_text(name):
            thought.slip = f"a function call that cannot be read: {as_text(name)} {as_text(given)}"
            return
        thought.calls += [Call(a_text(name), one) for one in each]
        thought.echo = echo = None if args is None else echo  # the server would refuse its own form of it


def _joined_arguments(text: str) -> list[Json]:
    """Some gateways run the arguments of several calls together, or put an empty object before them.

    Nothing, where that is in doubt: other keys may be another tool's, and the same twice may be one call.
    """
    objects = [each for each in objects_in_a_row(text) if each]
    are_alike = len({frozenset(each) for each in objects}) == 1
    return objects if are_alike and len(set(map(as_text, objects))) == len(objects) else []


def answered(parts: list[Json], is_call: Callable[[Json], bool], count: int) -> list[Json]:
    """A reply's parts, up to any call beyond the `count` that the hermit got. Each call needs a result."""
    places = [at for at, part in enumerate(parts) if is_call(part)]
    return parts[: places[count]] if len(places) > count else parts
