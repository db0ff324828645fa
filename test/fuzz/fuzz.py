#!/usr/bin/env python3
"""Runs parsers under libFuzzer, AddressSanitizer and UBSan, one after another. Each starts from the
inputs of the test suite, and keeps what it learns in build-fuzz/runs/PARSER/corpus. Exits with 1 if
one finds a fault.

examples:
  tools/dev fuzz
  tools/dev fuzz --seconds 60 c assembly
"""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "test/fuzz/Inputs"
BUILD, FUZZ_BUILD = ROOT / "build", ROOT / "build-fuzz"
SUFFIXES = {"c": ".c", "assembly": ".asm", "commands": ".cmd", "coff": ".obj", "archive": ".lib",
            "bounds": ".bounds", "profile": ".prof", "hex": ".hex", "project": ".pjt",
            "stimulus": ".stim", "samples": ".csv", "image": ".out", "dap": ".dap"}
# GLib's custom is to call a destructor as if it took a void pointer.
FLAGS = ("-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=function "
         "-fno-sanitize-recover=all")
MAX_INPUT_BYTES, MAX_IMAGE_BYTES = 4096, 16384
# The parsers limit their work to a few seconds, which instrumentation makes far longer.
TIMEOUT_S = 180

PROGRAM = """
int table[4] = {1, 2, 3, 4}, total;
const int gains[2] = {5, 6};
__attribute__((weak)) int helper(int x) { return x + gains[x & 1]; }
int from_library(int);
int main(void) { for (int i = 0; i < 4; i++) total += helper(table[i]); return from_library(total); }
"""
LIBRARY = """
static long sum = 7;
__attribute__((weak)) int from_library(int x) {
#pragma MUST_ITERATE(0, 30)
  for (int i = 0; i < x; i++) sum += sum >> 3;
  return sum == 0;
}
"""
ENTRY = "__attribute__((weak)) void c_int0(void) { main(); }\n"
START = "  .def _c_int0\n  .ref _main\n_c_int0: B _main\n"


def tool(work, name, *arguments):
    subprocess.run([BUILD / "bin" / name, *arguments], cwd=work, check=True)


def texts(suffix):
    """The files of the tests, and the parts of those that split-file takes apart."""
    for path in sorted(path for folder in ("test", "runtime") for path in (ROOT / folder).rglob("*.*")):
        if path.suffix in (suffix, ".test") and path.parent.name not in ("unit", "fuzz"):
            _, *parts = re.split(rb"^\S{1,2}--- (\S+)\n", path.read_bytes(), flags=re.MULTILINE)
            files = zip(parts[::2], parts[1::2]) if parts else [(os.fsencode(path), path.read_bytes())]
            yield from (text for name, text in files if name.lower().endswith(suffix.encode()))


def make_binary_seeds(seeds):
    for name, text in {"program.c": PROGRAM, "library.c": LIBRARY, "start.asm": START}.items():
        (seeds / name).write_text(text)
    tool(seeds, "c2xx-cc", "-c", "program.c", "library.c", "start.asm")
    tool(seeds, "c2xx-cc", "-c", "-g", "library.c", "-o", "with_debug_information.obj")
    tool(seeds, "c2xx-cc", "-S", "-g", "library.c")
    for version in "01":
        tool(seeds, "c2xx-as", "-w", f"--coff={version}", "library.asm", "-o", f"long{version}.obj")
        tool(seeds, "c2xx-as", f"--coff={version}", "start.asm", "-o", f"coff{version}.obj")
    tool(seeds, "c2xx-ar", "r", "short.lib", "library.obj", "start.obj")
    tool(seeds, "c2xx-ar", "r", "long.lib", "with_debug_information.obj")
    tool(seeds, "c2xx-cc", "program.obj", "library.obj", "-o", "program.out")
    for level, image in (("-O0", "debug.out"), ("-O2", "optimized.out"), ("-O4", "whole.out")):
        tool(seeds, "c2xx-cc", "-g", level, "program.c", "library.c", "-o", image)
    tool(seeds, "c2xx-sim", "--profile=program.prof", "program.out")
    for form in ("intel", "motorola", "ti-tagged", "tektronix", "ascii"):
        tool(seeds, "c2xx-hex", f"--format={form}", "program.out", "-o", f"{form}.hex")


def prepare(parser, work):
    """Fills the folder that the fuzzer runs in."""
    made, corpus = work / "made", work / "corpus"
    for folder in (made, corpus):
        folder.mkdir(parents=True, exist_ok=True)
    make_binary_seeds(made)
    suffix = SUFFIXES[parser]
    for i, seed in enumerate([*texts(suffix), *map(Path.read_bytes, sorted(made.glob(f"*{suffix}")))]):
        (corpus / f"seed{i}").write_bytes(seed)
    # The program is complete, unless it is to need a library.
    (work / "program.c").write_text(PROGRAM + ENTRY + (LIBRARY if parser != "archive" else ""))
    tool(work, "c2xx-cc", "-c", "-g", "program.c")
    shutil.copy(BUILD / "share/c2xx/devices/lf2407a.json", work / "device.json")
    shutil.copy(INPUTS / "image.gdb", work)
    shutil.copytree(BUILD / "share/c2xx/include", work / "include", dirs_exist_ok=True)


def build(parsers):
    if not (FUZZ_BUILD / "build.ninja").exists():
        subprocess.run(["cmake", "-S", ROOT, "-B", FUZZ_BUILD, "-G", "Ninja", "-DC2XX_FUZZ=ON",
                        "-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_BUILD_TYPE=None",
                        f"-DCMAKE_C_FLAGS={FLAGS}"], stdout=sys.stderr, check=True)
    subprocess.run(["ninja", "-C", FUZZ_BUILD, *(f"fuzz_{parser}" for parser in parsers)],
                   stdout=sys.stderr, check=True)


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def survives(parser, seconds):
    work = FUZZ_BUILD / "runs" / parser
    prepare(parser, work)
    log, before = work / "log.txt", cpu_seconds()
    with log.open("w") as stream:
        status = subprocess.run(
            [FUZZ_BUILD / "bin" / f"fuzz_{parser}", "corpus", f"-max_total_time={seconds}",
             f"-max_len={MAX_IMAGE_BYTES if parser == 'image' else MAX_INPUT_BYTES}",
             f"-timeout={TIMEOUT_S}", "-print_final_stats=1", "-close_fd_mask=3"],
            cwd=work, env={**os.environ, "G_SLICE": "always-malloc"}, stdin=subprocess.DEVNULL,
            stdout=stream, stderr=stream, check=False).returncode
    inputs = re.search(r"number_of_executed_units: *(\d+)", log.read_text(errors="replace"))
    print(f"{parser}: {f'a fault, see {log}' if status else 'no fault'}; "
          f"{inputs[1] if inputs else 'some'} inputs in {cpu_seconds() - before:.0f} CPU seconds", flush=True)
    return not status


def main():
    options = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__,
                                      formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("parsers", nargs="*", metavar="PARSER", help=f"{', '.join(SUFFIXES)} (all)")
    options.add_argument("--seconds", type=int, default=600, help="for each parser (600)")
    args = options.parse_args()
    parsers = args.parsers or list(SUFFIXES)
    if unknown := set(parsers) - set(SUFFIXES):
        options.error(f"there is no parser named {min(unknown)}")
    build(parsers)
    return 0 if all([survives(parser, args.seconds) for parser in parsers]) else 1


if __name__ == "__main__":
    sys.exit(main())
