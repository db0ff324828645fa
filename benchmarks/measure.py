"""Builds one benchmark at one setting, runs it on the simulator, and reads off cycles and words.

Cycles are those of one call of the measured function, with all that it calls. The words of a kernel
or control routine are those of that function, its callees and the constant tables that they read; a
program's are all that its image puts in program memory.
"""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCHMARKS = Path(__file__).resolve().parent
HARNESS = BENCHMARKS / "harness" / "harness.c"
REFERENCES = {"fast reference": "-DFAST=1", "small reference": "-DFAST=0"}
SUITES = ("control", "kernels", "programs")
# All but the convention: a kernel's reference need not keep AR6 and AR7, as C need not at -O4.
KERNEL_REFERENCE_CHECKS = "unwritten,stack,hardware-stack,storm,corners"
# The C and the reference of a control routine have this data alike. It would only dilute the ratio.
SHARED_TABLE = re.compile(r":_?table$")
MAX_CYCLES = 100_000_000
TRAINING_SEED = 0x5EED

Figures = dict[str, int]  # "cycles" and "words"


class Failure(Exception):
    """A benchmark that did not build, or did not give its result."""


@dataclass(frozen=True)
class Benchmark:
    folder: Path

    @property
    def name(self) -> str:
        return f"{self.suite}/{self.folder.name}"

    @property
    def suite(self) -> str:
        return self.folder.parent.name

    @property
    def has_reference(self) -> bool:
        return (self.folder / "reference.asm").exists()

    @property
    def sources(self) -> list[Path]:
        return [HARNESS, *self.folder.parent.glob("*.c"), *sorted(self.folder.glob("*.c"))]


def find_benchmarks() -> list[Benchmark]:
    folders = sorted(folder for suite in SUITES for folder in BENCHMARKS.glob(f"{suite}/*"))
    return [Benchmark(folder) for folder in folders if folder.is_dir()]


def call(folder: Path, *command: str | Path, most_status: int = 0) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not 0 <= result.returncode <= most_status:
        line = " ".join(map(str, command))
        raise Failure(f"status {result.returncode} from {line}\n{result.stdout}{result.stderr}")
    return result.stdout


def callees(callgrind: str, root: str) -> set[str]:
    """The functions that `root` reached, itself included."""
    names: dict[str, str] = {}
    calls: dict[str, set[str]] = {}
    caller = ""
    for kind, number, name in re.findall(r"^(c?fn)=\((\d+)\) ?(.*)$", callgrind, re.MULTILINE):
        name = names.setdefault(number, name)
        if kind == "fn":
            caller = name
        else:
            calls.setdefault(caller, set()).add(name)
    reached, waiting = set(), [root]
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += calls.get(name, ())
    return reached


def kernel_words(folder: Path, functions: list[Any]) -> int:
    reached = callees((folder / "calls").read_text(), "kernel")
    starts = [f["address"] for f in functions if f["name"].removeprefix("_") in reached]
    profile = json.loads((folder / "profile").read_text())
    objects = profile["objects"]
    code = {
        number
        for number, item in enumerate(objects)
        if item["program"] and any(0 <= start - item["address"] < item["words"] for start in starts)
    }
    operands = {n for site in profile["sites"] if site[0] in code for n in site[2:4] if n >= 0}
    tables = {n for n in operands if objects[n]["program"] or ".const" in objects[n]["name"]}
    tables = {n for n in tables if not SHARED_TABLE.search(objects[n]["name"])}
    return sum(objects[number]["words"] for number in code | tables)


def build_arguments(benchmark: Benchmark, setting: str) -> list[str | Path]:
    if setting not in REFERENCES:
        return [*setting.split(), *benchmark.sources]
    reference = benchmark.folder / "small.asm"
    if setting != "small reference" or not reference.exists():
        reference = benchmark.folder / "reference.asm"
    callers = [source for source in benchmark.sources if source.name != "kernel.c"]
    reserved = ["--reserve=AR6", "--reserve=AR7"] * (benchmark.suite == "kernels")
    return [REFERENCES[setting], *reserved, *callers, reference]


def train(tools: Path, benchmark: Benchmark, setting: str, profile: Path) -> None:
    """Profiles a run on other inputs. Its digest is another, and so its status is 1."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        options = (f"-DSEED={TRAINING_SEED}", "--device=flat", "--spm=off", "-o", "a.out")
        call(folder, tools / "c2xx-cc", *build_arguments(benchmark, setting), *options)
        run = (f"--max-cycles={MAX_CYCLES}", f"--profile={profile}", "a.out")
        call(folder, tools / "c2xx-sim", *run, most_status=1)


def measure(tools: Path, benchmark: Benchmark, setting: str) -> Figures:
    """`setting` is the compiler's options, or a key of REFERENCES."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        link = ("--device=flat", "--spm=off", "--print-size", "-o", "a.out")
        sizes = call(folder, tools / "c2xx-cc", *build_arguments(benchmark, setting), *link)
        is_kernel_reference = setting in REFERENCES and benchmark.suite == "kernels"
        checks = KERNEL_REFERENCE_CHECKS if is_kernel_reference else "all"
        run = [f"--max-cycles={MAX_CYCLES}", "--stats=stats", f"--check={checks}"]
        run += ["--profile=profile", "--callgrind=calls"] * benchmark.has_reference
        try:
            call(folder, tools / "c2xx-sim", *run, "a.out")
        except Failure as failure:
            raise Failure(f"{benchmark.name} is wrong at {setting}: {failure}") from None
        functions = json.loads((folder / "stats").read_text())["functions"]
        root = "_kernel" if benchmark.has_reference else "_bench_run"
        (measured,) = (function for function in functions if function["name"] == root)
        image_words = int(re.findall(r"\d+", sizes)[0])
        return {
            "cycles": round(measured["inclusive_cycles"] / measured["calls"]),
            "words": kernel_words(folder, functions) if benchmark.has_reference else image_words,
        }


def check_on_host(benchmark: Benchmark) -> None:
    """The host's compiler shares nothing with ours, and its int has 32 bits."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        options = ("-DPRINT_DIGEST", "-fwrapv", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror")
        call(folder, "cc", *options, *benchmark.sources, "-o", "host")
        try:
            call(folder, folder / "host")
        except Failure as failure:
            raise Failure(f"{benchmark.name} has another digest on the host: {failure}") from None
