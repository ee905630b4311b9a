"""The calls that a newcomer makes first, one after another on one spec."""

import pytest
import ways


def test_first_steps() -> None:
    spec = ways.Spec("param n = 3\ngrid n by n\nmoves right, down")
    assert spec.run(n=40).value == 27217014869199032015600
    with pytest.warns(UserWarning, match="no `read`"):
        assert spec.run("3 3 2  2 2  3 2").value == 6
    assert len(spec.seq(n=range(1, 50))) == 49
    assert spec.guess("n").formulas
    assert len(spec.paths()) == 6
    assert len(spec.sample(5, seed=1)) == 5
    assert spec.explain().json["plans"]
    assert spec.show()._repr_svg_().startswith("<svg")
