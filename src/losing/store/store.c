#include "losing/store/store.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/threads.h"
#include "losing/store/indexer.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    SECTIONS = OWNER_BUILT_IN,
    DROPPED_DIVISOR = 8, // a segment is worth writing again for this share of its bytes
};

typedef struct OwnedSegment {
    ProofSegment *segment;
    ProofOwner owner;
} OwnedSegment;

struct StoreView {
    atomic_int references;
    atomic_bool is_mending_begun;
    Section sections[SECTIONS];
    ProofSegment built_in;
    OwnedSegment *segments; // all of the above
    int count;
};

struct ProofStore {
    StoreSettings settings;
    int section_count; // 0 without a folder
    StorePath folders[SECTIONS];
    Mutex lock;
    StoreView *latest; // or NULL
};

ProofStore *store_open(const StoreSettings *settings, Error *error) {
    enum { ROOM_FOR_NAMES = 80 };
    static const char *const NAMES[SECTIONS] = {"own", "visitors"};
    if (settings->folder &&
        (!*settings->folder || strlen(settings->folder) + ROOM_FOR_NAMES > sizeof(StorePath))) {
        error_set(error, "the name of the store's folder is empty or too long");
        return NULL;
    }
    ProofStore *store = calloc(1, sizeof *store);
    if (!store) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    store->settings = *settings;
    store->section_count = settings->folder ? SECTIONS : 0;
    for (int i = 0; settings->folder && i < SECTIONS; i++) {
        snprintf(store->folders[i].text, sizeof store->folders[i].text, "%s/%s", settings->folder,
                 NAMES[i]);
    }
    store->lock = NEW_MUTEX;
    return store;
}

void store_close(ProofStore *store) {
    if (store) {
        store_view_release(store->latest);
        free(store);
    }
}

// Views.

static bool fill_view(StoreView *view, const ProofStore *store, Error *error) {
    const StoreSettings *settings = &store->settings;
    size_t count = 1;
    for (int i = 0; i < store->section_count; i++) {
        if (!section_open(&view->sections[i], store->folders[i].text, error)) {
            return false;
        }
        count += (size_t)view->sections[i].count;
    }
    if (!(view->segments = calloc(count, sizeof *view->segments))) {
        return FAIL_MEMORY(error);
    }
    for (ProofOwner owner = OWNER_HOST; owner <= OWNER_VISITORS; owner++) {
        for (int i = 0; i < view->sections[owner].count; i++) {
            view->segments[view->count++] =
                (OwnedSegment){&view->sections[owner].files[i].segment, owner};
        }
    }
    if (!settings->built_in.size) {
        return true;
    }
    view->segments[view->count++] = (OwnedSegment){&view->built_in, OWNER_BUILT_IN};
    return proof_segment_open(&view->built_in, settings->built_in.bytes, settings->built_in.size,
                              error);
}

static void view_free(StoreView *view) {
    for (int i = 0; i < SECTIONS; i++) {
        section_close(&view->sections[i]);
    }
    free(view->segments);
    free(view);
}

static StoreView *new_view(const ProofStore *store, Error *error) {
    StoreView *view = calloc(1, sizeof *view);
    if (!view) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    view->references = 1;
    if (!fill_view(view, store, error)) {
        view_free(view);
        return NULL;
    }
    return view;
}

static bool is_latest_current(const ProofStore *store) {
    bool is_current = store->latest != NULL;
    for (int i = 0; is_current && i < store->section_count; i++) {
        is_current = store->latest->sections[i].stamp == section_stamp(store->folders[i].text);
    }
    return is_current;
}

StoreView *store_view(ProofStore *store, Error *error) {
    mutex_lock(&store->lock);
    if (!is_latest_current(store)) {
        store_view_release(store->latest);
        store->latest = new_view(store, error);
    }
    StoreView *view = store->latest;
    if (view) {
        view->references++;
    }
    mutex_unlock(&store->lock);
    return view;
}

// Searches get a view as const, though the count of its references changes.
void store_view_release(const StoreView *view) {
    StoreView *counted = (StoreView *)view;
    if (counted && --counted->references == 0) {
        view_free(counted);
    }
}

// Look-ups.

bool store_may_have(const StoreView *view, const LosingBoard *board) {
    uint64_t key = losing_key(board);
    bool may_have = false;
    // Without an early exit, the cache misses overlap.
    for (int i = 0; i < view->count; i++) {
        may_have |= proof_segment_may_have(view->segments[i].segment, key);
    }
    return may_have || losing_count_moves(board) <= 1 || losing_waiting_side_has_won(board);
}

bool store_has_key(const StoreView *view, uint64_t key) {
    for (const OwnedSegment *part = view->segments; part < view->segments + view->count; part++) {
        const ProofEntry *entries = NULL;
        for (uint32_t left = proof_segment_find_bucket(part->segment, key, &entries); left-- > 0;) {
            if (entries[left].key == key) {
                return true;
            }
        }
    }
    return false;
}

typedef struct StoreQuery {
    Goal goal;
    StoreFilter filter;
    unsigned owners;         // a bit for each whose proofs count
    uint64_t least_left_out; // unless it is 0: subproofs count only if their `solve` is lower
    // Unless NULL: only the proofs count that came after this row of this segment.
    const OwnedSegment *after_segment;
    uint32_t after_row;
} StoreQuery;

static bool is_better(const ProofHit *hit, const ProofHit *best) {
    return hit->plies != best->plies ? hit->plies < best->plies
                                     : hit->needs_tables < best->needs_tables;
}

static bool passes(const StoreQuery *query, const OwnedSegment *part, const ProofEntry *entry) {
    StoreFilter filter = query->filter;
    const StoredClaim *row = &part->segment->rows[entry->row];
    bool is_later = !query->after_segment || part > query->after_segment ||
                    (part == query->after_segment && entry->row > query->after_row);
    return is_later && (!query->least_left_out || row->solve < query->least_left_out) &&
           !(filter.wants_exact_length && entry->is_lower_bound) &&
           (!entry->needs_tables ||
            (filter.endings && ending_set_includes(filter.endings, &row->endings)));
}

static bool find_entry(const StoreView *view, const LosingBoard *board, StoreQuery query, int clock,
                       ProofHit *best) {
    uint64_t key = losing_key(board);
    bool is_found = false;
    for (const OwnedSegment *part = view->segments; part < view->segments + view->count; part++) {
        const ProofEntry *entries = NULL;
        uint32_t count = query.owners >> part->owner & 1
                             ? proof_segment_find_bucket(part->segment, key, &entries)
                             : 0;
        for (uint32_t i = 0; i < count; i++) {
            const ProofEntry *entry = &entries[i];
            if (entry->key != key || entry->goal_side != query.goal.side ||
                entry->is_win != query.goal.is_win ||
                !goal_is_met(query.goal, entry->limit, clock) ||
                entry->check != proof_segment_check_of(board) ||
                entry->row >= part->segment->row_count || !passes(&query, part, entry)) {
                continue;
            }
            ProofHit hit = {.move = entry->move,
                            .limit = entry->limit,
                            .plies = entry->plies,
                            .needs_tables = entry->needs_tables,
                            .is_lower_bound = entry->is_lower_bound,
                            .size = entry->size,
                            .claim = &part->segment->rows[entry->row]};
            *best = !is_found || is_better(&hit, best) ? hit : *best;
            is_found = true;
        }
    }
    return is_found;
}

// For the positions that have no entries: see forced_zeroing_move.
static bool find_by_rules(const StoreView *view, const LosingBoard *board, Goal goal, int clock,
                          StoreFilter filter, ProofHit *hit) {
    bool has_waiting_side_won = losing_waiting_side_has_won(board);
    if (has_waiting_side_won || losing_count_moves(board) == 0) {
        *hit = (ProofHit){.limit = goal.is_win ? LAST_CLOCK : 0, .size = 1};
        return (board->side == goal.side) != has_waiting_side_won;
    }
    LosingMove move = forced_zeroing_move(board);
    int limit = goal.is_win ? win_limit_before(true, 0) : 0;
    if (!move || !goal_is_met(goal, limit, clock)) {
        return false;
    }
    LosingBoard next = losing_board_after(board, move);
    if (!store_find(view, &next, goal, 0, filter, hit)) {
        return false;
    }
    hit->move = move;
    hit->limit = limit;
    hit->plies += goal.is_win;
    hit->size += goal.is_win;
    return true;
}

bool store_find(const StoreView *view, const LosingBoard *board, Goal goal, int clock,
                StoreFilter filter, ProofHit *hit) {
    bool is_found = find_entry(view, board, (StoreQuery){goal, filter, ~0U}, clock, hit);
    ProofHit ruled;
    if (find_by_rules(view, board, goal, clock, filter, &ruled) &&
        (!is_found || is_better(&ruled, hit))) {
        *hit = ruled;
        return true;
    }
    return is_found;
}

// The catalogue.

void store_list(const StoreView *view, ClaimVisitor *visit, void *context) {
    for (const OwnedSegment *part = view->segments; part < view->segments + view->count; part++) {
        uint32_t count = proof_segment_has_sound_rows(part->segment) ? part->segment->row_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            visit(context, &part->segment->rows[i], part->owner);
        }
    }
}

bool store_locate(const StoreView *view, ProofId id, ProofOwner *owner, StorePath *path,
                  Error *error) {
    for (const OwnedSegment *part = view->segments; part < view->segments + view->count; part++) {
        for (uint32_t i = 0; i < part->segment->row_count; i++) {
            if (part->segment->rows[i].id == id) {
                *owner = part->owner;
                *path = *owner == OWNER_BUILT_IN
                            ? (StorePath){""}
                            : section_proof_path(view->sections[*owner].folder, id);
                return true;
            }
        }
    }
    return FAIL(error, "the store has no proof %016" PRIx64, id);
}

bool store_check(const StoreView *view, Error *error) {
    for (const Section *section = view->sections; section < view->sections + SECTIONS; section++) {
        if (section->has_gap) {
            return FAIL(error, "%s/index: the index is incomplete", section->folder);
        }
        for (int i = 0; i < section->count; i++) {
            if (section->files[i].segment.is_damaged) {
                return FAIL(error, "%s: the index is damaged",
                            section_segment_path(section, &section->files[i]).text);
            }
        }
    }
    return true;
}

bool store_claim_mending(const StoreView *view) {
    return !atomic_exchange(&((StoreView *)view)->is_mending_begun, true);
}

bool store_has_sound_file(const StoreView *view, const ProofHit *hit) {
    for (const OwnedSegment *part = view->segments; part < view->segments + view->count; part++) {
        uintptr_t offset = (uintptr_t)hit->claim - (uintptr_t)part->segment->rows;
        if (offset < part->segment->row_count * sizeof *hit->claim) {
            return part->owner == OWNER_BUILT_IN ||
                   section_has_sound_file(view->sections[part->owner].folder, hit->claim->id);
        }
    }
    return true;
}

// Changes.

static ProofOwner writer_of(const ProofStore *store) {
    return store->settings.visitor_bytes ? OWNER_VISITORS : OWNER_HOST;
}

static bool add(ProofStore *store, const Proof *proof, bool *is_new, Error *error) {
    return store->section_count ? section_add(store->folders[writer_of(store)].text, proof,
                                              store->settings.visitor_bytes, is_new, error)
                                : FAIL(error, "there is no store to add it to");
}

bool store_add(ProofStore *store, const Proof *proof, bool *is_new, Error *error) {
    Proof own = *proof;
    own.solve = 0;
    return add(store, &own, is_new, error);
}

bool store_add_subproof(ProofStore *store, const Proof *proof, Error *error) {
    return add(store, proof, &(bool){false}, error);
}

// The host keeps a copy of a visitor's proof, which may be evicted, and of a subproof.
static bool knows_as_much(const ProofStore *store, const StoreView *view, const Proof *proof) {
    ClaimGoals root = claim_goals(proof->raw.claims);
    unsigned owners = writer_of(store) == OWNER_HOST ? ~(1U << OWNER_VISITORS) : ~0U;
    StoreFilter filter = {&proof->endings, .wants_exact_length = !proof->nodes->is_lower_bound};
    for (int i = 0; i < root.count; i++) {
        StoreQuery query = {root.goals[i], filter, owners, ANY_SOLVE};
        ProofHit hit;
        if (!find_entry(view, &root.board, query, root.clock, &hit) ||
            hit.plies > proof->nodes->plies) {
            return false;
        }
    }
    return true;
}

bool store_keep(ProofStore *store, const Proof *proof, Error *error) {
    bool has_moves = proof->raw.length > proof->index.count;
    if (!has_moves || !proof_may_show(proof, proof_index_goal(&proof->index, 0))) {
        return true;
    }
    StoreView *view = store_view(store, error);
    bool is_kept = view && (knows_as_much(store, view, proof) ||
                            store_add(store, proof, &(bool){false}, error));
    store_view_release(view);
    return is_kept;
}

bool store_remove(ProofStore *store, ProofId id, Error *error) {
    StoreView *view = store_view(store, error);
    ProofOwner owner = OWNER_HOST;
    StorePath path;
    bool is_there = view && store_locate(view, id, &owner, &path, error);
    store_view_release(view);
    if (is_there && owner == OWNER_BUILT_IN) {
        return FAIL(error, "the proof %016" PRIx64 " is built in, and stays", id);
    }
    // The visitors may have proved the same as the host.
    const char *visitors = store->folders[OWNER_VISITORS].text;
    return is_there && section_remove(store->folders[owner].text, &id, 1, error) &&
           (!file_exists(section_proof_path(visitors, id).text) ||
            section_remove(visitors, &id, 1, error));
}

// Only a later proof counts, so that two cannot both go for each other's sake; and only one that
// will stay as long.
static bool is_contained(const StoreView *view, const OwnedSegment *part, uint32_t number) {
    const StoredClaim *row = &part->segment->rows[number];
    ProofClaim claim = {.verdict = (Verdict)row->verdict};
    if (!memchr(row->fen, 0, sizeof row->fen) ||
        !fen_read(&LOSING_RULES, row->fen, &claim.start, &(Error){""})) {
        return false;
    }
    ClaimGoals root = claim_goals(&claim);
    for (LosingMove move; (move = forced_zeroing_move(&root.board)); root.clock = 0) {
        root.board = losing_board_after(&root.board, move);
    }
    // A proof that needs no tables is not given up for one that does.
    EndingSet all;
    memset(&all, UCHAR_MAX, sizeof all);
    StoreQuery query = {root.goals[0],
                        {row->needs_tables ? &all : NULL},
                        1U << OWNER_HOST,
                        row->solve == ANY_SOLVE ? ANY_SOLVE + 1 : 0,
                        part,
                        number};
    return find_entry(view, &root.board, query, root.clock, &(ProofHit){0});
}

typedef struct DroppedProofs {
    ProofId *ids;
    size_t count;
    size_t capacity;
} DroppedProofs;

static bool list_dropped(const StoreView *view, const OwnedSegment *part, uint64_t solve,
                         DroppedProofs *dropped) {
    ProofSegment *segment = part->segment;
    size_t before = dropped->count;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < segment->row_count; i++) {
        const StoredClaim *row = &segment->rows[i];
        if (row->solve && (row->solve == solve || is_contained(view, part, i))) {
            if (!ARRAY_RESERVE(dropped->ids, dropped->capacity, dropped->count + 1)) {
                return false;
            }
            dropped->ids[dropped->count++] = row->id;
            bytes += row->bytes;
        }
    }
    bool is_due = bytes && (solve || bytes >= segment->bytes / DROPPED_DIVISOR);
    dropped->count = is_due && proof_segment_has_sound_rows(segment) ? dropped->count : before;
    return true;
}

bool store_drop_subproofs(ProofStore *store, uint64_t solve, Error *error) {
    StoreView *view = store_view(store, error);
    DroppedProofs dropped = {0};
    bool is_done = view != NULL;
    for (int i = 0; is_done && i < view->sections[OWNER_HOST].count; i++) {
        is_done = list_dropped(view, &view->segments[i], solve, &dropped) || FAIL_MEMORY(error);
    }
    store_view_release(view);
    if (is_done && dropped.count) {
        qsort(dropped.ids, dropped.count, sizeof *dropped.ids, proof_id_compare);
        is_done =
            section_remove(store->folders[OWNER_HOST].text, dropped.ids, dropped.count, error);
    }
    free(dropped.ids);
    return is_done;
}

bool store_mend(ProofStore *store, Tablebase *tablebase, DamageReporter *report, Error *error) {
    bool is_done = true;
    for (int i = 0; i < store->section_count; i++) {
        is_done &= section_mend(store->folders[i].text, tablebase, report, error);
    }
    return is_done;
}
