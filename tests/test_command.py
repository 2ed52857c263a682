import csv
import io
import json
import os
import signal
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from suchas.cli import COMMANDS, main, progress

SUCHAS = [sys.executable, "-m", "suchas"]
ROWS = [
    ("Ghana", "Accra", "0233"),
    ("Kenya", "Nairobi", "0254"),
    ("Togo", "Lomé", "0228"),
    ("Mali", "Bamako", "0223"),
    ("Niger", "Niamey", "0227"),
    ("Senegal", "Dakar", "0221"),
]
NAMES = {name for name, _, _ in ROWS}


def write_page(path, rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    path.write_text(f"<meta charset=utf-8><table><tr><th>Country<th>Capital<th>Code</tr>{body}</table>", "utf-8")


@pytest.fixture(autouse=True)
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_page(tmp_path / "page.html", ROWS)
    return tmp_path / "page.html"


def expand(*arguments, input=None):
    return CliRunner().invoke(main, ["expand", *arguments, "--from", "page.html"], input, catch_exceptions=False)


def test_help_imports_no_command_and_nothing_heavy():
    script = "import sys; from suchas.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert set(COMMANDS) <= set(printed)
    assert not [name for name in printed if name in ("numpy", "rich", "requests") or name.startswith("suchas.cli.")]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_describes_each_option(name):
    assert CliRunner().invoke(main, [name, "--help"]).exit_code == 0
    command = main.get_command(click.Context(main), name)
    options = [each for each in command.params if isinstance(each, click.Option)]
    assert not [each.name for each in options if not each.help and not isinstance(each.type, click.Choice)]


def test_a_mistyped_command_gets_a_hint():
    run = CliRunner().invoke(main, ["expnad"])
    assert run.exit_code == 2
    assert 'Did you mean "expand"?' in run.stderr


def test_the_table_goes_to_standard_output_and_notes_to_standard_error():
    run = expand("Ghana", "Kenya", "Senegall x")
    assert run.exit_code == 0
    assert all(name in run.stdout for name in [*NAMES, "Bamako"])
    assert "Found" not in run.stdout
    assert run.stderr.count('"Senegall x"') == 1


def test_seed_rows_come_back_in_the_users_order():
    run = expand("--seeds", "-", "--format", "csv", input="Land;dial;seat\nGhana;0233;ACCRA\nKenya;0254;Nairobi\n")
    header, *rows = [row[:3] for row in csv.reader(io.StringIO(run.stdout))]
    assert header == ["name", "dial", "seat"]
    assert ["Ghana", "0233", "ACCRA"] in rows
    assert ["Togo", "0228", "Lomé"] in rows


def test_a_column_that_no_source_fills_is_named():
    run = expand("--seeds", "-", input="name,capital,founded\nGhana,Accra,20885\nKenya,Nairobi,23357\n")
    assert 'No values were found for "founded".' in run.stderr


def test_an_earlier_export_hides_what_is_known():
    assert expand("Ghana", "Kenya", "--top", "4", "-o", "known.xlsx").stdout == ""
    first = set(expand("Ghana", "Kenya", "--top", "4", "--format", "list").stdout.split())
    rest = json.loads(expand("Ghana", "Kenya", "--exclude", "known.xlsx", "--format", "json").stdout)
    assert len(first) == 4
    assert {each["name"] for each in rest["entities"] if not each["seed"]} == NAMES - first


def test_explain_replaces_the_table_but_not_a_format():
    alone = expand("Ghana", "Kenya", "--explain", "Togo")
    assert "Togo" in alone.stdout
    assert "Senegal" not in alone.stdout
    both = expand("Ghana", "Kenya", "--explain", "Togo", "--format", "list")
    assert set(both.stdout.split()) == NAMES
    assert alone.stdout in both.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "at least two examples"),
        (["Ghana", "page.html"], 2, "not a name"),
        (["Ghana", "Kenya", "--top", "0"], 2, "--top"),
        (["Ghana", "Kenya", "--format", "doc"], 2, "'doc' is not one of"),
        (["Ghana", "Kenya", "-o", "out.doc"], 2, "names no format"),
        (["Ghana", "Kenya", "--property", "P36"], 2, "ATTRIBUTE=PROPERTY"),
        (["Ghana", "Kenya", "-o", "out.qs"], 2, "suchas category"),
        (["--seeds", "-", "--exclude", "-"], 2, "read once"),
        (["Ghana"], 1, "one example"),
        (["--seeds", "absent\x1b[2J.csv"], 1, "no such file"),
        (["Ghana", "Kenya", "-o", "absent/out.csv"], 1, "no folder"),
        (["Ghana", "Kenya", "-o", "page.html"], 1, "one of the inputs"),
    ],
)
def test_a_mistake_gets_a_message(arguments, status, message):
    run = expand(*arguments)
    assert (run.exit_code, run.stdout) == (status, "")
    assert message in run.stderr.splitlines()[-1]
    assert run.stderr.splitlines()[-1].isprintable()


def test_a_missing_extra_is_reported_before_anything_is_read(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    assert "[parquet]" in expand("--seeds", "absent.csv", "-o", "out.parquet").stderr


def test_a_closed_pipe_is_no_failure():
    reading, writing = os.pipe()
    os.close(reading)
    arguments = [*SUCHAS, "expand", "Ghana", "Kenya", "--from", "page.html"]
    run = subprocess.run(arguments, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert run.returncode == 0
    assert "Error" not in run.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
def test_ctrl_c_leaves_no_traceback():
    os.mkfifo("seeds")
    arguments = [*SUCHAS, "expand", "--seeds", "seeds", "--from", "page.html"]
    with (
        subprocess.Popen(
            arguments,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        ) as process,
        open("seeds", "w"),  # returns once the command is reading
    ):
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == "Interrupted."
    assert process.returncode == 130


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress.show_progress() as report:
        report("Reading [bold]\x07", 1, 4)
    drawn = capsys.readouterr().err
    assert "Reading [bold]\ufffd" in drawn
    assert "25%" in drawn


def test_a_log_gets_a_line_only_when_a_run_is_long(capsys, monkeypatch):
    with progress.show_progress() as report:
        report("Reading", 1, 4)
        assert capsys.readouterr().err == ""
        monkeypatch.setattr(progress, "LOG_SECONDS", 0)
        report("Reading", 2, 4)
    assert capsys.readouterr().err.startswith("Reading: 50%, about ")


def test_names_are_read_as_typed_under_an_ascii_locale(tmp_path):
    write_page(tmp_path / "page.html", [("Гана", "Аккра", "1"), ("Кения", "Найроби", "2"), ("Того", "Ломе", "3")])
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*SUCHAS, "expand", "Гана", "Кения", "--from", str(tmp_path / "page.html"), "--format", "json"]
    done = subprocess.run(command, env=ascii_locale, capture_output=True, check=True)
    assert [entity["name"] for entity in json.loads(done.stdout)["entities"]] == ["Гана", "Кения", "Того"]


def test_page_nested_past_the_limit_is_skipped_in_a_folder(tmp_path):
    write_page(tmp_path / "good.html", ROWS)
    (tmp_path / "deep.html").write_text("<div>" * 11_000 + "Ghana")
    done = CliRunner().invoke(main, ["expand", "Ghana", "Kenya", "--from", str(tmp_path), "--format", "json"])
    result = json.loads(done.stdout)
    assert {entity["name"] for entity in result["entities"]} >= NAMES
    (skipped,) = result["report"]["sources_skipped"]
    assert "nests" in skipped["reason"]
