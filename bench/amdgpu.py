"""wavekiln beside LLVM 22 for gfx1100: CPU time on one thread, and each kernel's code and resources."""

import re
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from .measure import floor_seconds, least_seconds, print_head, print_row, timed

MIN_SPEED = 20
# Each figure with its bar, and with what is added on both sides because it is often zero.
FIGURES = {"static instructions": (1.25, 0), "bytes": (1.25, 0), "VGPRs": (1.25, 0), "scratch": (1.25, 64)}
METADATA = {"VGPRs": "vgpr_count", "scratch": "private_segment_fixed_size", "LDS": "group_segment_fixed_size"}
UNCOUNTED = ("s_delay_alu", "s_clause", "s_set_inst_prefetch_distance", "s_code_end", "s_nop")

CLANG = "clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -w -c -x ir".split()
INSTRUCTION = re.compile(r"^\t(\S+).*// [\dA-F]{12}:((?: [\dA-F]{8})+)", re.M)

Kernel = dict[str, int]


def _kernels(code_object: Path) -> dict[str, Kernel]:
    """The figures of each kernel. One that makes a call is charged with all the functions that are no kernels."""
    pieces = re.split(r"^[\da-f]{16} <(.*)>:$", timed("llvm-objdump-22", "-d", code_object).stdout, flags=re.M)
    code = {name: INSTRUCTION.findall(text) for name, text in zip(pieces[1::2], pieces[2::2], strict=True)}
    entries = timed("llvm-readelf-22", "--notes", code_object).stdout.split("\n  - ")[1:]
    fields = [dict(re.findall(r"^ {4}\.(\w+): *(.*)$", entry, re.M)) for entry in entries]
    described = {entry["name"]: entry for entry in fields if "name" in entry}
    callees = [line for name, lines in code.items() if name not in described for line in lines]
    kernels = {}
    for name, entry in described.items():
        calls = any(mnemonic == "s_swappc_b64" for mnemonic, _ in code[name])
        lines = [line for line in code[name] + callees * calls if line[0] not in UNCOUNTED]
        kernels[name] = {"static instructions": len(lines), "bytes": sum(4 * len(words.split()) for _, words in lines)}
        kernels[name] |= {figure: int(entry[key]) for figure, key in METADATA.items()}
    return kernels


def _peer_start_up(scratch: Path) -> float:
    """What clang takes on an empty module. It is one process for each module, and is not charged for that."""
    empty = scratch / "empty.ll"
    empty.write_text('target triple = "amdgcn-amd-amdhsa"\n')
    return median(timed(*CLANG, empty, "-o", scratch / "peer.o").seconds for _ in range(9))


def _compare(wavekiln: Path, library: Path, scratch: Path, start_up: float) -> list[str]:
    """Prints a row, and gives the bars that it misses."""
    out, peer = scratch / library.name, scratch / "peer.o"
    our_seconds = least_seconds(wavekiln, "build", library, "-o", out, "--no-cache", "-j", "1")
    floor, their_seconds, pairs = floor_seconds(library.glob("*.ll"), out), 0.0, []
    for module in sorted(library.glob("*.ll")):
        their_seconds += timed(*CLANG, module, "-o", peer).seconds - start_up
        ours = _kernels(out / module.with_suffix(".hsaco").name)
        pairs += [(ours[name], theirs) for name, theirs in _kernels(peer).items()]
    ratios = {
        figure: geometric_mean(max(a[figure] + offset, 1) / max(b[figure] + offset, 1) for a, b in pairs)
        for figure, (_, offset) in FIGURES.items()
    }
    speed, seconds = their_seconds / our_seconds, (f"{floor:.3f}", f"{our_seconds:.3f}", f"{their_seconds:.2f}")
    more_lds = sum(a["LDS"] > b["LDS"] for a, b in pairs)
    shown = (f"{ratio:.3f}" for ratio in ratios.values())
    print_row(library.name, len(pairs), *seconds, f"{speed:.1f}x", *shown, more_lds)
    bars = {f"at most {bar} of the {figure}": ratios[figure] <= bar for figure, (bar, _) in FIGURES.items()}
    bars["no kernel with more LDS"] = more_lds == 0
    bars[f"at least {MIN_SPEED} times the speed"] = speed >= MIN_SPEED
    return [f"{library.name}: {bar}" for bar, holds in bars.items() if not holds]


def run(wavekiln: Path, libraries: list[Path]) -> list[str]:
    """Prints the table, and gives the bars that are missed."""
    print_head("library", "kernels", "floor, s", "wavekiln, s", "LLVM, s", "speed", *FIGURES, "more LDS")
    with tempfile.TemporaryDirectory() as folder:
        start_up = _peer_start_up(Path(folder))
        misses = [miss for library in libraries for miss in _compare(wavekiln, library, Path(folder), start_up)]
    print(f"\nThe peer is {timed('clang-22', '--version').stdout.splitlines()[0]}.")
    return misses
