# Each fails if the promise that it measures is broken. docs/formats.md states the limits.
.PHONY: bench-scale bench-limits

# As in: make bench-scale ONLY=games,plies,site,database
bench-scale: with-benchmarks
	node build/bench/scale.js $(ONLY)

bench-limits: with-benchmarks
	node build/bench/limits.js

.PHONY: bench-store bench-kill-study bench-large-proof
bench-kill-study: with-benchmarks
	node build/bench/kill-study.js

bench-store: with-benchmarks
	node build/bench/store.js $(POSITIONS)

bench-large-proof: with-benchmarks
	build/tremolo tables build --dir "$(TABLES)"
	node build/bench/large-proof.js "$(TABLES)" $(POSITIONS)
