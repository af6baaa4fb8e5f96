# Assumes that n / 2 different sizes means n / 2 pairs, which is wrong for 1 1 1 2 and 1 1 1 1.
while True:
    n = int(input())
    if n == 0:
        break
    piles = input().split()
    print(0 if 2 * len(set(piles)) == n else 1)
