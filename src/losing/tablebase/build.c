#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "losing/tablebase/agenda.h"
#include "losing/tablebase/file.h"
#include "losing/tablebase/pawns.h"
#include "losing/tablebase/retrograde.h"

typedef struct Workbench {
    Draft draft;
    Retrograde retrograde;
} Workbench;

typedef struct Build {
    const TablebaseJob *job;
    Groundwork *groundwork;
    Workbench *benches[MAX_TABLE_THREADS];
} Build;

static void add_successors(Agenda *agenda, const Ending *ending) {
    for (int man = 0; man < ending->count; man++) {
        Ending taken = *ending;
        taken.men[man] = taken.men[--taken.count];
        taken = ending_normalised(taken);
        agenda_add(agenda, &taken);
        for (Role role = KNIGHT; piece_role(ending->men[man]) == PAWN && role <= KING; role++) {
            Ending promoted = *ending;
            promoted.men[man] = piece_of(piece_color(ending->men[man]), role);
            promoted = ending_normalised(promoted);
            agenda_add(agenda, &promoted);
        }
    }
}

static bool is_whole(const TablebaseJob *job, const Ending *ending) {
    if (access(table_path(job->directory, ending).text, F_OK) != 0) {
        return false;
    }
    Error damage;
    bool is_sound = table_check(job->directory, ending, &damage);
    if (!is_sound && job->on_damage) {
        job->on_damage(job->context, &damage);
    }
    return is_sound;
}

// An ending's successors come before it, so one pass backwards reaches them all.
static void plan(Agenda *agenda) {
    for (int i = ENDING_COUNT - 1; i >= 0; i--) {
        if (agenda->is_due[i]) {
            if (agenda->endings[i].count > agenda->job->men) {
                add_successors(agenda, &agenda->endings[i]);
            }
            agenda->is_due[i] = !is_whole(agenda->job, &agenda->endings[i]);
            agenda->progress->kept += !agenda->is_due[i];
        }
    }
}

static bool solve(Build *build, Workbench *bench, Error *error) {
    const Ending *ending = &bench->draft.ending;
    if (ending_pawns(ending) == ending->count) {
        return pawns_solve(&bench->draft, build->groundwork->tablebase, build->job->stop, error);
    }
    Exits exits = {build->groundwork, error};
    Retrograde *work = &bench->retrograde;
    work->draft = &bench->draft;
    work->exits = &exits;
    work->stop = build->job->stop;
    SIMD_CHOOSE(retrograde_solve)(work);
    work->exits = NULL;
    return !exits.has_failed;
}

static bool build_table(void *context, int thread, const Ending *ending, Error *error) {
    Build *build = context;
    if (!build->benches[thread] && !(build->benches[thread] = calloc(1, sizeof(Workbench)))) {
        return FAIL_MEMORY(error);
    }
    Workbench *bench = build->benches[thread];
    bench->draft.ending = *ending;
    return solve(build, bench, error) && (stop_is_due(build->job->stop) ||
                                          draft_save(&bench->draft, build->job->directory, error));
}

static bool build_all(Agenda *agenda, Error *error) {
    plan(agenda);
    Tablebase *tablebase = agenda_open_tables(agenda, error);
    Build build = {agenda->job, tablebase ? groundwork_new(tablebase, error) : NULL};
    if (!build.groundwork) {
        return false;
    }
    bool is_built = agenda_run(agenda, build_table, &build, error);
    for (int thread = 0; thread < MAX_TABLE_THREADS; thread++) {
        free(build.benches[thread]);
    }
    groundwork_free(build.groundwork);
    return is_built;
}

bool tablebase_build(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    Agenda agenda;
    agenda_init(&agenda, job, progress);
    int folder = open(job->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return FAIL_SYSTEM(error, job->directory);
    }
    // Two builds would write into each other's unfinished files. Not every file system has locks.
    bool is_busy = flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    bool is_built = is_busy ? FAIL(error, "%s: another build is at work here", job->directory)
                            : build_all(&agenda, error);
    close(folder);
    return is_built;
}
