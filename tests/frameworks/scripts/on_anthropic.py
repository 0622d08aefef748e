# /// script
# dependencies = [
#   "anthropic==2.25.0", "docstring-parser==0.18.0", "opentelemetry-api==1.46.2", "annotated-types==0.8.0",
#   "anyio==4.16.0", "h11==0.16.0", "httpx2==2.18.4", "idna==3.22", "pydantic==2.14.4", "sniffio==1.3.1",
#   "truststore==0.10.5", "typing-extensions==4.16.0", "typing-inspection==0.4.5",
# ]
# [tool.hermit]
# skill = "Says how much of a part is in stock."
# ///
import sys

import anthropic
from anthropic import beta_tool

client = anthropic.Anthropic()


@beta_tool
def count_stock(part: str) -> str:
    """How many of a part are in stock.

    Args:
        part: Its name, in the singular.
    """
    return str({"bolt": 412, "washer": 37}[part])


runner = client.beta.messages.tool_runner(
    model="claude-sonnet-4-6",
    max_tokens=1024,
    tools=[count_stock],
    messages=[{"role": "user", "content": sys.argv[1]}],
)
print(runner.until_done().content[0].text)
