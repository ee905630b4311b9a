"""Write the rules of a path-counting puzzle in a few lines, and get the exact answer.

>>> Spec("param n = 3\\ngrid n by n\\nmoves right, down").run(n=40).value
27217014869199032015600
"""

from ._native import VERSION
from ._reports import Error, Label, Report, SpecWarning
from ._results import Answer, Explanation, Formula, Guess, Picture, Terms
from ._spec import Spec

__version__ = VERSION
__all__ = [
    "Answer",
    "Error",
    "Explanation",
    "Formula",
    "Guess",
    "Label",
    "Picture",
    "Report",
    "Spec",
    "SpecWarning",
    "Terms",
]
