"""The command line's report and cluster plot, as a browser builds them."""

import os
import subprocess
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

HOSTILE = "</svg><script>alert($1$)</script>"
OFFLINE = """--headless --disable-gpu --disable-quic --no-first-run
--disable-background-networking --disable-component-update --disable-sync"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_the_report_is_whole_and_names_stay_text(task, shop, program, browser, tmp_path):
    frame, price, grade = shop
    target = price if task == "regression" else grade.replace("a", "<img src=x>")
    frame.rename(columns={"size": HOSTILE}).join(target).to_csv(tmp_path / "data.csv", index=False)
    for command in ["fit data.csv -o model.json", "report model.json data.csv -o page.html"]:
        subprocess.run([program, *command.split()], cwd=tmp_path, check=True)
    # Chromium cannot start its sandbox as root.
    flags = [
        *OFFLINE.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.getuid() == 0),
    ]
    address = (tmp_path / "page.html").as_uri()
    page = Page(subprocess.check_output([browser, *flags, "--dump-dom", address], text=True, timeout=120))

    assert page.tags["svg"] >= 4 and page.tags["svg"] + (task == "classification") == page.tags["figure"]
    assert not page.tags["script"] and not page.tags["img"] and HOSTILE in page.text
    assert not [name for name, _ in page.attributes if name in ("src", "href")]
    assert not [value for _, value in page.attributes if "NaN" in value]
    for heading in ["Error during training", "Importance", "Response of", "The gray bars", "then "]:
        assert heading in page.text
    assert ("Residuals" if task == "regression" else "Confusion matrix") in page.text


def test_the_cluster_plot_is_well_formed(shop, program, tmp_path):
    shop[0].rename(columns={"size": HOSTILE}).to_csv(tmp_path / "data.csv", index=False)
    subprocess.run(
        [program, *"cluster data.csv --clusters 3 --plot plot.svg".split()], cwd=tmp_path, check=True
    )
    assert {HOSTILE, "age", "cluster 3", "center"} <= set(
        ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    )
