# It uses the standard streams instead of the files.
n = int(input())
print(4 * n)
