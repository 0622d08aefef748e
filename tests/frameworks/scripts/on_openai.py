# /// script
# dependencies = [
#   "openai==3.76.1", "annotated-types==0.8.0", "anyio==4.16.0", "h11==0.16.0", "httpx2==2.18.4",
#   "idna==3.22", "pydantic==2.14.4", "sniffio==1.3.1", "truststore==0.10.5", "typing-extensions==4.16.0",
#   "typing-inspection==0.4.5",
# ]
# [tool.hermit]
# skill = "Says how much of a part is in stock."
# ///
import json
import sys

from openai import OpenAI
from pydantic import BaseModel

client = OpenAI()
SHELF = {"bolt": 412, "washer": 37}
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "count_stock",
            "description": "How many of a part are in stock.",
            "parameters": {
                "type": "object",
                "properties": {"part": {"type": "string", "enum": list(SHELF)}},
                "required": ["part"],
            },
        },
    }
]


class Stock(BaseModel):
    part: str
    count: int


messages = [{"role": "user", "content": sys.argv[1]}]
message = (
    client.chat.completions.create(model="gpt-6.1-sol", messages=messages, tools=TOOLS).choices[0].message
)
messages.append(message)
for call in message.tool_calls or []:
    count = SHELF[json.loads(call.function.arguments)["part"]]
    messages.append({"role": "tool", "tool_call_id": call.id, "content": str(count)})

completion = client.chat.completions.parse(model="gpt-6.1-sol", messages=messages, response_format=Stock)
print(repr(completion.choices[0].message.parsed))
