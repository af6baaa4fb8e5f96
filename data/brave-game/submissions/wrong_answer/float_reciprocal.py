# Tests divisibility in floating point, where 49 * (1 / 49) is not 1.
for _ in range(int(input())):
    n, m = map(int, input().split())
    share = 1 / (m + 1)
    print("second" if (n * share).is_integer() else "first")
