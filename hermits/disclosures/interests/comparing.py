"""Sets a paper's statement beside the records of its time."""

from interests.names import Wording, core
from interests.records import Comparison, Paper, Tie


def compare(paper: Paper, text: str, ties: list[Tie]) -> list[Comparison]:
    """A public funder or a university is listed, and not compared."""
    if not paper.year:
        return []
    commercial = {core(tie.organisation) for tie in ties if tie.commercial}
    groups: dict[str, list[Tie]] = {}
    for tie in ties:
        is_this_statement = tie.kind == "statement" and tie.url == paper.url
        if tie.bears_on(paper.year) and not is_this_statement and core(tie.organisation) in commercial:
            groups.setdefault(core(tie.organisation), []).append(tie)
    statement, whole = Wording(paper.statement), Wording(text if groups else "")
    return [_compared(group, statement, whole) for group in groups.values()]


def _compared(ties: list[Tie], statement: Wording, whole: Wording) -> Comparison:
    name = ties[0].organisation
    if statement.names(name):
        return Comparison(name, "in the statement", ties)
    if statement.may_name(name):
        return Comparison(name, "perhaps in the statement", ties)
    return Comparison(name, "elsewhere in the paper" if whole.names(name) else "nowhere", ties)
