"""Puts the functions on a connection, and holds them to the query's time and memory."""

import inspect
import sqlite3
import sys
import time
from collections import deque
from functools import partial
from typing import Any

from wearer.inputs.datasets.sql.aggregates import AGGREGATES, Aggregate
from wearer.inputs.datasets.sql.scalars import (
    BAD_ARGUMENT,
    STRICT,
    TAKING_NULL,
    Function,
    compare_without_case,
)
from wearer.inputs.datasets.sql.values import Unanswerable, Value

MAX_HELD = 256 << 20  # by all of a query's aggregates at once
AGGREGATE_NAMES = {name for names in AGGREGATES for name in names.split()}
NAMES = AGGREGATE_NAMES | {name for names in (*STRICT, *TAKING_NULL) for name in names.split()}


class Functions:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.begin(0)
        for table, strict in ((STRICT, True), (TAKING_NULL, False)):
            for names, function in table.items():
                counts = _argument_counts(function)
                for name in names.split():
                    call = self.guarded(name, function, strict)
                    for count in counts:
                        connection.create_function(name, count, call, deterministic=True)
        for names, aggregate in AGGREGATES.items():
            for name in names.split():
                group: Any = partial(_Group, self, name, aggregate)
                connection.create_window_function(name, aggregate.arguments, group)
        connection.create_collation("NOCASE", compare_without_case)

    def begin(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.failure = ""  # sqlite3 drops the message of whatever a function raises
        self.held = 0

    def late(self) -> bool:
        return time.monotonic() > self.deadline

    def guarded(self, name: str, function: Function, strict: bool = False) -> Function:
        def call(*values: Any) -> Any:
            if strict and None in values:
                return None
            if time.monotonic() > self.deadline:  # SQLite asks only every few hundred calls
                raise TimeoutError
            try:
                return function(*values)
            except BAD_ARGUMENT as error:
                self.failure = self.failure or f"{name}(): {error}"
                raise

        return call


def _argument_counts(function: Function) -> range:
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return range(-1, 0)
    return range(sum(each.default is each.empty for each in parameters), len(parameters) + 1)


class _Group:
    """The rows of one group, or of a window as it moves."""

    def __init__(self, functions: Functions, name: str, aggregate: Aggregate) -> None:
        self._functions, self._name, self._aggregate = functions, name, aggregate
        self._columns: list[deque[Value]] = [deque() for _ in range(aggregate.arguments)]
        self._held = 0
        self._result: Value = None
        self._changed = True

    def _hold(self, size: int) -> None:
        self._changed = True
        self._held += size
        self._functions.held += size
        if self._functions.held > MAX_HELD:
            raise MemoryError

    def step(self, *values: Value) -> None:
        if None in values:
            return
        try:
            row = list(map(self._aggregate.read, values))
        except Unanswerable as error:
            self._functions.failure = f"{self._name}(): {error}"
            raise
        for column, value in zip(self._columns, row, strict=True):
            column.append(value)
            self._hold(sys.getsizeof(value) + 8)

    def inverse(self, *values: Value) -> None:
        if None not in values:
            self._hold(-sum(sys.getsizeof(column.popleft()) + 8 for column in self._columns))

    def value(self) -> Value:
        if self._changed and not self._functions.failure:
            self._result = self._functions.guarded(self._name, self._compute)()
            self._changed = False
        return self._result

    def _compute(self) -> Any:
        try:
            return self._aggregate.compute(*map(list, self._columns)) if self._columns[0] else None
        except ZeroDivisionError:
            return None

    def finalize(self) -> Value:
        self._functions.held -= self._held
        return self.value() if self._functions.held + self._held <= MAX_HELD else None
