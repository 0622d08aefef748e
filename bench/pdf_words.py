"""The share of pdftotext's words that the PDF reader keeps. Run as `python -m bench.pdf_words FOLDER...`."""

import argparse
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from wearer import read_document
from wearer.errors import WearerError

KEPT, FILES = 0.97, 0.9  # the target: so many of the words, in so many of the files


def words(text: str) -> Counter[str]:
    """Each counts as often as it occurs, so the page numbers and running heads that we drop count as lost."""
    return Counter(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.pdf_words", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER", help="or a single PDF")
    given = parser.parse_args().paths
    shares = []
    for path in [each for folder in given for each in sorted(folder.rglob("*.pdf")) or [folder]]:
        theirs = subprocess.run(["pdftotext", "-q", path, "-"], capture_output=True, check=False).stdout
        if not (wanted := words(theirs.decode(errors="replace"))):
            continue
        try:
            lost = wanted - words(read_document(path.read_bytes(), path.name)["text"])
            note = " ".join(word for word, _ in lost.most_common(8))
        except WearerError as error:
            lost, note = wanted, str(error)
        shares.append(1 - lost.total() / wanted.total())
        if shares[-1] < KEPT:
            print(f"{shares[-1]:6.1%} of {wanted.total():6,} words  {path}: {note}", flush=True)
    good = sum(share >= KEPT for share in shares)
    print(f"{good} of {len(shares)} PDFs with text keep {KEPT:.0%} of the words. The target is {FILES:.0%}.")
    return int(not shares or good < FILES * len(shares))


if __name__ == "__main__":
    sys.exit(main())
