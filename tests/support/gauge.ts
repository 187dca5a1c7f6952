import type { Files } from './folders.js';

/** A chain of calls, report > bar > percent > clamp, and functions that stand apart from it. */
export const GAUGE: Files = {
  'gauge/__init__.py': '',
  'gauge/bars.py': `
    def clamp(value, low, high):
        if value < low:
            return low
        if value > high:
            return high
        return value


    def percent(part, whole):
        """From 0 to 100."""
        # Round down.
        return clamp(part * 100 // whole, 0, 100)


    def bar(part, whole):
        return "#" * (percent(part, whole) // 10)


    def report(rows):
        return [name.strip() + bar(part, whole) for name, part, whole in sorted(rows)]
    `,
  'gauge/names.py': `
    def initials(name):
        return "".join(word[0].upper() for word in name.split())


    def plural(count):
        return "s" if count != 1 else ""


    def unused(a, b):
        return a + b


    def forgotten(a, b):
        return a - b
    `,
  'tests/test_bars.py': `
    import pytest
    from gauge.bars import bar, percent, report


    @pytest.mark.parametrize("part, share", [(1, 25), (-1, 0), (9, 100), (3, 75)])
    def test_percent(part, share):
        assert percent(part, 4) == share


    # Ten marks make a whole.
    def test_full_bar():
        assert bar(7, 5) == "##########"


    class TestReport:
        def test_sorted(self):
            assert report([("b ", 1, 5), ("a ", 1, 10)]) == ["a#", "b##"]

        def test_overfull(self):
            assert report([("z ", 3, 2), ("y ", 0, 2)]) == ["y", "z##########"]
    `,
  'tests/test_names.py': `
    import pytest
    from gauge.names import initials, plural


    @pytest.mark.parametrize("name, short", [("red fox", "RF"), ("owl", "O")])
    def test_initials(name, short):
        assert initials(name) == short


    def test_plural():
        assert [plural(1), plural(2)] == ["", "s"]
    `,
};
