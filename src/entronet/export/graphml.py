"""GraphML for Cytoscape, written by column: NetworkX's writer makes an object of every cell."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import columns
from entronet.export import MOST_GRAPHML_EDGES
from entronet.io.lines import joined, numbers, texts
from entronet.network.edges import Network, degrees

_TYPES = {"b": "boolean", "i": "int", "f": "double"}
_ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def write_graphml(network: Network, of_genes: Mapping[str, NDArray[Any]], path: Path) -> None:
    """The linked genes with their attributes, and the strongest edges with their columns."""
    edges = {name: column[:MOST_GRAPHML_EDGES] for name, column in columns(network).items()}
    source, target, degree = edges.pop("source"), edges.pop("target"), degrees(network)
    linked = degree.nonzero()[0]
    nodes = {name: column[linked] for name, column in {**of_genes, "degree": degree}.items()}
    names = texts(map(_xml, network.genes))
    keys = [("node", "name", "string"), ("graph", "edges_left_out", "long")]
    for owner, table in (("node", nodes), ("edge", edges)):
        keys += [(owner, name, _TYPES[column.dtype.kind]) for name, column in table.items()]
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(f'<key id="{n}" for="{owner}" attr.name="{n}" attr.type="{t}"/>' for owner, n, t in keys),
        '<graph edgedefault="undirected">',
        f'<data key="edges_left_out">{len(network.mi) - len(source)}</data>\n',
    ]
    ids = names.take(numbers(linked))
    sources, targets = names.take(numbers(source)), names.take(numbers(target))
    ends = ['<edge source="', sources, '" target="', targets, '">']
    with path.open("wb") as file:
        file.write("\n".join(head).encode())
        file.write(joined(['<node id="', ids, '">', *_data({"name": ids} | nodes), "</node>"], ""))
        file.write(joined([*ends, *_data(edges), "</edge>"], ""))
        file.write(b"</graph>\n</graphml>\n")


def _data(table: Mapping[str, Any]) -> list[Any]:
    cells = {name: numbers(v) if isinstance(v, np.ndarray) else v for name, v in table.items()}
    return [part for name, v in cells.items() for part in (f'<data key="{name}">', v, "</data>")]


def _xml(name: str) -> str:
    """XML cannot hold most control characters, so those are spelled out."""
    spelled = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda c: ascii(c[0])[1:-1], name)
    return escape(spelled, _ENTITIES)
