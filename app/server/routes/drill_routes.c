#include "server/routes/call.h"

const Route DRILL_ROUTES[] = {
    {NULL},
};
