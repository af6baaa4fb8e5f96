# Stores the piles from index 1 in a list of ten, so the tenth does not fit.
while True:
    n = int(input())
    if n == 0:
        break
    a = [0] * 10
    for i, word in enumerate(input().split(), 1):
        a[i] = int(word)
    piles = sorted(a[1 : n + 1])
    print(0 if piles[0::2] == piles[1::2] else 1)
