import anyio

from bridge.flow.cells import Solver
from bridge.flow.values import UNKNOWN, Number


def test_values_that_multiply_without_end_leave_the_cell_unknown():
    solver = Solver(lambda: False, lambda _, value: value)
    cell = solver.cell("counter", lambda own: solver.add(own, Number(0)))
    solver.watch(cell, lambda _: solver.add(cell, Number(len(cell.values))))
    anyio.run(solver.solve, 10)
    assert UNKNOWN in cell.values
