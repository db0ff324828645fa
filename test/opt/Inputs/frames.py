"""Reads LLVM IR and prints, for each function, its static frame's root and its kind of calls."""

import re
import sys

text = sys.stdin.read()
groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.M))
for name, group in sorted(re.findall(r"^define .*?@_(\w+)\(.*?(#\d+)", text, re.M)):
    root = re.search(r'"c2xx-static-frame"="_([\w$]+)"', groups[group])
    calls = "private" if "c2xx-private-calls" in groups[group] else "TI"
    print(f"{name}: frame {'of ' + root[1] if root else 'on stack'}, {calls} calls")
