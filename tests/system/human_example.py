"""Write the example under the names of human genes, with two groups of samples.

.ci/run gives these to an installed package, which must bring its gene tables with it.
"""

import pandas as pd

from entronet.genes import gene_sets, transcription_factors
from entronet.simulate import simulate


def human_example():
    simulation, factors = simulate(300, 80, 0), transcription_factors("human")
    others = sorted({gene for genes in gene_sets("human").values() for gene in genes} - {*factors})
    names = [(factors if g in simulation.regulators else others).pop() for g in simulation.genes]
    return pd.DataFrame(simulation.levels, names).add_prefix("s")


if __name__ == "__main__":
    frame = human_example()
    frame.to_csv("human.csv")
    is_high = frame.iloc[0] > frame.iloc[0].median()
    is_high.map({True: "high", False: "low"}).rename("level").to_csv("sheet.csv")
    print(frame.index[0])
