"""The steps of preparation in the words of a paper. The page's table has them as logged."""

from entronet.core.dataset import Dataset

PHRASES = {
    "Summed ": "transcripts were summed to genes",
    "seen in fewer than": "rows that were seldom seen were removed",
    "constant row": "constant rows were removed",
    "with fewer than": "rows with mostly missing values were removed",
    "Scaled the libraries": "libraries were scaled to their median depth",
    "Scaled the samples": "samples were scaled to a common level",
    "ook log2": "values were log2-transformed",
    "Quantile-normalised": "samples were quantile-normalised",
    "Shifted the samples": "samples were shifted to a common level",
    "Ranked ": "genes that followed depth or background were ranked among samples alike in it",
    "with no gene": "rows that did not stand for exactly one gene were removed",
    "row with the highest mean": "each gene was represented by its row with the highest mean",
    "listed gene": "only listed genes were kept",
    "vary most for their level": "the genes that varied most for their level were kept",
    "Regressed out": "covariates were regressed out",
    "independent ones for the networks": "dependent samples were averaged for the networks",
    "each gene's past predicts": "autocorrelation in time was removed for the networks",
    "gave each gene one mean": "cohorts were joined after standardising each gene within each",
}
"""The phrase for each step, by some words of its logged action."""


def preparation(dataset: Dataset) -> list[str]:
    """What was done to the rows and their values, in order and each thing once."""
    found = []
    for step in dataset.steps:
        own = [phrase for words, phrase in PHRASES.items() if words in step["action"]]
        if not own and "Dropped " in step["action"]:
            if step["samples"] < step["samples_before"]:
                own = ["empty samples were removed"]
            elif step["rows"] < step["rows_before"]:
                own = ["uninformative rows were removed"]
        found += own
    return list(dict.fromkeys(found))
