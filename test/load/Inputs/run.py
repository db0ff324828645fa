"""run.py 'SIMULATOR OPTIONS -- LOADER ARGUMENTS'...: loads each board, and prints how that ends."""

import sys
from concurrent.futures import ThreadPoolExecutor

from rig import board, load


def run(line):
    options, arguments = (part.split() for part in line.split(" -- "))
    with board(*options) as port:
        status, sent, messages = load(port, *arguments, input=b"ab")
    return f"== {' '.join(arguments)}\n{messages}{sent.decode()}\nstatus {status}"


with ThreadPoolExecutor(4) as pool:
    print(*pool.map(run, sys.argv[1:]), sep="\n")
