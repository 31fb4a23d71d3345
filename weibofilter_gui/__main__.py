from weibofilter_gui.cli import main

main()
