"""The p of a table of counts, by each method that an author may have used."""

import math

from distributions import p_value

_LARGEST_EXACT = 100_000  # in the smallest margin. Past this, Fisher's test is slow, and no different


def by_each_method(rows: list[list[int]]) -> dict[str, float]:
    rows = [row for row in rows if any(row)]
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if min(len(rows), len(columns)) < 2:
        return {"any test": 1.0}
    total, across = sum(map(sum, rows)), list(map(sum, rows))
    cells = [(seen, sum(column) * across[at] / total) for column in columns for at, seen in enumerate(column)]
    statistics = {
        "chi-squared": sum((seen - due) ** 2 / due for seen, due in cells),
        "the likelihood ratio": max(0, 2 * sum(seen * math.log(seen / due) for seen, due in cells if seen)),
    }
    if len(cells) == 4:
        statistics["Yates's chi-squared"] = sum(
            max(0, abs(seen - due) - 0.5) ** 2 / due for seen, due in cells
        )
    degrees = (len(rows) - 1) * (len(columns) - 1)
    methods = {name: p_value("chi2", statistic, degrees) for name, statistic in statistics.items()}
    if len(cells) == 4 and min(*across, *map(sum, columns)) <= _LARGEST_EXACT:
        methods |= _fisher(columns[0][0], across[0], *map(sum, columns))
    return methods


def _fisher(seen: int, events: int, first: int, second: int) -> dict[str, float]:
    least, most = max(0, events - second), min(first, events)
    # Counts further from the expected one have no chance that a paper could print.
    due, reach = events * first // (first + second), 10 + 5 * math.isqrt(most - least)
    ways = _ways(first + second, events)
    chances = {
        each: math.exp(_ways(first, each) + _ways(second, events - each) - ways)
        for each in (*range(max(least, due - reach), min(most, due + reach) + 1), seen)
    }
    tail = min(
        sum(chance for each, chance in chances.items() if side * each >= side * seen) for side in (1, -1)
    )
    return {
        "Fisher's test": min(1, sum(each for each in chances.values() if each <= chances[seen] * (1 + 1e-7))),
        "Fisher's test with one tail doubled": min(1, 2 * tail),
    }


def _ways(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
