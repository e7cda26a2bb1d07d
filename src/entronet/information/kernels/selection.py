"""Gibbs sampling of the terms in a linear regression (George and McCulloch 1993).

A term enters or leaves by the sweep operator (Goodnight 1979). Of the swept matrix only the
diagonal, the response's row and the rows of the terms in the model are kept, so that a change costs
the model's size times the number of terms.
"""

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.kernels.compile import inline, kernel


@inline
def _row_outside(products: Floats, rows: Floats, members: Integers, term: int, row: Floats) -> None:
    """The swept row of a term that is not in the model."""
    row[:] = products[term]
    for place in range(1, len(members)):
        product = products[term, members[place]]
        for column in range(len(row)):
            row[column] -= product * rows[place, column]
    for place in range(1, len(members)):
        row[members[place]] = rows[place, term]


@inline
def _sweep(rows: Floats, diagonal: Floats, term: int, row: Floats) -> None:
    """Sweep `rows` and the diagonal on a term, whose own row is `row` and not among them."""
    pivot = row[term]
    for place in range(len(rows)):
        factor = rows[place, term] / pivot
        for column in range(len(row)):
            rows[place, column] -= factor * row[column]
        rows[place, term] = factor * np.sign(pivot)
    for column in range(len(row)):
        diagonal[column] -= row[column] ** 2 / pivot
        row[column] /= abs(pivot)
    diagonal[term] = row[term] = -1 / pivot


@kernel
def added_information(
    products: Floats, costs: Floats, samples: float, most: int, draws: Floats, burn_in: int
) -> Floats:
    """Each term's mean of 2n I(term; response | the model's other terms), in nats.

    Parameters
    ----------
    products
        Of the centred columns with one another. The response is the last, and the terms have their
        ridge on the diagonal.
    costs
        A model has the weight exp(-(n ln RSS + its terms' costs) / 2), and at `most` so many terms.
    draws
        [sweep, term], from the standard logistic distribution.
    """
    terms = len(costs)
    rows, members = np.empty((most + 1, terms + 1)), np.full(most + 1, terms)
    rows[0], size = products[terms], 1  # the response's row comes first
    diagonal, row, totals = np.diag(products).copy(), np.empty(terms + 1), np.zeros(terms)
    for sweep in range(len(draws)):
        for term in range(terms):
            is_in = diagonal[term] < 0
            change = rows[0, term] ** 2 / diagonal[term] / rows[0, terms]
            gain = samples * abs(np.log1p(-change))
            if sweep >= burn_in:
                totals[term] += gain
            if (gain - costs[term] > 2 * draws[sweep, term]) == is_in:
                continue
            if is_in:
                place, size = np.argmax(members[:size] == term), size - 1
                row[:] = rows[place]
                rows[place], members[place] = rows[size], members[size]
                _sweep(rows[:size], diagonal, term, row)
            elif size <= most:
                _row_outside(products, rows, members[:size], term, row)
                _sweep(rows[:size], diagonal, term, row)
                rows[size], members[size] = row, term
                size += 1
    return totals / (len(draws) - burn_in)
