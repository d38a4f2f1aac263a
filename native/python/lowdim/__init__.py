"""Learn small filter banks, and synthesize images from their local covariance maps.

`lowdim.torch` has the map as a PyTorch model.
"""

from lowdim._core import version as __version__
from lowdim._engine import LowdimError, Notice, Progress, UsageError
from lowdim._figure import Figure, figure
from lowdim._tasks import analyze, denoise, edit, restore, synthesize, texture, train
from lowdim._values import (
    Bank, BankResult, ImageResult, Map, read_bank, read_image, read_map, write_image,
)

__all__ = [
    "Bank", "BankResult", "Figure", "ImageResult", "LowdimError", "Map", "Notice", "Progress",
    "UsageError", "__version__", "analyze", "denoise", "edit", "figure", "read_bank", "read_image",
    "read_map", "restore", "synthesize", "texture", "train", "write_image",
]
