from minelab.cli import main

main()
