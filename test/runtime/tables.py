"""The manual's tables of figures. A row is a name in backquotes and three or four numbers."""

import re

ROW = re.compile(r"^\| `([^`]+)`(?: \| [\d,.]+){3,4} \|$", re.MULTILINE)


def publish(heading, rows, page):
    """Renews those rows of the page, or without one prints the table."""
    if not page:
        print(heading, "|---|" + "--:|" * (heading.count("|") - 2), *rows, sep="\n")
        return
    by_name = {row.split("`")[1]: row for row in rows}
    page.write_text(ROW.sub(lambda old: by_name.get(old[1], old[0]), page.read_text()))
