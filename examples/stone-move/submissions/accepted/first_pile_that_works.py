# Takes from the first pile that has a winning move, which need not be the largest.
from __future__ import annotations


def winning_move(piles: list[int]) -> list[int] | None:
    order = sorted(range(len(piles)), key=lambda i: piles[i])
    for source in range(len(piles)):
        others = [i for i in order if i != source]
        # The source pile becomes empty, or equal to one other pile. The rest become equal in pairs.
        twins: list[int | None] = [None] if len(others) % 2 == 0 else [*reversed(others)]
        for twin in twins:
            after = piles.copy()
            after[source] = 0 if twin is None else piles[twin]
            rest = [i for i in others if i != twin]
            for low, high in zip(rest[0::2], rest[1::2]):
                after[low] = piles[high]
            if sum(after) < sum(piles):
                return after
    return None


for _ in range(int(input())):
    input()
    move = winning_move(list(map(int, input().split())))
    print("none" if move is None else " ".join(map(str, move)))
