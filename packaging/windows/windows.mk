# The engine and the library for Windows, outside CI: see docs/windows.md.
.PHONY: windows test-windows bench-windows

# The index of the built-in proofs comes from a build for this machine.
windows:
	@scripts/install-packages build cross windows
	@scripts/cross-sources build/cross
	@cmake -S . -B build --log-level=ERROR >/dev/null
	@cmake --build build --parallel $(JOBS) --target tremolo-engine
	@cmake -S . -B build/windows --log-level=WARNING --toolchain packaging/windows/mingw.cmake \
	    -DTREMOLO_PROGRAM=OFF -DTREMOLO_CROSS_SOURCES=$(CURDIR)/build/cross \
	    -DTREMOLO_PROOF_INDEX=$(CURDIR)/build/built-in.index >/dev/null
	@cmake --build build/windows --parallel $(JOBS)
	cd build/windows && cpack -B .. && rm -r ../_CPack_Packages

# Wine keeps its files here, and reads names in the locale's encoding.
WINE_SETTINGS = WINEPREFIX=$(CURDIR)/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8

test-windows: all windows
	@scripts/install-packages wine
	@cmake --build build --target layer_test library_client
	@cmake --build build/windows --target layer_test library_client
	$(WINE_SETTINGS) node --test tests/windows/wine.test.js

bench-windows: with-benchmarks windows
	@scripts/install-packages wine
	$(WINE_SETTINGS) node build/bench/windows.js $(GAMES)
