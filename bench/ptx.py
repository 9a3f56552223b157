"""wavekiln beside LLVM 22 for sm_90: CPU time on one thread, and what ptxas makes of each one's PTX."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from .measure import floor_seconds, least_seconds, print_head, print_row, timed

MIN_SPEED, MAX_REGISTERS = 20, 1.1

CLANG = "clang-22 -O2 --target=nvptx64-nvidia-cuda -march=sm_90 --cuda-feature=+ptx80 -nogpulib -w -S -x ir".split()
KERNEL = re.compile(r"entry function '(\S+)'.*?(\d+) bytes stack frame.*?Used (\d+) registers", re.S)


@dataclass(frozen=True)
class Kernel:
    registers: int
    stack_bytes: int


def compile_with_llvm(module: Path, ptx: Path) -> float:
    """Gives the CPU seconds."""
    return timed(*CLANG, module, "-o", ptx).seconds


def _assemble(ptx: Path) -> dict[str, Kernel]:
    log = timed("ptxas", "-arch=sm_90", "-v", ptx, "-o", ptx.with_suffix(".cubin")).stderr
    return {name: Kernel(int(registers), int(stack)) for name, stack, registers in KERNEL.findall(log)}


def _peer_start_up(scratch: Path) -> float:
    """What clang takes on an empty module. It is one process for each module, and is not charged for that."""
    empty = scratch / "empty.ll"
    empty.write_text('target triple = "nvptx64-nvidia-cuda"\n')
    return median(compile_with_llvm(empty, scratch / "peer.ptx") for _ in range(9))


def _compare(wavekiln: Path, library: Path, scratch: Path, start_up: float) -> list[str]:
    """Prints a row, and gives the bars that it misses."""
    out, peer = scratch / library.name, scratch / "peer.ptx"
    our_seconds = least_seconds(wavekiln, "build", library, "-o", out, "--no-cache", "--emit", "ptx", "-j", "1")
    floor, their_seconds, pairs = floor_seconds(library.glob("*.ll"), out), 0.0, []
    for module in sorted(library.glob("*.ll")):
        their_seconds += compile_with_llvm(module, peer) - start_up
        ours = _assemble(out / module.with_suffix(".ptx").name)
        pairs += [(ours[name], theirs) for name, theirs in _assemble(peer).items()]
    speed, registers = their_seconds / our_seconds, geometric_mean(a.registers / b.registers for a, b in pairs)
    stacks = " / ".join(str(sum(pair[side].stack_bytes for pair in pairs)) for side in (0, 1))
    seconds = f"{floor:.3f}", f"{our_seconds:.3f}", f"{their_seconds:.2f}"
    print_row(library.name, len(pairs), *seconds, f"{speed:.1f}x", f"{registers:.3f}", stacks)
    bars = {
        f"{library.name}: at least {MIN_SPEED} times the speed": speed >= MIN_SPEED,
        f"{library.name}: at most {MAX_REGISTERS} of the registers": registers <= MAX_REGISTERS,
    }
    return [bar for bar, holds in bars.items() if not holds]


def run(wavekiln: Path, libraries: list[Path]) -> list[str]:
    """Prints the table, and gives the bars that are missed."""
    print_head("library", "kernels", "floor, s", "wavekiln, s", "LLVM, s", "speed", "registers", "stack bytes")
    with tempfile.TemporaryDirectory() as folder:
        start_up = _peer_start_up(Path(folder))
        misses = [miss for library in libraries for miss in _compare(wavekiln, library, Path(folder), start_up)]
    versions = timed("clang-22", "--version").stdout.splitlines()[0], timed("ptxas", "--version").stdout.split()[-3]
    print("\nThe peer is {}, and ptxas is {}.".format(*versions))
    return misses
