"""forms.py ISA.DEF: names the instruction forms that the listing on standard input lacks."""

import re
import sys

rows = re.findall(r'^ISA_FORM\((\w+),\s+"(\w+)",\s+(0x\w+)', open(sys.argv[1]).read(), re.MULTILINE)
seen = set()
for word, mnemonic in re.findall(r"^ +\w{4}: (\w{4})(?: [0-9a-f]{4})? +([A-Z]+)", sys.stdin.read(), re.MULTILINE):
    below = [(int(opcode, 16), name) for name, written, opcode in rows if written == mnemonic]
    seen.add(max(form for form in below if form[0] <= int(word, 16))[1])
print(len(rows), "forms; missing:", *(name for name, _, _ in rows if name not in seen))
