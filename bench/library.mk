.PHONY: bench-library

# As in: make bench-library GAMES=100000 STYLE=bare. It fails if a promise is broken.
bench-library: with-benchmarks
	node build/bench/library.js $(or $(GAMES),1000000) $(or $(STYLE),full)
