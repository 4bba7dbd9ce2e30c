"""LibreOffice, computing our workbooks, against our own predictions."""

import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import tool
from openpyxl.formula.translate import Translator
from test_onnx import MIXED_LOGIC, SHAPES

import anfis_rs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_workbooks_agree(cases, folder):
    """Types each model's rows into its workbook, copying the formulas down as a user would."""
    office = tool("soffice")
    for number, (model, rows) in enumerate(cases):
        model.export(folder / f"{number}.xlsx")
        book = openpyxl.load_workbook(folder / f"{number}.xlsx")
        sheet = book["Predict"]
        formulas = [
            (cell.column, Translator(cell.value, cell.coordinate)) for cell in sheet[2][rows.shape[1] :]
        ]
        for line, row in enumerate(pd.DataFrame(rows).itertuples(index=False), 2):
            for column, value in enumerate(row, 1):
                sheet.cell(line, column).value = None if pd.isna(value) else value
                if isinstance(value, str):
                    sheet.cell(line, column).data_type = "s"
            for column, formula in formulas:
                sheet.cell(line, column).value = formula.translate_formula(row_delta=line - 2)
        book.save(folder / f"{number}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    files = [f"{number}.xlsx" for number in range(len(cases))]
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "computed", *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    for file, (model, rows) in zip(files, cases, strict=True):
        results = pd.read_excel(folder / "computed" / file).iloc[:, rows.shape[1] :]
        if hasattr(model, "classes_"):
            assert results.iloc[:, 0].tolist() == model.predict(rows).tolist()
            results, expected = results.iloc[:, 1:], model.predict_proba(rows)
        else:
            expected = model.predict(rows).reshape(len(rows), -1)
        found = results.iloc[:, : expected.shape[1]].to_numpy(float)
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9, err_msg=str(model.rules_))


def test_tables_with_awkward_text(shop, tmp_path):
    frame, price, grade = shop
    frame = frame.replace({"red": '=1+1"&A1', "green": "b*"}).rename(columns={"size": "=cmd|x"})
    frame.loc[::9, "color"] = None
    grade = grade.replace({"a": "=SUM(1)"})
    rows = frame[:40].copy()
    rows.loc[[1, 2], "color"] = ["BLUE", "never seen"]
    rows.loc[3, "age"] = 50
    models = [
        anfis_rs.AnfisRegressor(style="plain", bounds=(0, 1)).fit(frame, price),
        anfis_rs.AnfisRegressor(style="precise").fit(frame, np.c_[price, price**2]),
        anfis_rs.AnfisClassifier(style="plain").fit(frame, grade),
        anfis_rs.AnfisClassifier(style="precise", n_rules=3).fit(frame, grade),
        anfis_rs.ChiuClassifier(radius=0.9).fit(frame, grade),
    ]
    assert_workbooks_agree([(model, rows) for model in models], tmp_path)
    models[2].export(tmp_path / "fresh.xlsx")
    sheets = [
        name for name in zipfile.ZipFile(tmp_path / "fresh.xlsx").namelist() if "worksheets/sheet" in name
    ]
    cells = "".join(zipfile.ZipFile(tmp_path / "fresh.xlsx").read(name).decode() for name in sheets)
    assert "<f>" in cells and not any(text in cells for text in ("cmd|", "1+1", "SUM(1)"))


def test_every_shape_and_operator(waves, tmp_path):
    X, y = waves
    rows = np.r_[X[:10], 4 * X[10:20] - 1.5]
    settings = {"partition": "grid", "order": 0, "trainer": "least-squares"}
    models = [anfis_rs.AnfisRegressor(mf_type=shape, **settings).fit(X, y) for shape in SHAPES]
    for operators in [("prod", "probor", "wtsum"), ("min", "max", "wtaver"), ("prod", "probor", "wtaver")]:
        text = MIXED_LOGIC.format(*operators)
        (tmp_path / "mixed.fis").write_text(text)
        if operators[2] == "wtaver":
            with pytest.raises(ValueError, match="every output"):
                anfis_rs.load(tmp_path / "mixed.fis").export(tmp_path / "mixed.xlsx")
            (tmp_path / "mixed.fis").write_text(text.replace(" 0 (", " 1 (").replace(", 0 ", ", 1 "))
        models.append(anfis_rs.load(tmp_path / "mixed.fis"))
    assert_workbooks_agree([(model, rows) for model in models], tmp_path)
