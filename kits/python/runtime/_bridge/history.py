"""A conversation as the JSON protocol has it. That has no ids, so each call's result must follow it."""

from _bridge.wire import Json, Refused, from_json


class History:
    def __init__(self) -> None:
        self.system: list[str] = []
        self._turns: list[Json] = []
        self._unanswered: list[tuple[str, Json]] = []

    def say(self, role: str, text: str) -> None:
        if role not in ("system", "developer", "user", "assistant"):
            raise Refused(f"A message cannot have the role `{role}`. Use system, user or assistant.")
        if text and role in ("system", "developer"):
            self.system.append(text)
        elif text:
            self._turns.append({"role": role, "content": text})

    def call(self, call_id: str, name: str, args: str | Json) -> None:
        """Joins what the model has just said or called, unless a result has come between."""
        last = self._turns[-1] if self._turns else {}
        if last.get("role") != "assistant" or any("result" in call for call in last.get("calls", ())):
            self._turns.append(last := {"role": "assistant"})
        call = {"name": name, "args": arguments(args)}
        last.setdefault("calls", []).append(call)
        self._unanswered.append((call_id, call))

    def result(self, call_id: str, text: str) -> None:
        for at, (each, call) in enumerate(self._unanswered):
            if each == call_id:
                call["result"] = text
                del self._unanswered[at]
                return
        raise Refused(f"A tool's result answers `{call_id}`, which is no call before it. Send the call too.")

    def messages(self) -> list[Json]:
        if self._unanswered:
            raise Refused(f"The call `{self._unanswered[0][0]}` has no result. Send one after it.")
        messages = []
        for turn in self._turns:
            message, calls = dict(turn), turn.get("calls", [])
            if message.pop("calls", None):
                made = [{"name": call["name"], "args": call["args"]} for call in calls]
                message |= {"function_calls": made} if made[1:] else {"function_call": made[0]}
            messages.append(message)
            messages += ({"role": "tool", "name": call["name"], "content": call["result"]} for call in calls)
        return messages


def arguments(given: object) -> Json:
    """The protocol takes only an object, so anything else is kept inside one."""
    value = from_json(given) if isinstance(given, str) else given
    return value if isinstance(value, dict) else {"arguments": given} if given else {}
