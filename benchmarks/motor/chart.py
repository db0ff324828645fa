"""Curves over time, one above the other, as an SVG picture."""

from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT, MARGIN = 900, 220, 50
COLOURS = ("#1f6fb2", "#c2571a")

Curves = Mapping[str, Sequence[float]]


def panel(top: int, seconds: Sequence[float], curves: Curves) -> list[str]:
    low = min(min(curve) for curve in curves.values())
    high = max(max(curve) for curve in curves.values())
    bottom = top + HEIGHT
    parts = [
        f'<path d="M{MARGIN} {top} v{HEIGHT} h{WIDTH}" fill="none" stroke="gray"/>',
        f'<text x="{MARGIN - 4}" y="{top + 10}" text-anchor="end">{high:.4g}</text>',
        f'<text x="{MARGIN - 4}" y="{bottom}" text-anchor="end">{low:.3g}</text>',
    ]
    for tenth in range(11):
        x, time = MARGIN + WIDTH * tenth / 10, seconds[-1] * tenth / 10
        parts.append(f'<text x="{x}" y="{bottom + 14}" text-anchor="middle">{time:.1f} s</text>')
    for index, (name, curve) in enumerate(curves.items()):
        colour = COLOURS[index % len(COLOURS)]
        points = " ".join(
            f"{MARGIN + WIDTH * time / seconds[-1]:.1f},"
            f"{bottom - HEIGHT * (value - low) / (high - low or 1):.1f}"
            for time, value in zip(seconds, curve)
        )
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}"/>')
        x = MARGIN + 160 * index
        parts.append(f'<text x="{x}" y="{top - 6}" fill="{colour}">{escape(name)}</text>')
    return parts


def chart(seconds: Sequence[float], panels: Sequence[Curves]) -> str:
    size = f'width="{WIDTH + 2 * MARGIN}" height="{len(panels) * (HEIGHT + MARGIN) + MARGIN}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-size="12">']
    parts.append(f'<rect {size} fill="white"/>')
    for index, curves in enumerate(panels):
        parts += panel(MARGIN + index * (HEIGHT + MARGIN), seconds, curves)
    return "\n".join([*parts, "</svg>\n"])
