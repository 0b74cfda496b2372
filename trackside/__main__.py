from trackside.cli import main

main()
