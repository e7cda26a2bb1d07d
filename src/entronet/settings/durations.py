"""Times as SLURM writes them."""

import re


def minutes_of(time: str) -> int:
    """From M, M:S, H:M:S, D-H, D-H:M or D-H:M:S, rounded up as SLURM does."""
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}", time):
        raise ValueError("should be minutes, or a time such as 2:00:00 or 1-12")
    days, _, clock = time.rpartition("-")
    parts = [int(part) for part in clock.split(":")]
    if not days and len(parts) < 3:
        parts.insert(0, 0)
    hours, minutes, seconds = [*parts, 0, 0][:3]
    return (int(days or 0) * 24 + hours) * 60 + minutes + -(-seconds // 60)
