"""A result as plain values, and back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from suchas.collector import collector_paused
from suchas.errors import SuchasError
from suchas.model import Entity, Evidence, Report, ResultTable, Sheet, Skipped, Value, WikiMatch
from suchas.userfiles.layout import SCHEMA, check_schema


def dump(result: ResultTable) -> dict[str, Any]:
    with collector_paused():
        entities = [dump_entity(entity) for entity in result.entities]
    return {
        "schema": SCHEMA,
        "about": result.about,
        "columns": list(result.columns),
        **({"sheet": {**asdict(result.sheet), "header": list(result.sheet.header)}} if result.sheet else {}),
        "entities": entities,
        "report": {
            "seeds_not_found": list(result.report.seeds_not_found),
            "sources_used": result.report.sources_used,
            "sources_skipped": [asdict(skipped) for skipped in result.report.sources_skipped],
            "notes": list(result.report.notes),
        },
    }


def dump_entity(entity: Entity) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": entity.name,
        "aliases": list(entity.aliases),
        "score": float(entity.score),
        "seed": bool(entity.seed),
        "found_by": list(entity.found_by),
        "evidence": _dump_evidence(entity.evidence),
        "attributes": {column: _dump_values(values) for column, values in entity.attributes.items()},
    }
    if entity.link:
        data["link"] = entity.link
    if wiki := entity.wiki:
        data["wiki"] = {
            "status": wiki.status,
            "article": wiki.article,
            "item": wiki.item,
            "wikidata_checked": wiki.wikidata_checked,
        }
        if wiki.language:
            data["wiki"]["language"] = wiki.language
        if (claims := wiki.claims) != {}:
            data["wiki"]["claims"] = None if claims is None else {name: list(values) for name, values in claims.items()}
    return data


def _dump_values(values: Iterable[Value]) -> list[dict[str, Any]]:
    return [
        {
            "value": value.value,
            "text": value.text,
            "rival": bool(value.rival),
            "score": float(value.score),
            "evidence": _dump_evidence(value.evidence),
        }
        for value in values
    ]


def _dump_evidence(evidence: Iterable[Evidence]) -> list[dict[str, str]]:
    return [
        {"source": item.source, "quote": item.quote, "retrieved": item.retrieved}
        if item.retrieved
        else {"source": item.source, "quote": item.quote}
        for item in evidence
    ]


def load(data: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of the `Result` that `data` describes."""
    try:
        check_schema(data["schema"], "This result")
        entities = tuple(map(_load_entity, data["entities"]))
        every_column = dict.fromkeys(column for entity in entities for column in entity.attributes)
        return {
            "entities": entities,
            "columns": tuple(data.get("columns", every_column)),
            "report": _load_report(data.get("report", {})),
            "about": data.get("about", ""),
            "sheet": Sheet(**{**sheet, "header": tuple(sheet["header"])}) if (sheet := data.get("sheet")) else None,
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SuchasError(
            f"This is not a suchas result ({error!r}). Pass what to_dict() or --format json gave."
        ) from error


def _load_entity(data: Mapping[str, Any]) -> Entity:
    return Entity(
        name=data["name"],
        score=float(data["score"]),
        aliases=tuple(data.get("aliases", ())),
        seed=data.get("seed", False),
        found_by=tuple(data.get("found_by", ())),
        evidence=_load_evidence(data),
        attributes={column: tuple(map(_load_value, values)) for column, values in data.get("attributes", {}).items()},
        link=data.get("link", ""),
        wiki=WikiMatch(**data["wiki"]) if data.get("wiki") else None,
    )


def _load_value(data: Mapping[str, Any]) -> Value:
    return Value(data["text"], data["value"], data.get("score", 1.0), data.get("rival", False), _load_evidence(data))


def _load_evidence(owner: Mapping[str, Any]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(item["source"], item["quote"], item.get("retrieved", "")) for item in owner.get("evidence", ())
    )


def _load_report(data: Mapping[str, Any]) -> Report:
    return Report(
        seeds_not_found=tuple(data.get("seeds_not_found", ())),
        sources_used=data.get("sources_used", 0),
        sources_skipped=tuple(Skipped(item["source"], item["reason"]) for item in data.get("sources_skipped", ())),
        notes=tuple(data.get("notes", ())),
    )
