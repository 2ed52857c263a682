"""A typed address that leads to a file."""

# ruff: noqa: F811
import io

import pytest
import xlsxwriter
from local_sites import dns, page, quick, reply, searxng, serve  # noqa: F401

import suchas

CAPITALS = {"Ghana": "Accra", "Togo": "Lomé", "Benin": "Porto-Novo", "Mali": "Bamako"}
CSV = "country,capital\n" + "".join(f"{name},{capital}\n" for name, capital in CAPITALS.items())
SEEDS = [{"name": name, "capital": CAPITALS[name]} for name in ("Ghana", "Togo")]


def workbook():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Compiled in May", "From two atlases"])
        sheet = book.add_worksheet("Countries")
        for n, row in enumerate([("country", "capital"), *CAPITALS.items()]):
            sheet.write_row(n, 0, row)
    return data.getvalue()


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/export", reply(CSV, content_type="text/csv")),
        ("/raw/list.csv", reply(CSV, content_type="text/plain; charset=utf-8")),
        ("/list.xlsx", reply(workbook(), content_type="application/octet-stream")),
    ],
    ids=["csv", "csv as text", "xlsx"],
)
def test_a_table_in_a_file_is_read_from_its_address(serve, path, answer):
    site = serve({"/go": reply(status=302, location=path), path: answer})
    result = suchas.expand(SEEDS, sources=site.url + "/go", web=quick())
    assert {entity.name: entity.cell("capital")[0].value for entity in result} == CAPITALS
    assert result.entities[-1].evidence[0].source.startswith(site.url + path)


def test_a_file_that_is_cut_short_is_refused(serve):
    site = serve({"/": reply(CSV[:-4], content_type="text/csv", content_length=str(len(CSV) + 1))})
    with pytest.raises(suchas.SuchasError, match="the file was cut short"):
        suchas.expand(SEEDS, sources=site.url, web=quick())


def test_a_search_hit_is_not_converted(serve):
    site = serve({"/": reply(CSV, content_type="text/csv")})
    with pytest.raises(suchas.SuchasError, match="not a web page"):
        suchas.expand(SEEDS, web=quick(searxng_url=serve(searxng(site.url)).url))
