"""Parses declarations and statements. Running a statement gives None, or the name of where to go:
a label, BREAK, CONTINUE or RETURN."""

import contextlib

from .expressions import TYPE_WORDS, VA_LIST, ExpressionParser
from .library import Function, LongJump, library
from .operators import at, converted, truth
from .timer import Timer
from .values import INT, VOID, Type, Undefined, promoted, require, store

BREAK, CONTINUE, RETURN = "break", "continue", "return"
END = "end of text"
MAX_TURNS = 200_000
JMP_BUF = Type("array", 5, target=INT)


@contextlib.contextmanager
def refusing():
    """Text outside the subset trips over something."""
    try:
        yield
    except (AttributeError, LongJump, LookupError, RecursionError, StopIteration, TypeError,
            ValueError) as error:
        raise Undefined(repr(error)) from error


def run_block(steps, labels, frame, index=0):
    while index < len(steps):
        jump = steps[index](frame)
        if jump is not None and jump not in labels:
            return jump
        index = index + 1 if jump is None else labels[jump]
    return None


class Unit(ExpressionParser):
    """A translation unit, with its static objects. `checked` is what its checks have been given."""

    def __init__(self, text, max_turns=MAX_TURNS):
        self.checked, self.turns_left, self.result = [], max_turns, None
        super().__init__(text, library(self.checked))
        self.timer, self.last_parameter = Timer(self.functions), None
        self.tokens.insert(0, END)
        with refusing():
            while self.peek() != END:
                self.declaration()

    def evaluate(self, text):
        """Runs an expression, such as a call."""
        self.tokens = ExpressionParser(text + ";", None).tokens
        with refusing():
            return self.closed_by(";").value(None)

    def initializer(self, type_, offset):
        """A list of (type, offset, value). Braces may not be left out."""
        if not self.accept("{"):
            return [(type_, offset, converted(self.assignment(), type_).value)]
        if type_.kind == "array":
            parts = ((at_, type_.target) for at_ in range(0, type_.words, type_.target.words))
        else:
            parts = iter(type_.members.values())

        def part():
            start, inner = next(parts)
            return self.initializer(inner, offset + start)
        return [item for items in self.listed(part, "}") for item in items]

    def variable(self, name, type_, is_static):
        parts = self.initializer(type_, 0) if self.accept("=") else []
        key, blank = object(), [0 if is_static or parts else None] * type_.words

        def create(frame):
            frame[key] = memory = blank.copy()
            for inner, offset, value in parts:
                store(inner, (memory, offset), value(frame))
        require(name not in self.scopes[-1], "declared twice")
        statics = {}
        if is_static:
            create(statics)
        self.scopes[-1][name] = at(type_, lambda frame: ((statics or frame)[key], 0))
        return (lambda frame: None) if is_static else create

    def declaration(self):
        is_static = self.accept("static") or len(self.scopes) == 1
        base, steps = self.base_type(), []
        while not self.accept(";"):
            name, type_ = self.declarator(base)
            if self.accept("("):
                return self.function(name, type_)
            steps.append(self.variable(name, type_, is_static))
            self.accept(",")
        return lambda frame: run_block(steps, (), frame)

    def function(self, name, result):
        if self.peek(1) == ")":
            self.accept("void")
        parameters = self.listed(lambda: self.accept("...") or self.declarator(self.base_type()), ")")
        is_variadic = parameters[-1:] == ["..."] and bool(parameters.pop())
        self.last_parameter = parameters[-1][0] if is_variadic else None
        self.scopes.append({key: at(type_, lambda frame, key=key: (frame[key], 0))
                            for key, type_ in parameters})

        def call(*arguments):
            frame = {key: [None] * type_.words for key, type_ in parameters}
            for (key, type_), argument in zip(parameters, arguments):
                store(type_, (frame[key], 0), argument)
            frame["..."] = arguments[len(parameters):]
            self.take_turn()
            require(body(frame) in (None, RETURN), "a jump to nowhere")
            return None if result is VOID else frame[RETURN]
        self.functions[name] = Function(result, [type_ for _, type_ in parameters], call, is_variadic)
        self.result = result
        body = self.statement()
        self.scopes.pop()

    def take_turn(self):
        self.turns_left -= 1
        require(self.turns_left > 0, "runs too long")
        self.timer.take_turn()

    def block(self):
        """The steps up to the closing brace, and the index of each label and case."""
        steps, labels = [], {}
        self.scopes.append({})
        while not self.accept("}"):
            if self.accept("case"):
                labels[self.closed_by(":").value(None)] = len(steps)
            elif self.peek(1) == ":":
                labels[self.tokens.pop()] = len(steps)
                self.expect(":")
            else:
                steps.append(self.statement())
        self.scopes.pop()
        return steps, labels

    def statement(self):
        if self.peek() in TYPE_WORDS or self.peek() == "static":
            return self.declaration()
        if self.accept("{"):
            steps, labels = self.block()
            return lambda frame: run_block(steps, labels, frame)
        if self.accept(";"):
            return lambda frame: None
        if parse := getattr(self, f"after_{self.peek()}", None):
            self.tokens.pop()
            return parse()
        value = self.closed_by(";").value
        return lambda frame: (value(frame), None)[1]

    def condition(self):
        self.expect("(")
        return self.closed_by(")")

    def after_va_list(self):
        self.tokens.pop()
        self.expect(";")
        return lambda frame: None

    def after_va_start(self):
        self.expect("(")
        name, last = self.listed(self.tokens.pop, ")")
        require(last == self.last_parameter, "not the last parameter")
        return lambda frame: frame.update({(VA_LIST, name): iter(frame["..."])})

    def after_jmp_buf(self):
        return self.variable(self.tokens.pop(), JMP_BUF, is_static=False)

    def catcher(self):
        """Only `if (setjmp(BUFFER)) ... else ...`, with the longjmp somewhere below the else."""
        for token in ("(", "setjmp", "("):
            self.expect(token)
        buffer = self.closed_by(")").value
        self.expect(")")
        caught = self.statement()
        self.expect("else")
        tried = self.statement()

        def run(frame):
            try:
                return tried(frame)
            except LongJump as jump:
                if jump.args[0][0] is not buffer(frame)[0]:
                    raise
            return caught(frame)
        return run

    def after_if(self):
        if self.peek(1) == "setjmp":
            return self.catcher()
        test, then = truth(self.condition()), self.statement()
        otherwise = self.statement() if self.accept("else") else lambda frame: None
        return lambda frame: (then if test(frame) else otherwise)(frame)

    def after_switch(self):
        key = self.condition()
        self.expect("{")
        steps, labels = self.block()
        type_ = promoted(key.type)
        require(all(type_.least <= case <= type_.most for case in labels if isinstance(case, int)),
                "a case outside its type")

        def run(frame):
            start = labels.get(key.value(frame), labels.get("default", len(steps)))
            jump = run_block(steps, labels, frame, start)
            return None if jump == BREAK else jump
        return run

    def loop(self, test, body, step=None, tests_first=True):
        def run(frame):
            goes_on = not tests_first or test(frame)
            while goes_on:
                self.take_turn()
                jump = body(frame)
                if jump not in (None, CONTINUE):
                    return None if jump == BREAK else jump
                if step:
                    step(frame)
                goes_on = test(frame)
            return None
        return run

    def after_while(self):
        return self.loop(truth(self.condition()), self.statement())

    def after_do(self):
        body = self.statement()
        self.expect("while")
        test = truth(self.condition())
        self.expect(";")
        return self.loop(test, body, tests_first=False)

    def after_for(self):
        self.expect("(")
        self.scopes.append({})
        start = self.statement()
        test = (lambda frame: True) if self.accept(";") else truth(self.closed_by(";"))
        self.may_wrap = False
        step = None if self.accept(")") else self.closed_by(")").value
        self.may_wrap = True
        rest = self.loop(test, self.statement(), step)
        self.scopes.pop()
        return lambda frame: start(frame) or rest(frame)

    def jump_to(self, target):
        self.expect(";")
        return lambda frame: self.take_turn() or target

    def after_break(self):
        return self.jump_to(BREAK)

    def after_continue(self):
        return self.jump_to(CONTINUE)

    def after_goto(self):
        return self.jump_to(self.tokens.pop())

    def after_return(self):
        if self.peek() == ";":
            return self.jump_to(RETURN)
        value = converted(self.closed_by(";"), self.result).value
        return lambda frame: frame.update({RETURN: value(frame)}) or RETURN
