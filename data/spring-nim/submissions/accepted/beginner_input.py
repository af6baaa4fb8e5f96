# Uses a beginner's slow I/O: input() and print() for every line.
while True:
    m = int(input())
    if m == 0:
        break
    piles = list(map(int, input().split()))
    x = 0
    for pile in piles:
        x ^= pile
    print(sum(1 for pile in piles if pile ^ x < pile))
