# Uses a beginner's slow I/O: input() and print() for every line.
for _ in range(int(input())):
    n, m = map(int, input().split())
    print("second" if n % (m + 1) == 0 else "first")
