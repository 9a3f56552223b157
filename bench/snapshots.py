"""What a snapshot costs to take and to open, and how restoring a state compares with computing it again."""

import re
import tempfile
from pathlib import Path
from statistics import median

from .measure import least_seconds, print_head, print_row, timed

MIN_RESTORE_SPEED_FOR_LLVM = 5
MAX_OPEN_MILLISECONDS = 1

OPENING = ("(map)", "(open)", "(select)", "(open module)")
# The first run of `verify` follows the last pass of the optimiser.
LAST_STATE = "verify"

Times = dict[str, float]


def _times(*command: str | Path, runs: int) -> list[Times]:
    """The milliseconds in each row of `--time-passes`, for each of several runs."""
    tables = (timed(*command, "--time-passes").stderr for _ in range(runs))
    row = re.compile(r"^ *([\d.]+) +[\d.]+ +\d+  (.+)$", re.M)
    return [{name: float(milliseconds) for milliseconds, name in row.findall(table)} for table in tables]


def _recomputing(times: Times, later: Times) -> float:
    """Reading the files and running the passes, except those that also run after the state."""
    passes = (name for name in times if not name.startswith("(") and name not in later)
    return times["(read file)"] + times["(clear)"] + sum(times[name] for name in passes)


def _opening(times: Times) -> float:
    return sum(times[name] for name in OPENING)


def _restoring(times: Times) -> float:
    return _opening(times) + times["(restore)"]


def _measure(wavekiln: Path, name: str, reader: str, inputs: Path, scratch: Path) -> list[str]:
    """Prints a row, and gives the bars that it misses."""
    snapshot = scratch / "build.snap"
    build: list[str | Path] = [wavekiln, "build", inputs, "-o", scratch / "out", "-j", "1", "--no-cache"]
    replay: list[str | Path] = [wavekiln, "snapshot", "replay", snapshot, "-o", scratch / "again", "--after"]
    plain, recording = least_seconds(*build), least_seconds(*build, "--snapshot", snapshot)
    modules = re.findall(r"^\S+\.(?:spv|ll)$", timed(wavekiln, "snapshot", "list", snapshot).stdout, re.M)
    open_one = median(map(_opening, _times(*replay, LAST_STATE, "-m", modules[-1], runs=9)))

    builds = _times(*build, runs=3)
    from_first = _times(*replay, reader, "--stop-after", reader, runs=3)
    from_last = _times(*replay, LAST_STATE, runs=3)
    parse = min(times["(read file)"] + times["(clear)"] + times[reader] for times in builds)
    recompute = min(_recomputing(times, later=from_last[0]) for times in builds)
    first = min(map(_restoring, from_first))
    last = min(_restoring(times) + times["(check)"] for times in from_last)

    cost = f"{recording / plain:.2f}x", f"{snapshot.stat().st_size / 1e6:.0f}", f"{open_one:.2f}"
    pairs = (f"{anew:.0f} / {ours:.0f} = {anew / ours:.1f}x" for ours, anew in ((first, parse), (last, recompute)))
    print_row(name, len(modules), *cost, *pairs)
    bars = {
        f"{name}: a module opens within {MAX_OPEN_MILLISECONDS} ms": open_one < MAX_OPEN_MILLISECONDS,
        f"{name}: restoring is {MIN_RESTORE_SPEED_FOR_LLVM} times as fast as recomputing": (
            recompute / last >= MIN_RESTORE_SPEED_FOR_LLVM or not modules[0].endswith(".ll")
        ),
    }
    return [bar for bar, holds in bars.items() if not holds]


def run(wavekiln: Path, libraries: list[Path]) -> list[str]:
    """Prints the table, with a row for the libraries of each format, and gives the bars that are missed."""
    print_head("format", "modules", "build time", "file, MB", "open one, ms", "first state, ms", "last state, ms")
    misses = []
    for name, pattern, reader in (("SPIR-V", "*.spv", "read-spirv"), ("LLVM IR", "*.ll", "read-llvm")):
        with tempfile.TemporaryDirectory() as folder:
            # Libraries may have modules of one name, so each gets a folder of its own in the output.
            links = Path(folder) / "in"
            links.mkdir()
            for library in (library for library in libraries if any(library.glob(pattern))):
                (links / library.name).symlink_to(library)
            if any(links.iterdir()):
                misses += _measure(wavekiln, name, reader, links, Path(folder))
    return misses
