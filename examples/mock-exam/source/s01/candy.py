with open("candy.in") as file:
    a = list(map(int, file.read().split()))[1:]
with open("candy.out", "w") as file:
    print(max(a) * len(a) - sum(a), file=file)
