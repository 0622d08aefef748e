"""The table of contents, from which the model chooses what to read."""

import re

from passages import Section

MOST_CHOSEN = 3


def request(sections: list[Section], question: str) -> str:
    lines = []
    for section in sections:
        if section.is_opening:
            lines.append(f"\n{section.page} ({section.purpose or section.title})")
        else:
            lines.append(f" #{section.anchor}")
    return (
        "These are the pages of the docs of hermit-wearer, which runs sealed AI agents called hermits. "
        f"Each is followed by its sections.\n{''.join(lines)}\n\n{question}\n\n"
        f"Which sections are likeliest to answer it? Name up to {MOST_CHOSEN}, best first, one to a line, "
        "as page#section. For a page's opening, name the page alone. Write nothing else."
    )


def chosen(sections: list[Section], reply: str) -> list[Section]:
    """A page's name is an ordinary word too, so it counts only in a list of names."""
    named = {name: each for each in sections for name in (each.name, f"{each.page}#{each.anchor}")}
    text = re.sub(r"(?:\.html|\.md)? ?#", "#", reply.lower())
    names = re.findall(r"[\w-]+#[\w-]+|(?:^|(?<=,))[^a-z\n,]*[a-z-]+(?=[^\w\n#,]*(?:,|$))", text, re.M)
    found = (named.get(re.sub(r"^[^a-z]+", "", name)) for name in names)
    return list(dict.fromkeys(filter(None, found)))[:MOST_CHOSEN]
