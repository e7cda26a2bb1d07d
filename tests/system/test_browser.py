"""The report in headless Chromium."""

import json
import shutil

import pandas as pd
import pytest
from conftest import HOSTILE, rules_run, write_hostile
from selenium import webdriver
from selenium.webdriver.common.by import By


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    rules_run(*write_hostile(folder), cwd=folder)
    return folder / "results/data"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1200,900"):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, result):
    browser.get((result / "report.html").as_uri())
    yield lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)
    assert browser.get_log("browser") == []
    events = (json.loads(entry["message"])["message"] for entry in browser.get_log("performance"))
    asked = {e["params"]["request"]["url"] for e in events if e["method"].endswith("WillBeSent")}
    assert {url for url in asked if not url.startswith("data:")} == {
        (result / "report.html").as_uri()
    }


@pytest.mark.parametrize("gene", HOSTILE)
def test_a_gene_is_found_and_its_edge_opened(page, result, gene):
    edges = pd.read_csv(result / "aracne.tsv", sep="\t")
    ends = [(a.lstrip("'"), b.lstrip("'")) for a, b in zip(edges.source, edges.target, strict=True)]
    others = [a if b == gene else b for a, b in ends if gene in (a, b)]
    page("#search")[0].clear()
    page("#search")[0].send_keys(gene + "\n")
    assert page("#found")[0].text.startswith(f"{gene} has {len(others)} edge")
    assert [cell.get_property("textContent") for cell in page("#edges td:first-child")] == others
    page("#edges tbody tr")[-1].click()
    assert {label.get_property("textContent") for label in page("#scatter .name")} == {
        gene,
        others[-1],
    }
    assert len(page("#scatter circle")) == 120


def test_names_stay_text_and_every_figure_is_drawn(page):
    assert page("h1")[0].text == HOSTILE[0]
    assert not page("#planted")
    assert [image.get_property("naturalWidth") > 0 for image in page("img")] == [True] * 6


def test_the_table_sorts(page):
    page("#edges th button")[1].click()
    values = [float(c.get_property("textContent")) for c in page("#edges td:nth-child(2)")]
    assert values == sorted(values) != values[::-1]
