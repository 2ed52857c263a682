"""Precision at rank (Pennacchiotti and Pantel 2009, figure 2), as an SVG file that needs nothing else."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

_LEFT, _TOP, _WIDTH, _HEIGHT, _LEGEND = 60, 16, 520, 320, 170
_MOST_POINTS = 600
# Okabe and Ito's colours, which colour-blind readers can tell apart. The dashes serve print.
_PENS = (
    ("#0072b2", ""),
    ("#e69f00", "7 3"),
    ("#009e73", "2 3"),
    ("#cc79a7", "9 3 2 3"),
    ("#d55e00", ""),
    ("#000000", "7 3"),
    ("#56b4e9", ""),
)


def precision_plot(curves: Mapping[str, Sequence[float]]) -> str:
    """One line for each system, from its precision at ranks 1, 2 and so on."""
    longest = max([2, *map(len, curves.values())])
    size = _LEFT + _WIDTH + _LEGEND, _TOP + _HEIGHT + 50
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '.format(*size)
        + 'role="img" font-family="sans-serif" font-size="13">',
        "<title>Precision at rank</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g transform="translate({_LEFT} {_TOP})">',
        *_axes(longest),
    ]
    for n, (name, curve) in enumerate(curves.items()):
        colour, dashes = _PENS[n % len(_PENS)]
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes or "none"}"'
        ranks = [*range(1, len(curve), len(curve) // _MOST_POINTS + 1), len(curve)] if len(curve) else []
        points = " ".join(f"{_across(rank, longest):.1f},{_HEIGHT * (1 - curve[rank - 1]):.1f}" for rank in ranks)
        parts += [
            f'<polyline points="{points}" {pen}/>',
            f'<path d="M{_WIDTH + 16} {10 + 22 * n}h28" {pen}/>',
            f'<text x="{_WIDTH + 52}" y="{14 + 22 * n}">{escape(name)}</text>',
        ]
    return "\n".join([*parts, "</g>", "</svg>", ""])


def _across(rank: int, longest: int) -> float:
    return _WIDTH * (rank - 1) / (longest - 1)


def _axes(longest: int) -> list[str]:
    parts = []
    for fifth in range(6):
        height = _HEIGHT * (5 - fifth) // 5
        parts.append(f'<path d="M0 {height}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(f'<text x="-8" y="{height + 4}" text-anchor="end">{fifth / 5:.1f}</text>')
    steps = (round_number * 10**power for power in range(12) for round_number in (1, 2, 5))
    step = next(step for step in steps if longest <= 8 * step)
    for rank in sorted({1, *range(step, longest + 1, step)}):
        parts.append(f'<text x="{_across(rank, longest):.1f}" y="{_HEIGHT + 20}" text-anchor="middle">{rank:,}</text>')
    return [
        *parts,
        f'<text x="{_WIDTH // 2}" y="{_HEIGHT + 42}" text-anchor="middle">Rank</text>',
        f'<text transform="translate(-42 {_HEIGHT // 2}) rotate(-90)" text-anchor="middle">Precision</text>',
    ]
