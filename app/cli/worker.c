#include "jobs/worker.h"
#include "cli/command.h"
#include "io/proof_inputs.h"
#include "losing/solver/solver.h"

static char *cluster_flag;
static char *tables_flag;

static ExitStatus run(const Flags *flags, Error *error) {
    if (!cluster_flag) {
        error_set(error, "name the job server, as in --cluster localhost:4730");
        return EXIT_BAD_USAGE;
    }
    if (flags_have_position(flags)) {
        error_set(error, "a worker gets its positions from the coordinator");
        return EXIT_BAD_USAGE;
    }
    WorkerSetup setup = {.threads = flags_threads_or_cores(flags),
                         .hash_mb = flags_hash_mb(flags, USUAL_SOLVER_HASH_MB),
                         .stop = flags_stop(flags)};
    if (!gearman_address_read(cluster_flag, &setup.address, error)) {
        return EXIT_BAD_USAGE;
    }
    ProofInputs inputs;
    bool is_done = proof_inputs_open(&inputs, tables_flag, NULL, error) &&
                   proof_inputs_open_store(&inputs, NULL, true, error);
    setup.oracle = proof_inputs_oracle(&inputs);
    is_done = is_done && worker_serve(&setup, error);
    proof_inputs_close(&inputs);
    return exit_status_of(is_done);
}

const Command WORKER_COMMAND = {
    .name = "worker",
    .summary = "Solve and play for a cluster",
    .example = "tremolo worker --cluster localhost:4730",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("cluster", &cluster_flag, "The Gearman job server", "HOST:PORT"),
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            {NULL},
        },
    .idle_flags = POSITION_FLAGS " variant ten-series no-ten-series json nodes seed",
    .run = run,
};
