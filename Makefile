# The everyday jobs. CMake does the building.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

C_FILES = $(shell find include src app tests bench examples -name '*.[ch]')

.PHONY: all serve play test test-sanitized lint format install package test-install bench-speed \
        bench-random bench-load bench-kill clean with-tests with-benchmarks

all: node_modules
	@scripts/install-packages build
	@cmake -S . -B build --log-level=WARNING -DTREMOLO_TESTS=OFF >/dev/null
	@cmake --build build --parallel $(JOBS)

# As in: make serve ARGS="--host 0.0.0.0"
serve: all
	@build/tremolo serve $(ARGS)

# As in: make play ARGS="--variant tremendous"
play: all
	@build/tremolo play $(ARGS)

node_modules: package-lock.json
	@scripts/install-packages build
	npm ci --loglevel=error
	@touch $@

with-tests: node_modules
	@scripts/install-packages build test
	@cmake -S . -B build --log-level=WARNING -DTREMOLO_TESTS=ON >/dev/null
	@cmake --build build --parallel $(JOBS)

test: with-tests
	ctest --test-dir build --output-on-failure --parallel $(JOBS)
	npm test
	npm run test-browser

test-sanitized: node_modules
	@scripts/install-packages build test
	@cmake -S . -B build/sanitized -DTREMOLO_TESTS=ON -DTREMOLO_SANITIZE=ON >/dev/null
	@cmake --build build/sanitized --parallel $(JOBS)
	ctest --test-dir build/sanitized --output-on-failure --parallel $(JOBS)
	TREMOLO=build/sanitized/tremolo npm test

lint: with-tests
	@scripts/install-packages lint
	scripts/check-includes
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 1 clang-tidy -p build --quiet
	npm run lint

format: node_modules
	@clang-format -i $(C_FILES)
	npm run format

install: all
	DESTDIR="$(DESTDIR)" cmake --install build --prefix "$(PREFIX)"

package: all
	@scripts/install-packages package
	cd build && cpack

# The targets below are slow or depend on time, and are no part of CI.

with-benchmarks: with-tests
	@scripts/install-packages bench
	@npx tsc -p bench

test-install: package
	tests/install/try-package

# As in: make bench-speed PEER=/path/to/multi-variant/stockfish GAMES=games.pgn
bench-speed: with-benchmarks
	node build/bench/speed.js $(if $(PEER),--peer "$(PEER)") $(if $(GAMES),--games "$(GAMES)") \
	    $(if $(POSITIONS),--positions "$(POSITIONS)")

# SKILL=0 plays level 1.
bench-random: with-tests
	@for variant in losing tremendous italian scottish; do echo "$$variant:"; \
	    build/tremolo match --variant $$variant --engine build/tremolo \
	        --engine build/bench/random_mover --clock 1+0.01 --grace 0 \
	        $(if $(SKILL),--option1 "Skill Level=$(SKILL)") || exit; \
	done

bench-load: with-benchmarks
	node build/bench/load.js

bench-kill: with-benchmarks
	node build/bench/kill.js

clean:
	rm -rf build
