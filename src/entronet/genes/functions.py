"""What genes do, by Gene Ontology. A mouse gene does what its human orthologue does."""

from itertools import pairwise

import numpy as np

from entronet.genes.tables import numbers, texts


def transcription_factors(organism: str) -> list[str]:
    """The current symbols of the factors that bind specific sequences of DNA, in order."""
    return _genes(organism, numbers("functions", "factors").tolist())


def gene_sets(organism: str) -> dict[str, list[str]]:
    """The biological processes that have 5 to 1,000 human genes, with those of their parts."""
    members, names = numbers("functions", "members"), texts("functions", "processes")
    spans = zip(names, pairwise([0, *numbers("functions", "ends").tolist()]), strict=True)
    if organism == "human":  # whose lists are in order as they are stored
        genes = np.array(texts("functions", organism), object)[members].tolist()
        return {name: genes[start:end] for name, (start, end) in spans}
    return {name: _genes(organism, members[start:end].tolist()) for name, (start, end) in spans}


def _genes(organism: str, places: list[int]) -> list[str]:
    orthologues = texts("functions", organism)
    return sorted(set(" ".join(map(orthologues.__getitem__, places)).split()))
