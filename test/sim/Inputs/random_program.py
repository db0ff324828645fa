"""Prints a seeded random program that loops, so that its instructions run in the quick way.

It is a function for each few instructions. Operands wander between all kinds of memory, and the
code changes its own wait states, CNF and one of its own constants on the way.
"""

import random
import sys

random.seed(sys.argv[1])
ON_MEMORY = """LACC LACL LACT ZALR SACL SACH ADD SUB ADDS SUBS ADDC SUBB ADDT SUBT SUBC AND OR XOR
    BITT LT LTP LTA LTS LTD MPY MPYU MPYA MPYS SQRA SQRS SPL SPH LPH DMOV MAR TBLR""".split()
ALONE = "ABS CMPL NEG SFL SFR ROL ROR PAC APAC SPAC".split() + ["SETC SXM", "CLRC SXM", "CMPR 1"]


def operand():
    update = random.choice(["*", "*+", "*-", "*0+", "*0-", "*BR0+"])
    return random.choice([str(random.randrange(128)), update, f"{update},AR{random.randrange(2, 6)}"])


def instruction():
    return random.choice(
        [f"{random.choice(ON_MEMORY)} {operand()}"] * 6
        + [
            random.choice(ALONE),
            f"RPT #2\n\t{random.choice(ON_MEMORY)} *+",
            f"SAR AR{random.randrange(8)},{operand()}",
            f"SPLK #{random.randrange(65536)},{operand()}",
            f"XOR #{random.randrange(65536)},{random.randrange(17)}",
            f"BCND $+3,{random.choice(['LT', 'C', 'TC'])}\n\tADD #9",
        ]
    )


print('\t.include "start.inc"\n_main:\tLAR AR7,#20\nagain:\tMAR *,AR2')
for i in range(30):
    print(f"\tLDP #{random.choice([4, 6, 20, 300])}\n\tLAR AR0,#{random.randrange(4)}")
    for ar in range(2, 6):
        print(f"\tLAR AR{ar},#{random.choice([0x280, 0x2FE, 0xC00, 0x9000])}")
    print(f"\tCALL _f{i}")
print("""\tLDP #0
\tSACL 60h
\tOUT 60h,0FFFFh
\tLACC #patched+1
\tTBLW 60h
\tLAR AR6,#3
flip:\tSST #1,61h
\tLACL 61h
\tXOR #1000h
\tSACL 61h
\tLST #1,61h
\tMAR *,AR6
\tBANZ flip
\tMAR *,AR7
\tBANZ again
\tRET
\t.sect "ramfuncs"
patched: XOR #0
\tRET""")
for i in range(30):
    print(f"_f{i}:\t" + "\n\t".join(instruction() for _ in range(12)) + "\n\tB patched")
