"""Measured figures as Markdown tables."""

from markov_core.probabilities import format_number

RACE_COLUMNS = (
    "Case", "Time", "Peer", "Ratio", "Peak MB (peer)", "First call", "Time at 10×", "Checked",
    "Target",
)  # fmt: skip


def tables(results):
    races = [_race_row(name, found) for name, found in results.items() if isinstance(found, dict)]
    readings = [
        _reading_row(name, reading)
        for name, found in results.items()
        if isinstance(found, list)
        for reading in found
    ]
    parts = [(RACE_COLUMNS, races), (("Case", "Figure", "Measured", "Target"), readings)]
    return "\n\n".join(_table(columns, rows) for columns, rows in parts if rows)


def _table(columns, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows])


def _duration(seconds):
    return f"{format_number(seconds * 1e3, 3)} ms" if seconds < 1 else f"{seconds:.2f} s"


def _verdicts(checks):
    return "; ".join(f"{goal}: {'met' if met else '**missed**'}" for goal, met in checks)


def _race_row(name, found):
    (ours, *peer), (memory, *peer_memory) = found["seconds"], found["megabytes"]
    checks = []
    if target := found.get("target"):
        checks.append((f"{target:g}×", peer[0] / ours >= target))
    if most := found.get("max_seconds"):
        checks.append((_duration(most), ours <= most))
    if most := found.get("max_megabytes"):
        checks.append((f"{most:,g} MB", memory <= most))
    if share := found.get("max_memory_ratio"):
        checks.append((f"{share:g} of the memory", memory <= share * peer_memory[0]))
    return [
        name,
        _duration(ours),
        f"{found['peer_name']} {_duration(peer[0])}" if peer else "",
        f"{format_number(peer[0] / ours, 3)}×" if peer else "",
        f"{memory:,.0f}" + (f" ({peer_memory[0]:,.0f})" if peer else ""),
        _duration(found["first_call"]),
        f"{found['growth']:.1f}×" if "growth" in found else "",
        {True: "yes", False: "**wrong**", None: ""}[found["agrees"]],
        _verdicts(checks),
    ]


def _reading_row(name, reading):
    value, checks = reading["value"], []
    if (most := reading["at_most"]) is not None:
        checks.append((f"at most {most:,g}", value <= most))
    if (least := reading["at_least"]) is not None:
        checks.append((f"at least {least:,g}", value >= least))
    return [
        name,
        reading["name"],
        f"{format_number(value, 3)} {reading['unit']}".strip(),
        _verdicts(checks),
    ]
