import gzip
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backscope.model.data import lines, table, unpacking
from backscope.model.data.builtin import mnist
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data, table_columns
from backscope.model.errors import BackscopeError

HEADER = "length,mass,place,species"
ROWS = [
    f"{n * 0.37 + 1:.2f},{1000 + n * 7 % 40 * 25},{('Åre', 'Köln', 'Nice')[n % 4 % 3]},{('émeu', 'kiwi', 'owl')[n % 3]}"
    for n in range(60)
]


def text(*rows):
    return "\n".join(rows) + "\n"


CLEAN = text(HEADER, *ROWS)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(tmp_path):
    def call(content, target=None, like=None, task=None, report=lambda share: None):
        path = tmp_path / "birds.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_data(DataSource(str(path), target, task), report, like)

    return call


def samples(data):
    pairs = [zip(part.inputs.tolist(), part.targets.tolist(), strict=True) for part in (data.train, data.test)]
    return [*pairs[0], *pairs[1]]


def test_a_clean_table(load, tmp_path, monkeypatch):
    data = load(CLEAN)
    assert data.signature.input_names == ("length", "mass", "place = Köln", "place = Nice", "place = Åre")
    assert data.signature.output_names == ("kiwi", "owl", "émeu")
    assert ([1.37, 1175, 1, 0, 0], 0) in samples(data)
    assert np.bincount(data.test.targets).tolist() == [4, 4, 4]
    assert "The target is 'species' by default; you can choose another." in data.notes
    monkeypatch.chdir(tmp_path)
    assert load_data(DataSource("birds.csv")).source == DataSource(str(tmp_path.resolve() / "birds.csv"), "species")
    assert table_columns("birds.csv") == (("length", "mass", "place", "species"), "species")
    assert table_columns("mnist") is None


SPELLINGS = {
    "decimal commas": GERMAN,
    "thousands points": re.sub(r";1(\d\d\d);", r";1.\1;", GERMAN),
    "thousands commas": re.sub(r",1(\d\d\d),", r',"1,\1",', CLEAN),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "space after commas": CLEAN.replace(",", ", "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "windows": GERMAN.encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Birds, as weighed\n\n" + CLEAN,
    "padded title": "sep=;\nBirds;;;\nRows;60;;\n;;;\n" + GERMAN + ";;;\n",
    "units": text(HEADER, "cm,g,-,-", *ROWS),
    "some units": text(HEADER, "[inches],,,", *ROWS),
    "blank rows": CLEAN.replace("owl\n", "owl\n\n"),
    "footer": CLEAN + "\nSource: a field trip\n",
    "total": CLEAN + "Total,3,,\n",
    "full total": CLEAN + "Total,3,x,y\n",
    "quotes after spaces": CLEAN.replace(",Nice", ', "Nice"'),
    "repeated header": text(HEADER, *ROWS[:9], HEADER, *ROWS[9:]),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "letter case": CLEAN.replace("Nice", " NICE", 1).replace("owl", "Owl.", 1),
    "pandas index": text("," + HEADER, *(f"{n},{row}" for n, row in enumerate(ROWS))),
    "R's row names": text(HEADER, *(f'"{n}",{row}' for n, row in enumerate(ROWS, 1))),
    "id and name": text("BirdId,name," + HEADER, *(f"{n * 3},bird {n},{row}" for n, row in enumerate(ROWS))),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("block", [100_000, 20])
def test_every_spelling_gives_the_same_data(load, monkeypatch, spelling, block):
    clean = load(CLEAN)
    monkeypatch.setattr(table, "_CELLS_AT_ONCE", block)
    other = load(SPELLINGS[spelling])
    assert (other.signature, samples(other)) == (clean.signature, samples(clean))


@given(st.text(st.characters(categories=["Lo", "Sm", "Sc"], min_codepoint=0xA1), min_size=1, max_size=5))
def test_utf8_is_never_taken_for_another_encoding(word):
    assert lines.text_lines(f"{word},b\n1,{word}".encode(), []) == [f"{word},b", f"1,{word}"]


@pytest.mark.parametrize("cell", ["(4.5)", "4.5-", "-$4.50", "−4.5", "-４.5", "-4.5%"])
def test_ways_to_write_a_negative_number(load, cell):
    assert ([-4.5], 0) in samples(load(text("a,b", "1.5,1", f"{cell},0", "2,1")))


def test_a_windows_encoding_is_reported_with_its_line(load):
    assert "as on line 2" in load(CLEAN.encode("cp1252")).notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_encoding_is_found_however_late_it_shows(monkeypatch, encoding, end):
    written = ["a,b"] * 40 + ["1,Köln €"] * 40
    for size in range(16, 60, 2):
        monkeypatch.setattr(lines, "_PIECE", size)
        assert lines.text_lines(end.join(written).encode(encoding), []) == written


def test_a_change_of_encoding_far_into_a_file_is_refused_with_its_line(monkeypatch):
    monkeypatch.setattr(lines, "_PIECE", 100)
    with pytest.raises(BackscopeError, match="from line 5001 on"):
        lines.text_lines("1,Köln\n".encode() * 5000 + "2,Åre\n".encode("cp1252"), [])


def test_names_that_are_also_units_are_a_header(load):
    data = load(text("m,V,s", *(f"{n}.5,{n % 7},{n % 2}" for n in range(20))))
    assert (data.signature.input_names, len(samples(data))) == (("m", "V"), 20)


def test_numbers_with_a_unit_are_reported(load):
    assert "Take the unit out of mass." in " ".join(load(re.sub(r",(1\d\d\d),", r",\1 g,", CLEAN)).notes)
    assert "unit" not in " ".join(load(CLEAN).notes)


def test_no_header_loses_no_row(load):
    data = load(text(*ROWS))
    assert samples(data) == samples(load(CLEAN))
    assert data.source.target == "column 4"


@pytest.mark.parametrize(
    ("header", "row", "target"),
    [("0,1,2,3,4", "0.{n},5,{n},7,{c}", "4"), ("kind,400,410,420,430", "k{c},0.{n},1,2,3", "kind")],
)
def test_numbers_as_names_are_a_header(load, header, row, target):
    assert len(samples(load(text(header, *(row.format(n=n, c=n % 2) for n in range(20))), target))) == 20


def test_tables_of_words_with_and_without_header(load):
    rows = [f"{'xo'[n % 2]},{'aAb'[n % 3]},{'+-'[n % 2]}" for n in range(20)]
    for content in (text(*rows), text("left,right,wins", *rows)):
        data = load(content)
        assert (len(samples(data)), data.signature.input_size, data.signature.output_names) == (20, 5, ("+", "-"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (text(HEADER), "no rows"),
        ("1\n2\n3\n", "one column"),
        (text(HEADER, *ROWS[:30], "1.5,3", *ROWS[30:]), "line 32 has 2 cells"),
        (text(HEADER, *ROWS, "1,5,3,Nice,owl"), "line 62 has 5 cells"),
        (text(HEADER, *ROWS, "1.5x,3,Nice,owl"), "line 62: '1.5x' is not a number"),
        (text("1.5x,1,3,Nice,owl", *(row.replace(",", ",1,", 1) for row in ROWS)), "line 1: '1.5x' is not"),
        (text("length,mass,species", *ROWS), "line 1 has 3 names for 4 columns"),
        (text(HEADER, *ROWS, "inf,3,Nice,owl"), "line 62: 'inf' is not a number"),
        (text(HEADER, *ROWS, "1e200,3,Nice,owl"), "line 62: '1e200' is too large"),
        (text(HEADER, '1,3,Nice,"owl', *ROWS), "line 2 has a stray or unclosed quotation mark"),
        ("a;b\n1,234;1\n2,345;0\n", "line 2: '1,234' could be 1234 or 1.234"),
        (CLEAN.encode().replace("Å".encode(), b"\x81").replace("é".encode(), b"e"), "line 2 on it is not text"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        (text("a,label", *(f"{n},1" for n in range(20))), "nothing to learn"),
        (text("a,label", *(f"{n},w{n}" for n in range(1200))), "1,200 classes in 'label' are more than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
@pytest.mark.parametrize("block", [100_000, 20])
def test_bad_tables_are_refused_with_the_cause(load, monkeypatch, content, message, block):
    monkeypatch.setattr(table, "_CELLS_AT_ONCE", block)
    with pytest.raises(BackscopeError, match=rf"birds\.csv: .*{re.escape(message)}"):
        load(content)


def test_limits(load, monkeypatch):
    monkeypatch.setattr(table, "MAX_CELLS", 100)
    with pytest.raises(BackscopeError, match="244 cells are more than the limit"):
        load(CLEAN)
    monkeypatch.setattr(lines, "MAX_SAMPLES", 59)
    with pytest.raises(BackscopeError, match="more lines than the limit of 59"):
        load(CLEAN)
    monkeypatch.setattr(unpacking, "MAX_DATA_BYTES", 1000)
    with pytest.raises(BackscopeError, match="unpacks to more than the limit"):
        load(gzip.compress(b"1,2\n" * 1000))


def test_choosing_the_target_and_the_task(load):
    for name in ("mass", "MASS", "2"):
        data = load(CLEAN, name)
        assert (data.signature.task, data.signature.output_names) == ("regress", ("mass",))
    scaled = data.signature.target_scaling.apply(data.train.targets)
    assert (scaled.mean(), scaled.std()) == pytest.approx((0, 1))
    assert len(load(CLEAN, "mass", task="classify").signature.output_names) == 40
    with pytest.raises(BackscopeError, match="no column 'weight'; choose from length, mass"):
        load(CLEAN, "weight")


def test_statistics_come_from_the_training_split_alone(load):
    content = CLEAN.replace("\n1.37,", "\nNA,")
    data = load(content)
    scaled = data.signature.scaling.apply(data.train.inputs)[:, :2]
    assert [*scaled.mean(axis=0), *scaled.std(axis=0)] == pytest.approx([0, 0, 1, 1])
    held = next(value for value in data.test.inputs[:, 0] if f"\n{value:.2f}," in content)
    other = load(content.replace(f"\n{held:.2f},", "\n9999,"))
    assert (other.signature, other.fingerprint) == (data.signature, data.fingerprint)
    assert any("1 in length" in note for note in data.notes)
    assert load(content, like=data.signature).fingerprint == data.fingerprint


def test_rows_without_a_target_are_left_out(load):
    data = load(text(HEADER, "1,2,Nice,", *ROWS))
    assert samples(data) == samples(load(CLEAN))
    assert "Left out 1 row without a target, on line 2." in data.notes


def test_another_file_is_lined_up_with_a_model_by_name(load):
    like = load(CLEAN).signature
    data = load("Species,note,Place,Mass,Length\nOWL,x,nice,1200,3.5\némeu,y,Oslo,1300,\n", like=like)
    assert data.signature == like
    assert samples(data)[:2] == [
        ([3.5, 1200, 0, 1, 0], 1),
        ([pytest.approx(like.scaling.shift[0], 1e-5), 1300, 0, 0, 0], 2),
    ]
    assert samples(load(text(*ROWS), like=like)) == samples(load(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("owl", "crow"), r"does not know \(crow\)"),
        (CLEAN.replace("mass", "wingspan"), "no input column 'mass'"),
        (re.sub("Åre|Köln|Nice", "Oslo", CLEAN), "none of the words"),
        (text(*(row.split(",", 1)[1] for row in ROWS)), "2 input columns, but the network takes 3"),
    ],
    ids=["class", "column", "words", "count"],
)
def test_a_file_that_does_not_fit_a_model_is_refused(load, content, message):
    like = load(CLEAN).signature
    with pytest.raises(BackscopeError, match=message):
        load(content, like=like)


@pytest.mark.parametrize("form", ["first", "last", "header", "unit", "index"])
def test_784_columns_are_pictures(load, form):
    pixels, labels = mnist().test.inputs[:70], mnist().test.targets[:70]
    columns = {"last": [pixels, labels], "unit": [labels, pixels / 255], "index": [np.arange(70), labels, pixels]}
    rows = [",".join(f"{v:g}" for v in row) for row in np.column_stack(columns.get(form, [labels, pixels]))]
    header = ["label," + ",".join(f"pixel{n}" for n in range(784))] if form == "header" else []
    data = load(text(*header, *rows))
    assert data.signature.reads_digits
    assert data.train.inputs.dtype == np.uint8
    assert sorted(samples(data)) == sorted(zip(pixels.tolist(), labels.tolist(), strict=True))


def test_blocks_join_and_report_and_cancel(load, monkeypatch):
    rows = [f"{n},{n % 7 / 2},{n % 2}" for n in range(5, 105)]
    content = text("a,b,c", *rows[:50], "", '7,"NA\n",1', *rows[50:])
    whole, shares = load(content), []
    monkeypatch.setattr(table, "_CELLS_AT_ONCE", 12)
    assert samples(load(content, report=shares.append)) == samples(whole)
    assert len(shares) > 20
    assert (shares, shares[-1]) == (sorted(shares), 1)

    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(content, report=cancel)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_listing_columns_reads_only_the_start(tmp_path, monkeypatch, encoding):
    (tmp_path / "t.csv").write_text(CLEAN + 'a broken, "row', encoding)
    for size in range(400, 440, 2):
        monkeypatch.setattr(table, "_PREVIEW_BYTES", size)
        assert table_columns(str(tmp_path / "t.csv")).default_target == "species"


def test_training_and_resuming_on_a_moved_and_reordered_file(backscope, tmp_path):
    first, moved, out = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "run.backscope"
    first.write_text(CLEAN, "utf-8")
    assert "The target is 'species'" in backscope("train", "--data", first, "--epochs", 1, "--out", out).out
    first.unlink()
    moved.write_text(text(*(";".join(row.split(",")[::-1]) for row in (HEADER, *ROWS))), "utf-8")
    assert backscope("train", "--resume", out, "--data", moved, "--epochs", 1, "--json").objects[0]["epoch"] == 2
    assert (
        "40 classes" in backscope("train", "--data", moved, "--target", "mass", "--task", "classify", "--epochs", 1).out
    )


def test_decimal_commas_read_the_same_in_blocks_as_row_by_row(load, monkeypatch):
    content = GERMAN.replace("Nice", "Nice, St. Jean").replace("19,50;1250", "19,50;1.250")
    whole = load(content)
    monkeypatch.setattr(table, "_CELLS_AT_ONCE", 20)
    blocks = load(content)
    assert blocks.signature == whole.signature and "place = Nice, St. Jean" in blocks.signature.input_names
    assert blocks.fingerprint == whole.fingerprint


def test_a_last_column_with_a_single_remark_is_not_the_target(load):
    rows = [f"{row},{'check' if at == 3 else ''}" for at, row in enumerate(ROWS)]
    assert load(text("length,mass,place,bird,remarks", *rows)).source.target == "bird"
