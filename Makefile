# The everyday jobs. CMake does the building.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

C_FILES = $(shell find include src app tests bench examples -name '*.[ch]')

.PHONY: all serve play test test-sanitized lint format install package test-install \
        test-tables test-puzzles clean with-tests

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

# The three slowest tests run on the best SIMD path only, to keep CI short.
test-sanitized: node_modules
	@scripts/install-packages build test
	@cmake -S . -B build/sanitized -DTREMOLO_TESTS=ON -DTREMOLO_SANITIZE=ON >/dev/null
	@cmake --build build/sanitized --parallel $(JOBS)
	ctest --test-dir build/sanitized --output-on-failure --parallel $(JOBS) \
	    --exclude-regex '(engine|mate|rules)_test_portable'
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

test-install: package
	tests/install/try-package

# Compares the whole set with the reference data, and first builds what it lacks.
TABLES ?= build/tables
test-tables: all
	build/tremolo tables build --dir "$(TABLES)"
	TREMOLO_TABLES="$$(realpath "$(TABLES)")" node --test-name-pattern=losing-tables \
	    tests/contract/reference-data.test.js

test-puzzles: all
	build/tremolo puzzles --check assets/puzzles.jsonl --prove

include $(wildcard bench/*.mk tests/*/*.mk)

clean:
	rm -rf build
