"""The rule that judges a case, and the file that backs a score with proofs. docs/evidence.md describes both.

Nothing here runs a shell: a score holds only once each of its proofs has been verified too.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NotRequired, TypedDict, cast, get_args

from wearer.core.runs.answerers import model_of
from wearer.core.runs.proof import read_proof
from wearer.core.shapes.records import BY_CALLER, BY_EDIT, BY_HAND, Proof
from wearer.core.text import megabytes, parse_json
from wearer.errors import Code, Refused, quoted

FORMAT = 1
MAX_EVALUATION = 64 << 20
Outcome = Literal["passed", "failed", "not_run"]


class Case(TypedDict):
    task: NotRequired[str]
    inputs: NotRequired[dict[str, Any]]  # in place of `task`, as the hermit got them
    expected: str
    outcome: Outcome
    checked: bool  # the author's own function judged it, so its outcome is only their word
    proof: Proof | None  # None if it was not run


class ModelCases(TypedDict):
    model: str
    cases: list[Case]


class Evaluation(TypedDict):
    format: int
    id: str
    content_hash: str
    models: list[ModelCases]


class Score(TypedDict):
    model: str
    passed: int
    failed: int
    not_run: int
    total: int  # all three
    checked: int  # the cases whose outcome cannot be recounted


# A change to the rule changes the scores of stored files, so it needs a new format.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u2011", "''\"\"---")
_SIGNED_MONEY = re.compile(r"(?<![\w)])-([$£€¥])")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_WHOLE = re.compile(r"(-?\d+)\.00?")
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
# Over the kinds of characters, which `_kind` gives.
_WORD = re.compile(
    r"""
    (?: (?<![a0)]) - (?=\.?0) )?                       # a sign
    (?: (?<![a0.]) \. (?=0) )?                         # the point of .5
    [a0]+ (?: (?: (?<=0) [-.,:/] (?=0) | _ ) [a0]+ )*  # 4.5, 1,400, 3/4, 4:30 and a_name are one word each
    | \S
    """,
    re.VERBOSE,
)


def _kind(character: str) -> str:
    if character.isdecimal():
        return "0"
    if unicodedata.category(character)[0] not in "LMN":
        return character
    # These scripts do not set each word apart, so a word may begin and end at any character.
    return "c" if unicodedata.name(character, "").startswith(_UNSPACED) else "a"


def words(text: str) -> list[str]:
    """Its words, numbers and signs, each spelt in one way."""
    text = unicodedata.normalize("NFC", text.casefold()).translate(_TYPOGRAPHY)
    text = _SIGNED_MONEY.sub(r"\1-", text).replace("n't", "n\u02bct")  # a letter, so "can't" is not "can"
    kinds = text.translate({ord(character): _kind(character) for character in set(text)})
    spelt = cache(_spelt)
    return [spelt(text[word.start() : word.end()]) for word in _WORD.finditer(kinds)]


def _spelt(word: str) -> str:
    plain = word.replace(",", "") if _GROUPED.fullmatch(word) else word
    return whole[1] if (whole := _WHOLE.fullmatch(plain)) else plain


def holds(output: str, expected: str) -> bool:
    """Whether `expected` is in `output` as whole words. A blank never is, or any answer would pass."""
    wanted = words(expected)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(words(output))} "


def inputs_in(args: Sequence[str]) -> dict[str, Any] | None:
    with suppress(ValueError):
        if len(args) == 1 and isinstance(inputs := parse_json(args[0], unique_keys=True), dict):
            return inputs
    return None


def parse_evaluation(data: bytes) -> Evaluation:
    """From its file. Raises Refused."""
    if len(data) > MAX_EVALUATION:
        raise _bad(f"is over the limit of {megabytes(MAX_EVALUATION)}", "Give it fewer cases or models")
    try:
        return read_evaluation(parse_json(data.decode("utf-8-sig"), unique_keys=True))
    except ValueError as error:
        raise _bad(f"is cut off, or is not JSON in UTF-8 ({error})") from None


def read_evaluation(json: object) -> Evaluation:
    """Checks its shape alone. `recount` checks what it claims. Raises Refused."""
    match json:
        case {"format": int(number)} if number > FORMAT:
            raise Refused(
                Code.NEWER_FORMAT,
                f"This evaluation has format {number}, and this wearer reads up to {FORMAT}. "
                "Use a newer wearer.",
            )
        case {"format": 1, "id": str(), "content_hash": str(), "models": [_, *_] as models}:
            for n, model in enumerate(models, 1):
                _read_model(model, n)
            return cast(Evaluation, json)
    raise _bad("lacks its `format`, `id`, `content_hash` or `models`")


def _read_model(model: object, number: int) -> None:
    match model:
        case {"model": str(name), "cases": [_, *_] as cases} if name.strip():
            for n, case in enumerate(cases, 1):
                if not _is_case(case):
                    raise _bad(f"has a case that cannot be read: case {n} of {quoted(name)}")
        case _:
            raise _bad(f"has no name or no cases for its model {number}")


def _is_case(case: object) -> bool:
    match case:
        case {"expected": str(), "outcome": str(outcome), "checked": bool(), "proof": proof, **rest}:
            given = [(key, type(rest[key])) for key in ("task", "inputs") if key in rest]
            return (
                given in ([("task", str)], [("inputs", dict)])
                and outcome in get_args(Outcome)
                and (proof is None if outcome == "not_run" else isinstance(proof, dict))
            )
    return False


def proofs_in(evaluation: Evaluation) -> Iterator[Proof]:
    """All that must be verified for its scores to hold."""
    return (case["proof"] for model in evaluation["models"] for case in model["cases"] if case["proof"])


def recount(evaluation: Evaluation) -> list[Score]:
    """Each model's score, from the proofs. Raises Refused if they do not bear out a case as it is stated."""
    names = [model["model"] for model in evaluation["models"]]
    if len(set(names)) < len(names):
        raise _bad("names a model twice")
    seeds = set()
    for model in evaluation["models"]:
        asked = set()
        for n, case in enumerate(model["cases"], 1):
            if (proof := case["proof"]) is None:
                continue
            where = f"case {n} of {quoted(model['model'])}"
            try:
                read_proof(proof)
            except Refused as error:
                raise Refused(error.code, f"In this evaluation, {where}: {error.message}") from None
            # By its seed, as one beginning can be given many ends.
            seed, question = proof["start"]["seed"], (*proof["start"]["args"], *words(case["expected"]))
            fault = _fault(evaluation, model["model"], case, proof)
            if fault or seed in seeds or question in asked:
                raise _bad(f"does not hold: {where} {fault or 'is counted twice'}")
            seeds.add(seed)
            asked.add(question)
    return list(map(_score, evaluation["models"]))


def _fault(evaluation: Evaluation, model: str, case: Case, proof: Proof) -> str | None:
    start, end = proof["start"], proof["end"]
    if (start["card"]["id"], start["card"]["content_hash"]) != (evaluation["id"], evaluation["content_hash"]):
        return "has a run of another hermit or shell"
    if start["args"] != [case["task"]] if "task" in case else inputs_in(start["args"]) != case["inputs"]:
        return "has a run of another task"
    if end is None:
        return "has an unfinished run"
    if fault := not_by(model, proof):
        return fault
    stated = case["outcome"] == "passed"
    passes = end["exit_code"] == 0 and (stated if case["checked"] else holds(end["stdout"], case["expected"]))
    return None if passes == stated else f"is said to have {case['outcome']}, and its run shows otherwise"


def not_by(model: str, proof: Proof) -> str | None:
    """Why this run cannot count for that model, if it cannot."""
    by_hand = any(step["by"] in (BY_EDIT, BY_HAND, BY_CALLER) for step in proof["steps"])
    if by_hand or proof["start"]["origin"]:
        return "has a run that was rewound, or answered by hand"
    if any(step["notes"].get("reused_from") for step in proof["steps"]):
        return "has a run that took its replies from another"
    other = model_of(proof)
    return None if other in (None, model) else f"has a run that was answered by {quoted(other)}"


def _score(model: ModelCases) -> Score:
    outcomes = Counter(case["outcome"] for case in model["cases"])
    return {
        "model": model["model"],
        "passed": outcomes["passed"],
        "failed": outcomes["failed"],
        "not_run": outcomes["not_run"],
        "total": len(model["cases"]),
        "checked": sum(case["checked"] for case in model["cases"] if case["proof"]),
    }


def _bad(why: str, advice: str = "Use the file as `wearer eval --out` wrote it") -> Refused:
    return Refused(Code.BAD_EVALUATION, f"This evaluation {why}. {advice}.")
