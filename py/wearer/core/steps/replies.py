"""The form for a step's reply, and the reply that a filled form stands for."""

import csv
import io
import sys
from contextlib import suppress
from typing import Any

from wearer.core.shapes.steps import Entered, EnteredCall, Exchange, ReplyForm
from wearer.core.steps.contents import Table, answer_in, conversation_in, table_in
from wearer.core.steps.fields import AnswerForm, ToolForm, guessed
from wearer.core.text import as_text, encode
from wearer.errors import Code, Refused, WearerError, quoted
from wearer.models.conversation import Call, Conversation, Thought
from wearer.models.frames import unwrapped
from wearer.models.loose import a_dict, a_text, json_or_none
from wearer.models.markers import separated
from wearer.models.protocol import read_request, speaks_json, write_reply
from wearer.models.schemas import is_json, json_in
from wearer.models.written_calls import find_calls

_ERROR = "ERROR: "
_ROWS_HINT = (
    "Name the columns on the first line, then give one row on each line, with commas between the values. "
    f'To make the query fail, write "{_ERROR}" and a reason.'
)


def reply_form(exchange: Exchange) -> ReplyForm:
    """It begins with the step's own reply, if there is one."""
    entered: Entered = {"text": exchange["reply"] or "", "tool": "", "values": {}}
    if exchange["capability"] == "query":
        entered["text"] = _as_lines(entered["text"])
        return {"tools": [], "hint": _ROWS_HINT, "entered": entered}
    if not (conversation := conversation_in(exchange)):
        return {"tools": [], "hint": "", "entered": entered}
    forms = {tool.name: ToolForm(tool) for tool in conversation.allowed_tools}
    answer = answer_in(entered["text"])
    if isinstance(answer, str):
        entered["text"] = answer
    elif all(call.name in forms for call in answer):
        first, *further = (
            EnteredCall(tool=name, values={name: forms[name].entered(args)}) for name, args in answer
        )
        entered = {"text": "", "tool": first["tool"], "values": first["values"], "further": further}
    wish = conversation.tool_choice
    hint = f"The hermit expects {wish.name or 'a tool'} to be used now." if wish.mode == "required" else ""
    tools = [each.field for each in forms.values()]
    form: ReplyForm = {
        "tools": tools,
        "several": conversation.several_calls,
        "hint": hint,
        "entered": entered,
    }
    if conversation.schema is not None:
        fields = AnswerForm(conversation.schema)
        form["answer"] = fields.field
        if exchange["reply"] is None or _survives(fields, entered["text"]):
            entered["answer"] = fields.entered(json_or_none(entered["text"]))
    return form


def _survives(fields: AnswerForm, text: str) -> bool:
    """An answer that its fields cannot hold whole is edited as text."""
    with suppress(Refused):
        value = json_or_none(text)
        return is_json(text) and json_or_none(fields.written(fields.entered(value))) == value
    return False


def written_reply(exchange: Exchange, entered: Entered) -> str:
    """As the hermit is to get it."""
    text = entered["text"]
    if exchange["capability"] == "query":
        return _from_lines(text, exchange["reply"] or "")
    if not (conversation := conversation_in(exchange)):
        return text
    forms = {tool.name: ToolForm(tool) for tool in conversation.allowed_tools}
    if entered["tool"] in forms:
        chosen = [(each["tool"], each["values"]) for each in (entered, *entered.get("further", []))]
        calls = [
            Call(name, forms[name].arguments(values.get(name))) for name, values in chosen if name in forms
        ]
        thought = Thought(calls=calls)
    elif "answer" in entered and conversation.schema is not None:
        thought = Thought(AnswerForm(conversation.schema).written(entered["answer"]))
        if exchange["reply"] is None:
            return thought.text  # the run reads it as a model's words, and wraps it
    else:
        thought = _pasted(text, conversation)
    return write_reply(thought, sys.maxsize)[0]


def _pasted(text: str, conversation: Conversation) -> Thought:
    """What a chat app wrote must fit as the form's would."""
    calls, slip = find_calls(text, conversation.allowed_tools)
    try:
        if calls:
            _require_fitting_calls(conversation, calls, slip)
            return Thought(calls=calls)
        return Thought(_fitting_answer(conversation, text))
    except Refused as error:
        misfit = "This call does not fit the tool." if calls else "This answer does not fit."
        raise Refused(Code.BAD_REPLY, f"{misfit} {error.message} Correct it, then try again.") from None


def _fitting_answer(conversation: Conversation, text: str) -> str:
    if conversation.schema is None:
        return unwrapped(text)
    answer = json_in(text, conversation.schema) or json_in(separated(text)[1], conversation.schema)
    if answer is None:
        raise Refused(Code.BAD_REPLY, "The hermit expects JSON.")
    AnswerForm(conversation.schema).require_fit(json_or_none(answer))
    return answer


def require_fit(request: str, interface: str, buffer_bytes: int, text: str) -> None:
    """Refuses a typed reply to `infer` that the hermit could not use. It is read as a model's would be."""
    conversation = read_request(request, speaks_json(interface))
    words = separated(text)[1]
    try:
        if not (unwrapped(words) if conversation else words).strip():
            raise Refused(Code.BAD_REPLY, "It is empty.")
        if len(encode(words)) > buffer_bytes:
            raise Refused(Code.BAD_REPLY, f"It is over the hermit's buffer of {buffer_bytes:,} bytes.")
        if conversation:
            calls, slip = find_calls(words, conversation.tools)
            _require_fitting_calls(conversation, calls, slip)
            if not calls:
                _fitting_answer(conversation, text)
    except WearerError as error:
        raise Refused(Code.BAD_REPLY, f"That reply was not taken. {error.message} Send it again.") from None


def _require_fitting_calls(conversation: Conversation, calls: list[Call], slip: str) -> None:
    tools = {tool.name: tool for tool in conversation.allowed_tools}
    offered = f"It may call {quoted(', '.join(tools), 500)}." if tools else "It must be in words."
    if slip:
        raise Refused(Code.BAD_REPLY, f"It holds {quoted(slip, 200)}. {offered}")
    if calls[1:] and not conversation.several_calls:
        raise Refused(Code.BAD_REPLY, "The hermit takes one call at a time.")
    if tools and not calls and conversation.tool_choice.mode == "required":
        raise Refused(Code.BAD_REPLY, f"The hermit expects a function call now. {offered}")
    for name, args in calls:
        if name not in tools:
            raise Refused(Code.BAD_REPLY, f"{quoted(name)} may not be called now. {offered}")
        ToolForm(tools[name]).require_fit(args)


def _cell(value: object) -> str:
    return "" if value is None else as_text(value)


def _as_lines(reply: str) -> str:
    value = json_or_none(reply)
    if not (table := table_in(value)):
        return _ERROR + (a_text(a_dict(value).get("error")) or reply)
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(map(_cell, row) for row in [table.columns, *table.rows])
    return lines.getvalue()


def _from_lines(text: str, original: str) -> str:
    if text == _as_lines(original):
        return original
    if text.startswith(_ERROR):
        return as_text({"error": text.removeprefix(_ERROR).strip()})
    try:
        columns, *rows = [row for row in csv.reader(io.StringIO(text), strict=True) if row] or [[]]
    except csv.Error as error:
        raise Refused(Code.BAD_REPLY, f"These rows cannot be read: {error}. Check their quotes.") from None
    for n, row in enumerate(rows, 1):
        if len(row) != len(columns):
            raise Refused(
                Code.BAD_REPLY,
                f"Row {n} needs one value for each column: {len(columns)}, not {len(row)}. "
                "Put double quotes round a value that holds a comma.",
            )
    old = table_in(json_or_none(original)) or Table([], [])
    known = {
        _cell(name): {_cell(row[at]): row[at] for row in old.rows} for at, name in enumerate(old.columns)
    }
    texts = {name for name, cells in known.items() if any(isinstance(each, str) for each in cells.values())}

    def value(column: str, cell: str) -> Any:
        """A column keeps its type, so that a postcode stays text."""
        if cell in known.get(column, {}):
            return known[column][cell]
        return guessed(cell) if column not in texts and type(guessed(cell)) in (int, float) else cell or None

    return as_text({"cols": columns, "rows": [list(map(value, columns, row)) for row in rows]})
