#include "series/mate/seeker.h"

enum { MIN_PROOF_NODES = 200, RESTART_DIVISOR = 256 };

void seeker_start(Seeker *seeker, const HuntRequest *request, int proof_share) {
    *seeker = (Seeker){.hunt = *request, .prover = seeker->prover, .proof_share = proof_share};
}

static int moves_to_clear(const Seeker *seeker) {
    int left = series_moves_left(seeker->hunt.start);
    return seeker->hunt.sight ? min_int(seeker->hunt.sight, left) : left;
}

static ProverState go_on_proving(Seeker *seeker, Workbench *bench, uint64_t nodes, Line *mate) {
    ProofRequest request = {seeker->hunt.start, seeker->hunt.first_moves,
                            seeker->must_fill_series ? moves_to_clear(seeker) : seeker->cleared + 1,
                            seeker->must_fill_series};
    if (!seeker->is_proving && !prover_start(&seeker->prover, &request)) {
        bench->lacks_memory = bench->budget.is_spent = true;
        return PROOF_PAUSED;
    }
    bench->referee.max_work = MAX_PROOF_REFEREE_WORK;
    ProverState proof = prover_run(&seeker->prover, &bench->referee, &bench->budget, nodes, mate);
    bench->referee.max_work = MAX_HUNT_REFEREE_WORK;
    seeker->is_proving = proof == PROOF_PAUSED;
    return proof;
}

// Deepening one move at a time finds the shortest mate, and meets each position at its best.
static MateVerdict prove(Seeker *seeker, Workbench *bench, uint64_t nodes, Line *mate) {
    const HuntRequest *hunt = &seeker->hunt;
    uint64_t end = bench->budget.nodes + nodes;
    while (seeker->cleared < moves_to_clear(seeker)) {
        if (seeker->cannot_prove || bench->budget.nodes >= end || bench->budget.is_spent) {
            return MATE_UNKNOWN;
        }
        ProverState proof = go_on_proving(seeker, bench, end - bench->budget.nodes, mate);
        if (proof == PROOF_NONE) {
            seeker->cleared = seeker->prover.moves;
        } else if (proof == PROOF_MATE) {
            if (line_fill(&bench->referee, hunt->start, mate, hunt->first_moves != NULL,
                          &bench->budget)) {
                return MATE_FOUND;
            }
            seeker->must_fill_series = true;
            seeker->cannot_prove = moves_to_clear(seeker) < series_moves_left(hunt->start);
        }
        seeker->cannot_prove |= proof == PROOF_UNDECIDED;
    }
    return MATE_NONE;
}

MateVerdict seeker_step(Seeker *seeker, Workbench *bench, Line *mate) {
    HuntRequest *hunt = &seeker->hunt;
    if (series_is_dead(hunt->start) || seeker->cleared >= moves_to_clear(seeker)) {
        return MATE_NONE;
    }
    uint64_t before = bench->budget.nodes;
    if (hunt_mate(bench, hunt, mate)) {
        return MATE_FOUND;
    }
    budget_spend(&bench->budget, 1);
    uint64_t nodes = (bench->budget.nodes - before + MIN_PROOF_NODES + (uint64_t)hunt->width) *
                     (uint64_t)seeker->proof_share;
    // Past the widest beam that fits, new random choices are worth as much as width.
    int widest = beam_max_width(&bench->beam, min_int(moves_to_clear(seeker), MAX_HUNT_MOVES));
    hunt->width = hunt->width < widest ? next_width(hunt->width) : 1 + widest / RESTART_DIVISOR;
    return prove(seeker, bench, nodes, mate);
}
