"""compare_values.py SCRATCH BENCHMARKS [NAME...]: checks what the debugger shows of optimized code.

For the first calls of each function at -O2 and -O4, the arguments shown at its entry must be those
of some call at -O0, and the result shown by `finish` that of a call with these arguments. A pointer
is compared by the name of the static object that it points into.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

OPTIMIZED_CALLS, PLAIN_CALLS = 12, 1500
SUITES = ("programs", "control", "kernels")
HIDDEN = "<optimized out>"
STOP = re.compile(r"^Breakpoint 1, (?:0x\w+ in )?(\w+) \(.*\) at \S+?( \[inlined\])?$")


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def comparable(text):
    text = re.sub(r"^\(.*?\*\)(\(\))?\)? ", "", text)
    text = re.sub(r"0x[0-9a-f]+ <([a-zA-Z]\w*(\+\d+)?)>( \".*\"(\.\.\.)?)?", r"&\1", text)
    return re.sub(r"0x[0-9a-f]{4}( <[^>]*>)?( \".*\"(\.\.\.)?)?", "pointer", text)


def calls(folder, image, function, count):
    """The arguments and the result of each call. Calls within it are skipped at -O2 and -O4."""
    step = "info args\nfinish\n" if count == PLAIN_CALLS else "info args\ndisable\nfinish\nenable\n"
    (folder / "script").write_text(f"break {function}\nrun\n" + (step + "continue\n") * count)
    found, is_listing = [], False
    for line in run(folder, "c2xx-sim", "--batch", "-x", "script", image).stdout.splitlines():
        if stop := STOP.match(line):
            found.append({"inlined": True} if stop[2] else {})
        elif found and (value := re.match(r"(\w+|Value returned) (?:is \$\d+ )?= (.*)", line)):
            if value[1] == "Value returned" or is_listing:
                found[-1][value[1]] = comparable(value[2])
        is_listing = bool(stop) or (is_listing and not line.startswith("Run till exit"))
    return [call for call in found if "inlined" not in call]


def all_calls(folder, image, function):
    """The arguments alone, which also reaches the calls within a recursion."""
    script = f"break {function}\ncommands\ninfo args\ncontinue\nend\nrun\n"
    (folder / "script").write_text(script)
    text = run(folder, "c2xx-sim", "--batch", "-x", "script", image).stdout
    return [{name: comparable(value) for name, value in re.findall(r"^(\w+) = (.*)", stop, re.M)}
            for stop in text.split("\nBreakpoint 1, ")[1:]]


def agrees(call, plain):
    return all(HIDDEN in value or "pointer" in (value, plain.get(name))
               or plain.get(name, value) == value for name, value in call.items())


def check(folder, sources, totals):
    for level in "024":
        options = (f"-O{level}", "-g", "--device=flat", "--spm=off", "-o", f"{level}.out")
        built = run(folder, "c2xx-cc", *options, *sources)
        assert built.returncode == 0, built.stderr
    known = {}
    for level in "24":
        stats = run(folder, "c2xx-sim", "--stats=stats.json", f"{level}.out")
        assert stats.returncode == 0, stats.stderr
        for entry in json.loads((folder / "stats.json").read_text())["functions"]:
            name = entry["name"][1:]
            if not entry["calls"] or not re.fullmatch(r"_\w+", entry["name"]):
                continue
            shown = calls(folder, f"{level}.out", name, OPTIMIZED_CALLS)
            if not any(shown):
                continue
            if name not in known:
                known[name] = calls(folder, "0.out", name, PLAIN_CALLS)
            for call in shown:
                totals["values"] += sum(HIDDEN not in value for value in call.values())
                if not any(agrees(call, plain) for plain in known[name]) and not any(
                        agrees(call, plain) for plain in all_calls(folder, "0.out", name)
                        if not any(agrees(plain, other) and "Value returned" in other
                                   for other in known[name])):
                    print(f"WRONG: {sources[-1].parent.name} -O{level} {name} {call}")
                    totals["wrong"] += 1
            hidden = [key for key, value in shown[0].items() if value == HIDDEN]
            if hidden:
                print(f"hidden: {sources[-1].parent.name} -O{level} {name}", *hidden)
            parameters = [value for key, value in shown[0].items() if key != "Value returned"]
            totals[f"parameters{level}"] += len(parameters)
            totals[f"shown{level}"] += sum(value != HIDDEN for value in parameters)


def main():
    scratch, root = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    totals = dict.fromkeys(["values", "wrong", "parameters2", "shown2", "parameters4", "shown4"], 0)
    for folder in sorted(path for suite in SUITES for path in root.glob(f"{suite}/*")):
        if folder.is_dir() and (folder.name in sys.argv[3:] or not sys.argv[3:]):
            shared = [*(root / "harness").glob("*.c"), *folder.parent.glob("*.c")]
            check(scratch, [*shared, *sorted(folder.glob("*.c"))], totals)
    print(f"{totals['values']} values, {totals['wrong']} wrong")
    for level in "24":
        print(f"-O{level}: {totals['shown' + level]} of {totals['parameters' + level]} parameters")
    return totals["wrong"] > 0 or not totals["values"]


if __name__ == "__main__":
    sys.exit(main())
