"""A frame is typed by the code that types a file."""

import re
import subprocess

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import anfis_rs
from anfis_rs import AnfisClassifier, AnfisRegressor


@pytest.fixture
def messy(shop):
    """Booleans, numbers held as text, marks of missing cells, and one label in several spellings."""
    frame, price, _ = shop
    frame = frame.assign(used=frame["size"] > 0.5, age=frame.age.map("{:.4f}".format).replace("nan", "?"))
    frame.loc[::11, "color"] = frame.color[::11].str.upper() + " "
    return frame, price


def test_a_frame_and_its_csv_give_one_model(messy, program, tmp_path):
    frame, price = messy
    frame.assign(price=price).to_csv(tmp_path / "shop.csv", index=False)
    subprocess.run([program, "fit", "shop.csv", "-o", "theirs.json"], cwd=tmp_path, check=True)
    with pytest.warns(UserWarning) as caught:
        ours = AnfisRegressor().fit(frame, price)
    assert ['"age"' in str(it.message) for it in caught] == [True, False]
    assert caught[0].filename == __file__
    theirs = anfis_rs.load(tmp_path / "theirs.json")
    assert ours.rules_ == theirs.rules_
    np.testing.assert_array_equal(ours.predict(frame), theirs.predict(frame))

    ours.save(tmp_path / "ours.json")
    subprocess.run([program, "predict", "ours.json", "shop.csv", "-o", "out.csv"], cwd=tmp_path, check=True)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv").iloc[:, -1], ours.predict(frame), atol=1e-12)


def test_declared_categories_stay_as_written(shop):
    frame, price, _ = shop
    codes = frame.color.map({"red": "01", "blue": "1", "green": "NA"}).astype("category")
    model = AnfisRegressor().fit(frame.assign(color=codes), price)
    assert len({model.predict_one([0.5, 0.5, code]) for code in ["01", "1", "NA"]}) == 3


def test_a_few_numbers_written_as_text_are_codes(shop):
    frame, price, _ = shop
    codes = frame.assign(color=frame.color.map({"red": "02", "blue": "01", "green": "03"}))
    assert 'color: one of "01", "02", "03"' in str(AnfisRegressor().fit(codes, price).rules_)


def test_booleans_are_numbers_to_a_model_that_learned_numbers(shop):
    frame, price, _ = shop
    used = frame["size"] > 0.5
    model = AnfisRegressor().fit(frame.assign(used=used.astype(int)), price)
    expected = model.predict(frame.assign(used=used.astype(int)))
    np.testing.assert_array_equal(model.predict(frame.assign(used=used)), expected)


@pytest.mark.parametrize("as_text", [False, True])
def test_dates_are_no_input_and_order_the_rows_for_the_score(as_text, shop):
    frame, price, _ = shop
    days = pd.date_range("2020-01-01", periods=len(frame))
    frame = frame.assign(day=days.strftime("%d %b %Y") if as_text else days)
    with pytest.warns(UserWarning, match='Left out "day"'):
        model = AnfisRegressor().fit(frame, price)
    assert model.held_out_.scoring == "later" and model.feature_importances_[3] == 0
    np.testing.assert_array_equal(model.predict(frame), model.predict(frame.to_numpy()))


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_every_frame_library_works_alike(convert, shop):
    frame, price, _ = shop
    frame = frame.assign(used=frame["size"] > 0.5, color=frame.color.mask(frame.index % 9 == 0))
    expected = AnfisRegressor().fit(frame, price)
    model = AnfisRegressor().fit(convert(frame), price)
    assert model.rules_ == expected.rules_
    np.testing.assert_array_equal(model.predict(convert(frame.iloc[:, ::-1])), expected.predict(frame))


def test_a_number_is_read_as_in_training_whatever_rows_come_with_it():
    values = np.arange(1500, 2_000_000, 50_125)
    frame = pd.DataFrame({"km": [f"{value:,}".replace(",", ".") for value in values]})
    model = AnfisRegressor(n_rules=1).fit(frame, values)
    assert model.predict_one(["1.500"]) == pytest.approx(1500, abs=1)


def charts(page):
    """All of a page from its first chart to its last, without the ids, which count up within a process."""
    return re.sub(r"clip-\d+", "", page[page.index("<svg") : page.rindex("</svg>")])


def test_the_report_has_the_charts_of_the_command_line(shop, program, tmp_path):
    frame, price, _ = shop
    model = AnfisRegressor().fit(frame, price)
    model.save(tmp_path / "model.json")
    frame.assign(price=price).to_csv(tmp_path / "shop.csv", index=False)
    subprocess.run([program, "report", "model.json", "shop.csv", "-o", "cli.html"], cwd=tmp_path, check=True)
    report = model.report(frame, price, tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == report
    assert charts(report) == charts((tmp_path / "cli.html").read_text(encoding="utf-8"))
    assert "<svg" not in report._repr_html_() and "&lt;svg" in report._repr_html_()


def test_a_report_counts_a_class_that_the_model_never_saw(shop):
    frame, _, grade = shop
    known = grade != "a"
    model = AnfisClassifier().fit(frame[known].to_numpy()[:, :1].astype(float), grade[known])
    assert "never seen" in model.report(frame[["size"]].to_numpy(), grade.replace("a", "never seen"))


def test_row_numbers_on_sorted_rows_do_not_leak(shop):
    frame, price, _ = shop
    frame = frame.iloc[np.argsort(price)].assign(id=range(len(frame)))
    with pytest.warns(UserWarning, match='Left out "id"'):
        AnfisRegressor(n_rules=1).fit(frame, np.sort(price))
    with pytest.raises(ValueError, match="follows the order of the rows"):
        AnfisRegressor().fit(frame.rename(columns={"id": "rank"}), np.sort(price))
