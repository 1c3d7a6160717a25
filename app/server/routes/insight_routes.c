#include "server/routes/call.h"

const Route INSIGHT_ROUTES[] = {
    {NULL},
};
