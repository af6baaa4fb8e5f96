# Uses a beginner's slow I/O: input() and print() for every line.
while True:
    n = int(input())
    if n == 0:
        break
    piles = sorted(map(int, input().split()))
    print(0 if piles[0::2] == piles[1::2] else 1)
