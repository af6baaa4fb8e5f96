# One line here is one line of input. The validator, the `spec` generator
# and the statement's constraints all come from it.
n: 1..1e5
a[n]: -1e9..1e9
