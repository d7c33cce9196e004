import anyio

from bridge.semantics.flow.cells import Solver
from bridge.semantics.flow.values import CUT, UNKNOWN, Number


def new_solver():
    return Solver(lambda: False, lambda _, value: value)


def test_values_that_multiply_without_end_leave_the_cell_cut():
    solver = new_solver()
    cell = solver.cell("counter", lambda own: solver.add(own, Number(0)))
    solver.watch(cell, lambda _: solver.add(cell, Number(len(cell.values))))
    anyio.run(solver.solve, 10)
    assert cell.is_cut


def test_a_cell_is_cut_if_its_work_read_a_cut_one_even_where_it_took_nothing():
    solver = new_solver()
    source = solver.cell("source", lambda own: solver.add(own, CUT))
    reader = solver.cell("reader", lambda own: (solver.watch(source, lambda _: None), solver.must_hold(own)))
    apart = solver.cell("apart", solver.must_hold)
    anyio.run(solver.solve, 100)
    assert (reader.is_cut, reader.values) == (True, {})
    assert (apart.is_cut, list(apart.values)) == (False, [UNKNOWN])
