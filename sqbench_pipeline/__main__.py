from sqbench_pipeline.cli.app import main

main()
