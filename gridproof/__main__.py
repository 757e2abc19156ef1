from gridproof.cli.main import main

main()
