# Each line here describes one line of the input. Cairn uses this file to validate
# inputs, to generate them with `spec`, and to write the statement's constraints.
n: 1..1e5
a[n]: -1e9..1e9
