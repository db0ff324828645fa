"""The uses of <c2xx/fixed.h> that library.py runs, and their true values in last bits."""

import cmath
import math
from fractions import Fraction

from operands import Operands, bits_of, counts, floats, integers, together, value_of
from routines import signed
from uses import Use, against

ONE = 1 << 15
ROOT_3 = math.sqrt(3)


def limited(value, bits=16):
    return min(max(value, -(1 << bits - 1)), (1 << bits - 1) - 1)


def numbers(bits, low, high):
    """Any signed number; everyday ones lie from `low` up to `high`."""
    plain = integers(bits)

    def usual(rng):
        return (rng.randrange(int(low), int(high)),)

    def any_number(rng):
        return usual(rng) if rng.getrandbits(1) else (signed(*plain.any(rng), bits),)

    near_limit = [(0x7FFF7FFF,), (0x7FFF8000,)] if bits == 32 else []
    return Operands([(signed(*edge, bits),) for edge in plain.edges] + near_limit, any_number, usual)


def arrays(count, one):
    return Operands([], *[lambda rng: tuple(one(rng, count))] * 2)


WORD, HALF, POSITIVE = numbers(16, -ONE, ONE), numbers(16, -ONE / 2, ONE / 2), numbers(16, 1, ONE)
EVERY_WORD = WORD._replace(edges=[(n,) for n in range(-ONE, ONE)])
PAIR, HALVES = together(WORD, WORD), together(HALF, HALF)
PROPER_FRACTION = PAIR._replace(usual=together(HALF, numbers(16, ONE / 2, ONE)).usual)
VECTOR_AND_ANGLE = together(HALF, HALF, WORD)
UNSIGNED_LONG = integers(32, 32)


def radians(angle):
    return angle * math.pi / ONE


def around(result, true):
    return abs((result - true + ONE) % (2 * ONE) - ONE)


def quotient(a, b, scale, bits):
    return limited(Fraction(a * scale, b) if b else -math.inf if a < 0 else math.inf, bits)


def q15(name, operands, model, tolerance, most_cycles=None, result="int", distance=None):
    names = "ab"[: len(operands.edges[0])]
    statement = f"out.r = {name}({', '.join(f'in.{n}' for n in names)})"
    errors = against(model, distance) if distance else against(model)
    symbol = f"_{name}" if most_cycles else None
    return Use("q15", name, statement, "; ".join(f"int {n}" for n in names), f"{result} r", operands,
               errors, tolerance, symbol, most_cycles)  # fmt: skip


# fmt: off
Q15 = [
    q15("q15_add", PAIR, lambda a, b: limited(a + b), 0),
    q15("q15_sub", PAIR, lambda a, b: limited(a - b), 0),
    q15("q15_mul", PAIR, lambda a, b: limited(a * b / ONE), 0.5),
    q15("q15_div", PROPER_FRACTION, lambda a, b: float(quotient(a, b, ONE, 16)), 1, 40),
    q15("q15_sqrt", EVERY_WORD._replace(usual=POSITIVE.usual), lambda a: math.sqrt(max(a, 0) * ONE), 1, 160),
    q15("q15_magnitude", HALVES, lambda a, b: limited(math.hypot(a, b)), 1, 180),
    q15("q15_sin", EVERY_WORD, lambda a: ONE * math.sin(radians(a)), 2, 32),
    q15("q15_cos", EVERY_WORD, lambda a: ONE * math.cos(radians(a)), 2, 32),
    Use("q15", "q15_sincos", "struct q15_rotation r = q15_sincos(in.a); out.s = r.sin; out.c = r.cos",
        "int a", "int s; int c", EVERY_WORD,
        against(lambda a: (ONE * math.sin(radians(a)), ONE * math.cos(radians(a)))), 2, "___q15_sincos", 50),
    q15("q15_atan2", PAIR, lambda y, x: math.atan2(y, x) * ONE / math.pi, 2, 100, distance=around),
    Use("q15", "q_isqrt", "out.r = q_isqrt(in.a)", "unsigned long a", "unsigned r",
        UNSIGNED_LONG._replace(edges=UNSIGNED_LONG.edges + [(n * n - d,) for n in range(1, 1 << 16, 7) for d in (0, 1)]),
        against(math.isqrt), 0, "_q_isqrt", 120),
]
# fmt: on


def beyond_relative(bits):
    """An error in last bits, once the part that grows with the result is taken off."""
    return lambda result, true: float(abs(result - true) - abs(true) / (1 << bits))


def text_of(words):
    return "".join(map(chr, words)).split("\0")[0]


def padded(text, room):
    return [*map(ord, text.ljust(room, "\0"))]


def decimal_text(x, decimals, one):
    """A half goes away from zero, and 0 has no sign."""
    rounded = math.floor(Fraction(abs(x) * 10**decimals, one) + Fraction(1, 2))
    whole, fraction = divmod(rounded, 10**decimals)
    return "-" * (x < 0 < rounded) + str(whole) + (f".{fraction:0{decimals}}" if decimals else "")


def numeral(rng):
    return padded(f"{rng.uniform(-1, 1) * 10 ** rng.randrange(-3, 13):.{rng.randrange(20)}f}", 40)


NUMERALS = Operands([padded(text, 40) for text in ("0", " +.5", "-128", "128.", "4294967296")], numeral,
                    lambda rng: padded(f"{rng.uniform(-100, 100):.3f}", 40))  # fmt: skip
FLOATS = Operands([(value_of(*edge),) for edge in floats().edges], lambda rng: (value_of(*floats().any(rng)),),
                  lambda rng: (value_of(*floats().usual(rng)),))  # fmt: skip


def iq_uses(bits):
    """Those with 24 fraction bits are listed and timed. Their everyday results are below 8."""
    one, is_listed = 1 << bits, bits == 24

    def between(low, high):
        return numbers(32, limited(low * one, 32), limited(high * one, 32))

    def iq(name, operands, model, tolerance, symbol=None, most_cycles=None, precision=99):
        names = "ab"[: len(operands.edges[0])]
        statement = f"out.r = iqn_{name}({', '.join(f'in.{n}' for n in names)}, {bits})"
        errors = against(lambda *case: limited(model(*case), 32), beyond_relative(precision))
        use = Use("iq", f"iq_{name}", statement, "; ".join(f"long {n}" for n in names), "long r",
                  operands, errors, tolerance, symbol, most_cycles)  # fmt: skip
        return use if is_listed else use._replace(group="unlisted", name=f"iqn_{name} {bits}", most_cycles=None)

    small, divisor, angle = between(-2, 2), between(0.25, 4), between(-math.pi, math.pi)
    # fmt: off
    return [
        iq("mul", together(small, small), lambda a, b: Fraction(a * b, one), 0.5, f"___iq{bits}_mul", 45),
        iq("div", together(small, divisor), lambda a, b: quotient(a, b, one, 32), 0.5, "___iq_div", 140, 28),
        iq("reciprocal", divisor, lambda a: quotient(one, a, one, 32), 0.5, "___iq_div", 140, 28),
        iq("sqrt", between(0, 8), lambda a: math.sqrt(max(a, 0) * one), 0.5, "___iq_sqrt", 120, 27),
        iq("magnitude", together(small, small), math.hypot, 0.5, "_iq_magnitude", precision=26)
        ._replace(statement="out.r = iq_magnitude(in.a, in.b)"),
        iq("sin", angle, lambda a: math.sin(a / one) * one, 1 + one / 2**27, "_iqn_sin"),
        iq("cos", angle, lambda a: math.cos(a / one) * one, 1 + one / 2**27, "_iqn_cos"),
        iq("sincos", angle, None, 1 + one / 2**27, "_iqn_sincos")._replace(
            statement=f"iqn_sincos(in.a, &out.s, &out.c, {bits})", outputs="long s; long c",
            errors=against(lambda a: (math.sin(a / one) * one, math.cos(a / one) * one))),
        iq("atan2", together(small, small), lambda y, x: math.atan2(y, x) * one, 0.5 + one / 2**27, "_iqn_atan2"),
        iq("exp", small, lambda a: math.exp(min(a / one, 30)) * one, 0.5, "_iqn_exp", precision=26),
        iq("log", between(0, 8), lambda a: math.log(a / one) * one if a > 0 else -math.inf, 0.5 + one / 2**26, "_iqn_log"),
        iq("from_float", FLOATS, lambda x: 0 if math.isnan(x) else x * one, 0.5, "_iqn_from_float")
        ._replace(inputs="float a"),
        iq("to_float", small, None, 0, "_iqn_to_float")._replace(
            outputs="float r", errors=against(lambda a: value_of(bits_of(a / one)))),
        iq("to_text", together(small, counts(0, 10)._replace(edges=[(0,), (9,)])), None, 0, "_iqn_to_text")._replace(
            inputs="long a; int b", outputs="char r[22]", statement=f"iqn_to_text(out.r, in.a, in.b, {bits})",
            errors=lambda cases, results: (text_of(r) != decimal_text(*c, one) for c, r in zip(cases, results))),
        iq("from_text", NUMERALS, lambda *text: Fraction(text_of(text)) * one, 0.5, "_iqn_from_text")._replace(
            inputs="char a[40]", statement=f"out.r = iqn_from_text(in.a, NULL, {bits})"),
    ]
    # fmt: on


IQ = [use for bits in (24, 1, 15, 16, 17, 30) for use in iq_uses(bits)] + [
    Use("iq", "iq_mul_q15", "out.r = iq_mul_q15(in.a, in.b)", "long a; int b", "long r",
        together(numbers(32, -1e9, 1e9), WORD), against(lambda a, b: signed((a * b >> 15) % 2**32, 32)), 0)
]  # fmt: skip


def turned(x, y, angle):
    point = complex(x, y) * cmath.exp(1j * radians(angle))
    return limited(point.real), limited(point.imag)


def clarke(a, b):
    return a, limited((a + 2 * b) / ROOT_3)


def phases(alpha, beta):
    return alpha, (ROOT_3 * beta - alpha) / 2, (-ROOT_3 * beta - alpha) / 2


def svm(alpha, beta):
    volts = [v / ROOT_3 for v in phases(alpha, beta)]
    return [min(max(v - (max(volts) + min(volts)) / 2 + ONE / 2, 0), ONE - 1) for v in volts]


class Pi:
    """As Q15_PI(1.5, 1 / 64, -0.5, 0.625)."""

    integral = 0

    def step(self, reference, measured):
        error = limited(reference - measured)
        integral = self.integral + error / 64
        output = 1.5 * error + math.floor(integral)
        if -0.5 * ONE <= output <= 0.625 * ONE:
            self.integral = integral
        return min(max(output, -0.5 * ONE), 0.625 * ONE)


def pi_errors(cases, results):
    return against(Pi().step)(cases, results)


def foc_errors(cases, results):
    """Each stage starts from what the one before gave, as a controller magnifies its input's error."""
    d, q = Pi(), Pi()
    for (a, b, angle), result in zip(cases, results):
        current, voltage = result[:2], result[2:4]
        true = (*turned(*clarke(a, b), -angle), d.step(0, current[0]), q.step(ONE / 64, current[1]),
                *svm(*turned(*voltage, angle)))  # fmt: skip
        yield max(abs(x - y) for x, y in zip(result, true))


def ramp(value, target, step):
    return value + min(max(target - value, -step), step)


PI = "Q15_PI(1.5, 1.0 / 64, -0.5, 0.625)"
SMALL, VECTOR = numbers(16, -ONE / 8, ONE / 8), "(struct q15_alpha_beta){in.a, in.b}"
STEP = Operands([(0,), (1,), (ONE - 1,)], POSITIVE.usual, POSITIVE.usual)
LONG = numbers(32, -1e9, 1e9)


def block(name, statement, operands, outputs, errors, tolerance, **more):
    inputs = "; ".join(f"int {n}" for n in "abc"[: len(operands.edges[0])])
    return Use("control", name, statement, inputs, f"int r[{outputs}]", operands, errors, tolerance, **more)


# fmt: off
CONTROL = [
    block("q15_clarke", "*(struct q15_alpha_beta *)out.r = q15_clarke(in.a, in.b)", HALVES, 2, against(clarke), 1.5),
    block("q15_inverse_clarke", f"*(struct q15_abc *)out.r = q15_inverse_clarke({VECTOR})", HALVES, 3,
          against(lambda a, b: [*map(limited, phases(a, b))]), 1),
    block("q15_park", f"*(struct q15_dq *)out.r = q15_park({VECTOR}, q15_sincos(in.c))", VECTOR_AND_ANGLE, 2,
          against(lambda x, y, angle: turned(x, y, -angle)), 4),
    block("q15_inverse_park", "*(struct q15_alpha_beta *)out.r = "
          "q15_inverse_park((struct q15_dq){in.a, in.b}, q15_sincos(in.c))", VECTOR_AND_ANGLE, 2, against(turned), 4),
    block("q15_pi_step", "out.r[0] = q15_pi_step(&pi, in.a, in.b)", together(SMALL, SMALL), 1, pi_errors, 1,
          state=f"__attribute__((used)) struct q15_pi pi = {PI};"),
    block("q15_ramp", "out.r[0] = q15_ramp(in.a, in.b, in.c)", together(WORD, WORD, STEP), 1, against(ramp), 0),
    Use("control", "iq_ramp", "out.r = iq_ramp(in.a, in.b, in.c)", "long a; long b; long c", "long r",
        together(LONG, LONG, STEP), against(ramp), 0),
    block("q15_svm", f"*(struct q15_abc *)out.r = q15_svm({VECTOR})", HALVES, 3, against(svm), 3.5),
    block("q15_foc_step", "q15_foc_step(&foc, in.a, in.b, in.c); memcpy(out.r, &foc.current, sizeof out.r)",
          together(SMALL, SMALL, WORD), 7, foc_errors, 6, symbol="_q15_foc_step", most_cycles=280,
          state=f"struct q15_foc foc = {{{PI}, {PI}, {{0, Q15(1.0 / 64)}}}};"),
]
# fmt: on


def transform(points):
    if len(points) == 1:
        return points
    even, odd = transform(points[::2]), transform(points[1::2])
    odd = [x * cmath.exp(-2j * math.pi * k / len(points)) for k, x in enumerate(odd)]
    return [(x + sign * y) / 2 for sign in (1, -1) for x, y in zip(even, odd)]


def parts(points):
    return [limited(part) for point in points for part in (point.real, point.imag)]


def complex_fft(*words):
    return parts(transform([*map(complex, words[::2], words[1::2])]))


def real_fft(*words):
    bins = transform([*map(complex, words)])
    return parts([complex(bins[0].real, bins[len(bins) // 2].real), *bins[1 : len(bins) // 2]])


def signal(rng, count):
    """Noise, a tone or a square wave, often at full scale."""
    size, kind, rate = rng.choice((1, rng.random())) * ONE, rng.randrange(3), rng.randrange(count)
    waves = [math.cos(2 * math.pi * rate * i / count) for i in range(count)]
    return [int(limited(size * (rng.uniform(-1, 1), wave, math.copysign(1, wave))[kind])) for wave in waves]


def complex_signal(rng, words):
    turn = cmath.exp(1j * rng.choice((0, rng.uniform(0, 7))))
    tone = rng.getrandbits(1) * rng.uniform(0, 7)
    return map(int, parts(x * turn * cmath.exp(1j * tone * i) for i, x in enumerate(signal(rng, words // 2))))


def fft(name, points, group="signal", most_cycles=None):
    is_real = "real" in name
    words = points if is_real else 2 * points
    return Use(group, f"{name} of {points}", f"memcpy(&out, &in, sizeof out); {name}((void *)&out, {points})",
               f"int a[{words}]", f"int r[{words}]", arrays(words, signal if is_real else complex_signal),
               against(real_fft if is_real else complex_fft), 8 if is_real else 5, f"_{name}", most_cycles,
               weight=points)  # fmt: skip


def rms(count, group="signal"):
    return Use(group, f"q15_rms of {count}", f"out.r = q15_rms(in.a, {count})", f"int a[{count}]", "int r",
               arrays(count, signal)._replace(edges=[(-ONE,) * count]),
               against(lambda *x: limited(math.isqrt(sum(n * n for n in x) // count))), 0, "_q15_rms",
               weight=count)  # fmt: skip


TAPS = [round(3000 * math.sin((i + 1) / 11) ** 2 - 10 * i) for i in range(32)]
SECTION = (1106, 2212, 1106, -18727, 6763)


def fir_errors(cases, results):
    history = [0] * len(TAPS)
    for (sample,), (result,) in zip(cases, results):
        history = [sample, *history[:-1]]
        yield abs(result - limited(sum(c * x for c, x in zip(TAPS, history)) / ONE))


def biquad_errors(cases, results):
    """Of one step, from the filter's own earlier outputs."""
    x1 = x2 = y1 = y2 = 0
    for (x,), (y,) in zip(cases, results):
        yield abs(y - limited(sum(c * n for c, n in zip(SECTION, (x, x1, x2, -y1, -y2))) / (ONE / 2)))
        x1, x2, y1, y2 = x, x1, y, y1


# fmt: off
SIGNAL = [
    rms(16), rms(256), rms(1, "unlisted"), rms(1001, "unlisted"),
    Use("signal", "q15_fir of 32", "out.r = q15_fir(taps, delay, 32, in.a)", "int a", "int r", WORD, fir_errors, 0.5,
        state=f"static const q15_t taps[] = {{{', '.join(map(str, TAPS))}}}; static q15_t delay[32];"),
    Use("signal", "q15_biquad_step", "out.r = q15_biquad_cascade(&section, 1, in.a)", "int a", "int r", WORD,
        biquad_errors, 0.5, state="__attribute__((used)) struct q15_biquad section = "
        f"Q15_BIQUAD({', '.join(str(c / (ONE / 2)) for c in SECTION)});"),
    fft("q15_fft", 64), fft("q15_fft", 256, most_cycles=26000), fft("q15_fft", 512),
    fft("q15_real_fft", 256), fft("q15_real_fft", 1024),
    fft("q15_fft", 4, "unlisted"), fft("q15_fft", 8, "unlisted"), fft("q15_real_fft", 8, "unlisted"),
]
# fmt: on

FIXED_USES = Q15 + IQ + CONTROL + SIGNAL
