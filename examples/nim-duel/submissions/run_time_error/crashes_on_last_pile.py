# Counts the piles from 1 in a list that counts from 0, and crashes before its first move.
n = int(input())
piles = list(map(int, input().split()))
x = 0
for i in range(1, n + 1):
    x ^= piles[i]
