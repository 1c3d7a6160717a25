# The measurements of docs/benchmarks.md.
.PHONY: with-benchmarks bench-speed bench-random bench-threads bench-levels bench-losing \
        bench-mates bench-series bench-baseline bench-engine bench-arrays bench-scottish bench-release \
        bench-load bench-fairness bench-kill bench-losing-search bench-long-thoughts bench-solver bench-tables

with-benchmarks: with-tests
	@scripts/install-packages bench
	@npx tsc -p bench

# As in: make bench-tables SYZYGY=/path/to/tb/src
bench-tables: with-benchmarks
	node build/bench/tables.js "$(SYZYGY)"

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

# As in: make bench-mates DATA=/path/to/tables RELEASE=/path/to/old/tremolo POPEYE=/path/to/py
bench-mates: with-benchmarks
	node build/bench/mates.js --data "$(DATA)" $(if $(POPEYE),--popeye "$(POPEYE)") \
	    $(if $(RELEASE),--release "$(RELEASE)") $(if $(CAP),--cap $(CAP))

# A match, by its name, against an engine. RESUME=1 goes on with the games that the last run kept.
SERIES_MOVETIME = $(or $(MOVETIME),1000)
series_match = pgn=build/bench/$(1)-$(SERIES_MOVETIME)ms.pgn; $(if $(RESUME),,rm -f $$pgn;) \
    build/tremolo match --engine build/tremolo --engine "$(2)" --games $(or $(GAMES),200) \
    --movetime $(SERIES_MOVETIME) --pgn $$pgn --resume $(3) $(ARGS)

# As in: make bench-series GAMES=200 MOVETIME=100 ENGINE=/path/to/engine TETIZZ=/path/to/python
bench-series: bench-baseline $(if $(ENGINE),bench-engine) bench-arrays $(if $(TETIZZ),bench-scottish)

bench-baseline: with-tests
	$(call series_match,baseline,build/bench/baseline,--variant tremendous)

bench-engine: with-tests
	$(call series_match,engine,$(ENGINE),--variant tremendous)

bench-arrays: with-tests
	$(call series_match,mixed,build/bench/baseline,--openings bench/array-mixed.fen --random-turns 2)
	$(call series_match,corner,build/bench/baseline,--openings bench/array-corner.fen --random-turns 2)

# As in: make bench-release RELEASE=/path/to/tremolo GAMES=400 MOVETIME=100 GAMES_OF="tremendous mixed"
RELEASE_GAMES = $(or $(GAMES_OF),tremendous mixed corner italian scottish)
bench-release: all
	@mkdir -p build/bench
	@for game in $(RELEASE_GAMES); do echo "$$game:"; array=bench/array-$$game.fen; \
	    $(call series_match,release-$$game,$(RELEASE),--threads 1 --hash 16 --random-turns 2 \
	        $$(test -f $$array && echo --openings $$array || echo --variant $$game)) || exit; \
	done

# The peer often answers late, which should not decide a game.
bench-scottish: with-benchmarks
	$(call series_match,scottish,node build/bench/tetizz.js '$(TETIZZ)',--variant scottish --grace 5000)

# As in: make bench-levels VARIANT=tremendous. Each level plays the one below it.
bench-levels: all
	@lower=0; for skill in 3 6 9 12 15 18 20; do echo "Skill Level $$skill against $$lower:"; \
	    build/tremolo match --variant $(or $(VARIANT),losing) --engine build/tremolo \
	        --engine build/tremolo --option1 "Skill Level=$$skill" --option2 "Skill Level=$$lower" \
	        --games $(or $(GAMES),100) --movetime $(or $(MOVETIME),30) $(ARGS) || exit; lower=$$skill; \
	done

# As in: make bench-losing PEER=/path/to/fairy-stockfish NETWORK=antichess.nnue OPENINGS=book.epd
bench-losing: all
	printf 'setoption name UCI_Variant value antichess\nsetoption name EvalFile value %s\ngo depth 1\nucinewgame\n' \
	    "$(NETWORK)" | "$(PEER)" | grep 'NNUE evaluation using' # or else it plays without its network
	build/tremolo match --engine build/tremolo --engine "$(PEER)" --option2 "EvalFile=$(NETWORK)" \
	    --option1 TablesPath=none --option1 StorePath=none --adjudicate \
	    --openings "$(OPENINGS)" --threads 1 --hash 16 --games $(or $(GAMES),1000) \
	    --movetime $(or $(MOVETIME),100) $(ARGS)

# As in: make bench-losing-search DATA=DIR PEER=/path/to/fairy-stockfish NETWORK=FILE STOCKFISH=PATH
bench-losing-search: with-benchmarks
	node build/bench/losing.js --data "$(DATA)" --fairy "$(PEER)" --network "$(NETWORK)" \
	    $(if $(STOCKFISH),--stockfish "$(STOCKFISH)")

# As in: make bench-long-thoughts OPENINGS=book.epd COUNT=12
bench-long-thoughts: with-benchmarks
	node build/bench/long-thoughts.js "$(OPENINGS)" $(or $(COUNT),12)

# As in: make bench-solver PARTS=wins,hard-wins DATA=DIR RELEASE=/path/to/old/tremolo PEER=/path/to/watkins
bench-solver: with-benchmarks
	node build/bench/solver.js $(if $(DATA),--data "$(DATA)") $(if $(PEER),--peer "$(PEER)") \
	    $(if $(RELEASE),--release "$(RELEASE)") $(if $(PARTS),--parts $(PARTS)) \
	    $(if $(TABLES),--tables "$(TABLES)") $(if $(CAP),--cap $(CAP)) $(if $(HASH),--hash $(HASH)) \
	    $(if $(THREADS),--threads $(THREADS))

bench-threads: with-benchmarks
	node build/bench/threads.js $(VARIANT)

# As in: make bench-load IMPORT=games.pgn
bench-load: with-benchmarks
	node build/bench/load.js $(IMPORT)
	node build/bench/fairness.js

bench-fairness: with-benchmarks
	node build/bench/fairness.js

bench-kill: with-benchmarks
	node build/bench/kill.js
