// A UCI engine that makes random legal moves, in any variant.
#include "plain_uci.h"

int main(void) {
    return plain_uci_run(&(PlainEngine){.name = "Random mover"});
}
