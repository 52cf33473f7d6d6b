"""How time and memory grow with the length of a chain. Prints Markdown. Needs Linux or macOS.

python benchmarks/library_depth.py
"""

import resource
import sys
import time

import tensorkata as tk

MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the unit of ru_maxrss


def row(operations: int) -> str:
    c, d = tk.ones(4), tk.zeros(4)
    x = leaf = tk.ones(4, requires_grad=True)
    start = time.process_time()
    for _ in range(operations // 2):
        x = x * c + d
    built = time.process_time()
    x.sum().backward()
    differentiated = time.process_time()
    del x
    freed = time.process_time()
    assert leaf.grad is not None and leaf.grad.tolist() == [1, 1, 1, 1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
    times = " | ".join(
        f"{seconds:.2f} s" for seconds in (built - start, differentiated - built, freed - differentiated)
    )
    return f"| {operations:,} | {times} | {peak:,.0f} MB |"


if __name__ == "__main__":
    print("| operations | forward | backward | freeing | peak memory of the process |\n|--:|--:|--:|--:|--:|")
    for length in (250_000, 500_000, 1_000_000):
        print(row(length), flush=True)
