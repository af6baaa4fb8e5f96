input()
position: dict[str, int] = {}
for j, a in enumerate(input().split(), 1):
    if a in position:
        print(position[a], j)
        break
    position[a] = j
else:
    print(-1)
