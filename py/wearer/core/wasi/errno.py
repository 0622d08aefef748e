"""The error numbers that we use, under their names in the specification."""

SUCCESS = 0
BADF = 8
INVAL = 28
NOSYS = 52
NOTDIR = 54
NOTSOCK = 57
NOTSUP = 58
SPIPE = 70
