"""The options by which `suchas train` and `suchas evaluate` take a query and its labels."""

from __future__ import annotations

import functools
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click

from suchas import userfiles
from suchas.cli.output import note
from suchas.cli.query_options import Command, check_standard_input, query_options, with_options
from suchas.cli.web_options import web_options
from suchas.model import Progress, Seed

if TYPE_CHECKING:
    from suchas.query.search import Query
    from suchas.query.sources import Sources
    from suchas.review import Review
    from suchas.sources.web.settings import WebSettings


@dataclass(frozen=True)
class Question:
    """A query and its labels, as the command line gives them."""

    names: tuple[str, ...]
    seed_files: tuple[str, ...]
    sources: tuple[str, ...]
    about: str | None
    negatives: tuple[str, ...]
    top: int | None
    label_files: tuple[str, ...]
    review: str | None
    preset: str | None
    model: str | None
    web: WebSettings

    @property
    def inputs(self) -> list[str]:
        return [*self.seed_files, *self.label_files, *self.sources, *filter(None, [self.review, self.model])]

    @property
    def has_labels(self) -> bool:
        return bool(self.label_files or self.review)

    @functools.cached_property
    def reviewed(self) -> Review:
        from suchas.review import Review, read_review

        return read_review(self.review) if self.review else Review()

    @functools.cached_property
    def seeds(self) -> list[Seed]:
        """The examples given, and the review's own. Its accepted rows are not among them: here they are labels."""
        given = [seed for path in self.seed_files for seed in userfiles.read_seeds(path, note)]
        kept = [seed for seed in self.reviewed.query.seeds if seed.name not in self.reviewed.negatives]
        return userfiles.as_seeds([*given, *self.names, *kept])

    def labels(self) -> dict[str, bool]:
        """Whether each labelled name is a member. A later file overrules an earlier one."""
        files = [userfiles.read_labels(path, note) for path in self.label_files]
        return {name: member for labels in (self.reviewed.labels(), *files) for name, member in labels.items()}

    def open(self, progress: Progress, *answers: str) -> tuple[Query, Sources]:
        """The query and its sources. Files of seeds, labels and `answers` are left out of a source folder."""
        from suchas import api
        from suchas.query.sources import open_sources

        if not self.seeds:
            raise click.UsageError("Name at least two examples, or give them with --seeds.")
        query = api.make_query(self.seeds, self.about or self.reviewed.about, self.negatives, self.top)
        if self.sources:
            own_files = [*self.seed_files, *self.label_files, *answers]
            return query, open_sources(self.sources, web=self.web, progress=progress, without=own_files)
        sources = self.reviewed.default_sources() if self.review else None
        return query, api.sources_for(query, sources, self.web, progress)


_OPTIONS = (
    query_options,
    click.option("--top", type=click.IntRange(min=1), metavar="N", help="Search as deep as for the N best."),
    click.option(
        "--labels", "label_files", multiple=True, metavar="FILE", help='Names with yes or no in a column "label".'
    ),
    click.option("--review", metavar="FILE", help='The query and the labels that "suchas serve" saved.'),
)


def question_options(function: Command) -> Command:
    """Add a query's options to a command that has --preset and --model. It receives them all as `question`."""

    @functools.wraps(function)
    def with_question(**options: Any) -> Any:
        question = Question(**{each.name: options.pop(each.name) for each in fields(Question)})
        check_standard_input(*question.seed_files, *question.label_files)
        return function(question=question, **options)

    return with_options(web_options(with_question), _OPTIONS)
