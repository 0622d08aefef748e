"""A chat template's markers that a server left in a reply. They count only where a template puts them."""

import re

_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_ANY = re.compile(r"<[|｜][\w▁]{1,30}[|｜]?>|<\w{1,30}\|>|<(?:start|end)_of_turn>|</?s>")
_ROLE = re.compile(
    r"\s*(?:<\|im_start\|>assistant\n|<start_of_turn>model\n|<\|turn>model\n|<\|assistant\|>\n"
    r"|<\|start_header_id\|>assistant<\|end_header_id\|>\n+|<｜Assistant｜>(?! ))"
)
_END = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|end|return|endoftext|end_of_text|END_OF_TURN_TOKEN)\|>"
    r"|<end_of_turn>|<turn\|>|<｜end▁of▁sentence｜>|</s>"
)
_BOXED = re.compile(r"<\|(?:begin_of_box|START_RESPONSE)\|>([^<]*)<\|(?:end_of_box|END_RESPONSE)\|>")
_THINKING = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<seed:think>": "</seed:think>",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
    "<|channel>": "<channel|>",
}
_SIGNS = {"<", *(opener[0] for opener in _THINKING)}  # every marker has one, and most replies have none
# A literal comes first, which is quick to seek. In a sentence, a space or a quote stands before the tag.
_ONLY_CLOSED = re.compile(r"""<(?:/think>\n|(?<![ "'“(]<)(?:/think>|channel\|>))""")
_MOST_BLOCKS = 16
_TALKED_ABOUT = re.compile(r" (?:is|are|and|opens|closes|marks|starts|ends|tags?)\b|[.,]")
# gpt-oss writes messages in channels, in a format named harmony.
_HEADER = re.compile(
    r"(?:<\|(?:end|call)\|>\s{0,4})?(?:<\|start\|>assistant)?(?: ?to=[\w.-]{1,99} ?)?"
    r"<\|channel\|>(analysis|commentary|final)(?:[^<\n]|<\|constrain\|>){0,200}<\|message\|>"
)
_RECIPIENT = re.compile(r"to=([\w.-]+)")
# The same, from a server that drops the markers and keeps the words between them.
_BARE_CHANNELS = re.compile(r"analysis(?=\S)(.*?)(?<! )assistantfinal", re.DOTALL)


def without_code(text: str) -> str:
    """`text` at the same length, with what it quotes in backticks blanked out."""
    return _CODE.sub(lambda code: "`" * len(code[0]), text)


def separated(text: str) -> tuple[str, str]:
    """The reasoning and the answer."""
    if not (_BARE_CHANNELS.match(text) or any(sign in text for sign in _SIGNS)):
        return "", text
    if role := _ROLE.match(text):
        text = text[role.end() :]
    reasoning, answer = _channels(text) or _thinking(text) or ("", text)
    for _ in range(_MOST_BLOCKS):
        if answer == text or not (more := _opened(answer)):
            break
        reasoning, answer = f"{reasoning}\n{more[0]}", more[1]
    return reasoning.strip(), _up_to_its_end(_unboxed(answer))


def _channels(text: str) -> tuple[str, str] | None:
    if bare := _BARE_CHANNELS.match(text):
        return bare[1], text[bare.end() :]
    if "<|channel|>" not in text or not (header := _HEADER.search(text)):
        return None
    # A template may have opened the first message itself.
    before = text[: header.start()]
    if before.strip() and (not header[0].startswith("<|end|>") or before[-1] in " `" or _ANY.search(before)):
        return None
    reasoning = [before]
    remarks: list[str] = []
    while header:
        if recipient := _RECIPIENT.search(header[0]):
            call = f"<|channel|>commentary to={recipient[1]}<|message|>{text[header.end() :]}"
            return "\n".join(reasoning), call
        if header[1] == "final":
            return "\n".join(reasoning + remarks), text[header.end() :]
        following = _HEADER.search(text, header.end())
        body = text[header.end() : following.start() if following else None].removesuffix("<|end|>")
        (reasoning if header[1] == "analysis" else remarks).append(body)
        header = following
    return "\n".join(reasoning), "\n".join(remarks)


def _thinking(text: str) -> tuple[str, str] | None:
    """A template may have written the opening tag itself."""
    if opened := _opened(text):
        return opened
    found = _ONLY_CLOSED.search(without_code(text))
    if not found or any(opener in text[: found.start()] for opener in _THINKING):
        return None
    before, after = text[: found.start()], text[found.end() :].lstrip()
    return (before, after) if after or found[0] != "<channel|>" else ("", before)


def _opened(text: str) -> tuple[str, str] | None:
    """A cut reply lacks the closing tag. An answer about the tags uses each of them as a word."""
    start = text.lstrip()
    for opener, closer in _THINKING.items():
        if start.startswith(opener):
            rest = start.removeprefix(opener)
            # The reasoning may quote the closing tag.
            unquoted = re.search(f"(?<!`){re.escape(closer)}|{re.escape(closer)}(?!`)", rest)
            at = unquoted.start() if unquoted else len(rest)
            reasoning, answer = rest[:at], rest[at + len(closer) :]
            closes = unquoted and not (reasoning.endswith(" ") and _TALKED_ABOUT.match(answer))
            return None if _TALKED_ABOUT.match(rest) and not closes else (reasoning, answer.lstrip())
    return None


def _unboxed(text: str) -> str:
    plain = without_code(text)
    return _BOXED.sub(
        lambda box: box[0] if plain[box.start()] == "`" or box[1].startswith(" ") else box[1], text
    )


def _up_to_its_end(text: str) -> str:
    """An end marker touches the answer, and only a further marker may follow. In a sentence it is a word."""
    first = _ANY.search(without_code(text))
    if not (first and _END.fullmatch(first[0])) or text[: first.start()][-1:] in ("", " "):
        return text
    rest = text[first.end() :].lstrip()
    return text[: first.start()].rstrip("\n") if not rest or _ANY.match(rest) else text
