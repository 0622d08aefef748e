"""Reading a document in a worker. The reader and each of its libraries are fetched when first needed."""

import sys
from importlib.util import find_spec

from wearer import inputs
from wearer.browser.library import fetched, require_files
from wearer.core.shapes.documents import Document
from wearer.core.shapes.needs import Ask
from wearer.inputs.datasets import Source


def read(source: Source, ask: Ask) -> Document:
    require_files()  # now, as a reader would take a need in one of its imports for a damaged file
    if not find_spec("wearer.inputs.documents"):
        inputs.__path__.append(f"{fetched('documents', ask)}/wearer/inputs")
    from wearer.inputs.documents import libraries_for, read_document, require_small

    require_small(source.size, source.name)
    with source.open() as file:
        data = file.read()
    for module in libraries_for(data, source.name):
        if not find_spec(module):
            sys.path.append(fetched(module, ask))
    return read_document(data, source.name)
