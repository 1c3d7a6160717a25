#include "notation/letters.h"

typedef struct Alphabet {
    const char *name;
    const char *code;
    const char *letters; // from pawn to king
} Alphabet;

static const Alphabet ALPHABETS[LANGUAGE_COUNT] = {
    [ENGLISH] = {"English", "en", "PNBRQK"},
    [ITALIAN] = {"Italian", "it", "PCATDR"},
    [GERMAN] = {"German", "de", "PSLTDK"},
};

bool language_read(const char *name, Language *language, Error *error) {
    *language = ANY_LANGUAGE;
    for (Language each = ENGLISH; name && each < LANGUAGE_COUNT; each++) {
        if (strcasecmp(name, ALPHABETS[each].name) == 0 ||
            strcasecmp(name, ALPHABETS[each].code) == 0) {
            *language = each;
        }
    }
    return !name || *language != ANY_LANGUAGE ||
           FAIL(error, "expected english, italian or german (en, it, de), not \"%.40s\"", name);
}

static Role role_in(Language language, char capital) {
    // Problemists write S for the knight in English too.
    if (language == ENGLISH && capital == 'S') {
        return KNIGHT;
    }
    const char *letters = ALPHABETS[language].letters;
    const char *found = memchr(letters, capital, KING);
    return found ? (Role)(PAWN + (found - letters)) : NO_ROLE;
}

void language_translate(Language language, MoveText *san) {
    for (char *c = san->text; *c && language != ANY_LANGUAGE; c++) {
        Role role = role_in(ENGLISH, *c);
        if (role != NO_ROLE) {
            *c = ALPHABETS[language].letters[role - PAWN];
        }
    }
}

static bool is_ruled_out(const Letters *letters, Language language) {
    return letters->ruled_out >> language & 1;
}

Language letters_language(const Letters *letters) {
    if (letters->chosen != ANY_LANGUAGE) {
        return letters->chosen;
    }
    for (Language language = ENGLISH; language < LANGUAGE_COUNT; language++) {
        if (!is_ruled_out(letters, language)) {
            return language;
        }
    }
    return ENGLISH;
}

Role letters_take(Letters *letters, char letter) {
    char capital = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    Role role = NO_ROLE;
    unsigned lacking = 0;
    for (Language language = ENGLISH; language < LANGUAGE_COUNT; language++) {
        Role meaning = role_in(language, capital);
        role = meaning != NO_ROLE ? meaning : role;
        lacking |= (unsigned)(meaning == NO_ROLE) << language;
    }
    if (role == NO_ROLE) {
        return NO_ROLE;
    }
    letters->ruled_out |= lacking;
    if (capital != 'R') {
        return role;
    }
    // Once R has been given one meaning, a later letter must not change it.
    bool is_king = letters_language(letters) == ITALIAN;
    letters->ruled_out |= 1U << (is_king ? ENGLISH : ITALIAN);
    letters->has_r = true;
    return is_king ? KING : ROOK;
}

bool letters_check(const Letters *letters, Error *error) {
    Language language = letters_language(letters);
    return !letters->has_r || !is_ruled_out(letters, language) ||
           FAIL(error,
                "R is a rook in English and the king in Italian, and the piece letters so far are "
                "not all %s: choose their language (--language)",
                ALPHABETS[language].name);
}
