"""A spreadsheet's row of totals is never a track."""

import pandas as pd
import pytest

import trackscore as ts


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("order", "footer"),
    [
        (["frame", "id"], "Total,288,1,2,3,4,5"),
        (["frame", "id"], "9,TOTAL,1,2,3,4,5"),
        (["frame", "id"], ",,,,,,\n,Sum:,1,2,3,4,5\nAverage,,1,2,3,4,5\n"),
        (["id", "frame"], '"Grand Total",9,1,2,3,4,5'),
        (["id", "frame"], "Total,24"),
    ],
)
def test_labelled_totals_are_passed_over(table, read, is_clean, separator, order, footer):
    text = table[[*order, *table.columns[2:]]].to_csv(index=False) + footer
    assert is_clean(read(text.replace(",", separator)))


def test_a_track_may_be_called_total(read):
    assert read("id,frame,x,y\nTotal,1,0,0\nTotal,2,0,0\n").id.tolist() == ["Total", "Total"]
    assert read("id,frame,x,y\nant,1,0,0\nSummer,1,5,0\n").id.tolist() == ["ant", "Summer"]


def test_other_totals_are_told_by_their_numbers(table, read):
    summed = pd.concat([table, table.sum().to_frame().T])
    with pytest.raises(ts.InputError, match="line 25: this is the total"):
        read(summed.to_csv(index=False, header=False))
    with pytest.raises(ts.InputError, match="row 24: this is the total"):
        ts.read(summed.assign(id=[*table.id, "Gesamt"]))
    assert len(ts.read(table.assign(frame=[*table.frame[:-1], table.frame[:-1].sum()]))) == len(table)
