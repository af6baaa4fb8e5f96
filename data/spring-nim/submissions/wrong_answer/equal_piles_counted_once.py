# Counts sizes that have a winning move, not piles.
while True:
    m = int(input())
    if m == 0:
        break
    piles = list(map(int, input().split()))
    x = 0
    for pile in piles:
        x ^= pile
    print(len({pile for pile in piles if pile ^ x < pile}))
