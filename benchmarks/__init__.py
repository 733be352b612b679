"""Every figure in the docs, beside the peers. Run `make bench`, or `make bench ONLY=shots`."""
