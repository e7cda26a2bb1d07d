"""The report in Chromium and Firefox, against the files that lie beside it."""

import json
import re
import shutil
import subprocess
from base64 import b64decode
from urllib.parse import urlencode

import browsers
import numpy as np
import pandas as pd
import pytest
from conftest import HOSTILE
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.select import Select

import entronet
from entronet.report.index import write_index
from entronet.workflow.results import provenances

GROUPS = ["resting cells of the blood, CD4+", "resting cells of the blood, CD8+"]
OUTLIER = f"{HOSTILE[0]}6"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Awkward names, two groups, a changed link, a modulator, an outlier and a constant gene."""
    rng, samples = np.random.default_rng(0), 200
    is_first = np.arange(samples) % 2 == 0
    regulators = rng.normal(size=(6, samples)) + np.outer([2, 0, 0, 0, 0, 0], is_first)
    values = np.vstack([regulators, regulators.repeat(20, axis=0), np.zeros((4, samples))])
    values[6:] += rng.normal(size=values[6:].shape) * 0.7
    values[-4] += regulators[1] * np.where(is_first, 1, -1)
    values[-3] += regulators[2] * np.sign(values[-2])
    values[:, 6] += rng.normal(size=len(values)) * 4
    values[-1] = 0
    genes = [*HOSTILE, *(f"G{at}" for at in range(118)), "ACOX2", "G1x"]
    genes += ["TURNS", "SWITCHED", "SWITCH", "FLAT"]
    names = [f"{HOSTILE[at % 6]}{at}" for at in range(samples)]
    sheet = pd.DataFrame({HOSTILE[2]: np.where(is_first, *GROUPS), "arm": is_first * 1}, names)
    sheet["arm"], sheet["age"] = sheet.arm.astype(str), rng.uniform(20, 80, samples).round(1)
    found = entronet.infer(
        pd.DataFrame(values, genes, names),
        HOSTILE,
        sheet=sheet,
        contrast="arm=1,0",
        modulators=["SWITCH"],
        title=HOSTILE[0],
        **{"normalize.method": "none"},
    )
    return found.save(tmp_path_factory.mktemp("results") / "small")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """20,000 genes that share a factor, so that the page can hold only a part of their edges."""
    rng = np.random.default_rng(1)
    values = rng.normal(size=(20_000, 240)) + rng.uniform(0, 1.5, (20_000, 1)) * rng.normal(
        size=240
    )
    genes = [*HOSTILE, *(f"G{at}" for at in range(len(HOSTILE), 20_000))]
    settings = {"criteria": "relevance", "top": 300_000, "normalize.method": "none"}
    found = entronet.infer(pd.DataFrame(values, genes).add_prefix("s"), genes[:30], **settings)
    return found.save(tmp_path_factory.mktemp("results") / "large")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with getattr(browsers, request.param)(downloads) as driver:
        yield browsers.Page(driver, downloads)


@pytest.fixture
def page(browser, small):
    """Where the browser tells of them, there must be no error and no request for another file."""
    browser.open(small / "report.html")
    yield browser
    if browser.driver.name == "chrome":
        errors, events = (browser.driver.get_log(log) for log in ("browser", "performance"))
        assert errors == []
        events = (json.loads(entry["message"])["message"] for entry in events)
        asked = (
            e["params"]["request"]["url"] for e in events if e["method"].endswith("WillBeSent")
        )
        assert all(re.match(r"data:|blob:|chrome|file:.*/report.html", url) for url in asked)


def table(path):
    return pd.read_csv(path, sep="\t").replace("'=1+1", "=1+1")


def rows_at(pairs, gene):
    return pairs[(pairs.source == gene) | (pairs.target == gene)].reset_index(drop=True)


def partners(pairs, gene):
    rows = rows_at(pairs, gene)
    return rows.target.where(rows.source == gene, rows.source).tolist()


def test_the_mouse_walks_the_network_and_the_history_follows(page, small):
    edges, start = table(small / "aracne.tsv"), page.text("#best-mi a")
    page.reveal(page.all("#best-mi a")[0])
    page.click_at(page.all("#best-mi a")[0])
    page.shows(start, "aracne")
    walked, place = [start], page.box(page.all("#graph")[0])
    for part in (".mark", "text", ".mark", "text"):
        walked.append(partners(edges, walked[-1])[:24][-1])
        page.click_at(page.all(f"#graph .neighbour {part}")[-1])
        page.shows(walked[-1], "aracne")
        assert page.texts("#edges td:first-child") == partners(edges, walked[-1])
        # Firefox at times rounds its scrolling to the next pixel. A line of text is 24.
        assert page.box(page.all("#graph")[0]) == pytest.approx(place, abs=1.01)
    Select(page.all("#list")[0]).select_by_value("ranking")
    page.shows(walked[-1], "ranking")
    page.driver.refresh()
    page.shows(walked[-1], "ranking")
    for gene in walked[:1:-1]:
        page.driver.back()
        page.shows(gene, "aracne")
    page.driver.forward()
    page.shows(walked[-2], "aracne")


def test_the_keyboard_walks_the_network(page, small):
    edges, gene = table(small / "aracne.tsv"), HOSTILE[4]
    page.search(gene.lower())
    page.shows(gene, "aracne")
    page.press(Keys.TAB * 3)  # past the button and the selector, to the middle of the drawing
    for _ in range(3):
        gene = partners(edges, gene)[0]
        page.press(Keys.TAB, Keys.ENTER)
        page.shows(gene, "aracne")


def test_a_sent_link_opens_its_gene_list_and_pair(page, small):
    gene = HOSTILE[1]
    other = partners(table(small / "ranking.tsv"), gene)[40]
    address = urlencode({"gene": gene, "list": "ranking", "with": other})
    page.open(small / "report.html", f"#{address}")
    page.shows(gene, "ranking")
    assert page.texts("#scatter .name") == [gene, other]
    row, listing = (page.box(page.all(each)[0]) for each in ("#edges .chosen", "#listing"))
    assert 0 < listing["top"] < row["top"] < row["bottom"] < listing["bottom"] < 700
    page.search(HOSTILE[0])
    page.shows(HOSTILE[0], "ranking")
    assert page.all("#listing")[0].get_property("scrollTop") == 0
    page.click_at(page.all("#edges tbody tr")[2])
    page.driver.refresh()
    assert page.texts("#scatter .name") == [HOSTILE[0], page.texts("#edges td:first-child")[2]]


def test_the_top_of_the_ranking_opens_the_ranking(page, small):
    best = table(small / "ranking.tsv").iloc[0]
    page.reveal(page.all("#best-score a")[0])
    page.click_at(page.all("#best-score a")[0])
    page.shows(best.source, "ranking")
    assert page.text("#edges .chosen td") == best.target


def test_a_name_that_is_no_genes_gets_the_reason_and_no_data(page):
    for name, words in {"COX2": "No gene of this dataset", "flat": "1 constant row"}.items():
        page.search(name)
        page.until(lambda words=words: words in page.text("#found"))
        assert not page.all("#shown")[0].is_displayed()
        assert page.texts("#found a") == (["ACOX2"] if name == "COX2" else [])
    page.all("#search")[0].clear()
    page.all("#search")[0].send_keys("g1")
    assert page.texts("#suggestions option") == ["G1", *(f"G1{end}" for end in "0123456789x")]


def test_the_table_sorts_and_gives_two_digits_of_q(page, small):
    edges = table(small / "aracne.tsv")
    gene = edges.source.iloc[-1]
    page.search(gene)
    page.shows(gene, "aracne")
    shown = [float(text.lstrip("<\xa0")) for text in page.texts("#edges td:nth-child(3)")]
    assert shown == pytest.approx(rows_at(edges, gene).q.clip(1e-6), rel=0.05)
    assert max(shown) > 1e-6
    page.all("#edges th button")[1].click()
    values = list(map(float, page.texts("#edges td:nth-child(2)")))
    assert values == sorted(values) != values[::-1]


def test_a_list_is_copied_with_its_header(page):
    page.all("#extent .copy")[0].click()
    page.until(lambda: page.text("#extent .copy") == "Copied")
    page.driver.execute_script("document.body.append(document.createElement('textarea'))")
    page.all("textarea")[0].click()
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    pasted = page.until(lambda: page.all("textarea")[0].get_property("value"))
    assert pasted == page.saved("#extent .save").read_text()
    assert pasted.startswith("source\ttarget\tmi\tq\tspearman\n")


def test_samples_are_named_and_coloured(page, small):
    samples = table(small / "samples.tsv")
    Select(page.all("#components select")[0]).select_by_visible_text(HOSTILE[2])
    assert page.texts("#components .legend > span") == [*GROUPS, "◯ outlier"]
    page.reveal(ring := page.all("#components .outlier")[0])
    page.click_at(ring)
    assert page.text("#components .named") == (
        f"{OUTLIER} · {HOSTILE[2]}: {GROUPS[0]} · flagged as an outlier"
    )
    order = samples.sort_values("PC1")["sample"].str.lstrip("'").tolist()
    page.press(Keys.ARROW_RIGHT)
    assert page.text("#components .named b") == order[(order.index(OUTLIER) + 1) % len(order)]
    page.reveal(strip := page.all("#activity canvas")[1])
    page.click_at(strip)
    assert page.text("#activity .named b") in order


def test_a_module_opens_from_the_map_and_is_saved(page, small):
    page.reveal(circle := page.all("#map [data-module='3'] circle")[0])
    page.click_at(circle)
    page.until(lambda: page.text("#module h3") == "Module 3")
    members = table(small / "genes.tsv").query("module == 3").gene
    assert sorted(table(page.saved("#module .save")).gene) == sorted(members)


@pytest.mark.parametrize("section", ["links", "modulators"])
def test_a_changed_link_has_a_plot_for_each_side(page, section):
    script = """return [...document.querySelectorAll(arguments[0])].map((plot) =>
        [...plot.querySelectorAll(".dot")].map((dot) => dot.getCTM()).map((m) => [m.e, -m.f]))"""
    sides = page.driver.execute_script(script, f"#{section} .plot")
    links = [np.corrcoef(np.transpose(dots))[0, 1] for dots in sides]
    stated = map(float, page.texts(f"#{section} .chosen .n")[:2])
    assert list(map(len, sides)) == ([100, 100] if section == "links" else [66, 66])
    assert np.sign(links).tolist() == np.sign(list(stated)).tolist()
    assert min(np.abs(links)) > 0.4 > 0 > np.prod(links)


def test_names_stay_text_and_every_figure_is_drawn(page):
    assert page.text("h1") == page.text(".lead .gene") == HOSTILE[0]
    for gene in HOSTILE:
        page.search(gene)
        page.shows(gene, "aracne")
    assert not page.all("#planted")
    assert [image.get_property("naturalWidth") > 0 for image in page.all("img")] == [True] * 5


def test_a_page_too_small_for_its_network_lists_each_genes_true_best(page, large):
    assert (large / "report.html").stat().st_size < 20e6
    page.open(large / "report.html")
    for name in ("relevance", "ranking"):
        pairs, cut = table(large / f"{name}.tsv"), 0
        busiest = pairs.target[~pairs.target.isin(pairs.source)].value_counts().index
        for gene in [*HOSTILE[:2], *busiest[:: len(busiest) // 4]]:
            address = urlencode({"gene": gene, "list": name})
            page.driver.execute_script("location.hash = arguments[0]", address)
            page.shows(gene, name)
            true, shown = partners(pairs, gene), page.texts("#edges td:first-child")
            assert f" has {len(true):,} " in page.text("#found")
            assert shown == true[: len(shown)]
            assert len(shown) >= min(len(true), 5)
            if len(shown) < min(len(true), 500):
                cut += 1
                assert f"best {len(shown)} of this gene's {len(true):,}" in page.text("#extent")
        assert cut
        saved = table(page.saved("#extent .save"))
        pd.testing.assert_frame_equal(saved, rows_at(pairs, gene)[list(saved)][: len(shown)])
    assert not page.all("#planted")


def test_nothing_is_cut_off_on_a4(page, tmp_path):
    """The tables' numbers and the drawing's names are on the paper, within its margins."""
    options = PrintOptions()
    options.page_width, options.page_height, options.shrink_to_fit = 21, 29.7, False
    (tmp_path / "page.pdf").write_bytes(b64decode(page.driver.print_page(options)))
    convert = [browsers.program("pdftotext"), "-bbox", tmp_path / "page.pdf", "-"]
    sheets = subprocess.run(convert, capture_output=True, text=True, check=True).stdout
    printed = "".join(re.findall(r">([^<]*)</word>", sheets))
    cells = page.texts("section > .scrolls td.n, #graph text, td.trait b")
    cells += page.texts("#edges tr:nth-child(-n + 24) td")
    words = {word for cell in cells for word in cell.split() if re.fullmatch(r"[\w.%]+", word)}
    assert [word for word in {*words, "prepared", "provenance.json"} if word not in printed] == []
    assert "Asprepared" in printed or page.driver.name == "firefox"  # which prints an SVG as paths
    for sheet in sheets.split("<page ")[1:]:
        boxes = np.array(re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)"', sheet))
        assert boxes.astype(float)[:, 2].max() < 595 - 27  # in points, less the margin
    if page.driver.name == "chrome":
        paper = {"width": 718, "height": 1047, "deviceScaleFactor": 1, "mobile": False}
        with page.emulating(paper, "print"):
            graph, rows = (page.box(page.all(each)[0]) for each in ("#graph", "#edges"))
            assert graph["bottom"] <= rows["top"]
            assert max(page.box(each)["right"] for each in page.all("img, table, svg.plot")) <= 718


BROKEN_WORDS = """
const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) {
  if (!texts.currentNode.parentElement.closest("td, th")) continue;
  for (const { 0: word, index } of texts.currentNode.data.matchAll(/[A-Za-z]{2,20}/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, index);
    range.setEnd(texts.currentNode, index + word.length);
    if (range.getClientRects().length > 1 && !/</.test(texts.currentNode.data)) broken.push(word);
  }
}
return broken;
"""


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_a_phone_shows_whole_words_and_takes_taps(page, small):
    with page.emulating({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}):
        assert page.driver.execute_script("return document.documentElement.scrollWidth") == 390
        assert page.driver.execute_script(BROKEN_WORDS) == []
        page.reveal(node := page.all("#graph .neighbour .mark")[0])
        gene, box = page.text("#graph .neighbour title"), page.box(node)
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points}
            page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
        page.shows(gene, "aracne")


def test_the_index_says_which_folder_has_gone(browser, small, tmp_path):
    for name in "ab":
        shutil.copytree(small, tmp_path / name)
    write_index(tmp_path, provenances(tmp_path))
    (tmp_path / "b").rename(tmp_path / "c")
    browser.open(tmp_path / "index.html")
    assert [note.is_displayed() for note in browser.all("td .warning")] == [False, True]
    if browser.driver.name == "chrome":  # the missing file is no fault of a later test's
        browser.driver.get_log("browser"), browser.driver.get_log("performance")
