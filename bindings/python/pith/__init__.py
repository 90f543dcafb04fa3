"""A few weighted rows that stand for a whole data frame.

Each function runs the pith program. Any of its flags is a keyword argument: --min-per-group is min_per_group.
"""

from pith import r
from pith._commands import coreset, prototypes, sparsify
from pith._messages import PithWarning
from pith._results import Coreset, Prototypes, SparseTable

__all__ = ["Coreset", "PithWarning", "Prototypes", "SparseTable", "coreset", "prototypes", "r", "sparsify"]
