from hrigym.cli import main

main()
