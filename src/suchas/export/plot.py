"""Score against rank, as inline SVG. Positions are percentages, so that the labels keep their size at any width."""

from __future__ import annotations

from collections.abc import Sequence

from suchas.model import ACCEPTED

MOST_POINTS = 800
MOST_DOTS = 80


def score_plot(scores: Sequence[float]) -> str:
    last = len(scores) - 1
    places = sorted({round(step * last / MOST_POINTS) for step in range(MOST_POINTS + 1)})
    points = [(100 * place / max(last, 1), 100 * (1 - scores[place])) for place in places]
    parts = [_level(0.0, ""), _level(1.0, ""), _level(ACCEPTED, "cut")]
    parts.append(f'<text class="cut" x="0" y="{1 - ACCEPTED:.0%}" dx="4" dy="15">cut-off</text>')
    for place in sorted({0, last // 2, last}):
        anchor = "start" if place == 0 else "end" if place == last else "middle"
        position = f'x="{place / max(last, 1):.2%}" y="100%" dy="19" text-anchor="{anchor}"'
        parts.append(f"<text {position}>{'rank ' * (place == 0)}{place + 1:,}</text>")
    line = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
    parts.append(f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline points="{line}"/></svg>')
    if len(scores) <= MOST_DOTS:
        parts += [f'<circle cx="{x:.2f}%" cy="{y:.2f}%" r="3"/>' for x, y in points]
    return f'<svg role="img" aria-label="Score against rank">{"".join(parts)}</svg>'


def _level(score: float, kind: str) -> str:
    height = f"{1 - score:.0%}"
    return (
        f'<line class="{kind}" x1="0" x2="100%" y1="{height}" y2="{height}"/>'
        f'<text x="-10" y="{height}" dy="4" text-anchor="end">{score:g}</text>'
    )
