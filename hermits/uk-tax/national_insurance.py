"""Class 4 National Insurance, on the profit of self-employment."""

from decimal import ROUND_CEILING, Decimal

from money import NIL, PENNY, Slice
from rates import CLASS_1_RATE, CLASS_4_RATE, CLASS_4_UPPER_RATE, NI_LOWER_LIMIT, NI_UPPER_LIMIT

_MAIN_BAND = NI_UPPER_LIMIT - NI_LOWER_LIMIT


def class_1_on(pay: int) -> Decimal:
    """What one job, paid evenly through the year, costs at the main rate."""
    return min(max(0, pay - NI_LOWER_LIMIT), _MAIN_BAND) * CLASS_1_RATE


def class_4_slices(profit: int, class_1: Decimal) -> list[Slice]:
    """Class 1 paid in a job uses up the main band: this is the annual maximum of regulation 100."""
    liable = Decimal(max(0, profit - NI_LOWER_LIMIT))
    room = max(NIL, _MAIN_BAND - class_1 / CLASS_4_RATE).quantize(PENNY, ROUND_CEILING)
    main = min(liable, room)
    both = [
        Slice("Class 4, main rate", main, CLASS_4_RATE),
        Slice("Class 4, upper rate", liable - main, CLASS_4_UPPER_RATE),
    ]
    return [each for each in both if each.amount > 0]
