"""The default system and the papers' systems, as configurations of the same parts."""

from __future__ import annotations

from pathlib import Path

from suchas.errors import SuchasError
from suchas.extractors import records
from suchas.extractors.distributional import DistributionalExtractor
from suchas.extractors.lists import ListExtractor
from suchas.extractors.neighbours import NeighbourExtractor
from suchas.extractors.pages import RecordExtractor
from suchas.extractors.patterns import PatternExtractor
from suchas.extractors.propagation import PropagationExtractor
from suchas.extractors.topics import TopicExtractor
from suchas.query.effort import Effort
from suchas.query.seed_lists.votes import ListJudge
from suchas.ranking.features.definitions import DefinitionFeatures
from suchas.ranking.features.lists import ListFeatures
from suchas.ranking.features.queries import QueryFeatures
from suchas.ranking.features.seeds import SeedFeatures
from suchas.ranking.features.tables import TableFeatures
from suchas.ranking.features.terms import TermFeatures
from suchas.ranking.features.web import WebFeatures
from suchas.ranking.features.wikipedia import WikipediaFeatures
from suchas.ranking.learned import GeneralRanker, shipped, upgraded
from suchas.ranking.rules import ClassRanker, ConfidenceRanker
from suchas.steps import Extractor, FeatureGenerator, Ranker, System
from suchas.trees import Trees

PRESETS = ("bing", "bing-supervised", "b1", "b2", "b3", "b4", "es-all")
TRAINED_PRESETS = ("b4", "es-all")
"""Those whose ranker is fitted to labels for one class."""

_TABLE_ONE = ("wF.", "wT.", "qF.", "tF.", "kF.")
_PAPER_EFFORT = Effort(200, 100_000_000, thorough=True)  # Bing et al. read a search's first 200 hits


def default_system(ranker: GeneralRanker | None = None) -> System:
    """What runs when no preset is named. Pass a changed copy as `system=` to add parts of your own."""
    ranker = ranker or shipped()
    extractors, features = default_parts(ranker.judge)
    if any(name.startswith(_TABLE_ONE) for name in ranker.trees.features):  # trees from a version 1 ranker
        features += _table_one(detailed=False)
    return System(extractors, features, ranker, ranker.feedback)


def default_parts(judge: ListJudge) -> tuple[tuple[Extractor, ...], tuple[FeatureGenerator, ...]]:
    extractors = (
        ListExtractor(judge),
        RecordExtractor(),
        PatternExtractor(sparing=True),
        NeighbourExtractor(),
        TopicExtractor(),
        PropagationExtractor(),
    )
    return extractors, (TermFeatures(), DefinitionFeatures(), ListFeatures(), SeedFeatures())


def _table_one(detailed: bool) -> tuple[FeatureGenerator, ...]:
    return tuple(family(detailed=detailed) for family in (WebFeatures, QueryFeatures, TableFeatures, WikipediaFeatures))


def ensemble_system(preset: str, ranker: Ranker | None = None) -> System:
    """One of Pennacchiotti and Pantel's systems (section 4.1). Without `ranker`, B4 and ES-all rank as B3 does."""
    detailed = preset in TRAINED_PRESETS
    both: tuple[Extractor, ...] = PatternExtractor(detailed=detailed), DistributionalExtractor(detailed=detailed)
    extractors = {"b1": both[:1], "b2": both[1:]}.get(preset, both)
    ranker = ranker or ConfidenceRanker(tuple(f"{extractor.name}.confidence" for extractor in extractors))
    return System(extractors, _table_one(detailed) if preset == "es-all" else (), ranker)


def choose_system(preset: str | None, model: str | Path | None) -> System:
    if preset is not None and (preset := preset.lower()) not in PRESETS:
        raise SuchasError(f'There is no preset "{preset}". The presets are {", ".join(PRESETS)}.')
    if model is not None:
        return _trained_system(preset, model)
    if preset is None:
        return default_system()
    if preset in TRAINED_PRESETS:
        raise SuchasError(
            f"The preset {preset} ranks with a model fitted to labels for your class. "
            f"Make one with `suchas train --preset {preset} --labels FILE`, and pass it as --model."
        )
    if preset in records.PRESETS:
        reader = RecordExtractor(records.PRESETS[preset], effort=_PAPER_EFFORT, weighted=False)
        return System((reader,), (), ConfidenceRanker(("records.confidence",)))
    return ensemble_system(preset)


def _trained_system(preset: str | None, model: str | Path) -> System:
    trees = Trees.load(model)
    made_for = trees.about.get("preset")
    if preset not in (None, made_for):
        raise SuchasError(
            f"{model} was trained for {made_for or 'the default system'}, not {preset}. Leave out the preset."
        )
    if made_for in TRAINED_PRESETS:
        return ensemble_system(made_for, ClassRanker(trees))
    try:
        return default_system(upgraded(trees))
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise SuchasError(f"{model} is not a whole ranker. `suchas train` writes one.") from error
