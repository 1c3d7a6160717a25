.PHONY: bench-review

# As in: make bench-review GAMES=games.pgn
bench-review: with-benchmarks
	node build/bench/review.js "$(GAMES)" $(if $(SOLVER),--solver "$(SOLVER)")
