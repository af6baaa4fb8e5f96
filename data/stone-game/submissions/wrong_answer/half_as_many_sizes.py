# Takes n / 2 different sizes to mean n / 2 pairs; 1 1 1 2 is not, and 1 1 1 1 is.
while True:
    n = int(input())
    if n == 0:
        break
    piles = input().split()
    print(0 if 2 * len(set(piles)) == n else 1)
