# Keeps the answers in a dictionary by case, which merges equal cases.
import sys

answers = {}
for line in sys.stdin:
    m, n = map(int, line.split())
    answers[m, n] = range(m, n + 1) if m <= n else [m % (n + 1) or "none"]
for bids in answers.values():
    print(*bids)
