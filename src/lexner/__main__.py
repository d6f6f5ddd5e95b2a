"""`python -m lexner`, which is also how `torchrun -m lexner` starts a command."""

from lexner.cli.main import main

main()
