"""lit's view of the tests: any .c, .asm, .ll or .test file outside Inputs/ has RUN lines."""

import os
import sys

import lit.formats

config.name = "c2xx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".asm", ".ll", ".test"]
config.excludes = ["Inputs", "unit", "fuzz", "campaign"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test", "output")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
run_all_levels = os.path.join(config.test_source_root, "run_all_levels.sh")
if os.path.exists("/dev/pts/ptmx"):  # a bare chroot has no pseudo-terminals
    config.available_features.add("pty")
config.available_features.add(f"llvm-{config.llvm_version}")
if config.sanitize:
    # Sanitized commands are several times slower. A long test says "UNSUPPORTED: sanitizers".
    config.available_features.add("sanitizers")
    config.environment["RUN_SETTINGS"] = "-O0 -O4"
    # Tests that expect bad input to give status 1 must not take a sanitizer's report for that.
    config.environment["ASAN_OPTIONS"] = config.environment["UBSAN_OPTIONS"] = "abort_on_error=1"
if "RUN_SETTINGS" in os.environ:
    config.environment["RUN_SETTINGS"] = os.environ["RUN_SETTINGS"]
config.substitutions += [
    ("%run-all-levels", f'"{run_all_levels}" "%t"'),
    ("%python", sys.executable),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%build", config.build_dir),
]
