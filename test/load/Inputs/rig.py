"""A simulated board on a pseudo-terminal, with a cable that can damage and lose bytes."""

import contextlib
import os
import select
import subprocess
import threading
import tty

# A busy machine may leave the simulator waiting, which looks like a slow port.
LATENCY = "--latency=400"


@contextlib.contextmanager
def board(*options):
    """Yields the name of its serial port."""
    command = ["c2xx-sim", "--serial=pty", "--watchdog=reset", "--quiet"]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as simulator:
        try:
            yield simulator.stderr.readline().split()[-1]
        finally:
            simulator.terminate()


@contextlib.contextmanager
def cable(port, to_chip=None, to_host=None):
    """Each filter gets all that has been sent its way, and returns the bytes to pass on for the
    last one."""
    chip = os.open(port, os.O_RDWR | os.O_NOCTTY)
    host, end = os.openpty()
    tty.setraw(end)
    ways = {host: (chip, to_chip, bytearray()), chip: (host, to_host, bytearray())}
    done = threading.Event()

    def carry():
        while not done.is_set():
            for source in select.select(list(ways), [], [], 0.05)[0]:
                target, change, history = ways[source]
                passed = b""
                for byte in os.read(source, 1024):
                    history.append(byte)
                    passed += change(history) if change else history[-1:]
                os.write(target, passed)

    thread = threading.Thread(target=carry)
    thread.start()
    try:
        yield os.ttyname(end)
    finally:
        done.set()
        thread.join()
        for descriptor in chip, host, end:
            os.close(descriptor)


def load(port, *arguments, **options):
    """Returns the status, the program's output and the messages."""
    command = ["c2xx-load", f"--port={port}", LATENCY, "--timeout=40", *arguments]
    options.setdefault("input", b"")
    done = subprocess.run(command, capture_output=True, timeout=200, check=False, **options)
    return done.returncode, done.stdout, done.stderr.decode()
