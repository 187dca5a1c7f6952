import type { Files } from './folders.js';

/** A small installable package with a src/ layout. */
export const SHOP: Files = {
  'pyproject.toml': `
    [build-system]
    requires = ["flit_core>=3.4"]
    build-backend = "flit_core.buildapi"

    [project]
    name = "shop"
    version = "1.2.3"
    description = "Prices"
    `,
  'src/shop/__init__.py': '',
  'src/shop/prices.py': `
    def discount(cents, percent):
        """Take a whole percentage off, rounding down."""
        # The shop keeps the fraction.
        return cents * (100 - percent) // 100


    def total(items, percent=0):
        cents = 0
        for price, count in items:
            cents += price * count
        return discount(cents, percent)


    def label(cents):
        return f"{cents // 100}.{cents % 100:02}"


    def unused():
        return "nobody calls this"
    `,
  'tests/test_prices.py': `
    import pytest
    from shop.prices import discount, label, total


    @pytest.mark.parametrize("cents, percent, left", [(100, 10, 90), (99, 50, 49), (0, 5, 0)])
    def test_discount(cents, percent, left):
        assert discount(cents, percent) == left


    def test_total():
        assert total([(100, 2), (50, 1)]) == 250


    def test_total_with_discount():
        assert total([(100, 2)], 10) == 180


    def test_label():
        assert label(105) == "1.05"


    def test_known_to_fail():
        assert label(-5) == "-0.05"
    `,
};
