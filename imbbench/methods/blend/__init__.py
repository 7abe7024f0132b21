"""The blend: a stacking of unlike learners. Saved models know its parts by the names given here."""

from imbbench.methods.blend.category_effects import CategoryEffects
from imbbench.methods.blend.committee import Committee, LargeCommittee
from imbbench.methods.blend.encoding import TableEncoder
from imbbench.methods.blend.kernel_ridge import KernelRidgeScorer
from imbbench.methods.blend.stacker import Stacker
from imbbench.methods.blend.trees import BoostedTrees, Forest
from imbbench.methods.blend.views import Views

__all__ = [
    "BoostedTrees",
    "CategoryEffects",
    "Committee",
    "Forest",
    "KernelRidgeScorer",
    "LargeCommittee",
    "Stacker",
    "TableEncoder",
    "Views",
]
