"""The map's forward and backward pass as a PyTorch model: ours beside the baseline's."""

import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from harness import BANK, ROOT, THREADS, grey_square, row, table

import lowdim
import lowdim.torch

sys.path.append(str(ROOT / "tests/reference"))
import baseline  # noqa: E402 (It imports its neighbours by their bare names.)


def seconds(model: Callable[[torch.Tensor], torch.Tensor], image: torch.Tensor) -> float:
    """The median of fifty passes."""
    cotangent = torch.randn_like(model(image))
    # After PyTorch's last parallel work, OpenMP's threads spin for 200 ms. Each holds a core for
    # longer than fifty of our passes take.
    time.sleep(0.5)
    times = []
    for _ in range(50):
        start = time.perf_counter()
        torch.autograd.grad(model(image), image, cotangent)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def model() -> None:
    torch.set_num_threads(THREADS)
    baseline.keep_freed_memory()
    table("Forward and backward, grey 16/4", "Baseline", "`lowdim.torch`")
    for side in (256, 512):
        image = torch.from_numpy(lowdim.read_image(grey_square(side))).requires_grad_()
        filters = lowdim.read_bank(BANK).filters
        theirs = seconds(baseline.CovarianceMap(image.shape, filters, 16, 4), image)
        ours = seconds(lowdim.torch.CovarianceMap(threads=THREADS), image[None, None])
        row(f"{side}²", f"{1000 * theirs:.3g} ms", f"{1000 * ours:.3g} ms, {theirs / ours:.1f}×")
