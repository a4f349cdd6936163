"""--columns, --gt-columns and --pred-columns, by name and by position."""

import pandas as pd
import pytest

import trackscore as ts

ORDER = ["id", "score", "frame", "top", "left", "width", "height"]
HOLDERS = {
    "text": lambda table, write: write("a.txt", table.to_csv(header=False, index=False)),
    "text under a wrong header": lambda table, write: write("a.csv", table.to_csv(index=False)),
    "parquet": lambda table, write: write("a.parquet", table.to_parquet()),
    "json": lambda table, write: write("a.jsonl", table.to_json(orient="records", lines=True)),
    "data frame": lambda table, write: table,
    "array": lambda table, write: table.to_numpy(),
    "dict": lambda table, write: table.to_dict("list"),
    "records": lambda table, write: table.to_dict("records"),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("order", ["id,_,frame,top,left,w,h", ["id", None, *ORDER[2:]]])
def test_roles_in_order(table, write, holder, order):
    given = HOLDERS[holder](table[ORDER].set_axis(list("abcdefg"), axis=1), write)
    assert ts.evaluate(table, given, pred_columns=order)["HOTA"] == 1
    assert ts.evaluate(given, table, gt_columns=order)["HOTA"] == 1
    assert ts.evaluate(given, given, columns=order)["HOTA"] == 1


@pytest.mark.parametrize("choice", ["frame=t", ["frame=t"], {"frame": "T"}])
def test_a_side_adds_to_the_names_for_both(table, choice):
    gt = table.rename(columns={"id": "who"}).assign(t=0)
    pred = table.rename(columns={"id": "who", "frame": "t"}).to_dict("list")
    result = ts.evaluate(gt, pred, columns="id=who", pred_columns=choice)
    assert result["HOTA"] == 1
    assert "pred-columns:frame=" in result.signature


def test_a_name_must_be_on_its_own_side(table):
    with pytest.raises(ts.InputError, match="--gt-columns score=p: no table has a column 'p'"):
        ts.evaluate(table, table.assign(p=1), gt_columns="score=p")
    with pytest.raises(ts.InputError, match="--pred-columns score=p: no table has a column 'p'"):
        ts.evaluate(table.assign(p=1), table, pred_columns="score=p")


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ("frame,id,left,top,width,height,scroe", "no role 'scroe'.*score"),
        ("frame,id,left,top,width,w", "'w' repeats a role"),
        ("id,left,top,width,height", "has no frame"),
        ("frame,id,left,top,width,height,score,class", "names 8 columns, but the table has 7"),
        ({"frame", "id"}, "role=column"),
    ],
)
def test_a_bad_order_is_refused(table, text, write, order, cause):
    with pytest.raises(ts.InputError, match=f"--pred-columns.*{cause}"):
        ts.evaluate(table, write("a.txt", text), pred_columns=order)


def test_an_order_needs_a_table(table):
    with pytest.raises(ts.InputError, match="not a plain table"):
        ts.evaluate(table, ts.Tracks.from_table(table.to_numpy()), pred_columns=ORDER)


def test_words_and_sequences_in_order(write):
    path = write("a.txt", "007,ant,1,5,6\n008,ant,1,7,8\n")
    sequences = ts.read(path, columns="camera,id,frame,x,y")
    assert {name: each.points.tolist() for name, each in sequences.items()} == {
        "007": [[5, 6]],
        "008": [[7, 8]],
    }
    assert ts.Tracks.from_table(pd.DataFrame([[5, 6, 1, 2]]), columns="x,y,frame,id").id.tolist() == [2]
