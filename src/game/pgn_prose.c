// Decides which text within the movetext is prose, and where an untagged game ends. The rules are
// heuristics, which draw on the shape of the words, on whether the moves are legal, and on the move
// number of the next line. They lean one way, so that no move is lost silently: what may be a
// mistyped move goes to the lexer to be refused, and legal moves that are taken for prose raise a
// Doubt. Standard PGN skips all this by two quick tests.
#include "game/pgn_prose.h"

#include "notation/fen.h"
#include "rules/variants.h"

// The state of the decision about one line.
typedef struct LineScan {
    PgnSource *source;
    ProseContext *context;
    Error *warning;
    Doubt doubt;
    bool is_heading;
    TypedLine line;
    NextMoves next_moves;
} LineScan;

static const NextMoves *next_moves_of(LineScan *scan) {
    return peek_next_moves(scan->source, &scan->next_moves);
}

// Whether the next line of moves has the current move number, so that nothing before it is played.
static bool goes_on_below(LineScan *scan) {
    return is_number_of(next_moves_of(scan)->first, scan->context->position);
}

// Whether the next line of moves has a later move number, so that moves must come before it.
static bool needs_moves(LineScan *scan) {
    Lexeme later = next_moves_of(scan)->first;
    int number = scan->context->position->number;
    return later.kind == LEX_NUMBER && !goes_on_below(scan) &&
           (later.number > number || (later.number == number && later.has_ellipsis));
}

static bool follows_gap(const LineScan *scan) {
    return scan->source->line_breaks > 1 || scan->context->follows_paragraph;
}

static MoveSequence scan_here(const LineScan *scan, const char *text) {
    return scan_moves(text, scan->context->position, scan->context->letters);
}

static MoveSequence scan_from_start(const LineScan *scan, const char *text) {
    return scan_moves(text, scan->context->usual_start, (Letters){scan->context->letters.chosen});
}

// Whether the game goes on better without these moves: the next line has the current move number,
// or has none and more of it is legal without them.
static bool goes_on_without(LineScan *scan, MoveSequence seq) {
    const char *below = next_moves_of(scan)->line.text;
    return goes_on_below(scan) ||
           (scan->next_moves.first.kind == LEX_MOVE &&
            scan_here(scan, below).legal >
                scan_moves(below, &seq.reached, scan->context->letters).legal);
}

// Whether the next line of moves continues this game, rather than a game that `text` would begin.
static bool returns_below(LineScan *scan, const char *text) {
    MoveSequence as_new = scan_from_start(scan, text);
    if (as_new.after.kind == LEX_MOVE || !goes_on_below(scan)) {
        return false;
    }
    const char *below = scan->next_moves.line.text;
    int as_same = scan_here(scan, below).legal;
    return is_number_of(scan->next_moves.first, &as_new.reached)
               ? as_same > scan_moves(below, &as_new.reached, scan->context->letters).legal
               : as_same > 0 && !text_has_number(as_new.after.word.text, &as_new.reached);
}

static void doubt_comment(LineScan *scan, Doubt doubt, const char *moves) {
    if (doubt > scan->doubt && !scan->context->is_in_variation) {
        scan->doubt = doubt;
        error_set(scan->warning, "\"%.40s\" reads as moves, but is taken for a comment", moves);
    }
}

static bool begins_game(LineScan *scan, InlineMoves found, MoveSequence seq) {
    const char *text = found.lexeme.word.text;
    if (scan->source->line_breaks == 0 || scan->context->is_in_variation) {
        return false;
    }
    bool is_first = is_number_of(found.lexeme, scan->context->usual_start);
    if ((scan->is_heading || scan->line.text[0] == '#') && !found.is_conditional) {
        return (is_first ||
                (found.lexeme.kind == LEX_MOVE && scan_from_start(scan, text).legal > 1)) &&
               (is_label(found.before) || !returns_below(scan, text));
    }
    return is_first && !is_number_of(found.lexeme, scan->context->position) &&
           !found.is_conditional && !is_verb(seq.after) &&
           (seq.moves > 1 || is_label(found.before)) && !goes_on_below(scan);
}

// A number further on shows that a word before it was a mistyped move, or that moves are missing.
static bool is_ahead(Lexeme lexeme, const Position *position) {
    return lexeme.kind == LEX_NUMBER && lexeme.has_dot && lexeme.number > position->number;
}

static bool resumes_game(LineScan *scan, InlineMoves found, MoveSequence seq) {
    const Position *position = scan->context->position;
    bool is_joined = joins_moves(found.before) || seq.has_mate_sign;
    bool fits = found.lexeme.kind == LEX_MOVE
                    ? seq.legal > (is_joined ? 0 : 1)
                    : is_number_of(found.lexeme, position) ||
                          (is_ahead(found.lexeme, position) && scan->source->line_breaks == 0);
    if (names_side(found.before)) {
        return true;
    }
    if (!fits || goes_on_without(scan, seq)) {
        return false;
    }
    return needs_moves(scan) || (!found.is_conditional && !is_verb(seq.after));
}

static void doubt_inline_moves(LineScan *scan, InlineMoves found, MoveSequence seq) {
    const char *text = found.lexeme.word.text;
    const Position *position = scan->context->position;
    bool is_discussed = found.is_conditional || is_verb(seq.after);
    // Prose names squares, so a pawn's step counts only where it stands out.
    bool stands_out = found.before.kind == LEX_END || seq.after.kind == LEX_END ||
                      seq.after.kind == LEX_RESULT || !is_digit(text[1]);
    if (seq.legal > 1 || (is_ahead(found.lexeme, position) && !is_discussed)) {
        doubt_comment(scan, DOUBT_OF_MOVES, text);
    } else if (is_number_of(found.lexeme, position) || (seq.legal == 1 && stands_out)) {
        doubt_comment(scan, DOUBT_OF_MOVE, text);
    } else if (is_number_of(found.lexeme, scan->context->usual_start) &&
               scan_from_start(scan, text).legal > 1) {
        doubt_comment(
            scan, is_discussed || returns_below(scan, text) ? DOUBT_OF_MOVES : DOUBT_LASTING, text);
    }
}

static bool ends_clause(Lexeme lexeme, const char *rest) {
    return *rest == ';' || (lexeme.kind == LEX_WORD && strchr(".!?", rest[-1]));
}

// Whether a result ends this game. One in a remark, as in "Black resigns 1-0", does; one in a title
// belongs to the next game.
static bool gives_result(LineScan *scan, Lexeme lexeme, Scanner rest, bool tells_end) {
    if (lexeme.kind != LEX_RESULT) {
        return false;
    }
    bool is_own = scan->source->line_breaks == 0
                      ? tells_end || scanner_peek(rest).kind == LEX_END
                      : tells_end && !scan->context->follows_paragraph && !scan->is_heading;
    return is_own && !goes_on_below(scan);
}

// Where the prose at `text` ends: at moves that are played, at a result, or with the text. NULL if
// it introduces another game. With `may_end` false it only raises doubts.
static const char *end_of_prose(LineScan *scan, const char *text, bool may_end) {
    InlineMoves found = {0};
    bool tells_end = false;
    bool is_in_sequence = false;
    for (Scanner scanner = {text}; (found.lexeme = scanner_next(&scanner)).kind != LEX_END;) {
        Lexeme lexeme = found.lexeme;
        Lexeme next = scanner_next(&(Scanner){scanner.rest});
        bool may_stop = may_end && lexeme.depth == 0 && lexeme.word.text > text;
        if (lexeme.kind == LEX_NUMBER ? next.kind == LEX_MOVE && (lexeme.has_dot || !is_in_sequence)
                                      : lexeme.kind == LEX_MOVE && !is_in_sequence) {
            MoveSequence seq = scan_here(scan, lexeme.word.text);
            if (may_stop && !is_in_sequence && begins_game(scan, found, seq)) {
                return NULL;
            }
            if (may_stop && resumes_game(scan, found, seq)) {
                return lexeme.word.text;
            }
            doubt_inline_moves(scan, found, seq);
            is_in_sequence = true;
        } else if (may_end && lexeme.word.text > text &&
                   gives_result(scan, lexeme, scanner, tells_end)) {
            return lexeme.word.text - (lexeme.word.text[-1] == '(');
        }
        is_in_sequence &= lexeme.kind != LEX_WORD && lexeme.kind != LEX_OTHER;
        tells_end |= tells_game_end(lexeme);
        found.is_conditional = (found.is_conditional || is_condition(lexeme, next)) &&
                               !ends_clause(lexeme, scanner.rest);
        found.before = lexeme;
    }
    return text + strlen(text);
}

// Whether a remark such as "Nc6 was better" begins here. It may, if the next line has the current
// move number.
static bool opens_aside(LineScan *scan) {
    const ProseContext *context = scan->context;
    Scanner scanner = {scan->line.text};
    return !context->follows_number && !context->is_in_variation &&
           scanner_next(&scanner).kind == LEX_MOVE && is_verb(scanner_peek(scanner)) &&
           goes_on_below(scan);
}

// Whether a remark begins here. A word where a move is due counts as a mistyped move, unless it
// tells the game's end or names the side to move.
static bool opens_remark(const LineScan *scan) {
    const char *text = scan->line.text;
    int words = text_leading_words(text);
    if (words == 0) {
        return false;
    }
    Scanner scanner = {text};
    Lexeme first = scanner_next(&scanner);
    bool is_expected = names_side(first) || tells_game_end(first) ||
                       (words > 1 && tells_game_end(scanner_peek(scanner)));
    // A number may begin one, as in "3 minutes left".
    if (words < 3 && is_number_of(first, scan->context->position)) {
        return false;
    }
    return is_expected ||
           (!scan->context->follows_number &&
            (words > 1 || !scan->context->is_formal || scan->source->line_breaks > 1));
}

// Whether a line that begins with a move or a number is a sentence all the same, as "2. Bxb5 was
// forced", "e3 wins", "2024" and "1. Early games" are.
static bool opens_sentence(LineScan *scan, Lexeme first, MoveSequence seq) {
    const Position *position = scan->context->position;
    bool is_due = is_number_of(first, position);
    if (seq.moves == 0) {
        bool is_bare = seq.after.kind == LEX_END && !first.has_dot;
        bool has_words = is_followed_by_words(&seq);
        Scanner scanner = {first.word.text};
        scanner_next(&scanner);
        bool is_date = scanner_next(&scanner).kind == LEX_NUMBER;
        return first.number != position->number
                   ? has_words || is_bare || is_date
                   : has_words && (!first.has_dot || goes_on_below(scan));
    }
    if (!is_followed_by_words(&seq)) {
        return false;
    }
    if (first.kind == LEX_MOVE) {
        bool is_discussed = seq.moves == 1 && is_verb(seq.after) && !seq.has_mate_sign;
        return is_discussed || (seq.moves == 1 && seq.legal == 0 && follows_gap(scan)) ||
               goes_on_below(scan);
    }
    if (is_due || first.number > position->number) {
        return goes_on_below(scan);
    }
    if (!is_number_of(first, scan->context->usual_start)) {
        return is_verb(seq.after) || (seq.legal == 0 && goes_on_below(scan));
    }
    if (scan->context->follows_heading) {
        return false;
    }
    MoveSequence as_new = scan_from_start(scan, first.word.text);
    if (!is_verb(seq.after)) {
        bool is_sentence =
            text_leading_words(seq.after.word.text) > 2 && strchr(first.word.text, '\0')[-1] == '.';
        return returns_below(scan, first.word.text) ||
               (is_sentence && seq.moves <= 2 && goes_on_below(scan) &&
                is_number_of(scan->next_moves.first, &as_new.reached));
    }
    return (seq.moves <= 4 && goes_on_below(scan)) ||
           (seq.moves <= 2 && !is_number_of(next_moves_of(scan)->first, &as_new.reached));
}

static bool opens_paragraph(LineScan *scan) {
    const char *text = scan->line.text;
    Lexeme first = scanner_peek((Scanner){text});
    const char *rest = first.word.text + first.word.length;
    Lexeme second = scanner_peek((Scanner){rest});
    if (first.kind == LEX_END || text_is_rule(text)) {
        return text_is_rule(text);
    }
    if (first.kind == LEX_RESULT) {
        // The star of a list, or "1/2 hour later".
        return (text[0] == '*' && is_number_of(second, scan->context->position)) ||
               (text_leading_words(rest) > 0 && goes_on_below(scan));
    }
    if (first.kind == LEX_NUMBER || first.kind == LEX_MOVE) {
        return opens_sentence(scan, first, scan_here(scan, text));
    }
    if (opens_remark(scan)) {
        return true;
    }
    // Anything else may be a mistyped move, unless what follows shows that no move is missing.
    bool heads_game = is_number_of(second, scan->context->usual_start) || first.word.text[0] == '#';
    bool has_moves = scan_move_shapes(rest).moves > 0;
    return !scan->context->follows_number &&
           (heads_game || goes_on_below(scan) ||
            (follows_gap(scan) && !has_moves &&
             (second.kind != LEX_END ||
              is_number_of(next_moves_of(scan)->first, scan->context->usual_start))));
}

// Without numbers, only a gap and the moves themselves show where a game ends.
static bool begins_unnumbered_game(LineScan *scan) {
    const ProseContext *context = scan->context;
    const char *text = scan->line.text;
    if (context->has_tags || context->is_in_variation || context->follows_number ||
        scanner_peek((Scanner){text}).kind != LEX_MOVE) {
        return false;
    }
    Outcome outcome = {0};
    bool has_blank = scan->source->line_breaks > 1;
    context->position->rules->outcome(context->position, &outcome, &(Error){""});
    if (!follows_gap(scan) && outcome.result == RESULT_NONE) {
        return false;
    }
    int as_new = scan_from_start(scan, text).legal;
    int as_same = scan_here(scan, text).legal;
    bool is_plain_gap = !context->follows_paragraph && !context->has_numbers;
    bool is_new = as_new > as_same ||
                  (as_new == as_same && as_new > 0 &&
                   (context->follows_heading || (is_plain_gap && scan_here(scan, text).moves > 1)));
    bool is_clear = context->follows_heading || outcome.result != RESULT_NONE ||
                    (is_new ? as_same == 0 && is_plain_gap : as_new < as_same || as_new == 0);
    if (!is_clear) {
        scan->doubt = DOUBT_LASTING;
        error_set(
            scan->warning,
            "the moves after the %s are taken for %s game; numbers or a result would settle it",
            has_blank ? "blank line" : "text", is_new ? "a new" : "the same");
    }
    return is_new;
}

static bool has_later_number(LineScan *scan, const char *text) {
    enum { SEMICOLONS_AHEAD = 4 };
    for (int count = 0; count < SEMICOLONS_AHEAD && (text = strchr(text, ';')); count++) {
        if (is_number_of(scanner_peek((Scanner){++text}), scan->context->position)) {
            return !goes_on_below(scan);
        }
    }
    return false;
}

// Whether a semicolon separates moves, as people use it, rather than beginning a comment, as in
// PGN. A mistyped move after one must not be taken for a comment, which would hide the rest of its
// line.
static bool separates_moves(LineScan *scan, bool touches_move) {
    const ProseContext *context = scan->context;
    const char *text = scan->line.text + 1;
    bool has_series = context->position->rules->has_series;
    if (scan->source->line_breaks > 0 || strchr(text, '}') ||
        (context->is_formal && !(has_series && touches_move))) {
        return false;
    }
    Lexeme first = scanner_peek((Scanner){text});
    if (first.kind == LEX_END || first.kind == LEX_RESULT) {
        return touches_move || has_series;
    }
    if (context->has_separators && first.kind == LEX_MOVE &&
        first.word.text[first.word.length] == ';') {
        return true;
    }
    MoveSequence seq = scan_here(scan, text);
    if (seq.moves == 0) {
        bool is_prose = text_leading_words(seq.after.word.text) > 0;
        return is_prose ? has_later_number(scan, text) ||
                              (context->has_separators && !context->is_formal)
                        : touches_move &&
                              (has_series || context->has_separators || is_mistyped_move(first) ||
                               is_number_of(first, context->position));
    }
    bool has_words = is_followed_by_words(&seq);
    if (has_words && seq.moves == 1 && is_verb(seq.after) && !seq.has_mate_sign) {
        return seq.legal > 0 && (context->has_separators || needs_moves(scan)) &&
               !goes_on_without(scan, seq);
    }
    if (first.kind == LEX_NUMBER) {
        return is_number_of(first, context->position)
                   ? (!has_words && context->has_separators) || !goes_on_below(scan)
                   : context->has_separators || (!has_words && (has_series || touches_move));
    }
    if (context->has_separators || (!has_words && has_series)) {
        return true;
    }
    return (seq.legal > 0 || (!has_words && touches_move)) && !goes_on_without(scan, seq);
}

static ProseKind read_semicolon(LineScan *scan, bool touches_move) {
    if (separates_moves(scan, touches_move)) {
        scan->context->has_separators = true;
        pgn_advance(scan->source, 1);
        return PROSE_SEPARATOR;
    }
    end_of_prose(scan, scan->line.text + 1, false);
    return PROSE_NONE;
}

static void cut_at_closing_bracket(char *text) {
    for (int depth = 0; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (depth < 0) {
            *text = '\0';
            return;
        }
    }
}

// As end_of_prose, for the line. A FEN in it is a diagram, or else the start of the next game.
static const char *end_of_line_prose(LineScan *scan, Word fen) {
    char *text = scan->line.text;
    const char *variant = text_variant_label(text);
    if (variant && variant_named(variant, &(Error){""})) {
        return NULL;
    }
    if (fen.length == 0) {
        return end_of_prose(scan, text, true);
    }
    char first = *fen.text;
    text[fen.text - text] = '\0';
    const char *end = end_of_prose(scan, text, true);
    text[fen.text - text] = first;
    const ProseContext *context = scan->context;
    if (end != fen.text) {
        return end;
    }
    return context->is_in_variation ||
                   fen_is_diagram(fen, context->position, context->usual_start, next_moves_of(scan))
               ? fen.text + fen.length
               : NULL;
}

static ProseKind read_words(LineScan *scan, PgnLexer *lexer) {
    ProseContext *context = scan->context;
    char *text = scan->line.text;
    bool starts_line = scan->source->line_breaks > 0;
    if (context->is_in_variation) {
        cut_at_closing_bracket(text);
    }
    Word fen = fen_find(text);
    bool is_prose = context->is_in_long_line || (fen.length > 0 && fen.text == text) ||
                    (starts_line ? opens_paragraph(scan) : opens_remark(scan) || opens_aside(scan));
    if (!is_prose || !text[0]) {
        return starts_line && begins_unnumbered_game(scan) ? PROSE_NEXT_GAME : PROSE_NONE;
    }
    scan->is_heading = starts_line && text_is_heading(text);
    const char *end = end_of_line_prose(scan, fen);
    if (!end) {
        return PROSE_NEXT_GAME;
    }
    bool ends_at_diagram = fen.length > 0 && end == fen.text + fen.length;
    context->is_in_long_line =
        *end ? ends_at_diagram && text_leading_words(end) > 0 : scan->line.is_cut;
    context->follows_heading |= scan->is_heading;
    pgn_take_comment(lexer, (size_t)(end - text));
    Scanner scanner = {lexer->text};
    Lexeme first = scanner_next(&scanner);
    if (*end && (names_side(first) || word_is(first.word, "*")) &&
        scanner_next(&scanner).kind == LEX_END) {
        return PROSE_SEPARATOR;
    }
    return starts_line || context->follows_paragraph ? PROSE_PARAGRAPH : PROSE_REMARK;
}

// Whether a word without a digit comes next, or after a bare number.
static bool is_at_word(PgnSource *source, size_t ahead) {
    enum { LONGEST_BEFORE_RANK = 5 };
    size_t start = ahead;
    while (start < ahead + LONGEST_BEFORE_RANK && is_digit(pgn_peek(source, start))) {
        start++;
    }
    if (start > ahead && pgn_peek(source, start++) != ' ') {
        return false;
    }
    for (size_t i = start; i < start + LONGEST_BEFORE_RANK && pgn_peek(source, i) > ' '; i++) {
        if (is_digit(pgn_peek(source, i))) {
            return false;
        }
    }
    return true;
}

// Whether a move and then a word come next on the line.
static bool is_before_word(PgnSource *source) {
    enum { LONGEST_MOVE = 12 };
    size_t end = 0;
    while (end < LONGEST_MOVE && pgn_peek(source, end) > ' ') {
        end++;
    }
    return is_letter(pgn_peek(source, 0)) && pgn_peek(source, end) == ' ' &&
           is_letter(pgn_peek(source, end + 1)) && is_at_word(source, end + 1);
}

// A quick test, which nearly every token of real PGN fails.
static bool may_be_prose(PgnSource *source, const ProseContext *context) {
    int c = pgn_peek(source, 0);
    if (c == ';') {
        return true;
    }
    if (c == PGN_END || c == '{' || (c == '[' && pgn_is_at_tag(source))) {
        return false;
    }
    if (context->is_in_long_line) {
        return true;
    }
    if (source->line_breaks > (context->is_formal && !context->follows_paragraph)) {
        return !strchr("()$!?", c);
    }
    return !context->has_failed && !strchr("()$!?*", c) &&
           (is_at_word(source, 0) || (!context->is_formal && is_before_word(source)));
}

static Prose scan_line(PgnLexer *lexer, ProseContext *context, bool touches_move, Error *warning) {
    // Only what is needed is set, as the lines are large.
    LineScan scan;
    scan.source = &lexer->source;
    scan.context = context;
    scan.warning = warning;
    scan.doubt = DOUBT_NONE;
    scan.is_heading = scan.next_moves.is_known = false;
    typed_line_peek(scan.source, 0, &scan.line);
    ProseKind kind = scan.line.text[0] == ';' && !context->is_in_long_line
                         ? read_semicolon(&scan, touches_move)
                         : read_words(&scan, lexer);
    return (Prose){kind, scan.doubt};
}

// Most tokens follow one space, and are a comment, a number with its dot or a short move.
static inline bool is_before_plain_token(const PgnSource *source) {
    const char *text = pgn_ahead(source);
    if (source->end - source->next < 4 || text[0] != ' ' || source->line_breaks > 0) {
        return false;
    }
    if (is_digit(text[1])) {
        return text[2] == '.' || (is_digit(text[2]) && text[3] == '.');
    }
    return text[1] == '{' ||
           (is_letter(text[1]) && (is_digit(text[2]) || (is_letter(text[2]) && is_digit(text[3]))));
}

Prose pgn_read_prose(PgnLexer *lexer, ProseContext *context, Error *warning) {
    PgnSource *source = &lexer->source;
    if (context->is_formal && !context->is_in_long_line && is_before_plain_token(source)) {
        pgn_advance(source, 1);
        return (Prose){PROSE_NONE};
    }
    bool touches_move = pgn_peek(source, 0) == ';';
    pgn_skip_filler(lexer);
    context->is_in_long_line &= source->line_breaks == 0;
    if (may_be_prose(source, context)) {
        return scan_line(lexer, context, touches_move, warning);
    }
    context->is_in_long_line = false;
    return (Prose){PROSE_NONE};
}
