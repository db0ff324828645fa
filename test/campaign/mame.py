#!/usr/bin/env python3
"""Compares the simulator with the TMS320C25 core of MAME (Debian's `mame`), on random states, for
every instruction that both have. Exits with 1 if they differ in a way that is not known.

The C25 has other opcodes, so each instruction is encoded again here. MAME runs a machine that has
the core, with ROMs of zeros, under Inputs/mame_cases.lua.
"""

import argparse
import collections
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MACHINE = "9ballsht"
START, NEXT, TAKEN, NOP, RPTK = 0x100, 0x104, 0x110, 0x5500, 0xCB00
REVERSED_UPDATES = (4, 7)

# By the form's name in isa.def. Those of the first table have an operand in memory.
ADDRESSED = dict(
    LACC=0x2000, ADD=0x0000, SUB=0x1000, BIT=0x9000, SACL=0x6000, SACH=0x6800, LAR=0x3000, SAR=0x7000,
    LACC_16=0x4000, LACL=0x4100, LACT=0x4200, ADDC=0x4300, SUB_16=0x4400, SUBS=0x4500, SUBT=0x4600,
    SUBC=0x4700, ADD_16=0x4800, ADDS=0x4900, ADDT=0x4A00, XOR=0x4C00, OR=0x4D00, AND=0x4E00,
    SUBB=0x4F00, LST0=0x5000, LST1=0x5100, LDP=0x5200, LPH=0x5300, PSHD=0x5400, MAR=0x5500,
    DMOV=0x5600, BITT=0x5700, TBLR=0x5800, TBLW=0x5900, SQRS=0x5A00, LTS=0x5B00, MACD=0x5C00,
    MAC=0x5D00, MPY=0x3800, SQRA=0x3900, MPYA=0x3A00, MPYS=0x3B00, LT=0x3C00, LTA=0x3D00, LTP=0x3E00,
    LTD=0x3F00, SST0=0x7800, SST1=0x7900, POPD=0x7A00, ZALR=0x7B00, SPL=0x7C00, SPH=0x7D00,
    MPYU=0xCF00, IN=0x8000, OUT=0xE000, BLPD=0xFC00, BLDD_FROM=0xFD00, B=0xFF00, CALL=0xFE00,
    BANZ=0xFB00, NORM=0xCE02)
SHORT = dict(LACL_IMM=0xCA00, ADD_IMM=0xCC00, SUB_IMM=0xCD00, ADRK=0x7E00, SBRK=0x7F00, LAR_IMM=0xC000,
             LDP_IMM=0xC800, MPY_IMM=0xA000, SPM=0xCE08, CMPR=0xCE50)
LONG = dict(LAR_LONG=0xD000, LACC_IMM=0xD001, ADD_LONG=0xD002, SUB_LONG=0xD003, AND_IMM=0xD004,
            OR_IMM=0xD005, XOR_IMM=0xD006)
PLAIN = dict(
    CLRC_INTM=0xCE00, SETC_INTM=0xCE01, CLRC_OVM=0xCE02, SETC_OVM=0xCE03, CLRC_SXM=0xCE06,
    SETC_SXM=0xCE07, CLRC_XF=0xCE0C, SETC_XF=0xCE0D, CLRC_C=0xCE30, SETC_C=0xCE31, CLRC_TC=0xCE32,
    SETC_TC=0xCE33, PAC=0xCE14, APAC=0xCE15, SPAC=0xCE16, SFL=0xCE18, SFR=0xCE19, ABS=0xCE1B,
    PUSH=0xCE1C, POP=0xCE1D, NEG=0xCE23, CALA=0xCE24, BACC=0xCE25, RET=0xCE26, CMPL=0xCE27,
    ROL=0xCE34, ROR=0xCE35, NOP=NOP)
BRANCHES = {0x88: 0xF680, 0x08: 0xF580, 0x44: 0xF380, 0xCC: 0xF280, 0x04: 0xF180, 0x8C: 0xF480,
            0x11: 0x5E80, 0x01: 0x5F80, 0x22: 0xF080, 0x02: 0xF780, 0x200: 0xF980, 0x100: 0xF880}
SECOND_WORD = ("MAC", "MACD", "BLPD", "BLDD_FROM", "B", "CALL", "BANZ")
STATUS = (dict(ARP=(13, 3), OV=(12, 1), OVM=(11, 1), INTM=(9, 1), DP=(0, 9)),
          dict(ARB=(13, 3), TC=(11, 1), SXM=(10, 1), C=(9, 1), XF=(4, 1), PM=(0, 2)))
# Of ST1 as SST stores it, the bits that the two chips share.
SHARED_OF_ST1 = 0xEE13


def encode(case):
    """The C25's words for the instruction, or None if it has no such form."""
    it = argparse.Namespace(**case["instruction"])
    field = (it.shift | it.ar) << 8
    if it.op in ADDRESSED:
        operand = 0x80 | it.update << 4 | (it.sets_arp and 8 | it.next_arp) if it.indirect else it.offset
        if it.op in ("IN", "OUT"):
            field = it.constant << 8
        if (it.op == "NORM" and it.sets_arp) or field > 0xF00 or (it.op in ("IN", "OUT") and it.passes > 1):
            return None
        words = [ADDRESSED[it.op] | field | operand] + [it.constant] * (it.op in SECOND_WORD)
    elif it.op in SHORT:
        words = [SHORT[it.op] | field | it.constant & 0x1FFF]
    elif it.op in LONG:
        words = [LONG[it.op] | field, it.constant]
    elif it.op == "BCND" and it.condition in BRANCHES:
        words = [BRANCHES[it.condition], it.constant]
    else:
        words = [PLAIN[it.op]] if it.op in PLAIN else None
    return words and [RPTK | it.passes - 1] * (it.passes > 1) + words


def registers(state):
    status = [sum(state[name] << shift for name, (shift, _) in fields.items()) for fields in STATUS]
    return [state["ACC"], state["P"], state["T"], status[0] | 0x400, status[1] | 0x180, *state["AR"], *state["STACK"]]


def state_of(numbers):
    state = dict(ACC=numbers[0], P=numbers[1], T=numbers[2], AR=numbers[5:13], STACK=numbers[13:21])
    for word, fields in zip(numbers[3:5], STATUS):
        state.update({name: word >> shift & (1 << bits) - 1 for name, (shift, bits) in fields.items()})
    return state


def differences(case, numbers):
    """The names of all that MAME has left otherwise than the simulator."""
    theirs = state_of(numbers[1:])
    names = {name for name in theirs if theirs[name] != case["after"][name]}
    mask = SHARED_OF_ST1 if case["instruction"]["op"] == "SST1" else 0xFFFF
    written = [{(space, address): word & mask for space, address, word in writes}
               for writes in (case["writes"], zip(*[iter(numbers[22:])] * 3))]
    names |= {"memory"} if written[0] != written[1] else set()
    return names | ({"PC"} if (numbers[0] == TAKEN) != (case["pc"] == TAKEN) else set())


def known_difference(case, names):
    """One of those that docs/verification.md lists, or None."""
    it, before = case["instruction"], case["before"]
    if it["indirect"] and it["update"] in REVERSED_UPDATES and ("AR" in names or it["passes"] > 1):
        return "*BR0+" if it["update"] == 7 else "*BR0-"
    if it["op"] == "NEG" and names <= {"C", "INTM"}:
        return "NEG, where MAME clears INTM in place of C"
    if it["op"] in ("SST0", "SST1") and it["sets_arp"]:
        return "SST that names the next AR"
    if before["OVM"] and case["after"]["OV"] and it["op"] in ("ADD_16", "SUB_16") and names <= {"ACC", "C"}:
        return "ADD and SUB with a shift of 16 that saturate"
    if before["OVM"] and case["after"]["OV"] and (names == {"C"} or it["op"] in ("ADDC", "SUBB") and it["passes"] > 1):
        return "C after saturation"
    return None


def cases(build, count):
    """Yields the simulator's cases that the C25 can run, each with its words."""
    command = [build / "test/unit/proofs/instructions", ROOT / "runtime/devices/flat.json", str(3 * count), "--print"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as simulator:
        for line in simulator.stdout or []:
            case = json.loads(line)
            if count and (words := encode(case)):
                count -= 1
                yield case, words
    if simulator.returncode or count:
        sys.exit("mame.py: the simulator has failed")


def run_mame(mame, work):
    roms = work / MACHINE
    roms.mkdir()
    listing = subprocess.run([mame, "-listroms", MACHINE], capture_output=True, text=True, check=True).stdout
    for name, size in re.findall(r"^(.*?) +(\d+) CRC", listing, re.MULTILINE):
        (roms / name).write_bytes(bytes(int(size)))
    # It may crash as it exits, so only its results count.
    done = subprocess.run([mame, MACHINE, "-noreadconfig", "-rompath", work, "-video", "none", "-sound", "none", "-nothrottle",
                           "-skip_gameinfo", "-seconds_to_run", "20", "-autoboot_script", Path(__file__).resolve().parent / "Inputs/mame_cases.lua"],
                          cwd=work, env={"HOME": str(work), "SDL_VIDEODRIVER": "dummy", "XDG_RUNTIME_DIR": str(work)},
                          capture_output=True, text=True, check=False)
    results = work / "results.txt"
    return results.read_text().splitlines() if results.exists() else [], done.stdout + done.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=100_000, help="cases to compare (100000)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR", help="the build (build)")
    args = parser.parse_args()
    mame = shutil.which("mame") or shutil.which("mame", path="/usr/games") or sys.exit("mame.py: install Debian's package mame")
    chosen = list(cases(args.build, args.count))
    with tempfile.TemporaryDirectory(prefix="mame-") as work:
        with open(Path(work) / "cases.txt", "w") as file:
            for case, words in chosen:
                print(*registers(case["before"]), *(words + [NOP, NOP])[:3], *sum(case["reads"], []), file=file)
        results, messages = run_mame(mame, Path(work))
    if len(results) != len(chosen):
        sys.exit(f"mame.py: MAME has run {len(results)} of {len(chosen)} cases:\n{messages}")
    verdicts = collections.Counter()
    for (case, _), line in zip(chosen, results):
        numbers = list(map(int, line.split()))
        names = differences(case, numbers)
        verdict = "agree" if not names else known_difference(case, names) or f"UNKNOWN: {case['instruction']['op']}: {' '.join(sorted(names))}"
        if verdict.startswith("UNKNOWN") and verdict not in verdicts:
            print(f"{verdict}\n  simulator: {json.dumps(case)}\n  MAME: {state_of(numbers[1:])}, writes {numbers[22:]}")
        verdicts[verdict] += 1
    print(f"{len(chosen)} cases of {len({case['instruction']['op'] for case, _ in chosen})} forms")
    for verdict, count in verdicts.most_common():
        print(f"{count:7} {verdict}")
    return any(verdict.startswith("UNKNOWN") for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
