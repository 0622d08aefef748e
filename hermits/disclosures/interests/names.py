"""When two names, of people or of organisations, may be the same."""

import re
import unicodedata

TITLES = set("dr prof professor sir dame mr mrs ms miss md phd jr sr ii iii obe cbe mbe frs".split())
LEGAL_FORMS = set("inc incorporated ltd limited llc llp lp plc gmbh ag sa bv nv corp corporation co".split())
TRADES = set("pharma pharmaceutical pharmaceuticals therapeutics biosciences biotech diagnostics".split())
FILLERS = set("the and of company group holdings international uk us usa".split())
NEUTRAL = LEGAL_FORMS | TRADES | FILLERS
PUBLIC = re.compile(
    r"\b(?:universi\w+|college|school|hospitals?|institut\w+|councils?|foundations?|trust|fund|ministry"
    r"|department|government|agency|national|european|federal|society|association|academy|organi[sz]ation"
    r"|cent(?:re|er)s?|commission|wellcome|nih|nihr|nhs|nsf|[a-z]{1,3}rc|cihr|dfg|eu|who|cdc|fda)\b"
)


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    return re.findall(r"[^\W_]+", re.sub(r"['’]s\b|['’]", "", unaccented(text).casefold()))


def parts(name: str) -> list[str]:
    """A person's names, with the family name last."""
    family, _, given = name.partition(",")
    return [part for part in f"{given} {family}".split() if "".join(words(part)) not in {"", *TITLES}]


def same_person(one: str, other: str) -> bool:
    first, second = words(" ".join(parts(one))), words(" ".join(parts(other)))
    return bool(first and second) and (first[0], first[-1]) == (second[0], second[-1])


def mentions(text: str, name: str) -> bool:
    """By family name, or by initials with or without the middle ones."""
    if not (named := parts(unaccented(name))):
        return False
    letters = [word[0].upper() for word in words(" ".join(named))]
    capitals = re.findall(r"\b[A-Z]", " ".join(named))  # without "van" or "de"
    forms = [
        form for form in (letters, capitals, [letters[0], letters[-1]]) if min(len(form), len(letters)) > 1
    ]
    initials = (r"(?<![\w.-])" + r"[.\- ]{0,2}".join(form) + r"(?!\.?[\w-])" for form in forms)
    family = rf"\b(?=[^a-z])(?i:{re.escape(named[-1])})\b"
    return any(re.search(pattern, unaccented(text)) for pattern in (family, *initials))


def core(organisation: str) -> str:
    """What is left of "Acme Pharmaceuticals, Inc. (United States)" is "acme"."""
    whole = words(re.sub(r"\(.*?\)|\.", "", organisation))
    return " ".join([word for word in whole if word not in NEUTRAL] or whole)


class Wording:
    """A text, ready to be searched for many organisations."""

    def __init__(self, text: str) -> None:
        self._text, whole = text, words(text)
        self._forms = [f" {' '.join(each)} " for each in (whole, [w for w in whole if w not in NEUTRAL])]

    def names(self, organisation: str) -> bool:
        name = core(organisation)
        return bool(name) and any(f" {name} " in form for form in self._forms)

    def may_name(self, organisation: str) -> bool:
        """By one word as "Lilly", by initials as "GSK", or with other spaces as "Astra Zeneca"."""
        name, whole = core(organisation), self._forms[0]
        capitals = "".join(re.findall("[A-Z]", organisation))
        spelled = r"[a-z]+[ &-]*".join(organisation) if re.fullmatch("[A-Z]{2,4}", organisation) else None
        return (
            any(f" {word} " in whole for word in name.split() if len(word) > 2)
            or any(capitals.startswith(short) for short in re.findall(r"\b[A-Z]{2,4}\b", self._text))
            or bool(spelled and re.search(spelled, self._text))
            or (len(name) > 5 and name.replace(" ", "") in whole.replace(" ", ""))
        )


def looks_commercial(organisation: str) -> bool:
    return bool(set(words(organisation)) & (LEGAL_FORMS | TRADES))


def looks_public(organisation: str) -> bool:
    return bool(PUBLIC.search(" ".join(words(organisation)))) and not looks_commercial(organisation)
