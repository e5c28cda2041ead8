from dreamd.cli.main import main

main()
