"""check_coverage.py SCRATCH SOURCE...: at -O0, --coverage and --trace agree on what ran.

The line of each traced address is taken from the listing of c2xx-objdump.
"""

import re
import subprocess
import sys
from pathlib import Path


def run(*command):
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, text=True,
                          errors="replace")


scratch, agreed = Path(sys.argv[1]), 0
scratch.mkdir(parents=True, exist_ok=True)
for source in sys.argv[2:]:
    image, info = scratch / "a.out", scratch / "a.info"
    if run("c2xx-cc", "-g", "-O0", "-w", "--device=flat", source, "-o", image).returncode:
        continue  # it needs more than this one file
    line_at, line = {}, None
    for row in run("c2xx-objdump", "-d", "-l", image).stdout.splitlines():
        if found := re.match(r"; (\S+):(\d+)", row):
            line = (Path(found[1]).name, int(found[2]))
        elif re.match(r"[_A-Z]\S*:$", row):  # a function starts, and may have no lines
            line = None
        elif found := re.match(r"\s*([0-9a-f]{4}):", row):
            line_at[int(found[1], 16)] = line
    trace = run("c2xx-sim", "--max-cycles=300000", "--trace=-", f"--coverage={info}", image).stdout
    addresses = re.findall(r"\d+\t0x(\w+) .*\t[A-Z]", trace)
    traced = {line_at.get(int(address, 16)) for address in addresses} - {None}
    records = re.findall(r"^SF:(.*)\n((?:.*\n)*?)end_of_record", info.read_text(), re.M)
    covered = {(Path(name).name, int(number)) for name, rest in records
               for number in re.findall(r"^DA:(\d+),[1-9]", rest, re.M)}
    assert covered and covered == traced, (source, covered ^ traced)
    agreed += 1
print(agreed, "programs agree")
