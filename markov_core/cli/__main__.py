from markov_core.cli.command import main

main()
