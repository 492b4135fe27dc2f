test:
	@test -f api/mended || { echo "error: the queue has no marker of its mending" >&2; exit 1; }
