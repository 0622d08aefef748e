"""An xlsx's parts, measured on their way to openpyxl, which would build whatever they describe."""

import io
import zipfile
from typing import IO, Any
from xml.parsers import expat

from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from wearer.inputs.datasets.allowance import Allowance
from wearer.inputs.datasets.reader import TooLarge

# openpyxl empties each record (a row, or a shared string) once it is read, and keeps every other element.
ROW, SHARED_STRING = f"{SHEET_MAIN_NS} row", f"{SHEET_MAIN_NS} si"
# Excel's "Strict Open XML" differs, as far as cells go, in these namespaces. They stand at a part's start.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS,
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS,
}
_PASSING_COST, _KEPT_COST = 32, 250
_MAX_KEPT = 1 << 20
_MAX_RECORDS = 6 << 20
_MAX_IN_RECORD = 1 << 17  # eight for each cell of Excel's widest row
_MAX_BETWEEN_ELEMENTS = 4 << 20


class Archive(zipfile.ZipFile):
    """A part counts each time that it is read, because many sheets can name the same one."""

    def __init__(self, file: IO[bytes], allowance: Allowance) -> None:
        super().__init__(file)
        self.allowance = allowance
        self.record = ROW  # of the parts that are streamed from now on
        self.kept = 0
        self.moved: dict[str, str] = {}  # parts that are not where openpyxl looks for them

    def open(self, name: Any, *_: Any, **__: Any) -> IO[bytes]:
        return io.BufferedReader(_Part(self, super().open(name), self.record))

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        with _Part(self, super().open(self.moved.get(name, name)), None) as part:
            return part.readall()


class _Part(io.RawIOBase):
    def __init__(self, archive: Archive, file: IO[bytes], record: str | None) -> None:
        self._archive, self._file, self._record = archive, file, record
        self._depth = 0  # within a record
        self._records = self._in_record = self._passed = self._since_element = 0
        self._is_xml = True
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.ordered_attributes = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = _refuse_doctype

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._file.read((len(buffer) + 1) // 2)  # the rest is room for longer names
        for strict, usual in _STRICT.items():
            data = data.replace(strict, usual.encode())
        if self._is_xml:
            self._since_element += len(data)
            try:
                self._parser.Parse(data)
            except expat.ExpatError:
                self._is_xml = False  # a picture, or damage at which openpyxl will stop too
        self._archive.allowance.spend(len(data) + _PASSING_COST * self._passed)
        self._passed = 0
        if (
            self._archive.kept > _MAX_KEPT
            or self._records > _MAX_RECORDS
            or self._in_record > _MAX_IN_RECORD
            or self._since_element > _MAX_BETWEEN_ELEMENTS
        ):
            raise TooLarge("A value, a row or its formatting is too large to read. Save it as CSV.")
        buffer[: len(data)] = data
        return len(data)

    def _start(self, name: str, _: object) -> None:
        self._since_element = 0
        if self._depth:
            self._in_record += 1
        elif name == self._record:
            self._records += 1
            self._in_record = 0
        else:
            self._archive.kept += 1
            self._archive.allowance.spend(_KEPT_COST)
            return
        self._depth += 1
        self._passed += 1

    def _end(self, _: str) -> None:
        if self._depth:
            self._depth -= 1

    def close(self) -> None:
        self._file.close()
        super().close()


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it has a DOCTYPE")  # whose entities could expand to any size
