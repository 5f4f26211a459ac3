"""Run the GPU checks on tiny models, with no network. With no GPU, they run on a simulated one.

The exit status is 0 if they pass on a GPU, 1 if any fails, and 2 if they pass but no GPU was found.
Arguments go to pytest.
"""

import os
import sys
from pathlib import Path

import pytest

CHECKS = Path(__file__).parents[1] / "tests/gpu/checks.py"


def main() -> int:
    os.environ["HF_HUB_OFFLINE"] = "1"  # This must precede the imports that read it.
    from spacy_paraphrase.runtime.devices import gpu_fault

    fault = gpu_fault(0)
    print(f"Found no usable GPU: {fault}. Simulating one." if fault else "Using GPU 0.", flush=True)
    # A warning from one of CUDA's libraries is shown, and fails nothing.
    if pytest.main(["-q", "--tb=short", "-W", "default", str(CHECKS), *sys.argv[1:]]):
        print(f"The checks FAILED on {'the simulated GPU' if fault else 'GPU 0'}.")
        return 1
    if fault:
        print(f"The checks passed on the simulated GPU, but NO GPU WAS CHECKED: {fault}.")
        return 2
    print("The checks passed on GPU 0.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
