"""check_includes.py ROOT: includes run one way, as lib/CMakeLists.txt declares.

A file of lib/FOLDER may include its own folder's headers, and the public headers of the libraries
that FOLDER depends on, directly or not. The same goes for the outside libraries. A public header
belongs to the folder that defines its functions. One without functions is an agreement between
parts that do not call each other, and anyone may read it.
"""

import re
import sys
from pathlib import Path

OUTSIDE = {"llvm-c/": "llvm", "lpsolve/": "lpsolve", "jansson.h": "Jansson", "glib": "GLib"}
FUNCTION = re.compile(r"^(?!static)\w[\w *]*[ *](\w+)\(", re.MULTILINE)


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


def public_owners(root):
    """The folder of each public header that has one, by the name that it is included under."""
    defined_in = {
        function: source.relative_to(root / "lib").parts[0]
        for source in root.glob("lib/*/**/*.c")
        for function in FUNCTION.findall(source.read_text())
    }
    return {
        f"c2xx/{header.name}": defined_in[function]
        for header in root.glob("include/c2xx/*.h")
        for function in FUNCTION.findall(header.read_text())
        if function in defined_in
    }


def owner(root, owners, source, name):
    """The library that an included name belongs to, or None if it is free to use."""
    target = (source.parent / name).resolve()
    if target.exists() and target.is_relative_to(root / "lib"):
        return f"{target.relative_to(root / 'lib').parts[0]} (private)"
    outside = (library for start, library in OUTSIDE.items() if name.startswith(start))
    return owners.get(name) or next(outside, None)


def faults(root, owners, source, allowed):
    for name in re.findall(r'^#include [<"](.*)[>"]', source.read_text(), re.MULTILINE):
        library = owner(root, owners, source, name)
        if library and library not in allowed:
            yield f"{source.relative_to(root)}: {name} belongs to {library}"


def main():
    root = Path(sys.argv[1]).resolve()
    dependencies, owners = read_dependencies(root), public_owners(root)
    found = []
    for source in sorted(root.glob("lib/*/**/*.[ch]")):
        folder = source.relative_to(root / "lib").parts[0]
        allowed = reachable(dependencies, folder) | {f"{folder} (private)"}
        found += faults(root, owners, source, allowed)
    for header in sorted(root.glob("include/c2xx/*.h")):
        allowed = reachable(dependencies, owners.get(f"c2xx/{header.name}"))
        found += faults(root, owners, header, allowed)
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
