"""The tables of one grid of cells: a workbook's sheet, or a whole CSV."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from operator import itemgetter

from wearer.core.text import counted
from wearer.errors import quoted
from wearer.inputs.datasets import grid, regions
from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.choices import for_part
from wearer.inputs.datasets.declared import Cutter, Declared
from wearer.inputs.datasets.findings import Warn
from wearer.inputs.datasets.reader import Numbered, Reading, Unreadable
from wearer.inputs.datasets.regions import Region
from wearer.inputs.datasets.table import Table

_MAX_TABLES = 1000


@dataclass
class Sheet:
    reading: Reading
    title: str = ""
    encoding: str = ""  # of separated text
    usual_mark: str | None = None
    warn: Warn = field(default_factory=Warn)  # of all its tables
    elapsed: set[int] = field(default_factory=set)  # the columns, from 0, that are formatted as durations
    _found: list[Table] = field(default_factory=list)

    @property
    def header_row(self) -> int | None:
        """A wearer who chooses it has the sheet read as one table."""
        return for_part(self.reading.source.reading, self.title).get("header_row")

    def tables(self, rows: Iterator[Numbered]) -> list[Table]:
        found = regions.find(rows, self.reading.edition, self.warn)
        for region in found if self.header_row is None else [Region(rows)]:
            self._fill(self._table(self._next_part()), region)
        return self._finished()

    def declared_tables(
        self, rows: Iterator[Numbered], declared: list[Declared], allowance: Allowance
    ) -> list[Table]:
        """And any others that stand around them."""
        cutter = Cutter(rows, declared, allowance)
        for each in sorted(declared):
            table = self._table(each.name if len(declared) > 1 else self.title)
            own = list(islice(cut := cutter.cut(each), 1))
            if (
                own
                and grid.filled_in(grid.trimmed(own[0][1]))
                and each.top not in table.choices.get("leave_out", [])
            ):
                table.choices.setdefault("header_row", own[0][0] if each.has_header else 0)
            cut = chain(own, cut)
            if each.has_totals and "leave_out" not in table.choices:
                cut = _without_totals(cut, each.bottom, table)
            self._fill(table, Region(cut, each.left - 1))
        for region in regions.find(cutter.rest(), self.reading.edition, self.warn):
            filled = ((n, row) for n, row in region.rows if grid.filled_in(grid.trimmed(row)))
            head = list(islice(filled, regions.SAMPLE))
            if len(head) == regions.SAMPLE or regions.body_of([grid.trimmed(row) for _, row in head]):
                self._fill(self._table(self._next_part()), Region(chain(head, filled), region.left))
            elif head:
                self.warn(
                    f"Left out cells in {counted(len(head), 'row')} outside the sheet's declared tables, "
                    f"starting with {grid.shown(head[0][1])}.",
                    "above_header",
                )
        return self._finished()

    def _next_part(self) -> str:
        number = len(self._found) + 1
        if not self.title:
            return str(number)
        return f"{self.title}_{number}" if self._found else self.title

    def _table(self, part: str) -> Table:
        if len(self._found) == _MAX_TABLES:
            raise Unreadable(
                f"It has more than {_MAX_TABLES:,} tables. To read them as one, set `header_row`."
            )
        choices = for_part(self.reading.source.reading, part)
        return Table(
            part, self.usual_mark, choices=choices, encoding=self.encoding, edition=self.reading.edition
        )

    def _fill(self, table: Table, region: Region) -> None:
        one, other = tee(region.rows)
        if grid.fill(table, map(itemgetter(1), one), bool(self.encoding), map(itemgetter(0), other)):
            table.elapsed = {at - region.left for at in self.elapsed}
            self._found.append(table)

    def _finished(self) -> list[Table]:
        if len(self._found) > 1:
            where = f"Sheet {quoted(self.title)}" if self.title else "The file"
            self.reading.warn(f"{where} was read as {len(self._found):,} tables.", "above_header")
        elif self._found and not self.title:
            self._found[0].part = ""
        for table in self._found:
            table.warn.take(self.warn)
        return self._found


def _without_totals(rows: Iterator[Numbered], last: int, table: Table) -> Iterator[Numbered]:
    for number, row in rows:
        if number == last:
            table.used["leave_out"].append(number)
            table.warn(f"Left out its totals row: row {number} {grid.shown(row)}.", "rows_left_out")
        else:
            yield number, row
