"""The uses of printf, scanf and <string.h> that library.py times. An error of 1 is a wrong result."""

import struct

from operands import Operands, floats, together, value_of
from fixed_uses import numbers, padded, text_of
from uses import Use

ROOM = 64


def printing(format_text, inputs, operands, most_cycles=None):
    arguments = "".join(f", in.{member.split()[-1]}" for member in inputs.split(";"))
    quoted = format_text.replace("\n", "\\n")
    count = format_text.count("%")
    statement = f'sprintf(out.r, "{quoted}"{arguments if count else ""})'

    def errors(cases, results):
        for case, result in zip(cases, results):
            yield text_of(result) != format_text % case[:count]

    return Use("text", f'sprintf "{quoted}"', statement, inputs, f"char r[{ROOM}]", operands, errors, 0,
               "_sprintf", most_cycles, weight=10)  # fmt: skip


def drawn(make):
    return Operands([], make, make)


def scanning(format_text, outputs, number):
    def errors(cases, results):
        for case, (result,) in zip(cases, results):
            true = float(text_of(case))
            yield result != struct.unpack("f", struct.pack("f", true))[0]

    return Use("text", f'sscanf "{format_text}"', f'sscanf(in.a, "{format_text}", &out.r)', f"char a[{ROOM}]",
               outputs, drawn(lambda rng: padded(number(rng), ROOM)), errors, 0, "_sscanf", weight=20)  # fmt: skip


def on_strings(name, statement, model, length):
    """in.a and in.b are equal strings that end in their only z, and in.n is their length."""

    def one(rng):
        text = "".join(rng.choice("abcdefgh") for _ in range(length - 1)) + "z"
        return *padded(text, length + 1) * 2, length

    def errors(cases, results):
        for case, (result, *text) in zip(cases, results):
            true = model(length, [*case[: length + 1]])
            yield (text[: len(true)] if isinstance(true, list) else result) != true

    return Use("text", f"{name} of {length}", statement, f"char a[{length + 1}]; char b[{length + 1}]; unsigned n",
               f"int r; char t[{length + 1}]", drawn(one), errors, 0, f"_{name}".replace("_memmove", "___c2xx_move"), weight=100)  # fmt: skip


STRINGS = [
    ("memcpy", "memcpy(out.t, in.a, in.n)", lambda n, text: text[:n]),
    ("memmove", "memmove(out.t, in.a, in.n)", lambda n, text: text[:n]),
    ("memset", "memset(out.t, 7, in.n)", lambda n, text: [7] * n),
    ("memcmp", "out.r = memcmp(in.a, in.b, in.n)", lambda n, text: 0),
    ("memchr", "out.r = (char *)memchr(in.a, 'z', in.n) - in.a", lambda n, text: n - 1),
    ("strlen", "out.r = strlen(in.a)", lambda n, text: n),
    ("strcpy", "strcpy(out.t, in.a)", lambda n, text: text),
    ("strncpy", "strncpy(out.t, in.a, in.n)", lambda n, text: text[:n]),
    ("strcmp", "out.r = strcmp(in.a, in.b)", lambda n, text: 0),
    ("strncmp", "out.r = strncmp(in.a, in.b, in.n)", lambda n, text: 0),
    ("strchr", "out.r = strchr(in.a, 'z') - in.a", lambda n, text: n - 1),
    ("strstr", 'out.r = strstr(in.a, "z") - in.a', lambda n, text: n - 1),
]

INT = numbers(16, 1000, 6000)
READING = drawn(lambda rng: (value_of(*floats(0, 400).usual(rng)),))

# fmt: off
TEXT_USES = [
    printing("over-current trip\n", "int a", INT),
    printing("rpm=%5d I=%3u\n", "int a; unsigned b", together(INT, drawn(lambda rng: (rng.randrange(1000),)))
             ._replace(edges=[(-32768, 65535), (0, 0)]), 1100),
    printing("%ld", "long a", numbers(32, -1e9, 1e9)),
    printing("%04x", "unsigned a", drawn(lambda rng: (rng.getrandbits(16),))),
    printing("%.2f", "float a", READING),
    printing("%g", "float a", READING),
    scanning("%d", "int r", lambda rng: str(rng.randrange(-9999, 9999))),
    scanning("%f", "float r", lambda rng: f"{rng.uniform(0, 400):.2f}"),
    *(on_strings(*row, length) for row in STRINGS for length in (4, 256)),
]
# fmt: on
