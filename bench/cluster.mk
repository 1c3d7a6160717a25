# The measurements of the cluster in docs/benchmarks.md.
.PHONY: bench-cluster bench-cluster-kill

# As in: make bench-cluster PARTS=play,solve POSITIONS=200000 PROOFS="e3 f6,e3 a6" TABLES=DIR
bench-cluster: with-benchmarks
	node build/bench/cluster-scaling.js $(if $(PARTS),--parts $(PARTS)) \
	    $(if $(POSITIONS),--positions $(POSITIONS)) $(if $(PROOFS),--proofs "$(PROOFS)") \
	    $(if $(TABLES),--tables "$(TABLES)") \
	    $(if $(HASH),--hash $(HASH)) $(if $(CAP),--cap $(CAP))

# As in: make bench-cluster-kill MOVES=Nc3 POSITIONS=100000
bench-cluster-kill: with-benchmarks
	node build/bench/cluster-kill.js $(if $(MOVES),--moves "$(MOVES)") \
	    $(if $(POSITIONS),--positions $(POSITIONS))
