# Waits for the judge to move first, and so never prints anything.
import sys

sys.stdin.read()
