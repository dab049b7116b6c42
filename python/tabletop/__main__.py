"""`python -m tabletop`, which is the `tabletop` command."""

from . import main

main()
