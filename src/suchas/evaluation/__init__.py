"""Measure a result against a gold list, and compare systems and feature families on labels."""

from suchas.evaluation.comparison import Comparison, Trial, cross_validate
from suchas.evaluation.gold import AtRank, GoldScores, score_against
from suchas.evaluation.plot import precision_plot

__all__ = ["AtRank", "Comparison", "GoldScores", "Trial", "cross_validate", "precision_plot", "score_against"]
