"""A value as it stands in a text."""

from dataclasses import dataclass
from typing import Literal

from claimsift.language.codes import Code
from claimsift.language.units import COUNT, Unit

DATE, CLOCK, RATIO, CODE = "date", "time of day", "ratio", "code"
PLAIN = Unit(COUNT)

Bound = Literal["", "about", "up to", "at most", "at least", "under", "over"]  # "up to" states a limit, as a value
Shape = Literal["single", "range", "size"]


@dataclass(frozen=True)
class Value:
    start: int  # of its bound or hedge, if it has one
    end: int
    dimension: str
    # In base units. A date has year, quarter, month and day, with 0 for what is not given, and a span of years has
    # those four twice. A time of day is in minutes from midnight.
    amounts: tuple[float, ...] = ()
    shape: Shape = "single"
    steps: tuple[float, ...] = ()  # the precision of each amount
    round_step: float = 0  # the same for the first, if its trailing zeros are rounding
    unit: Unit = PLAIN
    code: Code | None = None
    bound: Bound = ""
    figure_start: int = 0  # where it starts without its bound
    text: str = ""
    magnitude: float = 1  # the scale that it is written in: a million for "$1,204 million"
    out_of: float = 0  # the top of a score: 5 for "4.2 out of 5"
