"""Prints, for each function wait_N in a file of statistics, its cycles beyond N and its RET."""

import json
import sys

RETURN_CYCLES = 4

with open(sys.argv[1], encoding="utf-8") as file:
    for function in json.load(file)["functions"]:
        name, _, asked = function["name"].rpartition("_")
        if name == "_wait":
            print(f"{asked}: {function['cycles'] - RETURN_CYCLES - int(asked)} more")
