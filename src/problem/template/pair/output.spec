# This file says what a right output is. It uses the language and the names of input.spec.
# "-1" is right only if the jury printed it too. For the best of many solutions, add a line
# such as `minimize j - i`.
either "-1" or {
  i: 1..n, j: i+1..n
  assert a[i] == a[j]
}
