# Compares n and m as text, where "12" <= "3".
for _ in range(int(input())):
    n, m = input().split()
    print("first" if n <= m or int(n) % (int(m) + 1) != 0 else "second")
