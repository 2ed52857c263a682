"""Tell a list from prose that has a sentence or a paragraph on each line."""

from __future__ import annotations

from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Mention, Region
from suchas.text.sentences import reads_as_sentence

_SAMPLE = 40
_MOST = 0.6  # of the lines
_ITEM_TAGS = frozenset({"li", "dt", "dd", "td", "th", "option"})


def is_prose(outline: Outline, region: Region) -> bool:
    """Whether the lines are sentences in which nothing sets the names off: no tag, no delimiter and no template."""
    if region.columns or all(_is_set_off(outline, mention) for mention in region.seeds.values()):
        return False
    sample = region.items[:: len(region.items) // _SAMPLE + 1]
    lines = [outline.text[item.head_start : item.head_end] for item in sample]
    is_marked_up = all(outline.page.tags[outline.owners[seed.line]] in _ITEM_TAGS for seed in region.seeds.values())
    has_values = all(seed.value_lines for seed in region.seeds.values())
    # Without values to mark the lines as records, running text is prose even where it has no full stops.
    running = sum(reads_as_sentence(line if has_values else f"{line}.") for line in lines)
    return (
        running >= _MOST * len(lines)
        and not is_marked_up
        and not (has_values and _share_wording(outline, region, lines))
    )


def _is_set_off(outline: Outline, mention: Mention) -> bool:
    """Whether a name has an element of its own, or opens its line and is followed by a mark, as in "Mali: ..."."""
    start, end = outline.line_starts[mention.line], outline.line_ends[mention.line]
    if mention.end == end or (outline.edges[mention.start] and outline.edges[mention.end]):
        return True
    following = outline.text[mention.end : mention.end + 2].strip()[:1]
    opens = not any(map(str.isalpha, outline.text[start : mention.start]))
    return opens and not following.isalpha() and following not in ("'’" if mention.value_lines else "'’,")


def _share_wording(outline: Outline, region: Region, lines: list[str]) -> bool:
    """Whether the lines fill in one template: most have all the words that the seeds' lines share, two at least."""
    shared = set.intersection(*(set(outline.line_text(seed.line).split()) for seed in region.seeds.values()))
    return len(shared) > 1 and sum(shared.issubset(line.split()) for line in lines) >= _MOST * len(lines)
