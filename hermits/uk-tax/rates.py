"""2025-26 in England, Wales and Northern Ireland. The README gives the source of each figure."""

from datetime import date
from decimal import Decimal

YEAR = "2025–26"
FIRST_DAY, LAST_DAY = date(2025, 4, 6), date(2026, 4, 5)

PERSONAL_ALLOWANCE = 12_570
TAPER_FROM = 100_000
TRADING_ALLOWANCE = 1_000

BASIC_LIMIT, HIGHER_LIMIT = 37_700, 125_140
STARTING_LIMIT = 5_000
DIVIDEND_ALLOWANCE = 500
# Each of these has one entry for each band.
BANDS = ("basic rate", "higher rate", "additional rate")
MAIN_RATES = (Decimal("0.20"), Decimal("0.40"), Decimal("0.45"))
DIVIDEND_RATES = (Decimal("0.0875"), Decimal("0.3375"), Decimal("0.3935"))
SAVINGS_ALLOWANCES = (1_000, 500, 0)
BASIC_RATE = MAIN_RATES[0]

# Class 1's yearly limits are the same as Class 4's.
NI_LOWER_LIMIT, NI_UPPER_LIMIT = 12_570, 50_270
CLASS_1_RATE = Decimal("0.08")
CLASS_4_RATE, CLASS_4_UPPER_RATE = Decimal("0.06"), Decimal("0.02")

# These only decide when to stop.
CHILD_BENEFIT_LIMIT = 60_000
PENSION_WITHOUT_EARNINGS = 3_600
ANNUAL_ALLOWANCE, LEAST_ANNUAL_ALLOWANCE, ANNUAL_ALLOWANCE_TAPER_FROM = 60_000, 10_000, 200_000
