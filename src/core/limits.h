// The limits on input, but for the quotas of a key, which stand beside what they limit.
// docs/formats.md states them all.
#pragma once

// The limits of the commands and the library.
enum {
    MAX_SERIES = 999,         // the longest series that is played
    MAX_MOVES = 1860,         // legal moves in any position
    MAX_COUNTER = 1000000,    // a FEN's clock or move number
    MAX_GAME_MOVES = 1000000, // with variations; 999 whole series take 499,500
    MAX_GAME_TEXT = 64 << 20, // bytes of tags and comments in one game
    MAX_COMMENT = 1 << 20,    // bytes
    MAX_TAG = 4096,           // bytes of a tag's name, and of its value
    MAX_TAGS = 256,           // in one game
    MAX_NAGS = 8,             // on one move
    MAX_NAG = 255,
    MAX_NESTING = 256,          // variations within variations
    MAX_INPUT_LINE = 8 << 20,   // bytes of a command, or of a line of FENs or puzzles
    MAX_TIMED_GAMES = 10000,    // among which one analysis shares its time
    MAX_CROSS_CHECKS = 1000000, // positions examined to decide one position's early checks
    MAX_CROSS_CHECK_DEPTH = 400,
    MAX_PERFT_DEPTH = 64,
    MAX_SEARCH_DEPTH = 1000,
    MAX_LINES = 256,              // of one analysis
    MAX_SOLUTIONS = 10000,        // of one mate problem
    MAX_SOLUTION_MOVES = 100000,  // in all of them
    MAX_PUZZLES = 10000,          // in a set
    MAX_ALTERNATIVES = 64,        // in a position of a puzzle, beside its solution
    MAX_PROOF_CLAIMS = 10000,     // positions that one proof is about
    MAX_PROOF_NODES = 500000000,  // in the last part of a proof, or its only one
    MAX_PROOF_MOVES = 2000000000, // likewise, with one more for each node
    MAX_PART_MOVES = 1 << 22,     // in any other part
    MAX_MATCH_GAMES = 1000000,
    MAX_RANDOM_TURNS = 100, // of an opening
    MAX_SPRT_ELO = 1000,
    MAX_ENGINE_LINE = 1 << 16,     // bytes, from an engine in a match
    MAX_SELF_PLAY_NODES = 1000000, // for a move
    MAX_SECONDS = 1000000000,
    MAX_THREADS = 1024,
    MAX_HASH_MB = 1 << 20,
};

#define MAX_PARTED_NODES 4000000000U // in all parts of a proof

// The cluster's limits.
enum {
    MAX_WORKERS = 4096,       // of one coordinator
    MAX_WORKER_NAME = 64,     // bytes
    MAX_JOB_HEAD = 1 << 15,   // bytes
    MAX_HINT_WORDS = 1 << 16, // of 8 bytes, in one message
    MAX_JOB_NODES = 2000000000,
};

// The site's own limits.
enum {
    MAX_MESSAGE = 1 << 20, // bytes
    MAX_BACKLOG = 1 << 20, // bytes that a client has yet to read when more are to be sent
    MAX_INBOX = 2 << 20,   // bytes of one socket's requests that wait for the network loop
    MAX_CONNECTIONS = 10000,
    REQUESTS_PER_SECOND = 100,
    REQUEST_BURST = 500,
    REQUEST_UNIT = 4096,         // each so many bytes of a message count as one more request
    MAX_OPEN_GAMES = 30,         // of one player
    MAX_SITE_MOVES = 20000,      // in a game or a line
    MAX_TREE_MOVES = 10000,      // of a PGN, with variations
    MAX_GAME_NUMBER = 1000,      // within a PGN
    MAX_PRINTED_BYTES = 8 << 20, // of a printable page that the site makes from PGN
    MAX_NAME = 40,               // characters
    MAX_CHECKING_SECONDS = 1,    // of processor time, for the moves of one request
    MAX_ANALYSIS_SECONDS = 20,
    MAX_ANALYSIS_LINES = 5,
    MAX_MATE_SECONDS = 3,
    MAX_SOLVE_SECONDS = 60,
    MAX_REVIEW_SECONDS = 120, // for a whole line, not counting the waits for a slice
    // These four count searches and look-ups apart. The last two count the work of games too.
    MAX_JOBS_OF_VISITOR = 32,
    MAX_JOBS = 1024,           // beyond which only a visitor who has none gets another
    MAX_BEGUN_JOBS = 64,       // each holds its memory
    MAX_BEGUN_BESIDE_OWN = 10, // beyond which only a visitor who has none begins another
    MAX_LOOK_UPS = 4,          // that one socket awaits
    MAX_VERDICTS = 1000,       // positions in one call
    USUAL_VISITOR_PROOFS_MB = 1024,
    MAX_CLOCK_SECONDS = 3 * 60 * 60,
    MAX_INCREMENT_SECONDS = 180,
    MAX_DAYS = 14,
    UNPLAYED_DAYS = 14,      // for which a game is kept in which no person has moved
    UNPLAYED_CLOCK_DAYS = 1, // the same if it has a real-time clock, or was aborted
};
