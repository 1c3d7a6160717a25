#include "server/routes/call.h"

const Route PROOF_ROUTES[] = {
    {NULL},
};
