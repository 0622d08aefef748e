"""The official SDKs, with the bridge beneath them. Each checks every field of what it is given."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import anthropic
import openai
import pydantic
import pytest

KEY = "sk-the-authors-own"
CLIENT = {"base_url": "http://127.0.0.1:9/v1", "api_key": KEY, "_strict_response_validation": True}
HELLO = [{"role": "user", "content": "Hello"}]
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"name": "weather", "description": "Today's.", "parameters": CITY}
OSLO, LIMA = ({"name": "weather", "args": {"city": city}} for city in ("Oslo", "Lima"))
BOTH = {"function_call": OSLO, "function_calls": [OSLO, LIMA]}
AFTER_BOTH = [
    *HELLO,
    {"role": "assistant", "function_calls": [OSLO, LIMA]},
    {"role": "tool", "name": "weather", "content": "In Oslo"},
    {"role": "tool", "name": "weather", "content": "In Lima"},
]
TOOLS = [{"type": "function", "function": WEATHER}]
CLAUDES_TOOLS = [{"name": "weather", "description": "Today's.", "input_schema": CITY}]


class Place(pydantic.BaseModel):
    city: str


@pytest.fixture
def gpt(wearer):
    return openai.OpenAI(**CLIENT)


@pytest.fixture
def claude(wearer):
    return anthropic.Anthropic(**CLIENT)


def chat(gpt, **fields):
    return gpt.chat.completions.create(**{"model": "m", "messages": HELLO} | fields).choices[0]


def chat_turn(gpt, streamed, **fields):
    if not streamed:
        return chat(gpt, **fields).message
    with gpt.chat.completions.stream(model="m", stream_options={"include_usage": True}, **fields) as stream:
        return stream.get_final_completion().choices[0].message


def response_turn(gpt, streamed, **fields):
    if not streamed:
        return gpt.responses.create(model="m", **fields)
    with gpt.responses.stream(model="m", **fields) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert "".join(deltas) == stream.get_final_response().output_text
        return stream.get_final_response()


def claudes_turn(claude, streamed=False, **fields):
    fields = {"model": "m", "max_tokens": 99, "messages": HELLO} | fields
    if not streamed:
        return claude.messages.create(**fields)
    with claude.messages.stream(**fields) as stream:
        return stream.get_final_message()


def test_a_chat_becomes_the_protocol_with_no_key_host_or_model(wearer, gpt):
    wearer.says({"text": "Hei"})
    messages = [{"role": "developer", "content": "Be brief."}, {**HELLO[0], "name": "ada"}]
    choice = chat(gpt, messages=messages, temperature=0, max_completion_tokens=7, user="someone")
    assert (choice.message.content, choice.finish_reason) == ("Hei", "stop")
    said = [{"role": "user", "content": "ada: Hello"}]
    assert wearer.asked == [
        {"system": "Be brief.", "messages": said, "tools": [], "temperature": 0, "max_tokens": 7}
    ]


@pytest.mark.parametrize("streamed", [False, True])
def test_chat_results_follow_their_calls_in_whatever_order_they_are_sent(wearer, gpt, streamed):
    wearer.says(BOTH, {"text": "Mild\u2028😀"})
    message = chat_turn(gpt, streamed, messages=HELLO, tools=TOOLS)
    results = [
        {"role": "tool", "tool_call_id": call.id, "content": f"In {call.function.arguments[10:-2]}"}
        for call in reversed(message.tool_calls)
    ]
    last = chat_turn(gpt, streamed, messages=[*HELLO, message, *results], tools=TOOLS)
    assert last.content == "Mild\u2028😀"
    assert wearer.asked[1] == {
        "system": "",
        "messages": AFTER_BOTH,
        "tools": [WEATHER],
        "parallel_tool_calls": True,
    }


@pytest.mark.parametrize("streamed", [False, True])
def test_responses_carry_several_calls(wearer, gpt, streamed):
    wearer.says(BOTH, {"text": "Mild"})
    fields = {"tools": [{"type": "function", "strict": False, **WEATHER}], "instructions": "Be brief."}
    calls = response_turn(gpt, streamed, input="Hello", **fields).output
    results = [
        {"type": "function_call_output", "call_id": call.call_id, "output": f"In {call.arguments[10:-2]}"}
        for call in calls
    ]
    assert response_turn(gpt, streamed, input=[*HELLO, *calls, *results], **fields).output_text == "Mild"
    assert (wearer.asked[1]["system"], wearer.asked[1]["messages"]) == ("Be brief.", AFTER_BOTH)
    assert wearer.asked[1]["tools"] == [WEATHER]


@pytest.mark.parametrize("streamed", [False, True])
def test_messages_carry_several_calls(wearer, claude, streamed):
    wearer.says(BOTH, {"text": "Mild"})
    first = claudes_turn(claude, streamed, tools=CLAUDES_TOOLS)
    assert first.stop_reason == "tool_use"
    results = [
        {"type": "tool_result", "tool_use_id": use.id, "content": f"In {use.input['city']}"}
        for use in first.content
    ]
    history = [*HELLO, {"role": "assistant", "content": first.content}, {"role": "user", "content": results}]
    last = claudes_turn(claude, streamed, messages=history, tools=CLAUDES_TOOLS)
    assert (last.content[0].text, last.stop_reason) == ("Mild", "end_turn")
    assert (wearer.asked[1]["messages"], wearer.asked[1]["tools"]) == (AFTER_BOTH, [WEATHER])


def test_anthropics_tool_runner_does_without_a_thread_on_the_server(wearer, claude):
    @anthropic.beta_tool
    def weather(city: str) -> str:
        """Today's."""
        return f"In {city}"

    wearer.says(BOTH, {"text": "Mild"})
    runner = claude.beta.messages.tool_runner(model="m", max_tokens=9, tools=[weather], messages=HELLO)
    assert runner.until_done().content[0].text == "Mild"
    assert wearer.asked[1]["messages"] == AFTER_BOTH


def test_the_async_clients(wearer):
    async def both():
        async with openai.AsyncOpenAI(**CLIENT) as gpt, anthropic.AsyncAnthropic(**CLIENT) as claude:
            stream = await gpt.chat.completions.create(model="m", messages=HELLO, stream=True)
            pieces = [chunk.choices[0].delta.content or "" async for chunk in stream]
            return "".join(pieces), (await claudes_turn(claude)).content[0].text

    wearer.says({"text": "One"}, {"text": "Two"})
    with ThreadPoolExecutor() as thread:  # Playwright may have a loop running in this one
        assert thread.submit(asyncio.run, both()).result() == ("One", "Two")


def test_the_older_functions(wearer, gpt):
    wearer.says({"function_call": OSLO, "text": "Looking."}, "Mild")
    choice = chat(gpt, functions=[WEATHER], function_call={"name": "weather"})
    assert (choice.finish_reason, choice.message.function_call.name) == ("function_call", "weather")
    result = {"role": "function", "name": "weather", "content": "Dry"}
    chat(gpt, functions=[WEATHER], messages=[*HELLO, choice.message, result])
    assert wearer.asked[0]["tool_choice"] == {"name": "weather"}
    assert "parallel_tool_calls" not in wearer.asked[0]
    assert wearer.asked[1]["messages"][1:] == [
        {"role": "assistant", "content": "Looking.", "function_call": OSLO},
        {**result, "role": "tool"},
    ]


def test_a_script_can_ask_for_one_call_at_a_time(wearer, gpt, claude):
    wearer.says(*[{"function_call": OSLO}] * 2)
    chat(gpt, tools=TOOLS, parallel_tool_calls=False, tool_choice="required")
    claudes_turn(claude, tools=CLAUDES_TOOLS, tool_choice={"type": "any", "disable_parallel_tool_use": True})
    assert [(each["tool_choice"], "parallel_tool_calls" in each) for each in wearer.asked] == [
        ("required", False)
    ] * 2


@pytest.mark.parametrize(
    "reply",
    [
        {"text": '{"city": "Oslo"}'},
        {"text": '```json\n{"city": "Oslo"}\n```'},
        {"text": {"city": "Oslo"}},
        '{"city": "Oslo"}',
        '```\n{"city": "Oslo"}\n```',
    ],
)
def test_each_parse_takes_what_any_wearer_may_give(wearer, gpt, claude, reply):
    wearer.says(reply, reply, reply)
    parsed = [
        gpt.chat.completions.parse(model="m", messages=HELLO, response_format=Place)
        .choices[0]
        .message.parsed,
        gpt.responses.parse(model="m", input="Hello", text_format=Place).output_parsed,
        claude.messages.parse(model="m", max_tokens=9, messages=HELLO, output_format=Place).parsed_output,
    ]
    assert parsed == [Place(city="Oslo")] * 3
    for request in wearer.asked:
        assert request["response_schema"]["required"] == ["city"]
        assert '"required": ["city"]' in request["system"]


@pytest.mark.parametrize("reply", ['{"text": "Hei"}', {"text": '{"text": "Hei"}'}])
def test_a_schema_may_have_a_field_called_text(wearer, gpt, reply):
    wearer.says(reply)
    said = pydantic.create_model("Said", text=str)
    completion = gpt.chat.completions.parse(model="m", messages=HELLO, response_format=said)
    assert completion.choices[0].message.parsed.text == "Hei"


def test_an_answer_that_misfits_its_schema_is_asked_for_again(wearer, gpt):
    wearer.says({"text": "It is Oslo."}, {"text": '{"town": "Oslo"}'}, {"text": '{"city": "Oslo"}'})
    form = {"type": "json_schema", "json_schema": {"name": "place", "schema": CITY}}
    assert chat(gpt, tools=TOOLS, response_format=form).message.content == '{"city": "Oslo"}'
    assert [each.get("response_schema") for each in wearer.asked] == [CITY] * 3
    assert "that has city" in wearer.asked[2]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("fields", "reply", "rule"),
    [
        ({"response_format": {"type": "json_object"}}, "Oslo", "be only JSON"),
        ({"tools": TOOLS, "tool_choice": "required"}, "Oslo", "be a call to one of"),
        ({"tools": TOOLS, "tool_choice": TOOLS[0]}, {"function_call": {"name": "x"}}, "be a call to weather"),
        ({"tools": TOOLS, "tool_choice": "none"}, {"function_call": OSLO}, "call no function"),
    ],
)
def test_what_a_provider_guarantees_is_never_quietly_broken(wearer, gpt, fields, reply, rule):
    wearer.says(reply, reply, reply)
    with pytest.raises(openai.BadRequestError, match=f"asked 3 times, and its reply must {rule}"):
        chat(gpt, **fields)


def test_stops_several_choices_and_an_opening_are_kept(wearer, gpt, claude):
    wearer.says("a; b. c", "d", "one END two", "The city is Oslo")
    choices = gpt.chat.completions.create(model="m", messages=HELLO, n=2, stop=[".", ";"]).choices
    assert [choice.message.content for choice in choices] == ["a", "d"]
    cut = claudes_turn(claude, stop_sequences=["END"])
    assert (cut.content[0].text, cut.stop_reason, cut.stop_sequence) == ("one ", "stop_sequence", "END")
    begun = claudes_turn(claude, messages=[*HELLO, {"role": "assistant", "content": "The city is"}])
    assert begun.content[0].text == " Oslo"
    assert wearer.asked[-1]["messages"][-1]["content"].endswith("exactly this: The city is")


def test_tuning_that_is_left_out_is_mentioned_once(wearer, gpt, capsys):
    wearer.says("a", "b")
    chat(gpt, top_p=0.5, store=True)
    chat(gpt, top_p=0.5)
    assert capsys.readouterr().err == "hermit: `top_p` is not sent, as the wearer sets up its own model.\n"


def asking(*parts):
    return [{"role": "user", "content": list(parts)}]


PICTURE = {"type": "image", "source": {"type": "url", "url": "http://127.0.0.1:9/a.png"}}
UNCARRIED = {
    "`image_url`": lambda gpt, _: chat(gpt, messages=asking({"type": "image_url", "image_url": {"url": ""}})),
    "`logprobs`": lambda gpt, _: chat(gpt, logprobs=True),
    "`web_search_options`": lambda gpt, _: chat(gpt, web_search_options={}),
    "`guided_regex`": lambda gpt, _: chat(gpt, extra_body={"guided_regex": "a+"}),
    "no call before it": lambda gpt, _: chat(gpt, messages=[{"role": "tool", "tool_call_id": "a"}]),
    "malformed": lambda gpt, _: chat(gpt, messages=["Hello"]),
    "`web_search`": lambda gpt, _: response_turn(gpt, False, input="a", tools=[{"type": "web_search"}]),
    "`previous_response_id`": lambda gpt, _: response_turn(gpt, True, input="a", previous_response_id="r"),
    "`item_reference`": lambda gpt, _: response_turn(gpt, False, input=[{"id": "msg_1"}]),
    "`input_file`": lambda gpt, _: response_turn(gpt, False, input=asking({"type": "input_file"})),
    "GET 127.0.0.1/v1/responses/r": lambda gpt, _: gpt.responses.retrieve("r"),
    "POST 127.0.0.1/v1/embeddings": lambda gpt, _: gpt.embeddings.create(model="m", input="a"),
    "`image`": lambda _, claude: claudes_turn(claude, messages=asking(PICTURE)),
    "type `image`": lambda _, claude: claudes_turn(
        claude, messages=asking({"type": "tool_result", "tool_use_id": "a", "content": [PICTURE]})
    ),
    "`bash_20250124`": lambda _, claude: claudes_turn(claude, tools=[{"type": "bash_20250124", "name": "b"}]),
    "count_tokens": lambda _, claude: claude.messages.count_tokens(model="m", messages=HELLO),
}


@pytest.mark.parametrize("named", UNCARRIED)
def test_what_cannot_be_carried_is_named_and_not_retried(wearer, gpt, claude, named):
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError), match=named) as caught:
        UNCARRIED[named](gpt, claude)
    assert caught.value.request.headers["x-stainless-retry-count"] == "0"
    assert KEY not in str(caught.value)
    assert wearer.asked == wearer.fetched == []
