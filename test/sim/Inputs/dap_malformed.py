"""dap_malformed.py IMAGE: each message, however wrong, gets an answer from the debug adapter."""

import itertools
import json
import random
import re
import subprocess
import sys

COMMANDS = """threads stackTrace scopes variables setVariable evaluate readMemory writeMemory
disassemble setBreakpoints setFunctionBreakpoints setInstructionBreakpoints dataBreakpointInfo
setDataBreakpoints pause initialize launch stepOut nonsense""".split()
KEYS = """threadId frameId variablesReference name value expression memoryReference offset count
data start startFrame levels instructionCount instructionOffset breakpoints source""".split()
VALUES = [None, True, -1, 0, 1, 2, 5, 1 << 20, 1 << 40, 0.5, "", "main", "0x300", "program:0xffff",
          "*0", "((", [], {"path": "debuggee.c"},
          [1, None, {"line": -5}, {"line": 3, "hitCondition": "x"}, {"name": "?"}, {"dataId": "$"}]]


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def request(number, command, arguments):
    message = {"seq": number, "type": "request", "command": command, "arguments": arguments}
    return framed(json.dumps(message).encode())


def answers(data):
    done = subprocess.run(["c2xx-sim", "--dap"], input=data, capture_output=True, check=True)
    messages = map(json.loads, re.split(rb"Content-Length: \d+\r\n\r\n", done.stdout)[1:])
    return [message for message in messages if message["type"] == "response"]


for garbage in [framed(b"{"), framed(b"[]"), framed(b""), framed(b"\xff\0"), framed(b"[" * 100000),
                framed(b'{"type": "request"}'), b"hello\r\n\r\n", b"Content-Length: -1\r\n\r\n{}",
                b"Content-Length: 99999999999999999999\r\n\r\n", b"x" * 10000,
                request(1, "threads", {}), request(1, "launch", 3),
                request(1, "launch", {"program": "none"}),
                request(1, "launch", {"program": sys.argv[1], "args": ["--help"]})]:
    *refusals, last = answers(garbage + request(2, "initialize", {}))
    assert refusals and not any(it["success"] or not it["message"] for it in refusals), garbage[:40]
    assert last["success"] and last["request_seq"] == 2, garbage[:40]
assert not answers(b"Content-Length: 100\r\n\r\n{")

random.seed(1)
numbers = itertools.count(1)
script = [request(next(numbers), "launch", {"program": sys.argv[1], "stopOnEntry": True}),
          request(next(numbers), "configurationDone", {})]
for _ in range(1500):
    script.append(request(next(numbers), "scopes", {"frameId": 1 << 20}))
    arguments = {key: random.choice(VALUES) for key in KEYS}
    script.append(request(next(numbers), random.choice(COMMANDS), arguments))
assert [it["request_seq"] for it in answers(b"".join(script))] == list(range(1, len(script) + 1))
