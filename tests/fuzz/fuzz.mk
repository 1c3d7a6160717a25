# As in: make fuzz, or make fuzz TARGETS="pgn fen" FUZZ_SECONDS=60. With -j2 two run at a time.
# A run goes on from the corpus that the last one left.
TARGETS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 600
FUZZ = build/fuzz

.PHONY: fuzz with-fuzzers

fuzz: $(addprefix fuzz-,$(TARGETS))

with-fuzzers: node_modules
	@scripts/install-packages $(PACKAGES) fuzz
	@$(CONFIGURE) -B $(FUZZ) -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link \
	    -DTREMOLO_SANITIZE=ON -DTREMOLO_FUZZ=ON >/dev/null
	@cmake --build $(FUZZ) --parallel $(JOBS) --target $(addsuffix _fuzz,$(TARGETS))

fuzz-%: with-fuzzers
	@mkdir -p $(FUZZ)/corpus/$* $(FUZZ)/faults/$*
	@$(FUZZ)/$*_fuzz $(FUZZ)/corpus/$* $(wildcard tests/fuzz/cases/$*) -timeout=30 -len_control=0 \
	    -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ)/faults/$*/ $(ARGS) \
	    >$(FUZZ)/$*.log 2>&1 || { tail -n 60 $(FUZZ)/$*.log; exit 1; }
	@echo "$*: $$(grep DONE $(FUZZ)/$*.log)"
