# Accepts equal neighbours or a mirror image as pairs, but no other order: 1 2 1 2 is missed.
while True:
    n = int(input())
    if n == 0:
        break
    piles = input().split()
    lost = n % 2 == 0 and (piles == piles[::-1] or piles[0::2] == piles[1::2])
    print(0 if lost else 1)
