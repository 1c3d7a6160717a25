# Games in Debian's Firefox, outside CI: see docs/architecture.md.
.PHONY: test-firefox

test-firefox: all
	@scripts/install-packages firefox
	node --test tests/firefox/games.test.js
