"""20 by 20, with all 26 letters so placed that very many walks are long."""

from string import ascii_uppercase

print(20, 20)
for row in range(20):
    print("".join(ascii_uppercase[(5 * row + column) % 26] for column in range(20)))
