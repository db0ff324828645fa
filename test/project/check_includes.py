"""check_includes.py ROOT: includes run one way, as lib/CMakeLists.txt declares.

A file of lib/FOLDER may include its own folder's headers, and the public headers of the libraries
that FOLDER depends on, directly or not. The same goes for the outside libraries.
"""

import re
import sys
from pathlib import Path

# A public header belongs to the folder of its own name, unless it is listed here.
OWNERS = {
    "arena.h": "support",
    "command.h": "support",
    "diag.h": "support",
    "files.h": "support",
    "ast.h": "front",
    "estimate.h": "opt",
    "place.h": "link",
    "isa.def": "isa",
}
# Agreements between parts that do not call each other. They hold no code, so anyone may read them.
CONTRACTS = {"ir.h", "boot_tables.h", "semihost.h"}
OUTSIDE = {"llvm-c/": "llvm", "lpsolve/": "lpsolve", "jansson.h": "Jansson", "glib": "GLib"}


def read_dependencies(root):
    text = (root / "lib" / "CMakeLists.txt").read_text()
    calls = re.findall(r"^c2xx_library\((\w+)([^)]*)\)", text, re.MULTILINE)
    return {name: re.sub(r"c2xx_|PkgConfig::", "", rest).split() for name, rest in calls}


def reachable(dependencies, folder, path=()):
    if folder in path:
        sys.exit(f"lib/CMakeLists.txt: a cycle: {' -> '.join(path + (folder,))}")
    found = {folder}
    for other in dependencies.get(folder, []):
        found |= reachable(dependencies, other, path + (folder,))
    return found


def public_owner(name):
    return None if name in CONTRACTS else OWNERS.get(name, Path(name).stem)


def owner(root, source, name):
    """The library that an included name belongs to, or None if it is free to use."""
    if name.startswith("c2xx/"):
        return public_owner(name.removeprefix("c2xx/"))
    target = (source.parent / name).resolve()
    if target.exists() and target.is_relative_to(root / "lib"):
        return f"{target.relative_to(root / 'lib').parts[0]} (private)"
    return next((library for start, library in OUTSIDE.items() if name.startswith(start)), None)


def faults(root, source, allowed):
    for name in re.findall(r'^#include [<"](.*)[>"]', source.read_text(), re.MULTILINE):
        library = owner(root, source, name)
        if library and library not in allowed:
            yield f"{source.relative_to(root)}: {name} belongs to {library}"


def main():
    root = Path(sys.argv[1]).resolve()
    dependencies = read_dependencies(root)
    found = []
    for source in sorted(root.glob("lib/*/**/*.[ch]")):
        folder = source.relative_to(root / "lib").parts[0]
        found += faults(root, source, reachable(dependencies, folder) | {f"{folder} (private)"})
    for header in sorted(root.glob("include/c2xx/*.h")):
        folder = public_owner(header.name)
        found += faults(root, header, reachable(dependencies, folder) if folder else set())
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
