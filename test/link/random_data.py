"""Prints a program whose variables and constants are random, and whose main checks every word.

Usage: random_data.py SEED. The table of expected words lies in program space.
"""

import random
import sys

CHECKER = """
        .text
        .def    _main
_main   LACC    #expected
object  TBLR    *
        LAR     AR2,*
        ADD     #1
        TBLR    *
        ADD     #1
        LAR     AR3,*,AR3
        BANZ    word,*-,AR1
        LACL    #0
        RET
word    SACL    *+
        TBLR    *
        LACL    *-,AR2
        XOR     *+,AR1
        BCND    wrong,NEQ
        LACL    *,AR3
        ADD     #1
        BANZ    word,*-,AR1
        B       object
wrong   LACL    #1
        RET
"""


def print_words(words):
    for word in words:
        print(f"        .word   {word}")


def print_object(rng, name, size):
    """Defines the object, and returns the words that it must start with."""
    density = rng.choice([0.0, 0.1, 0.5, 1.0])
    words = [rng.choice([rng.randrange(65536), "v0"]) if rng.random() < density else 0
             for _ in range(size)]
    if rng.random() < 0.25:
        print(f'        .sect   ".const:{name}"\n{name}')
        print_words(words)
        return words
    print(f'{name} .usect ".bss:{name}",{size},{rng.randrange(2)}')
    given = rng.choice([0, size, rng.randrange(size + 1)])
    if given:
        print(f'        .sect   ".cinit:{name}"')
        print_words([given, name, *words[:given]])
    return words[:given] + [0] * (size - given)


def main():
    rng = random.Random(int(sys.argv[1]))
    sizes = [rng.choice([1, 2, 5, 30, 90]) for _ in range(rng.randrange(1, 16))]
    sizes.append(rng.choice([255, 256, 257, 513, 1025, 1280]))
    table = []
    for number, size in enumerate(sizes):
        table += [f"v{number}", size, *print_object(rng, f"v{number}", size)]
    print(CHECKER + "expected")
    print_words([*table, 0, 0])


main()
