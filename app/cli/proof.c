#include <inttypes.h>

#include "base/array.h"
#include "cli/actions.h"
#include "cli/command.h"
#include "cli/stored_proofs.h"
#include "engine/capabilities.h"
#include "game/pgn_writer.h"
#include "io/interrupt.h"
#include "io/json.h"
#include "io/proof_inputs.h"
#include "io/solver_json.h"
#include "losing/proof/build.h"
#include "losing/proof/export.h"
#include "losing/proof/file.h"
#include "notation/fen.h"
#include "terminal/solver_view.h"

static char *tables_flag;
static char *store_flag;
static char *depth_flag;
static char *out_flag;
static gboolean force_flag;

typedef struct ProofTask {
    const Flags *flags;
    ProofInputs inputs;
    Proof *verified; // in place of the inputs' proofs, as nothing is looked up in it
    int depth;
} ProofTask;

static json_t *claim_json(const Proof *proof, const ProofClaim *claim) {
    Position position = claim_position(claim);
    const ProofNode *root = &proof->nodes[proof_root(proof, claim)];
    json_t *object = json_pack("{ss ss so sb}", "fen", fen_write(&position).text, "verdict",
                               verdict_name(claim->verdict), "wins_in",
                               wins_in_json(claim->verdict, root->plies), "at_least",
                               proof_is_lower_bound(root, position.clock));
    Move prior_moves[COUNT_OF(claim->prior_moves)];
    for (int i = 0; i < claim->prior_count; i++) {
        prior_moves[i] = losing_move_unpack(claim->prior_moves[i]);
    }
    if (claim->prior_count) {
        json_object_set_new(object, "after",
                            json_pack("{ss so}", "fen", fen_write(&claim->start).text, "moves",
                                      json_moves(prior_moves, claim->prior_count)));
    }
    return object;
}

static json_t *proof_json(const Proof *proof) {
    json_t *claims = json_array();
    for (int i = 0; i < proof->raw.claim_count; i++) {
        json_array_append_new(claims, claim_json(proof, &proof->raw.claims[i]));
    }
    json_t *object = json_pack("{sb}", "valid", true);
    json_object_update(object, json_array_get(claims, 0));
    json_object_update_new(object,
                           json_pack("{sI sb so}", "nodes", (json_int_t)proof->size, "needs_tables",
                                     proof->table_leaves > 0, "claims", claims));
    return object;
}

static void print_proof(const Flags *flags, const Proof *proof) {
    if (flags->json) {
        json_print(proof_json(proof));
        return;
    }
    for (int i = 0; i < proof->raw.claim_count; i++) {
        const ProofClaim *claim = &proof->raw.claims[i];
        Position position = claim_position(claim);
        const ProofNode *root = &proof->nodes[proof_root(proof, claim)];
        g_autofree char *phrase = verdict_phrase(claim->verdict, position.side, root->plies,
                                                 proof_is_lower_bound(root, position.clock));
        printf("%s: %s%s.\n", fen_write(&position).text, phrase,
               claim->prior_count ? ", given the repetitions before it" : "");
    }
    printf("The proof is valid. Positions: %" PRIu32 ", of which from the tables: %" PRIu32 ".\n",
           proof->size, proof->table_leaves);
}

static bool do_verify(const ProofTask *task, Error *error) {
    (void)error;
    print_proof(task->flags, task->verified);
    return true;
}

static bool print_game(const ProofTask *task, const Game *game, Error *error) {
    if (!task->flags->json) {
        return pgn_write_game(stdout, game, error);
    }
    char *pgn = pgn_to_string(game, error);
    if (pgn) {
        json_t *object = proof_json(task->inputs.proofs[0]);
        json_object_set_new(object, "pgn", json_text(pgn));
        json_print(object);
    }
    free(pgn);
    return pgn != NULL;
}

// Elsewhere --moves begins at the start of the game, so people expect that here too.
static bool export_branch(const ProofTask *task, History *history, ProofExport *request, Game *game,
                          Error *error) {
    const Proof *proof = task->inputs.proofs[0];
    Position start = claim_position(proof->raw.claims);
    bool starts_at_root = !flags_have_start(task->flags);
    if ((!starts_at_root && !flags_start(task->flags, &start, error)) ||
        !(capabilities_of(start.rules)->has_solver || FAIL(error, "a proof is of Losing Chess"))) {
        return false;
    }
    Error cause;
    if (flags_play(task->flags, &start, history, &cause) &&
        proof_export(proof, &history->position, request, game, &cause)) {
        return true;
    }
    return starts_at_root && task->flags->moves
               ? FAIL(error, "%s; the moves count from the proof's root, %s, unless --fen is given",
                      cause.message, fen_write(&start).text)
               : FAIL(error, "%s", cause.message);
}

static bool do_export(const ProofTask *task, Error *error) {
    History history = {0};
    Game *game = g_new0(Game, 1);
    ProofExport request = {task->depth, MAX_GAME_MOVES};
    bool is_done =
        export_branch(task, &history, &request, game, error) && print_game(task, game, error);
    if (is_done && request.is_cut) {
        fprintf(stderr, "Only %d plies fit in one game. --moves or --fen picks a branch.\n",
                request.written_depth);
    }
    game_free(game);
    g_free(game);
    history_free(&history);
    return is_done;
}

static bool do_merge(const ProofTask *task, Error *error) {
    Proof *merged = proof_merge(proof_inputs_oracle(&task->inputs).proofs,
                                proof_means_of(task->flags, &task->inputs), error);
    bool is_done = merged &&
                   proof_output_check(out_flag, force_flag, merged->raw.claims,
                                      merged->raw.claim_count, error) &&
                   proof_save(out_flag, merged, error);
    if (is_done) {
        print_proof(task->flags, merged);
    }
    proof_free(merged);
    return is_done;
}

enum { VERIFY, EXPORT, MERGE, ADD, LIST, SAVE, REMOVE }; // the store's from ADD on

static const Action ACTIONS[] = {
    [VERIFY] = {"verify", "FILE", 1, 1},
    [EXPORT] = {"export", "FILE [--depth N]", 1, 1},
    [MERGE] = {"merge", "FILE... --out FILE", 1, ANY_OPERANDS, .writes = true},
    [ADD] = {"add", "FILE...", 1, ANY_OPERANDS},
    [LIST] = {"list", "", 0, 0},
    [SAVE] = {"save", "ID --out FILE", 1, 1, .writes = true},
    [REMOVE] = {"remove", "ID...", 1, ANY_OPERANDS},
    {NULL},
};

static bool (*const HANDLERS[])(const ProofTask *task, Error *error) = {
    [VERIFY] = do_verify, [EXPORT] = do_export, [MERGE] = do_merge};

static bool check_usage(const Flags *flags, int action, Error *error) {
    if (action < ADD ? store_flag != NULL : g_strcmp0(store_flag, "none") == 0) {
        return FAIL(error, "--store: %s %s", ACTIONS[action].name,
                    action < ADD ? "works on files alone" : "needs a store");
    }
    return action == EXPORT || !flags_have_position(flags) ||
           FAIL(error, "a position goes with export; %s takes the proof's own",
                ACTIONS[action].name);
}

static bool run_on_store(const Flags *flags, int action, Error *error) {
    ProofInputs inputs;
    char **operands = flags->operands + 1;
    bool is_done = proof_inputs_open(&inputs, tables_flag, NULL, error) &&
                   proof_inputs_open_store(&inputs, store_flag, false, error) &&
                   (action == ADD    ? stored_proofs_add(flags, &inputs, operands, error)
                    : action == LIST ? stored_proofs_list(flags, &inputs, !store_flag, error)
                    : action == SAVE
                        ? stored_proofs_save(flags, &inputs, *operands, out_flag, force_flag, error)
                        : stored_proofs_remove(flags, &inputs, operands, error));
    proof_inputs_close(&inputs);
    return is_done;
}

static bool open_files(ProofTask *task, int action, Error *error) {
    char **paths = task->flags->operands + 1;
    if (!proof_inputs_open(&task->inputs, tables_flag, NULL, error)) {
        return false;
    }
    ProofMeans means = proof_means_of(task->flags, &task->inputs);
    return action == VERIFY ? (task->verified = proof_load_within(*paths, means, error)) != NULL
                            : proof_inputs_load(&task->inputs, paths, means, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    ProofTask task = {flags, .depth = MAX_COUNTER};
    int action = actions_choose("proof", ACTIONS, flags->operands, out_flag != NULL, error);
    if (action == NO_ACTION || !check_usage(flags, action, error) ||
        !flag_number("depth", depth_flag, 0, MAX_COUNTER, &task.depth, error)) {
        return EXIT_BAD_USAGE;
    }
    if (action >= ADD) {
        interrupt_ends_with("tremolo: stopped; each proof is in the store whole, or not at all\n",
                            flags->time);
        return exit_status_of(run_on_store(flags, action, error));
    }
    interrupt_ends_with("tremolo: stopped; the proofs are as they were, and the same command "
                        "begins afresh\n",
                        flags->time);
    bool is_open = open_files(&task, action, error);
    if (!is_open && flags->json) {
        json_print(json_pack("{sb sn sn si so}", "valid", false, "fen", "verdict", "nodes", 0,
                             "error", json_text(error->message)));
    }
    bool is_done = is_open && HANDLERS[action](&task, error);
    proof_free(task.verified);
    proof_inputs_close(&task.inputs);
    return exit_status_of(is_done);
}

const Command PROOF_COMMAND = {
    .name = "proof",
    .operands = "verify|export|merge|add|list|save|remove [FILE|ID...]",
    .summary = "Check, print or merge proofs, or manage the store of them",
    .example = "tremolo proof export nc3.proof --depth 6",
    .own_flags =
        (const GOptionEntry[]){
            TEXT_FLAG("tables", &tables_flag, "The endgame tables, or none", "DIR|none"),
            TEXT_FLAG("store", &store_flag, "The store of proofs", "DIR"),
            TEXT_FLAG("depth", &depth_flag, "Plies to export (as many as fit)", "N"),
            TEXT_FLAG("out", &out_flag, "The merged or saved proof", "FILE"),
            SWITCH_FLAG("force", &force_flag, "Let --out replace any file"),
            {NULL},
        },
    .idle_flags = "ten-series no-ten-series nodes seed",
    .run = run,
};
