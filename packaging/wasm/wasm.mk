# The engine for WebAssembly as an npm package, outside CI: see docs/webassembly.md.
.PHONY: wasm test-wasm bench-wasm

# The index of the built-in proofs is six times the size of all the rest, and is left empty.
wasm: node_modules
	@scripts/install-packages build cross wasm
	@scripts/cross-sources build/cross
	@cmake -S . -B build/wasm --log-level=WARNING -Wno-dev --toolchain packaging/wasm/wasi.cmake \
	    -DTREMOLO_CROSS_SOURCES=$(CURDIR)/build/cross \
	    -DTREMOLO_PROOF_INDEX=$(CURDIR)/build/wasm/empty.index >/dev/null
	@cmake --build build/wasm --parallel $(JOBS) --target tremolo-engine
	@npx tsc -p packaging/wasm
	cd build && npm pack ./wasm/package --loglevel=warn

test-wasm: with-tests wasm
	node --test --test-concurrency=1 tests/wasm/*.test.js

# With PEER='COMMAND' and OPENINGS=FILE it also plays a match.
bench-wasm: with-benchmarks wasm
	node build/bench/wasm.js "$(PEER)" "$(OPENINGS)" $(GAMES)
