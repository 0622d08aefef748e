"""From pieces of text and their places to text in reading order."""

from collections.abc import Sequence

from wearer.inputs.documents.pdf.columns import columns_of
from wearer.inputs.documents.pdf.drawing import Page
from wearer.inputs.documents.pdf.lines import lines_of
from wearer.inputs.documents.pdf.paragraphs import text_of
from wearer.inputs.documents.pdf.tables import Tables
from wearer.inputs.documents.pdf.turned import directions_of


def laid_out(pages: Sequence[Page]) -> str:
    columns = [
        lines_of(column)
        for page in pages
        for phrases in directions_of(page)
        for column in columns_of(phrases)
    ]
    tables = Tables(columns)
    return text_of([tables.folded(lines) for lines in columns])
