# /// script
# dependencies = [
#   "pydantic-ai-slim[openai]==2.84.0", "openai==3.76.1", "certifi==2026.10.19.post1",
#   "charset-normalizer==3.5.3", "genai-prices==0.4.1", "griffelib==2.5.0", "logfire-api==6.3.0",
#   "opentelemetry-api==1.46.2", "requests==2.34.2", "urllib3==2.8.1", "annotated-types==0.8.0",
#   "anyio==4.16.0", "h11==0.16.0", "httpx2==2.18.4", "idna==3.22", "pydantic==2.14.4", "sniffio==1.3.1",
#   "truststore==0.10.5", "typing-extensions==4.16.0", "typing-inspection==0.4.5",
# ]
# [tool.hermit]
# skill = "Says how much of a part is in stock."
# ///
import asyncio
import sys

from pydantic import BaseModel
from pydantic_ai import Agent, RunContext


class Stock(BaseModel):
    part: str
    count: int


agent = Agent("openai:gpt-6.1-sol", deps_type=dict, output_type=Stock, instructions="Look up every count.")


@agent.tool
async def count_stock(context: RunContext[dict], part: str) -> int:
    """How many of a part are in stock."""
    await asyncio.sleep(0.01)
    return context.deps[part]


result = agent.run_sync(sys.argv[1], deps={"bolt": 412, "washer": 37})
print(repr(result.output))
