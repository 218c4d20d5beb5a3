from conn.host.main import main

main()
