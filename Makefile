# The everyday jobs. CMake does the building.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# As in: make SITE=OFF CLUSTER=OFF. PROGRAM=OFF leaves only the engine and the library.
PROGRAM ?= ON
SITE ?= $(PROGRAM)
CLUSTER ?= $(PROGRAM)
PACKAGES = build $(if $(filter ON,$(PROGRAM)),program) $(if $(filter ON,$(SITE)),site) \
           $(if $(filter ON,$(CLUSTER)),cluster)
CONFIGURE = cmake -S . --log-level=WARNING -DTREMOLO_PROGRAM=$(PROGRAM) -DTREMOLO_SITE=$(SITE) \
            -DTREMOLO_CLUSTER=$(CLUSTER)

VERSION := $(shell sed -n 's/^project.* VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
ARCHIVE = build/tremolo-$(VERSION).tar.gz
C_FILES = $(shell find include src app tests bench examples tools -name '*.[ch]')

.PHONY: all serve play test test-sanitized test-threads lint lint-js format install package dist \
        test-tables test-sanitized-program test-endings test-puzzles test-series-solver clean with-tests with-asan \
        with-tsan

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

# GCC's sanitizers may fail to start where the kernel randomises addresses widely. Some containers
# refuse to switch that off, and there the tests go ahead with it.
FIXED_ADDRESSES = $(shell setarch -R true 2>/dev/null && echo setarch -R)

# Without AVX2 the portable path is the only one, and all of it must be instrumented.
HAS_AVX2 = $(shell grep -w avx2 /proc/cpuinfo | grep -qw bmi2 && echo yes)

# These run on the best SIMD path only, which leaves no portable test of the series engine.
SLOW_PORTABLE_TESTS = \
    (engine|long_solve|mate|notation|pgn|proof|proof_parts|review|rules|self_play|series_endings|solver)_test_portable
AVX2_ONLY ?= $(if $(HAS_AVX2),src/series)

with-asan: node_modules
	@scripts/install-packages $(PACKAGES) test
	@$(CONFIGURE) -B build/sanitized -DTREMOLO_TESTS=ON -DTREMOLO_SANITIZE=ON \
	    -DTREMOLO_AVX2_ONLY=$(AVX2_ONLY) >/dev/null
	@$(FIXED_ADDRESSES) cmake --build build/sanitized --parallel $(JOBS)

test-sanitized: with-asan
	$(FIXED_ADDRESSES) ctest --test-dir build/sanitized --output-on-failure --parallel $(JOBS) \
	    --exclude-regex '$(SLOW_PORTABLE_TESTS)'

with-tsan: with-tests
	@scripts/install-packages build program
	@$(CONFIGURE) -B build/threads -DTREMOLO_SITE=OFF -DTREMOLO_CLUSTER=OFF \
	    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1 -fsanitize=thread' \
	    -DTREMOLO_PROOF_INDEX=$(CURDIR)/build/built-in.index \
	    -DTREMOLO_AVX2_ONLY=$(if $(HAS_AVX2),src) >/dev/null
	@cmake --build build/threads --parallel $(JOBS) --target tremolo

test-threads: with-tsan
	$(FIXED_ADDRESSES) scripts/find-races build/threads/tremolo build/tremolo

# The files for other systems need their headers, so only their compilers check them.
TIDY_FILES = $(filter-out src/base/windows/% src/base/wasm/%,$(filter %.c,$(C_FILES)))

# The quickest checks come first, and nothing is compiled: clang-tidy needs only CMake's commands.
lint: node_modules
	@scripts/install-packages $(PACKAGES) test lint
	scripts/check-includes
	scripts/check-type-names
	@clang-format --dry-run --Werror $(C_FILES)
	@$(CONFIGURE) -B build -DTREMOLO_TESTS=ON >/dev/null
	@$(MAKE) --jobs=$(JOBS) --output-sync lint-js $(addprefix tidy/,$(TIDY_FILES))

lint-js:
	npm run lint

# Checks that find nothing of their own: second names of others that run, and those for C++ or macOS.
TIDY_ALIASES = -cert-*-cpp,-cert-con36-c,-cert-dcl03-c,-cert-exp42-c,-cert-fio38-c,-cert-flp37-c,\
               -cert-pos44-c,-cert-sig30-c,-cert-str34-c
TIDY_NOT_FOR_C = -bugprone-dangling-handle,-bugprone-sizeof-container,-misc-unused-using-decls,\
                 -clang-analyzer-*cplusplus.*,-clang-analyzer-*osx.*,-clang-analyzer-webkit.*

# With __SCE__, clang's <immintrin.h> leaves out the instruction sets that are switched off, which
# are most of what there is to read in an AVX2 file.
tidy/%:
	@clang-tidy -p build --quiet --checks='$(TIDY_ALIASES),$(TIDY_NOT_FOR_C)' --extra-arg=-D__SCE__ $*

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

# The targets below are slow, and are no part of CI.

# The program's tests run the series engine on both paths.
test-sanitized-program: AVX2_ONLY =
test-sanitized-program: test-sanitized
	TREMOLO=build/sanitized/tremolo $(FIXED_ADDRESSES) npm test

# Compares the whole set with the reference data, and first builds what it lacks.
test-tables test-endings bench-large-proof: TABLES ?= build/tables
test-tables: all
	build/tremolo tables build --dir "$(TABLES)"
	TREMOLO_TABLES="$$(realpath "$(TABLES)")" node tests/contract/reference-tables.test.js

test-endings: with-benchmarks
	build/tremolo tables build --dir "$(TABLES)"
	node build/bench/endings.js "$(TABLES)" $(COUNT)

test-series-solver: with-tests
	build/tests/series_solver_test $(or $(SCALE),40)

test-puzzles: all
	build/tremolo puzzles --check assets/puzzles.jsonl --prove --store none

include $(wildcard bench/*.mk tests/*/*.mk packaging/*/*.mk)

clean:
	rm -rf build
