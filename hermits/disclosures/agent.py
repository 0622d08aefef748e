# /// script
# dependencies = [
#   "pydantic-ai-slim[openai]==2.84.0",
#   # What that needs, pinned so that each build gives the same shell. The runtime has the compiled ones.
#   "annotated-types==0.8.0", "anyio==4.16.0", "certifi==2026.10.19.post1", "charset-normalizer==3.5.3",
#   "genai-prices==0.4.1", "griffelib==2.5.0", "h11==0.16.0", "httpcore2==2.18.4", "httpx2==2.18.4",
#   "idna==3.22", "logfire-api==6.3.0", "openai==3.76.1", "opentelemetry-api==1.46.2", "pydantic==2.14.4",
#   "pydantic-graph==2.84.0", "requests==2.34.2", "sniffio==1.3.1", "truststore==0.10.5",
#   "typing-extensions==4.16.0", "typing-inspection==0.4.5", "urllib3==2.8.1",
# ]
# [tool.hermit]
# id = "disclosures"
# version = "1.0.0"
# publisher = "hermit-wearer"
# skill = """Sets the competing interests that a researcher declared beside their other papers, funders, \
# UK directorships and US industry payments."""
# invocation = """Give a name, an ORCID, or a paper's DOI, PMCID or title. It finds leads, and judges \
# nobody. The recording is of an invented person."""
# recording_note = "The person, her papers and every record are invented. No service was asked."
# keywords = ["conflict of interest", "COI", "author", "scientist", "doctor", "funding", "pharma"]
# capabilities = ["infer", "http_get"]
# allowed_domains = [
#   "api.openalex.org", "www.ebi.ac.uk",
#   "api.company-information.service.gov.uk", "openpaymentsdata.cms.gov",
# ]
# required_secrets = [
# {name="Companies House key", host="api.company-information.service.gov.uk", basic=true, optional=true},
# {name="OpenAlex key", host="api.openalex.org", param="api_key", optional=true},
# ]
# buffer_bytes = 4194304
# asks = true
# follow_ups = false
# ///
"""Code gathers, quotes and links. The model, through pydantic-ai, only picks out companies in a statement."""

import sys
from typing import Annotated

from interests import report
from interests.inquiry import inquire
from interests.web import Unchecked
from openai.resources import chat  # noqa: F401 (the SDK would import it afresh in each run)
from pydantic import BaseModel
from pydantic_ai import Agent, AgentRunError, ModelRetry, RunContext
from pydantic_ai.models.openai import OpenAIChatModel

import hermit


class Named(BaseModel):
    """The companies that the text names."""

    companies: list[str]


reader = Agent(
    OpenAIChatModel("any"),  # the wearer's model answers, whatever is named here
    deps_type=str,
    output_type=Named,
    instructions="List the companies that this text names, but no public body or product. Copy each exactly.",
    model_settings={"max_tokens": 1000},
    retries=1,
)


@reader.output_validator
def copied(context: RunContext[str], named: Named) -> Named:
    if absent := [name for name in named.companies if name not in context.deps]:
        raise ModelRetry(f"The text does not hold {absent}. Copy each name exactly.")
    return named


def companies_in(text: str) -> list[str] | None:
    try:
        return reader.run_sync(text, deps=text).output.companies
    except AgentRunError:
        return None


@hermit.main
def main(
    researcher: Annotated[str, "A name, an ORCID, or the DOI, PMCID or title of one of their papers"],
    papers: Annotated[int, "How many open papers to read, newest first", {"minimum": 1, "maximum": 30}] = 10,
) -> report.Report:
    try:
        findings = inquire(researcher, papers, companies_in)
    except Unchecked as why:
        sys.exit(f"Nobody was checked. {why}")
    hermit.save("records.csv", report.table(findings.ties))
    return report.Report(**vars(findings))
