# The engine and the library for Windows, outside CI: see docs/windows.md.
.PHONY: windows with-wine test-windows bench-windows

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

# Wine's server and services would otherwise start for each program, and inherit its pipes. They end
# a minute after the last. The first command fails if they still run.
with-wine: windows
	@scripts/install-packages wine
	@mkdir -p build/wine
	@$(WINE_SETTINGS) wineserver --persistent=60 || true
	@$(WINE_SETTINGS) wineboot --init </dev/null >build/wineboot.log 2>&1

test-windows: all with-wine
	@cmake --build build --target layer_test library_client
	@cmake --build build/windows --target layer_test library_client
	$(WINE_SETTINGS) node --test tests/windows/wine.test.js

bench-windows: with-benchmarks with-wine
	$(WINE_SETTINGS) node build/bench/windows.js $(GAMES)
