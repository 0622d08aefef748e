"""A query as tokens, for spellings that SQLite lacks and for slips that it lets through."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

_TOKEN = re.compile(
    r"""(?P<gap>[ \t\n\v\f\r\ufeff]+|--[^\n]*|/\*.*?(?:\*/|\Z))
    |[xX]?'(?:[^']++|'')*+'?|"(?:[^"]++|"")*+"?|`(?:[^`]++|``)*+`?|\[[^\]]*+\]?
    |0[xX][0-9a-fA-F]+
    |(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[\w$\x80-\U0010ffff]+|->>?|<>|[<>!=]=|\|\||.""",
    re.X | re.S,
)
_OPERATORS = {"+", "-", "*", "/", "%"}
_NUMERIC = {"sum", "avg", "total", "abs", "round"}
_DATES = {"strftime", "date", "datetime", "time", "julianday", "unixepoch"}
_COMPARING = {"min", "max", "<", ">", "<=", ">=", "between", "order", "cast", "greatest", "least"}
_COMPARING |= {"arg_min", "arg_max", "min_by", "max_by"}
_PASSING_ON = {"coalesce", "ifnull", "nullif", "iif", "trim", "min", "max", "("}
_NOT_OPERANDS = {"", "select", "distinct", "all", ",", "(", "."}
_BEFORE_VALUE, _AFTER_VALUE = {"(", ",", "distinct", "then", "else"}, {")", ",", "as", "end", "else", "when"}
_NAME = re.compile(r"""(?!x')[^\W\d]|["`\[]""")
_LITERAL = re.compile(r"x?'|\.?[0-9]|null$")
# Those that can stand in an expression, or next to one.
_KEYWORDS = """all and as between by case distinct else end escape from glob having is like limit not null
offset on or regexp select then when where"""
_NOT_NAMES = set(_KEYWORDS.split())


@dataclass
class Call:
    name: str
    start: int  # of its opening bracket, among the words
    end: int = 0
    values: list[str] = field(default_factory=list)  # names and literals that it gets unchanged

    @property
    def passes_on(self) -> bool:
        return self.name in _PASSING_ON


class Statement:
    def __init__(self, sql: str) -> None:
        matches = list(_TOKEN.finditer(sql))
        self._tokens = [match[0] for match in matches]
        self._places = [at for at, match in enumerate(matches) if not match.lastgroup]
        self.words = [self._tokens[at].lower() for at in self._places]
        self.operators = {
            at
            for at in self.where(_OPERATORS)
            if self.word(at) != "*" or self.word(at - 1) not in _NOT_OPERANDS
        }
        self._respell()
        self.sql = "".join(self._tokens)
        self.calls = list(self._calls())
        self.opened_at = {call.start: call for call in self.calls}
        self.closed_at = {call.end: call for call in self.calls}
        self.cases = dict(self._cases())  # the place of each END, by that of its CASE

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def written(self, at: int) -> str:
        return self._tokens[self._places[at]]

    def text(self, place: range) -> str:
        return "".join(self._tokens[self._places[place.start] : self._places[place.stop - 1] + 1])

    def names(self) -> set[str]:
        """All that it mentions, but for those that it hands straight to to_number()."""
        handed = self._after(at + 1 for at in self.where({"to_number"}))
        return set(map(unquoted, {word for at, word in enumerate(self.words) if at not in handed}))

    def where(self, wanted: Container[str]) -> list[int]:
        return [at for at, word in enumerate(self.words) if word in wanted]

    def _respell(self) -> None:
        for at in self.where({"left", "right", "ilike", "extract"}):
            word = self.words[at]
            after, changes = self.word(at + 1), []
            if word in ("left", "right") and after == "(":
                changes = [f"[{word}]"]
            elif word == "ilike" and self._is_between_operands(at):
                changes = ["LIKE"]
            elif (word, after, self.word(at + 3)) == ("extract", "(", "from") and self.word(at + 2).isalpha():
                changes = ["date_part", "(", f"'{self.word(at + 2)}'", ","]
            for place, token in zip(self._places[at : at + len(changes)], changes, strict=True):
                self._tokens[place] = token

    def _is_between_operands(self, at: int) -> bool:
        """As an operator is, and a column of the same name is not."""
        before = self.word(at - 2 if self.word(at - 1) == "not" else at - 1)
        return _is_operand(before, {")", "end"}) and _is_operand(self.word(at + 1), {"(", "case"})

    def with_strict_names(self) -> str:
        """SQLite takes an unknown "name" for a string, but never an unknown `name`."""
        return "".join(
            f" `{unquoted(token).replace('`', '``')}` " if token[0] == '"' else token
            for token in self._tokens
        )

    def with_exact_division(self) -> str:
        return "".join(" * 1.0 / " if token == "/" else token for token in self._tokens)

    def with_words(self, changes: Mapping[int, str]) -> "Statement":
        tokens = self._tokens.copy()
        for at, word in changes.items():
            tokens[self._places[at]] = word
        return Statement("".join(tokens)) if changes else self

    def with_calls(self, function: str, places: Sequence[range]) -> str:
        """Passes each run of words to the function, with its number in `places`."""
        tokens = self._tokens.copy()
        for number, place in sorted(enumerate(places), key=lambda each: len(each[1])):
            first, last = self._places[place.start], self._places[place.stop - 1]
            tokens[first] = f" {function}({tokens[first]}"
            tokens[last] += f", {number})"
        return "".join(tokens)

    def _before(self, at: int) -> int:
        """The place of the word before a name and its table."""
        return at - 3 if self.word(at - 1) == "." else at - 1

    def _after(self, places: Iterable[int]) -> set[int]:
        """The places of the names that these words are before."""
        return {at for place in places for at in (place + 1, place + 3) if self._before(at) == place}

    def _calls(self) -> Iterator[Call]:
        stack: list[Call] = []
        for at, (word, after) in enumerate(pairwise([*self.words, ""])):
            if word == "(":
                stack.append(Call(self.word(at - 1), at))
            elif word == ")" and stack:
                (call := stack.pop()).end = at
                if stack and call.passes_on and self._is_value(call.start - 2, at + 1):
                    stack[-1].values += call.values[:20]
                yield call
            elif stack and after in _AFTER_VALUE and self.word(self._before(at)) in _BEFORE_VALUE:
                stack[-1].values.append(unquoted(word))

    def _cases(self) -> Iterator[tuple[int, int]]:
        starts: list[int] = []
        for at in self.where({"case", "end"}):
            if self.word(at) == "case":
                starts.append(at)
            elif starts:
                yield starts.pop(), at

    def _is_value(self, before: int, after: int) -> bool:
        return self.word(before) in _BEFORE_VALUE and self.word(after) in _AFTER_VALUE

    def _with_sources(self, names: set[str]) -> set[str]:
        """Adds the columns that these names are aliases of."""
        for at in self.where({"as"}) if names else ():
            if unquoted(self.word(at + 1)) in names:
                names.add(unquoted(self.word(at - 1)))
        return names

    def with_aliases(self, names: set[str]) -> set[str]:
        """Adds the names that the query gives to these columns."""
        names = set(names)
        for at, word in enumerate(self.words):
            alias = at + 1 + (self.word(at + 1) == "as")
            if unquoted(word) in names and self.word(alias + 1) in (",", "from"):
                names.add(unquoted(self.word(alias)))
        return names

    def calculates(self) -> bool:
        return bool(self.operators or (_NUMERIC | _COMPARING) & set(self.words))

    def checked_by_type(self) -> set[str]:
        """Whoever asks for a column's type knows that it may hold text."""
        return {value for call in self.calls if call.name == "typeof" for value in call.values}

    def used_as_dates(self) -> set[str]:
        calls = [call for call in self.calls if call.name in _DATES]
        plain = [call for call in calls if not {"'unixepoch'", "'auto'", "'julianday'"} & set(call.values)]
        return self._with_sources({value for call in plain for value in call.values})

    def outermost(self, at: int) -> Iterator[int]:
        """From here to the end, stepping over brackets."""
        while at <= len(self.words):
            yield at
            at = (self.opened_at[at].end if at in self.opened_at else at) + 1


def is_name(word: str) -> bool:
    return bool(_NAME.match(word)) and word not in _NOT_NAMES


def _is_operand(word: str, or_one_of: Container[str]) -> bool:
    return is_name(word) or bool(_LITERAL.match(word)) or word in or_one_of


def unquoted(token: str) -> str:
    if token.startswith(('"', "`")):
        return token[1:-1].replace(token[0] * 2, token[0])
    return token[1:-1] if token.startswith("[") else token
