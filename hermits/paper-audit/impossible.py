"""Values that no data can give."""

import re
from collections.abc import Iterator

from figures import Check
from notation import plain
from paper import Paper

_ABOVE_ONE = r"(?:1\.0{0,6}[1-9]\d{0,6}|[2-9]\.\d{1,6})(?!\d| ?[eE×xX%]|[. ]{1,3}10)"
_RULES = {
    rf"(?:(?<=[,;] )|(?<=\())[pP] = {_ABOVE_ONE}(?=[),;]|\.$)": "A p cannot be above 1.",
    rf"\br ?\(\d{{1,6}}\) ?= ?-?{_ABOVE_ONE}": "A correlation must lie between -1 and 1.",
    r"\bSD ?= ?-\d{0,6}\.?\d{0,6}[1-9]": "A standard deviation cannot be negative.",
    r"(?<![\w∆])F ?\(\d{1,4}, ?\d{1,6}\) ?= ?-\d{0,6}\.?\d{0,6}[1-9]": "F cannot be negative.",
}


def check_values(paper: Paper) -> Iterator[Check]:
    for passage in paper.passages:
        text = plain(passage).text if "=" in passage else ""
        for pattern, rule in _RULES.items():
            for found in re.finditer(pattern, text) if "Bonferroni" not in text else ():  # it multiplies p
                yield Check("value", passage, False, f"The paper gives {found[0]}. {rule}")
