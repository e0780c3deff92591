from metricfair_sym.report.columns import aligned


def test_columns_are_measured_by_display_width():
    rows = [["王小明", "1"], ["Zoe\N{COMBINING DIAERESIS}", "2"], ["a\nb", ""]]
    assert list(aligned(rows, 1)) == [" 王小明  1", " Zoe\N{COMBINING DIAERESIS}     2", " a b"]
