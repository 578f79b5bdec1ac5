"""The patterns of a layout of cells and their weights, as docs/ising-limit.md describes them."""

from itertools import product

import numpy as np
from scipy.optimize import linprog

IRREDUCIBLE = {1: 0b11, 2: 0b111, 3: 0b1011, 4: 0b10011, 5: 0b100101, 6: 0b1000011}


def field_product(x, y, degree):
    total = 0
    for place in range(degree):
        total ^= x * (y >> place & 1)
        x = x << 1 ^ IRREDUCIBLE[degree] * (x >> degree - 1)
    return total


def code_words(length):
    """A row for each place x, and a column for each linear form in the bits of x and x³."""
    degree = length.bit_length()
    places = [
        field_product(field_product(x, x, degree), x, degree) << degree | x
        for x in range(1, length + 1)
    ]
    odd = np.bitwise_count(np.array(places)[:, None] & np.arange(4**degree)) % 2
    return np.where(odd, -1, 1)


class Matrices:
    """A labeling is an array of ±1, by group, cell and test."""

    def __init__(self, layout):
        self.layout, self.width = layout, layout.cell.columns
        self.shape = layout.groups, layout.cells_per_group, len(layout.cell.patterns)
        groups, cells, tests = self.shape
        self.rows = np.array(
            [[1 if sign == "+" else -1 for sign in f"{text}+"] for text in layout.cell.patterns]
        )
        self.tests = self.rows.copy()
        self.tests[:-1, -1] = self.tests[-1, :-1] = 0

        # Of the weights that suit a cell, take the worst: those that add most to the thresholds.
        self.choices = {}
        everything = np.array(list(product((1, -1), repeat=self.width)))
        for weights in sorted(everything, key=lambda one: np.linalg.norm(self.rows @ one)):
            labels = tuple(-np.sign(self.tests @ weights))
            self.choices[labels, weights[:-1].sum() > 0] = weights

        count = groups * tests
        on_cells = np.ones((groups, tests, groups, cells, self.width))
        for group in range(groups):
            on_cells[group, :, group] = self.rows[:, None]
        words = code_words(count)
        self.code = np.tile(words, layout.code_columns // words.shape[1])
        self.steps = layout.rounding_columns // (4 * count)
        quartet = 1 - 2 * np.kron(np.eye(count), [0, 0, 1, 1])
        self.on_cells = on_cells.reshape(count, -1)
        padding = np.ones((count, layout.padding_columns))
        bases = np.hstack([self.on_cells, self.code, np.tile(quartet, self.steps), padding])

        bases = bases.astype(np.int8).reshape(groups, 1, tests, -1)
        patterns = np.repeat(bases, cells, axis=1)
        negated = np.where(self.tests, np.int8(-1), np.int8(1))
        for place, (group, cell) in enumerate(product(range(groups), range(cells))):
            patterns[group, cell, :, place * self.width : (place + 1) * self.width] *= negated
        self.patterns = patterns.reshape(layout.size, -1)

    def cell_weights(self, labeling):
        chosen, total = [], 0
        for labels in labeling.reshape(-1, self.shape[2]):
            chosen.append(self.choices[tuple(labels), total <= 0])
            total += chosen[-1].sum()
        return np.concatenate(chosen)

    def thresholds(self, labeling):
        """Before the other columns cancel them."""
        return self.on_cells @ self.cell_weights(labeling)

    def pushing(self, direction):
        """The labeling whose cells, in turn, push the thresholds furthest in this direction."""
        labeling, total = np.empty(self.shape, int), 0
        for group, toward in enumerate(np.reshape(direction, (self.shape[0], -1))):
            best = {
                upward: max(
                    (key for key in self.choices if key[1] == upward),
                    key=lambda key: toward @ self.rows @ self.choices[key],
                )
                for upward in (False, True)
            }
            for cell in range(self.shape[1]):
                labeling[group, cell] = best[total <= 0][0]
                total += self.choices[best[total <= 0]].sum()
        return labeling

    def weights(self, labeling):
        """None if the code's columns cannot cancel the thresholds."""
        thresholds = self.thresholds(labeling)
        vertex = linprog(
            np.zeros(self.code.shape[1]),
            A_eq=self.code,
            b_eq=-thresholds,
            bounds=(-1, 1),
            method="highs-ds",
        ).x
        if vertex is None:
            return None
        on_code = np.where(vertex > 0, 1, -1)
        on_padding = (-1) ** np.arange(self.layout.padding_columns)
        left, on_quartets = thresholds + self.code @ on_code + 1, []
        for _, base in product(range(self.steps), range(len(left))):
            step = -np.sign(left[base]) * (abs(left[base]) > 1)
            on_quartets += [step, step, -step, -step] if step else [1, -1, 1, -1]
            left[base] += 4 * step
        return np.concatenate([self.cell_weights(labeling), on_code, on_quartets, on_padding])

    def labels(self, weights):
        fields = np.einsum("pn,n->p", self.patterns, weights.astype(np.int32))
        return np.sign(fields).reshape(self.shape)
