from entronet.cli import main

main()
