from symsml.cli import main

raise SystemExit(main())
