"""Numbers and users' text as people are to read them."""

import re
from collections.abc import Sequence

_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")  # control characters could drive a terminal


def one_line(text: str) -> str:
    """`text` with a space for each run of white space and control characters."""
    return _BLANK.sub(" ", text)


def percentages(sizes: Sequence[int]) -> list[str]:
    """Shares that add up to 100, by largest remainder. None rounds to nothing or to everything.

    >>> percentages([1, 1, 1]), percentages([499, 1, 0])
    (['34%', '33%', '33%'], ['>99%', '<1%', '0%'])
    """
    total = sum(sizes)
    points = [100 * size // total for size in sizes]
    by_remainder = sorted(range(len(sizes)), key=lambda k: -(100 * sizes[k] % total))
    for k in by_remainder[: 100 - sum(points)]:
        points[k] += 1
    return [
        {0: "<1%", 100: ">99%"}.get(share, f"{share}%") if 0 < size < total else f"{share}%"
        for size, share in zip(sizes, points, strict=True)
    ]


def count(number: int, noun: str) -> str:
    """`number` with a regular noun.

    >>> count(1, "sense"), count(1200, "use")
    ('1 sense', '1,200 uses')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"
