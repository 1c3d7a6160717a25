#include "server/engines/turnstile.h"

#include "base/numbers.h"

enum {
    // A light visitor uses at most a fiftieth of the time, in bursts of up to 20 ms.
    DEBT_PER_COST = 50,
    // A network may use a tenth in that way, for requests that are not brief.
    NETWORK_DEBT_PER_COST = 10,
    BRIEF_COST = 2 * MILLISECOND,
    LIGHT_DEBT = 1 * SECOND,
    MAX_DEBT = 10 * SECOND,
    LIGHT_BYTES = 16 << 10,
    AT_ONCE = 2, // pieces of work under way: of one light visitor, and from the line
};

typedef struct TurnstileAccount {
    Microseconds debt_ends;
    int under_way;  // of a network: also what waits
    GQueue waiting; // of tickets
} TurnstileAccount;

struct Turnstile {
    Crowding *crowding;
    GHashTable *accounts; // by visitor
    GHashTable *networks; // their accounts, by name
    GQueue line;          // of the accounts with waiting tickets
    int under_way;        // from the line
    Microseconds rest_ends;
    Microseconds next_sweep;
};

Turnstile *turnstile_new(Crowding *crowding) {
    Turnstile *turnstile = g_new(Turnstile, 1);
    *turnstile =
        (Turnstile){crowding, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return turnstile;
}

void turnstile_free(Turnstile *turnstile) {
    g_hash_table_destroy(turnstile->accounts);
    g_hash_table_destroy(turnstile->networks);
    g_free(turnstile);
}

static gboolean is_settled(void *visitor, void *context, void *now) {
    (void)visitor;
    const TurnstileAccount *account = context;
    return !account->under_way && !account->waiting.length &&
           account->debt_ends < *(Microseconds *)now;
}

static void sweep_if_due(Turnstile *turnstile) {
    Microseconds now = clock_now();
    if (now >= turnstile->next_sweep) {
        g_hash_table_foreach_remove(turnstile->accounts, is_settled, &now);
        g_hash_table_foreach_remove(turnstile->networks, is_settled, &now);
        turnstile->next_sweep = now + MAX_DEBT;
    }
}

static TurnstileAccount *account_of(GHashTable *accounts, const char *name) {
    TurnstileAccount *account = g_hash_table_lookup(accounts, name);
    if (!account) {
        account = g_new0(TurnstileAccount, 1);
        g_hash_table_insert(accounts, g_strdup(name), account);
    }
    return account;
}

static void add_debt(TurnstileAccount *account, Microseconds debt) {
    Microseconds now = clock_now();
    account->debt_ends = min_int64(max_int64(account->debt_ends, now) + debt, now + MAX_DEBT);
}

static bool is_light(const TurnstileTicket *ticket) {
    const TurnstileAccount *account = ticket->account;
    Microseconds debt_ends =
        max_int64(account->debt_ends, ticket->network ? ticket->network->debt_ends : 0);
    return ticket->bytes <= LIGHT_BYTES && account->under_way < AT_ONCE &&
           debt_ends - clock_now() <= LIGHT_DEBT;
}

static void leave_network(TurnstileTicket *ticket, Microseconds cost) {
    TurnstileAccount *network = g_steal_pointer(&ticket->network);
    if (network) {
        network->under_way--;
        add_debt(network, cost > BRIEF_COST ? NETWORK_DEBT_PER_COST * cost : 0);
    }
}

bool turnstile_enter(Turnstile *turnstile, TurnstileTicket *ticket, ShareName name) {
    sweep_if_due(turnstile);
    TurnstileAccount *account = ticket->account = account_of(turnstile->accounts, name.visitor);
    if (name.network[0]) {
        ticket->network = account_of(turnstile->networks, name.network);
        ticket->network->under_way++;
    }
    ticket->is_from_line = false;
    if (account->waiting.length == 0 && is_light(ticket)) {
        account->under_way++;
        return true;
    }
    if (account->waiting.length == 0) {
        g_queue_push_tail(&turnstile->line, account);
    }
    g_queue_push_tail(&account->waiting, ticket);
    return false;
}

void turnstile_leave(Turnstile *turnstile, TurnstileTicket *ticket, Microseconds cost) {
    TurnstileAccount *account = g_steal_pointer(&ticket->account);
    Microseconds now = clock_now();
    account->under_way--;
    add_debt(account, DEBT_PER_COST * cost);
    leave_network(ticket, ticket->is_from_line ? 0 : cost);
    if (ticket->is_from_line) {
        turnstile->under_way--;
        turnstile->crowding->last_rest = now;
        // The line is looked at once in a slice, so shorter rests are added up.
        turnstile->rest_ends =
            min_int64(max_int64(turnstile->rest_ends, now - TIME_SLICE), now) + REST_FACTOR * cost;
    }
}

void turnstile_cancel(Turnstile *turnstile, TurnstileTicket *ticket) {
    TurnstileAccount *account = g_steal_pointer(&ticket->account);
    leave_network(ticket, 0);
    if (account && g_queue_remove(&account->waiting, ticket) && account->waiting.length == 0) {
        g_queue_remove(&turnstile->line, account);
    }
}

// The account goes to the end of the line.
static void let_pass(Turnstile *turnstile, GList *place) {
    TurnstileAccount *account = place->data;
    TurnstileTicket *ticket = g_queue_pop_head(&account->waiting);
    g_queue_delete_link(&turnstile->line, place);
    if (account->waiting.length > 0) {
        g_queue_push_tail(&turnstile->line, account);
    }
    ticket->is_from_line = !is_light(ticket);
    turnstile->under_way += ticket->is_from_line;
    account->under_way++;
    ticket->pass(ticket);
}

bool turnstile_advance(Turnstile *turnstile) {
    bool is_open = turnstile->crowding->engines_are_full
                       ? turnstile->under_way == 0 && clock_now() >= turnstile->rest_ends
                       : turnstile->under_way < AT_ONCE;
    for (GList *place = turnstile->line.head; place; place = place->next) {
        TurnstileAccount *account = place->data;
        if (is_open || is_light(g_queue_peek_head(&account->waiting))) {
            let_pass(turnstile, place);
            return true;
        }
    }
    return false;
}

void turnstile_empty(Turnstile *turnstile) {
    while (turnstile->line.head) {
        let_pass(turnstile, turnstile->line.head);
    }
}

int turnstile_waiting(const Turnstile *turnstile, const char *visitor) {
    const TurnstileAccount *account = g_hash_table_lookup(turnstile->accounts, visitor);
    return account ? (int)account->waiting.length : 0;
}
