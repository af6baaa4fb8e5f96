# Uses a beginner's slow I/O: input() for every line, and print() for every number.
while True:
    try:
        m, n = map(int, input().split())
    except EOFError:
        break
    if m <= n:
        for bid in range(m, n):
            print(bid, end=" ")
        print(n)
    elif m % (n + 1) == 0:
        print("none")
    else:
        print(m % (n + 1))
