"""Delimited text as people type it and as libraries save it."""

import csv
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import trackscore as ts
from trackscore.formats.text import irregular, reader, regular

HEADER = "frame,id,left,top,width,height,score\n"

REGULAR = {
    "comma": lambda t: t,
    "tab": lambda t: t.replace(",", "\t"),
    "space": lambda t: t.replace(",", " "),
    "header": lambda t: HEADER + t,
    "tab header": lambda t: (HEADER + t).replace(",", "\t"),
    "space header": lambda t: (HEADER + t).replace(",", " "),
    "quoted header": lambda t: '"' + HEADER.replace(",", '","').replace("\n", '"\n') + t,
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "bom": lambda t: "\ufeff" + t,
    "comma space": lambda t: t.replace(",", ", "),
    "no last newline": str.rstrip,
    "blank last lines": lambda t: t + "\n\n",
    "trailing comma": lambda t: t.replace("\n", ",\n"),
    "title": lambda t: "Results of run 3, 12 May\n\n" + t,
}
IRREGULAR = {
    "cr": lambda t: t.replace("\n", "\r"),
    "csv module on Windows": lambda t: t.replace("\n", "\r\r\n"),
    "blank lines": lambda t: t.replace("\n", "\n \n,,,,,,\n"),
    "comments": lambda t: "# by hand\n" + t.replace("\n", '\n# a 5" box\n', 1),
    "row commented out": lambda t: HEADER + "#1,9,1,1,1,1,1\n" + t,
    "semicolons": lambda t: t.replace(",", ";"),
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "some rows padded": lambda t: t.replace("\n", ",-1,-1,-1\n", 5),
    "joined with cat": lambda t: "\ufeff" + HEADER + t.replace("\n", "\n\ufeff" + HEADER, 1),
    "specification's header": lambda t: (
        "<frame>, <id>, <bb_left>, <bb_top>, <bb_width>, <bb_height>, <conf>\n" + t
    ),
}


def unnamed(table):
    return pd.DataFrame(table.to_numpy(dtype=object))


def saved_twice(table):
    return pd.read_csv(io.StringIO(table.to_csv())).to_csv()


def appended(table):
    return unnamed(table)[:12].to_csv(index=False) + unnamed(table)[12:].to_csv(index=False)


def savetxt(table, **options):
    np.savetxt(out := io.StringIO(), table.to_numpy(), **options)
    return out.getvalue()


SAVED = {
    "pandas": lambda t: t.to_csv(),
    "pandas unnamed": lambda t: unnamed(t).to_csv(),
    "pandas unnamed, no index": lambda t: unnamed(t).to_csv(index=False),
    "pandas index, no header": lambda t: t.to_csv(header=False),
    "pandas filtered index, no header": lambda t: t.set_axis(t.index * 3).to_csv(header=False),
    "pandas twice": saved_twice,
    "pandas unnamed twice": lambda t: saved_twice(unnamed(t)),
    "pandas reset index": lambda t: unnamed(t).reset_index().to_csv(index=False),
    "pandas appending": appended,
    "pandas spaces": lambda t: t.to_csv(sep=" "),
    "pandas unnamed spaces": lambda t: unnamed(t).to_csv(sep=" "),
    "pandas aligned": lambda t: t.to_string(),
    "pandas German": lambda t: t.to_csv(sep=";", decimal=","),
    "pandas quoted decimal commas": lambda t: t.to_csv(decimal=","),
    "pandas other order": lambda t: t.iloc[:, ::-1].rename(columns=str.upper).to_csv(index=False),
    "R": lambda t: t.to_csv(quoting=csv.QUOTE_NONNUMERIC, index_label=False),
    "quote all": lambda t: t.to_csv(quoting=csv.QUOTE_ALL),
    "note of two lines": lambda t: t.assign(note='a "b",\nc').to_csv(),
    "Polars unnamed": lambda t: pl.DataFrame(t.to_numpy()).write_csv(),
    "savetxt": savetxt,
    "savetxt header": lambda t: savetxt(t, header=HEADER.strip()),
    "savetxt aligned": lambda t: savetxt(t, fmt="%12.4f"),
}


@pytest.mark.parametrize("way", REGULAR)
def test_regular_text_takes_the_fast_path(way, text, read, is_clean, monkeypatch):
    monkeypatch.setattr(irregular, "irregular_cells", None)
    assert is_clean(read(REGULAR[way](text)))
    monkeypatch.setattr(reader, "number_grid", lambda *_: None)
    assert is_clean(read(REGULAR[way](text)))


@pytest.mark.parametrize("way", REGULAR | IRREGULAR)
def test_the_careful_path_reads_everything(way, text, read, is_clean, monkeypatch):
    typed = (REGULAR | IRREGULAR)[way](text)
    assert is_clean(read(typed))
    monkeypatch.setattr(reader, "number_grid", lambda *_: None)
    monkeypatch.setattr(regular, "regular_cells", lambda *_: None)
    assert is_clean(read(typed))


@pytest.mark.parametrize("way", SAVED)
def test_saved_by_a_library(way, table, read, is_clean):
    assert is_clean(read(SAVED[way](table)))


def test_one_box_a_frame_is_not_taken_for_an_index(read):
    conveyor = "".join(f"{f},{f // 5},{f % 5 * 10},0,20,20,0.9,-1,-1,-1\n" for f in range(30))
    assert read(conveyor).frame.tolist() == list(range(30))


def test_a_first_column_of_words_may_start_with_a_hash(read):
    assert read("id,frame,x,y,w,h\n#1,1,0,0,5,5\n# note\n#2,1,9,9,5,5\n").id.tolist() == ["#1", "#2"]


def test_sequence_names_keep_their_zeros(read):
    assert list(read("seq,frame,id,x,y,w,h\n0001,1,1,0,0,5,5\n1.10,1,1,0,0,5,5\n")) == ["0001", "1.10"]


def test_columns_names_the_rest(text, read, is_clean):
    named = "t,animal,left,top,width,height,score\n" + text
    assert is_clean(read(named, columns="frame=t,id=animal"))
    with pytest.raises(ts.InputError, match="--columns frame=NAME"):
        read(named)


def test_world_coordinates_are_not_classes(read):
    assert read("1,1,0,0,5,5,1,-1,-1,-1\n2,1,0,0,5,5,1,4.48,5.5,0\n").label is None


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("#DIV/0!,2,0,0,5,5,1", "spreadsheet's error"),
        ("#N/A,2,0,0,5,5,1", "frame must be a whole number"),
        ("1,#REF!,0,0,5,5,1", "spreadsheet's error"),
        ("1.5,2,0,0,5,5,1", "frame must be a whole number"),
        ("1,2.5,0,0,5,5,1", "id must be a whole number or a word"),
        ("1,2,nan,0,5,5,1", "finite"),
        ("1,2,,0,5,5,1", r"left \(column 3\) is empty"),
        ("1,2,12px,0,5,5,1", "must be a number; found '12px'"),
        ("1,2,0,0,5", "5 columns"),
        ("1,ant,0", "3 columns"),
        ("1,2,0,5,0,5,5,5,1", "9 columns"),
        ('1,2,"0,0,5,5,1', "quotation mark|columns|expected a row"),
    ],
)
@pytest.mark.parametrize("line", [1, 3, 25])
def test_a_spoilt_row_is_named(row, cause, line, text, read):
    lines = text.splitlines()
    lines.insert(line - 1, row)
    with pytest.raises(ts.InputError, match=rf"pred\.txt, line {line}: .*(?:{cause})"):
        read("\n".join(lines))


@pytest.mark.parametrize("row", ['1,1,"1,250",10,50,50', "1;1;1.250;10;50;50", "1\t1\t1,250\t10.5\t50\t50"])
def test_thousands_are_not_taken_for_decimals(row, read):
    with pytest.raises(ts.InputError, match=r"line 1: .* may group thousands"):
        read(row)


def test_stray_quotes_do_not_swallow_rows(read):
    with pytest.raises(ts.InputError, match="line 2: a quotation mark"):
        read('frame,id,x,y,w,h,note\n1,1,0,0,5,5,"a\n2,1,0,0,5,5,b\n3,1,0,0,5,5,c"\n')


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_named(encoding, read):
    with pytest.raises(ts.InputError, match="line 1: this is not UTF-8"):
        read("1,zoë,0,0,5,5\n".encode(encoding))


@pytest.mark.parametrize("content", ["", "\n\n", HEADER, "# nothing yet\n"])
def test_no_rows(content, read):
    assert len(read(content)) == 0


def test_a_header_above_rubbish_is_not_an_empty_file(read):
    with pytest.raises(ts.InputError, match="line 2: expected a row"):
        read(HEADER + "Traceback (most recent call last):\n")
