// A first search looks for the mate. Short searches then list the threats: each lacks the pieces
// that ended the earlier ones, and so has to find another idea. If the verdict is still open, all
// that is left of the limits goes into it.
#include "study/safety.h"

#include "base/numbers.h"
#include "series/solve/referee.h"

enum {
    FIRST_NODES = 100000,
    FIRST_SHARE = 2, // of a node limit
    THREAT_NODES = 40000,
    THREAT_SHARE = 16,
    THREAT_SEARCHES = MAX_THREATS + 1,
};

bool safety_next_series(const History *line, Color defender, Position *next, Error *error) {
    Outcome outcome;
    *next = line->position;
    if (!referee_outcome(line, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE) {
        return FAIL(error, "the game ends there, so no series follows");
    }
    if (next->side != defender) {
        return next->played == 0 || FAIL(error, "%s's series has begun", color_name(next->side));
    }
    if (next->rules->in_check(next)) {
        return FAIL(error, "%s is in check, and must answer that first", color_name(defender));
    }
    // Only the double steps of a series that has begun are the opponent's to capture.
    next->en_passant = next->played > 0 ? next->en_passant : 0;
    next->side = opponent_of(defender);
    next->number++;
    next->played = 0;
    return next->rules->validate(next, error);
}

static MateRequest part_of(const MateRequest *limits, uint64_t most, uint64_t share) {
    MateRequest part = *limits;
    part.nodes = limits->nodes && limits->nodes / share < most ? limits->nodes / share + 1 : most;
    part.wants_shortest = true;
    return part;
}

static bool search(MateRequest request, const Position *position, MateAnswer *answer,
                   Error *error) {
    request.position = position;
    return mate_find(&request, answer, error);
}

// Whether the moves are legal and mate. A line that cannot be judged does not count.
static bool replays_as_mate(Position position, const MoveLine *line) {
    Color attacker = position.side;
    Error ignored;
    for (int i = 0; i < line->length; i++) {
        MoveList legal;
        if (position.side != attacker ||
            !position_moves(&position, line->moves[i].to, &legal, &ignored) ||
            !move_list_has(&legal, line->moves[i])) {
            return false;
        }
        position.rules->play(&position, line->moves[i]);
    }
    Outcome outcome;
    return position.rules->outcome(&position, &outcome, &ignored) &&
           outcome.result == win_for(attacker);
}

// Leaves the line empty if it finds none.
static bool find_mate_beyond(const MateRequest *request, const Position *position, MoveLine *mate,
                             Error *error) {
    int longest = min_int(position->number + THREAT_HORIZON, MAX_SERIES);
    int length = mate_must_fill_series(position) ? position->number + 1 : longest;
    for (; mate->length == 0 && length > position->number && length <= longest; length++) {
        Position longer = position_with_moves_left(*position, length);
        MateAnswer answer;
        if (!search(*request, &longer, &answer, error)) {
            return false;
        }
        *mate = answer.line;
    }
    return true;
}

// Takes off the last piece of the line that is not the king. It returns false if there is none, or
// if that leaves the defender in check.
static bool remove_last_piece(Position *position, const MoveLine *line) {
    for (int last = line->length - 1; last >= 0; last--) {
        Square home = line->moves[last].to;
        for (int i = last; i >= 0; i--) {
            home = line->moves[i].to == home ? line->moves[i].from : home;
        }
        Piece piece = position->squares[home];
        if (piece != NO_PIECE && piece_color(piece) == position->side &&
            piece_role(piece) != KING) {
            position->squares[home] = NO_PIECE;
            return position->rules->validate(position, &(Error){""});
        }
    }
    return false;
}

static void add_threat(Safety *safety, const MoveLine *threat) {
    int place = min_int(safety->threat_count, MAX_THREATS - 1);
    safety->threat_count = place + 1;
    for (; place > 0 && safety->threats[place - 1].length > threat->length; place--) {
        safety->threats[place] = safety->threats[place - 1];
    }
    safety->threats[place] = *threat;
}

// Takes a mate from `thinned`, if it works with all the pieces too, and leaves its core in `mate`.
static bool take_mate(Safety *safety, MateRequest request, const Position *thinned, MoveLine *mate,
                      Error *error) {
    bool is_in_time = mate->length <= thinned->number;
    if (is_in_time && !replays_as_mate(safety->position, mate)) {
        return true;
    }
    MateAnswer *answer = &safety->answer;
    if (is_in_time && (answer->verdict != MATE_FOUND || mate->length < answer->line.length)) {
        answer->verdict = MATE_FOUND;
        answer->line = *mate;
    }
    MoveLine core = *mate;
    request.position = thinned;
    if (is_in_time && !mate_reduce_to_core(&request, &core, error)) {
        return false;
    }
    *mate = replays_as_mate(safety_threat_start(safety, &core), &core) ? core : *mate;
    if (replays_as_mate(safety_threat_start(safety, mate), mate)) {
        add_threat(safety, mate);
    }
    return true;
}

static bool list_threats(Safety *safety, const MateRequest *request, Error *error) {
    Position thinned = safety->position;
    MateAnswer found = safety->answer;
    for (int i = 0; i < THREAT_SEARCHES && safety->threat_count < MAX_THREATS; i++) {
        if ((i > 0 && !search(*request, &thinned, &found, error)) ||
            !find_mate_beyond(request, &thinned, &found.line, error) ||
            (found.line.length > 0 && !take_mate(safety, *request, &thinned, &found.line, error))) {
            return false;
        }
        if (!remove_last_piece(&thinned, &found.line)) {
            break;
        }
    }
    return true;
}

static bool settle(Safety *safety, const MateRequest *limits, const MateRequest *for_threats,
                   Error *error) {
    MateRequest request = *limits;
    request.wants_shortest = true;
    request.seed++;
    MateAnswer answer;
    if (!search(request, &safety->position, &answer, error)) {
        return false;
    }
    answer.none_within = max_int(answer.none_within, safety->answer.none_within);
    safety->answer = answer;
    return answer.verdict != MATE_FOUND ||
           take_mate(safety, *for_threats, &safety->position, &answer.line, error);
}

bool safety_judge(const History *line, Color defender, const MateRequest *limits, Safety *safety,
                  Error *error) {
    MateRequest first = part_of(limits, FIRST_NODES, FIRST_SHARE);
    MateRequest for_threats = part_of(limits, THREAT_NODES, THREAT_SHARE);
    safety->threat_count = 0;
    return safety_next_series(line, defender, &safety->position, error) &&
           search(first, &safety->position, &safety->answer, error) &&
           list_threats(safety, &for_threats, error) &&
           (safety->answer.verdict != MATE_UNKNOWN || settle(safety, limits, &for_threats, error));
}
