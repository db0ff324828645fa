"""check_coverage.py SCRATCH SOURCE...: at -O0, the lines that --coverage says ran are those of --trace.

The line of each traced address is taken from the listing of c2xx-objdump.
"""

import re
import subprocess
import sys
from pathlib import Path

scratch, agreed = Path(sys.argv[1]), 0
scratch.mkdir(parents=True, exist_ok=True)
for source in sys.argv[2:]:
    image, info = scratch / "a.out", scratch / "a.info"
    if subprocess.run(["c2xx-cc", "-g", "-O0", "-w", "--device=flat", source, "-o", image], capture_output=True).returncode:
        continue  # it needs more than this one file
    line_at, line = {}, None
    for row in subprocess.check_output(["c2xx-objdump", "-d", "-l", image], text=True, errors="replace").splitlines():
        if found := re.match(r"; (\S+):(\d+)", row):
            line = (Path(found[1]).name, int(found[2]))
        elif re.match(r"[_A-Z]\S*:$", row):  # a function starts, and may have no lines
            line = None
        elif found := re.match(r"\s*([0-9a-f]{4}):", row):
            line_at[int(found[1], 16)] = line
    run = subprocess.run(["c2xx-sim", "-q", "--max-cycles=300000", "--trace=-", f"--coverage={info}", image],
                         capture_output=True, stdin=subprocess.DEVNULL, text=True, errors="replace")
    traced = {line_at.get(int(it, 16)) for it in re.findall(r"\d+\t0x(\w+) .*\t[A-Z]", run.stdout)} - {None}
    covered = {(Path(name).name, int(number))
               for name, rest in re.findall(r"^SF:(.*)\n((?:.*\n)*?)end_of_record", info.read_text(), re.M)
               for number in re.findall(r"^DA:(\d+),[1-9]", rest, re.M)}
    assert covered and covered == traced, (source, covered ^ traced)
    agreed += 1
print(agreed, "programs agree")
