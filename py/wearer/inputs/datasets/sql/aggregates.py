"""Statistics of a group or a window. Each gets the columns of the rows that have no NULL."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from wearer.inputs.datasets.sql.values import Unanswerable, Value, number, text

Numbers = Sequence[float]


class Aggregate(NamedTuple):
    compute: Callable[..., Any]
    arguments: int = 1
    read: Callable[[Value], Value] = number


def _mean(xs: Numbers) -> float:
    # Measured from the first, so that equal values have exactly their own mean.
    return xs[0] + math.fsum(x - xs[0] for x in xs) / len(xs)


def _products(ys: Numbers, xs: Numbers) -> float:
    mean_y, mean_x = _mean(ys), _mean(xs)
    return math.fsum((y - mean_y) * (x - mean_x) for y, x in zip(ys, xs, strict=True))


def _covariance(lost: int, ys: Numbers, xs: Numbers) -> float:
    return _products(ys, xs) / (len(xs) - lost)


def _correlation(ys: Numbers, xs: Numbers) -> float:
    return _products(ys, xs) / math.sqrt(_products(xs, xs) * _products(ys, ys))


def _slope(ys: Numbers, xs: Numbers) -> float:
    return _products(ys, xs) / _products(xs, xs)


def _share(shares: Numbers, scale: int) -> float:
    if not 0 <= shares[0] <= scale or min(shares) != max(shares):
        raise Unanswerable(f"the second argument must be one number from 0 to {scale}")
    if scale > 1 and 0 < shares[0] < 1:
        raise Unanswerable("engines differ on its scale. Use quantile(x, 0.9) for the 90th percentile")
    return shares[0] / scale


def _between(xs: Numbers, share: float) -> float:
    ordered = sorted(xs)
    at, part = divmod(share * (len(xs) - 1), 1)
    low = ordered[int(at)]
    return low + (ordered[int(at) + 1] - low) * part if part else low


def _discrete(xs: Numbers, shares: Numbers) -> float:
    return sorted(xs)[max(0, math.ceil(round(_share(shares, 1) * len(xs), 9)) - 1)]


def _in_order(value: Value) -> tuple[bool, bool, Value]:
    return isinstance(value, bytes), isinstance(value, str), value


def _mode(values: Sequence[Value]) -> Value:
    counts = Counter(values)
    return min(counts, key=lambda value: (-counts[value], _in_order(value)))


def _at_extreme(choose: Callable[..., int], values: Sequence[Value], keys: Sequence[Value]) -> Value:
    return values[choose(range(len(keys)), key=lambda at: _in_order(keys[at]))]


def _string_agg(values: Sequence[str], separators: Sequence[str]) -> str:
    return values[0] + "".join(map(str.__add__, separators[1:], values[1:]))


def _unchanged(value: Value) -> Value:
    return value


# A key holds a function's names. Division by zero gives NULL.
AGGREGATES = {
    "median": Aggregate(lambda xs: _between(xs, 0.5)),
    "mean": Aggregate(_mean),
    "mode": Aggregate(_mode, 1, _unchanged),
    "product": Aggregate(lambda xs: math.prod(map(float, xs))),
    "variance var var_samp": Aggregate(lambda xs: _covariance(1, xs, xs)),
    "var_pop varp": Aggregate(lambda xs: _covariance(0, xs, xs)),
    "stddev stdev stddev_samp": Aggregate(lambda xs: math.sqrt(_covariance(1, xs, xs))),
    "stddev_pop stdevp": Aggregate(lambda xs: math.sqrt(_covariance(0, xs, xs))),
    "quantile quantile_cont percentile_cont": Aggregate(lambda xs, ps: _between(xs, _share(ps, 1)), 2),
    "quantile_disc percentile_disc": Aggregate(_discrete, 2),
    "percentile": Aggregate(lambda xs, ps: _between(xs, _share(ps, 100)), 2),
    "corr": Aggregate(_correlation, 2),
    "covar covar_samp": Aggregate(partial(_covariance, 1), 2),
    "covar_pop": Aggregate(partial(_covariance, 0), 2),
    "regr_slope": Aggregate(_slope, 2),
    "regr_intercept": Aggregate(lambda ys, xs: _mean(ys) - _slope(ys, xs) * _mean(xs), 2),
    "regr_r2": Aggregate(lambda ys, xs: _correlation(ys, xs) ** 2, 2),
    "regr_count": Aggregate(lambda ys, xs: len(xs), 2),
    "regr_avgx": Aggregate(lambda ys, xs: _mean(xs), 2),
    "regr_avgy": Aggregate(lambda ys, xs: _mean(ys), 2),
    "regr_sxx": Aggregate(lambda ys, xs: _products(xs, xs), 2),
    "regr_syy": Aggregate(lambda ys, xs: _products(ys, ys), 2),
    "regr_sxy": Aggregate(_products, 2),
    "bool_and every": Aggregate(all),
    "bool_or": Aggregate(any),
    "count_if countif": Aggregate(lambda xs: sum(map(bool, xs))),
    "any_value": Aggregate(lambda values: values[0], 1, _unchanged),
    "arg_max max_by": Aggregate(partial(_at_extreme, max), 2, _unchanged),
    "arg_min min_by": Aggregate(partial(_at_extreme, min), 2, _unchanged),
    "string_agg listagg": Aggregate(_string_agg, 2, text),
}
