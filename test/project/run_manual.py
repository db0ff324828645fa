"""run_manual.py SCRATCH FOLDER...: runs the examples of each page there, in a new folder.

A fenced block after the line <!-- file: NAME --> is saved under that name. In a `console` block,
a line that starts with "$ " is a command (a final backslash continues it), and must succeed. The
lines after it, if there are any, are what it must print. Blanks do not count there, and "..."
stands for any text. To show a failure, end the command with "|| echo $?" or "; echo $?".
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(expected, actual):
    pattern = ".*".join(re.escape("".join(part.split())) for part in expected.split("..."))
    return re.fullmatch(pattern, "".join(actual.split()))


def failure(folder, command, expected):
    done = subprocess.run(["bash", "-c", command], cwd=folder, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", timeout=300, check=False)
    if done.returncode:
        return f"ended with status {done.returncode}:\n{done.stdout}"
    if expected.strip() and not matches(expected, done.stdout):
        return f"printed:\n{done.stdout}but the page says:\n{expected}"
    return None


def check_page(folder, page):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, language, text in BLOCK.findall(page.read_text()):
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        elif language == "console":
            for command, expected in COMMAND.findall(text):
                if reason := failure(folder, command, expected):
                    yield f"{page}: $ {command}\n{reason}"


def main():
    scratch, *folders = map(Path, sys.argv[1:])
    pages = [page for folder in folders for page in sorted(folder.glob("*.md"))]
    failures = [text for page in pages for text in check_page(scratch / page.stem, page)]
    print(*failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
