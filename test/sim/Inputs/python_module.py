"""python_module.py IMAGE: the module c2xx on plant.c."""

import json
import sys
import unittest

import c2xx

IMAGE = sys.argv.pop()


class Module(unittest.TestCase):
    def setUp(self):
        self.sim = c2xx.Simulator(IMAGE)
        self.sim.run_to_interrupt(2)

    def test_time_does_not_drift(self):
        start = self.sim.cycles
        for _ in range(3000):
            self.sim.run(seconds=1e-6 / 3)
        self.assertAlmostEqual(self.sim.cycles - start, 40000, delta=8)
        start = self.sim.cycles
        self.sim.run(cycles=9_000_001)
        self.assertIn(self.sim.cycles - start - 9_000_001, range(9))

    def test_events(self):
        self.assertEqual(self.sim.read("$pc"), 4)
        self.sim.run_to_timer(1, "period")
        self.assertAlmostEqual(self.sim.read("T1CNT"), 1000, delta=8)
        for ticks in range(1, 4):
            self.sim.run_to_function("c_int2")
            self.assertEqual(self.sim.read("ticks"), ticks)
        self.assertRaises(c2xx.Timeout, self.sim.run_to_function, "echo", timeout=1e-3)

    def test_values(self):
        self.assertEqual(self.sim.read("loop"), {"gain": -2, "sum": 100000, "scale": 0.5,
                                                 "history": [1, 2, 65535], "low": 3, "high": 4})
        self.sim.write("loop", {"sum": -70000, "scale": 0.25, "history": [7, 8], "high": 9})
        self.assertEqual(list(self.sim.read("loop").values()),
                         [-2, -70000, 0.25, [7, 8, 65535], 3, 9])
        self.assertRaises(c2xx.Error, self.sim.write, "loop.history", [0] * 4)

    def test_from_adc_to_pwm(self):
        for apply in (lambda: self.sim.set_adc(0, 0.8065),
                      lambda: self.sim.stimulus("adc 0 constant 806.5mV")):
            self.sim.set_adc(0, 0)
            self.sim.run(seconds=200e-6)
            apply()
            self.sim.run(seconds=200e-6)
            self.sim.run(seconds=50e-6)
            self.assertAlmostEqual(self.sim.duty("PWM1"), 0.25, delta=0.005)
            self.assertAlmostEqual(self.sim.duty("PWM2"), 0.75, delta=0.005)

    def test_pins_and_encoder(self):
        self.sim.set_pin("IOPC4", False)
        self.assertEqual((self.sim.pin("IOPC4"), self.sim.read("PCDATDIR & 0x30")), (False, 0x20))
        self.sim.turn_encoder(10)
        self.sim.turn_encoder(-3)
        self.assertEqual(self.sim.read("T2CNT"), 7)

    def test_serial(self):
        self.sim.send_serial(b"HAL\xff")
        self.sim.run(seconds=1e-3)
        self.assertEqual(self.sim.receive_serial(), b"IBM\0")
        self.assertEqual(self.sim.receive_serial(), b"")

    def test_can(self):
        for name, value in (("MCR", 0), ("MSGID5H", 0x123 << 2), ("MSGCTRL5", 2), ("MBX5B", 0x0102),
                            ("MSGID0H", 0x45 << 2), ("MDER", 0x21), ("TCR", 0x80)):
            self.sim.write(name, value)
        self.sim.send_can(c2xx.CanFrame(0x45, b"\x07"))
        self.sim.run(seconds=1e-3)
        [frame] = self.sim.receive_can()
        self.assertEqual((frame.identifier, sorted(frame.data)), (0x123, [1, 2]))
        self.assertEqual(self.sim.read("MSGCTRL0"), 1)

    def test_exit(self):
        self.sim.write("request", 5)
        self.sim.run(seconds=1)
        self.assertEqual((self.sim.exit_status, self.sim.output()), (5, "done\n"))
        self.assertRaises(c2xx.Ended, self.sim.run, cycles=1)

    def test_errors(self):
        sim = self.sim
        for reason, call in {
            "no symbol": lambda: sim.read("nothing"),
            "not an object": lambda: sim.write("1", 1),
            "expected a voltage": lambda: sim.stimulus("adc 0 constant 1"),
            "no pin": lambda: sim.set_pin("IOPA0 0\nstop #", True),
            "expected a channel": lambda: sim.set_adc(1 << 32, 0),
            "finite": lambda: sim.set_adc(0, float("nan")),
            "no function": lambda: sim.run_to_function("loop"),
            "no interrupt": lambda: sim.run_to_interrupt(7),
            "no timer event": lambda: sim.run_to_timer(5, "period"),
            "either seconds or cycles": sim.run,
            "cannot": lambda: c2xx.Simulator("missing.out"),
            "--check takes": lambda: c2xx.Simulator(IMAGE, "--check=nothing"),
        }.items():
            self.assertRaisesRegex(c2xx.Error, reason, call)
        with self.assertWarnsRegex(c2xx.SimulatorWarning, "clock of its peripheral is off"):
            sim.write("T3PR", 1)
        sim.write("request", -1)
        self.assertRaisesRegex(c2xx.Error, "illegal data address", sim.run, seconds=1)
        self.assertRaisesRegex(c2xx.Error, "after its fault", sim.run, seconds=1)

    def test_reports(self):
        with c2xx.Simulator(IMAGE, f"--stats={IMAGE}.json") as sim:
            sim.run(cycles=5000)
            cycles = sim.cycles
        with open(f"{IMAGE}.json", encoding="utf-8") as stats:
            self.assertEqual(json.load(stats)["cycles"], cycles)
        self.assertRaisesRegex(c2xx.Error, "closed", sim.read, "loop")


unittest.main()
