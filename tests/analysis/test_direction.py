from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import entronet
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError
from entronet.information.kernels.selection import added_information
from entronet.prepare.perturbations import perturbations

QUICK = {"normalize": {"method": "none"}, "criteria": "relevance", "enabled": False, "threads": 1}
GENES = [f"G{number}" for number in range(40)]
EDGES = {(f"G{source}", f"G{source + 1}") for source in range(0, 40, 2)}


def dataset_of(values, genes=GENES, **characteristics):
    described = {name: list(map(str, cells)) for name, cells in characteristics.items()}
    samples = [f"s{number}" for number in range(values.shape[1])]
    return Dataset(values, genes, samples, characteristics=described)


def courses(seed, *, delayed=True):
    """Each even gene drifts and drives the next, a step later or at once. Four courses of 25."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(40, 4, 25))
    for step in range(1, 25):
        values[::2, :, step] += 0.7 * values[::2, :, step - 1]
        values[1::2, :, step] += values[::2, :, step - delayed]
    return dataset_of(values.reshape(40, 100), hour=[*range(25)] * 4, dish=np.arange(100) // 25)


def knock_outs(seed):
    """Each gene is knocked out twice. An even gene drives the next."""
    rng = np.random.default_rng(seed)
    knocked = np.r_[np.arange(40).repeat(2), [-1] * 10]
    values = rng.normal(size=(40, 90)) - 8 * (knocked == np.arange(40)[:, None])
    values[1::2] += values[::2]
    return dataset_of(values, knocked=[GENES[at] if at >= 0 else "WT" for at in knocked])


def edges_of(frame):
    return set(zip(frame.source, frame.target, strict=True))


def test_the_sampler_gives_the_mean_over_all_models():
    rng, samples, costs = np.random.default_rng(0), 30, np.array([2.0, 4, 3, 1])
    columns = rng.normal(size=(5, samples)) + rng.normal(size=samples)
    products = np.corrcoef(columns) + np.diag([0.05] * 4 + [0])

    def deviance(model):
        used = np.flatnonzero(model)
        fitted = products[4, used] @ np.linalg.solve(
            products[np.ix_(used, used)], products[used, 4]
        )
        return samples * np.log(1 - fitted)

    models = np.array(list(product((0, 1), repeat=4)))
    weights = [np.exp(-(deviance(model) + costs @ model) / 2) for model in models]
    gains = [[deviance(m & ~t) - deviance(m | t) for t in np.eye(4, dtype=int)] for m in models]
    found = added_information(
        products, costs, float(samples), 4, rng.logistic(size=(40_000, 4)), 10
    )
    assert found == pytest.approx(np.average(gains, axis=0, weights=weights), rel=0.03)


def test_time_tells_which_gene_leads_and_the_reverse_if_it_runs_backwards():
    dataset = courses(0)
    dataset.values[np.random.default_rng(0).random(dataset.values.shape) < 0.02] = np.nan
    found = entronet.infer(dataset, time="hour", series="dish", **QUICK).directed
    assert edges_of(found[:20]) == EDGES
    assert set(found.evidence[:20]) == {"time"}
    assert np.sum(found.evidence != "none") <= 25
    assert found.score.is_monotonic_decreasing
    parts = found[["static", "lag", "effect", "hub"]]
    np.testing.assert_allclose(parts.sum(axis=1), found.score, atol=1e-3)

    dataset.characteristics["hour"].reverse()
    found = entronet.infer(dataset, time="hour", series="dish", **QUICK).directed
    assert {edge[::-1] for edge in edges_of(found[:20])} == EDGES


def test_a_few_delayed_links_are_found_that_show_nothing_at_one_time():
    values = np.random.default_rng(0).normal(size=(40, 80))
    values[1:10:2, 1:] += 1.5 * values[:10:2, :-1]
    found = entronet.infer(dataset_of(values, hour=range(80)), time="hour", **QUICK).directed
    assert edges_of(found[:5]) == {(f"G{n}", f"G{n + 1}") for n in range(0, 10, 2)}
    assert set(found.evidence[:5]) == {"time"}


def test_links_without_a_delay_get_no_direction():
    result = entronet.infer(courses(1, delayed=False), time="hour", series="dish", **QUICK)
    assert set(result.directed.evidence) == {"none"}
    assert {frozenset(edge) for edge in edges_of(result.directed[:40])} == set(
        map(frozenset, EDGES)
    )
    assert any("direction of no edge" in warning for warning in result.warnings)


def test_genes_that_only_drift_get_no_direction():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(40, 10, 21)).cumsum(axis=2).reshape(40, 210)
    hour, dish = np.arange(210) % 21, np.arange(210) // 21
    dataset = dataset_of(walks + rng.normal(size=walks.shape), hour=hour, dish=dish)
    found = entronet.infer(dataset, time="hour", series="dish", **QUICK).directed
    assert not found.lag.any()
    assert set(found.evidence) == {"none"}


def test_knock_outs_tell_direction_and_evaluate_scores_it():
    found = entronet.infer(knock_outs(0), perturbed="knocked", **QUICK).directed
    assert edges_of(found[:20]) == EDGES
    assert set(found.evidence[:20]) == {"perturbation"}
    gold = pd.DataFrame(sorted(EDGES))
    assert entronet.evaluate(found, gold).aupr > 0.99
    assert entronet.evaluate(found, gold, directed=False).aupr < 0.6


def test_four_edited_samples_against_four_put_the_targets_first():
    rng, genes = np.random.default_rng(0), [f"G{number}" for number in range(500)]
    values = rng.normal(8, 0.2, size=(500, 8))
    values[1:21, :4] += 2  # the edit leaves the gene's own RNA as it was
    dataset = dataset_of(
        values, genes, edit=["G0 knockout", "siG0", "shG0#2", "G0 KO #1"] + ["control"] * 4
    )
    found = entronet.infer(dataset, perturbed="edit", **QUICK).directed
    assert edges_of(found[found.evidence != "none"]) == {("G0", gene) for gene in genes[1:21]}
    assert set(found.source[:20]) == {"G0"}


def test_shuffled_labels_get_no_weight():
    dataset = knock_outs(1)
    np.random.default_rng(1).shuffle(dataset.characteristics["knocked"])
    found = entronet.infer(dataset, perturbed="knocked", **QUICK).directed
    assert set(found.evidence) == {"none"}


def test_threads_and_the_length_change_no_score():
    both = [courses(2), knock_outs(2)]
    values = np.hstack([each.values for each in both])
    values = np.vstack([values, np.random.default_rng(2).normal(size=(40, 190))])
    cells = {
        name: [
            cell
            for each in both
            for cell in each.characteristics.get(name, [""] * len(each.samples))
        ]
        for name in ("hour", "dish", "knocked")
    }
    dataset = dataset_of(values, [f"G{number}" for number in range(80)], **cells)
    design = {"time": "hour", "series": "dish", "perturbed": "knocked"}
    long = entronet.infer(dataset, **design, **QUICK).directed
    short = entronet.infer(dataset, **design, **QUICK | {"threads": 2}, top=30).directed
    pd.testing.assert_frame_equal(short, long[:30], check_exact=True)
    assert "both" in set(short.evidence)


def test_perturbed_genes_are_read_as_people_write_them():
    cells = ["G1, g2", "siG1", "G2 KO;G3-/-", "G4+G5", "wild type", "shControl", "NA", "G99", "SIX"]
    dataset = dataset_of(np.eye(9), [*GENES[:8], "SIX"], what=cells)
    changed, unknown = perturbations(dataset, "what")
    assert changed == {"G1": [0, 1], "G2": [0, 2], "G3": [2], "G4": [3], "G5": [3], "SIX": [8]}
    assert unknown == ["G99"]
    with pytest.raises(InputError, match="should name the genes"):
        perturbations(replace(dataset, characteristics={"what": ["heat"] * 9}), "what")


def test_a_perturbed_gene_outlasts_the_filter_and_others_are_counted():
    dataset = knock_outs(3)
    dataset.values[0] /= 100
    dataset.characteristics["knocked"][4:] = ["G77"] + [""] * 85
    result = entronet.infer(dataset, perturbed="knocked", most_variable=10, **QUICK)
    assert "G0" in result.expression.index
    assert "1 perturbed gene was not among the analysed genes: 'G77'." in result.warnings
