"""How text looks, which a run says itself, or takes from its style or its paragraph's."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from wearer.inputs.documents.word.markup import by_id, find, is_on, setting

_MAX_BASES = 20  # a style may be based on itself


class Look(NamedTuple):
    hidden: bool
    struck: bool
    height: str
    font: str


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = by_id(root, "style", "styleId")
        self._found: dict[tuple[str, str], Element | None] = {}

    def lineage(self, style: str) -> list[str]:
        """A style, and then those that it is based on."""
        names: list[str] = []
        while style in self._styles and len(names) < _MAX_BASES:
            names.append(style)
            style = setting(self._styles[style], "basedOn")
        return names

    def find(self, style: str, path: str) -> Element | None:
        if (style, path) not in self._found:
            found = (find(self._styles[name], path) for name in self.lineage(style))
            self._found[style, path] = next((each for each in found if each is not None), None)
        return self._found[style, path]

    def look(self, own: Element | None, paragraph_style: str) -> Look:
        """`own` is the rPr of a run, or of a paragraph's mark."""
        styles = setting(own, "rStyle"), paragraph_style

        def layers(name: str) -> list[Element | None]:
            return [find(own, name), *(self.find(style, f"rPr/{name}") for style in styles)]

        def nearest(name: str) -> Element | None:
            return next((each for each in layers(name) if each is not None), None)

        def toggled(name: str) -> bool:
            direct, character, paragraph = layers(name)
            # Set by both styles, it is off, as italic within italic is upright.
            return is_on(character) != is_on(paragraph) if direct is None else is_on(direct)

        fonts = (
            setting(each, "", key=key)
            for each in layers("rFonts")
            for key in ("ascii", "asciiTheme", "hAnsi")
        )
        return Look(
            hidden=toggled("vanish"),
            struck=toggled("strike") or is_on(nearest("dstrike")),
            height=setting(nearest("vertAlign"), ""),
            font=next(filter(None, fonts), ""),
        )
