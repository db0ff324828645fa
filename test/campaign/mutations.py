"""Finds the places in C source where a fault can be planted, and makes each fault switchable.

    if (a && b)     ==>   if (a && planted_truth(17, b, 1))      a guard is dropped
    step(x);        ==>   planted(18) ? (void)0 : (void)(step(x));
    n + 1           ==>   n + !planted(19)

So one build holds all faults, and the variable PLANTED chooses one for a run.
"""

import re
from typing import NamedTuple

NOT_CODE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|^#(?:.*?\\\n)*[^\n]*', re.S | re.M)
FUNCTION_BODY = re.compile(r"^[a-z][^;={}]*\) \{\n(.*?)^\}", re.S | re.M)
CONDITION = re.compile(r"\bif \(|\breturn (?=[^;?]*(?:&&|\|\|))|\bbool \w+ =\s(?=[^;,?]*(?:&&|\|\|)[^;?]*;)")
STATEMENT = re.compile(r"(?<=[;{})e]\n) +((?:\w+\(|[\w*][\w.>\[\]-]* [-+|&^]?= )[^;{}]*);$", re.M)
BY_ONE = re.compile(r"(?<= [-+] )1\b(?![.\w])")
KEYWORDS = re.compile(r"assert|internal_error|diag_|FOR_|g_auto|\w*_free\b")


class Site(NamedTuple):
    kind: str
    start: int
    end: int
    pattern: str  # of the new text, from the number of the fault and the old text


def operands(code, start):
    """The spans that && and || separate, up to the end of the expression, and whether || does."""
    spans, depth, has_or = [], 0, False
    for token in re.compile(r"[][(){};?,]|&&|\|\||(?<= )=(?=\s)").finditer(code, start):
        if depth == 0 and token[0] in "?,=":
            return [], False
        if depth == 0 and token[0] in (")", ";", "&&", "||"):
            spans.append((start, token.start()))
            start = token.end()
            has_or |= token[0] == "||"
            if token[0] in ");":
                break
        depth += (token[0] in "([{") - (token[0] in ")]}")
    return spans, has_or


def sites(source):
    code = NOT_CODE.sub(lambda text: re.sub(r"[^\n]", " ", text[0]), source)
    for body in FUNCTION_BODY.finditer(code):
        for condition in CONDITION.finditer(code, *body.span(1)):
            spans, has_or = operands(code, condition.end())
            for span in spans if len(spans) > 1 or condition[0].startswith("if") else ():
                for value in (0, 1) if len(spans) == 1 else (int(not has_or),):
                    yield Site("always true" if value else "always false", *span, f" planted_truth({{}}, {{}}, {value})")
        for statement in STATEMENT.finditer(code, *body.span(1)):
            if not KEYWORDS.match(statement[1]) and statement[1].count("(") == statement[1].count(")"):
                yield Site("left out", *statement.span(1), "planted({}) ? (void)0 : (void)({})")
        for one in BY_ONE.finditer(code, *body.span(1)):
            if not re.search(r"\b(static|case|enum)\b|\w+ \w+\[", code[code.rfind(";", 0, one.start()):one.start()]):
                yield Site("off by one", *one.span(), "!planted({})")


def plant(source, numbered_sites):
    """The sites must not overlap."""
    for number, site in sorted(numbered_sites, key=lambda pair: -pair[1].start):
        source = source[:site.start] + site.pattern.format(number, source[site.start:site.end]) + source[site.end:]
    return source
