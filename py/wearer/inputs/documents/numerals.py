"""A list item's number, in the styles that Word and CSS have. The names are those of CSS."""

_ROMAN = dict(
    zip(
        "m cm d cd c xc l xl x ix v iv i".split(),
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {"alpha": _LATIN, "latin": _LATIN, "greek": "αβγδεζηθικλμνξοπρστυφχψω"}
_SERIES = {
    "circled-decimal": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "cjk-heavenly-stem": "甲乙丙丁戊己庚辛壬癸",
    "hebrew": "אבגדהוזחטי",
    "cjk-ideographic": [
        f"{tens}{'十' * (n > 0)}{ones}"
        for n, tens in enumerate(["", "", *"二三四五六七八九"])
        for ones in ["", *"一二三四五六七八九"]
    ][1:],
}
UNKNOWN = "A list is numbered in a style that is not known. Its items have plain numbers instead."


def numeral(number: int, style: str, repeating: bool = False) -> str | None:
    """None if it is not known. After z come aa and ab, or aa and bb where letters are `repeating`."""
    if style.startswith("upper-"):
        lower = numeral(number, style.replace("upper", "lower"), repeating)
        return lower and lower.upper()
    if style == "decimal-leading-zero":
        return f"{number:02}"
    if style == "decimal" or not 0 < number < 4000:
        return str(number)
    if style == "ordinal":
        ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 14 else number % 10, "th")
        return f"{number}{ending}"
    text = ""
    if style == "lower-roman":
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    elif alphabet := _ALPHABETS.get(style.removeprefix("lower-")):
        while number:
            number, place = divmod(number - 1, len(alphabet))
            if repeating:
                return alphabet[place] * (number + 1)
            text = alphabet[place] + text
    elif number <= len(series := _SERIES.get(style, "")):
        text = series[number - 1]
    return text or None
