from pathlib import Path

h = [0, *map(int, Path("fence.in").read_text().split()[1:]), 0]
steps = sum(abs(h[i] - h[i - 1]) for i in range(1, len(h)))
Path("fence.out").write_text(f"{2 * (len(h) - 2) + steps}\n")
