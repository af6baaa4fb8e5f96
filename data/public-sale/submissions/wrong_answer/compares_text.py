# Compares M and N as text, where "9" > "10".
import sys

for line in sys.stdin:
    a, b = line.split()
    m, n = int(a), int(b)
    if a <= b:
        print(*range(m, n + 1))
    else:
        print(m % (n + 1) or "none")
