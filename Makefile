# The everyday jobs. CMake does the building.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# As in: make SITE=OFF CLUSTER=OFF
SITE ?= ON
CLUSTER ?= ON
PACKAGES = build $(if $(filter ON,$(SITE)),site) $(if $(filter ON,$(CLUSTER)),cluster)
CONFIGURE = cmake -S . --log-level=WARNING -DTREMOLO_SITE=$(SITE) -DTREMOLO_CLUSTER=$(CLUSTER)

VERSION := $(shell sed -n 's/^project.* VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
ARCHIVE = build/tremolo-$(VERSION).tar.gz
C_FILES = $(shell find include src app tests bench examples -name '*.[ch]')

.PHONY: all serve play test test-sanitized lint format install package dist test-tables \
        test-sanitized-program test-endings test-puzzles test-threads clean with-tests

all: $(if $(filter ON,$(SITE)),node_modules)
	@scripts/install-packages $(PACKAGES)
	@$(CONFIGURE) -B build -DTREMOLO_TESTS=OFF >/dev/null
	@cmake --build build --parallel $(JOBS)

# As in: make serve ARGS="--host 0.0.0.0"
serve: all
	@build/tremolo serve $(ARGS)

# As in: make play ARGS="--variant tremendous"
play: all
	@build/tremolo play $(ARGS)

node_modules: package-lock.json
	@scripts/install-packages $(PACKAGES)
	npm ci --loglevel=error
	@touch $@

with-tests: node_modules
	@scripts/install-packages $(PACKAGES) test
	@$(CONFIGURE) -B build -DTREMOLO_TESTS=ON >/dev/null
	@cmake --build build --parallel $(JOBS)

test: with-tests
	ctest --test-dir build --output-on-failure --parallel $(JOBS)
	npm test
	npm run test-browser

# The slow tests run on the best SIMD path only, to keep CI short.
test-sanitized: node_modules
	@scripts/install-packages $(PACKAGES) test
	@$(CONFIGURE) -B build/sanitized -DTREMOLO_TESTS=ON -DTREMOLO_SANITIZE=ON >/dev/null
	@cmake --build build/sanitized --parallel $(JOBS)
	ctest --test-dir build/sanitized --output-on-failure --parallel $(JOBS) \
	    --exclude-regex '(engine|mate|notation|pgn|rules)_test_portable'

lint: with-tests
	@scripts/install-packages lint
	scripts/check-includes
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 1 clang-tidy -p build --quiet
	npm run lint

format: node_modules
	@clang-format -i $(C_FILES)
	npm run format

# An earlier "sudo make install" leaves a manifest that its user may remove, but not rewrite.
# The loader finds a new library in a system folder only once its cache knows of it.
install: all
	@rm -f build/install_manifest.txt
	DESTDIR="$(DESTDIR)" cmake --install build --prefix "$(PREFIX:~/%=$(HOME)/%)"
	@if [ -z "$(DESTDIR)" ] && [ -w /etc/ld.so.cache ]; then /sbin/ldconfig; fi

package: all
	@scripts/install-packages package
	@rm -f build/install_manifest.txt
	cd build && cpack

dist:
	@mkdir -p build
	git archive --prefix=tremolo-$(VERSION)/ --output=$(ARCHIVE) HEAD

# The targets below are slow or depend on time, and are no part of CI.

test-sanitized-program: test-sanitized
	TREMOLO=build/sanitized/tremolo npm test

# Compares the whole set with the reference data, and first builds what it lacks.
test-tables test-endings: TABLES ?= build/tables
test-tables: all
	build/tremolo tables build --dir "$(TABLES)"
	TREMOLO_TABLES="$$(realpath "$(TABLES)")" node --test-name-pattern=losing-tables \
	    tests/contract/reference-data.test.js

test-endings: with-benchmarks
	build/tremolo tables build --dir "$(TABLES)"
	node build/bench/endings.js "$(TABLES)" $(COUNT)

# Every search that shares memory between threads, under ThreadSanitizer.
RACES = build/threads/tremolo
test-threads:
	@scripts/install-packages build
	@$(CONFIGURE) -B build/threads -DTREMOLO_SITE=OFF -DTREMOLO_CLUSTER=OFF \
	    -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_C_FLAGS=-fsanitize=thread >/dev/null
	@cmake --build build/threads --parallel $(JOBS) --target tremolo
	rm -rf build/threads/tables
	$(RACES) tables build --threads 2 --men 3 --dir build/threads/tables
	$(RACES) analyse --threads 4 --nodes 2000000 --hash 1 --moves "e3 b5" --tables build/threads/tables
	$(RACES) analyse --threads 2 --nodes 200000 --variant tremendous --moves "a6b8 a11b9 b11c9"
	$(RACES) solve --threads 2 --hash 4 --moves "e3 g6" --tables build/threads/tables

test-puzzles: all
	build/tremolo puzzles --check assets/puzzles.jsonl --prove

include $(wildcard bench/*.mk tests/*/*.mk)

clean:
	rm -rf build
