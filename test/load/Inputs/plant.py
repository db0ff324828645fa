"""plant.py IMAGE: makes the chip seem to differ, in one way at a time, and prints the cases that the
self-test reports. An instruction is made to act as another by replacing it in its case."""

import json
import re
import struct
import subprocess
import sys
from pathlib import Path

RET = 0xEF00
REPLACED = {
    "ADDC ignores the carry": ([0x6080, RET], [0x6280, RET]),
    "MPYU is signed": ([0x5580, RET], [0x5480, RET]),
    "ROL does not rotate": ([0xBE0C, RET], [0xBE09, RET]),
    "LTD does not move": ([0x7280, RET], [0x7080, RET]),
    "ZALR does not round": ([0x6880, RET], [0x6A80, RET]),
    "NOP takes two cycles": ([RET, 0x8B00, RET], [RET, 0xBC00, RET]),
    "the repeat counter has 8 bits": ([0xAE80, 299], [0xAE80, 299 & 255]),
    "carries are not reversed": ([0x8BF0, 0x8BFB], [0x8BE0, 0x8BEB]),
    "RETC keeps OV": ([0xEF22, RET], [0xEF00, RET]),
}


def report(name, image, *options):
    done = subprocess.run(["c2xx-sim", "--quiet", *options, image], capture_output=True, text=True)
    found = re.findall(r"^(.*): (cycles|results) ", done.stdout, re.MULTILINE)
    print(f"{name}: {done.returncode};", ", ".join(f"{case} {kind}" for case, kind in found))


original = Path(sys.argv[1]).read_bytes()
for name, sequences in REPLACED.items():
    old, new = (struct.pack(f"<{len(words)}H", *words) for words in sequences)
    assert original.count(old) == 1, name
    Path("planted.out").write_bytes(original.replace(old, new))
    report(name, "planted.out")

changes = {"version": 1, "extends": "lf2407a", "memories": {"SARAM": {"kind": "daram"}}}
Path("chip.json").write_text(json.dumps(changes))
report("SARAM has no conflicts", sys.argv[1], "--device=chip.json")
