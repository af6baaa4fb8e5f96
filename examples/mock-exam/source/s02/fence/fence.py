h = [0, *map(int, open("fence.in").read().split()[1:]), 0]
print(2 * (len(h) - 2) + sum(abs(a - b) for a, b in zip(h, h[1:])), file=open("fence.out", "w"))
