from marshal_core.formats.checklists.sheet import column_widths
from marshal_core.model.tables import table_of


def test_a_column_of_names_is_as_wide_beside_long_steps_as_it_is_alone():
    names, step = "Flight engineer 2", "Calibrate the sensor with the span gas kit. " * 4
    (alone,) = column_widths(table_of([["By"], [names]]), 680)
    widths = column_widths(table_of([["Step", "Result", "By"], [step, step, names]]), 680)
    assert widths[2] == alone
    assert sum(widths) <= 680
