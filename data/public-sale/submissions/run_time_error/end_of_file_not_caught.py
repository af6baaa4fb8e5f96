# Reads until input() fails, and does not catch the EOFError.
while True:
    m, n = map(int, input().split())
    print(*(range(m, n + 1) if m <= n else [m % (n + 1) or "none"]))
