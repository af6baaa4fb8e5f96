# Takes the logarithm of the xor, which is 0 in a losing position.
import math

while True:
    m = int(input())
    if m == 0:
        break
    piles = list(map(int, input().split()))
    x = 0
    for pile in piles:
        x ^= pile
    top = int(math.log2(x))
    print(sum(pile >> top & 1 for pile in piles))
