from claimsift.cli import main

main()
