import gc
import json
import sys

import pytest
from sample_result import ATLAS, countries, holding, mathematicians

from suchas import Result, SuchasError


def test_the_plain_form_has_the_documented_shape():
    data = countries().to_dict()
    assert (data["schema"], data["about"]) == (1, "African countries")
    assert data["columns"] == ["capital", "code", "independence"]
    second = data["entities"][1]
    assert second["attributes"]["independence"] == [
        {
            "value": "1960-08-07",
            "text": "7 August 1960",
            "rival": False,
            "score": 0.9,
            "evidence": [{"source": ATLAS, "quote": "it is 7 August 1960.", "retrieved": "2024-05-01"}],
        }
    ]
    assert [value["rival"] for value in second["attributes"]["capital"]] == [False, True]
    assert list(data["entities"][0]) == ["name", "aliases", "score", "seed", "found_by", "evidence", "attributes"]
    assert data["report"]["sources_skipped"] == [{"source": "broken.html", "reason": "it is empty"}]
    assert gc.isenabled()


@pytest.mark.parametrize("result", [countries(), mathematicians(), Result(())])
def test_a_result_survives_json(result):
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"schema": 2}, "schema 2"),
        ({"schema": 1, "entities": [{}]}, "not a suchas result"),
        ([], "not a suchas result"),
    ],
)
def test_other_data_is_refused(data, message):
    with pytest.raises(SuchasError, match=message):
        Result.from_dict(data)


def test_data_frames_keep_text_as_text():
    frame = countries().to_pandas()
    assert list(frame.columns[:4]) == ["name", "capital", "code", "independence"]
    assert frame["code"].dropna().tolist() == ["0233", "0225"]
    assert frame[frame.seed & (frame.score > 0.5)]["name"].tolist() == ["Ghana"]
    assert countries().to_polars()["code"].to_list() == ["0233", "0225", None, None]
    assert Result(()).to_pandas().shape == Result(()).to_polars().shape == (0, 6)


def test_a_missing_library_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SuchasError, match=r"pip install .*\[pandas\]"):
        countries().to_pandas()


def test_a_notebook_shows_an_escaped_table():
    assert "<td>Pretoria; Cape Town</td>" in countries()._repr_html_()
    assert "<script" not in holding("<script>")._repr_html_()
