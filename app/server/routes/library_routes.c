#include "server/routes/call.h"

const Route LIBRARY_ROUTES[] = {
    {NULL},
};
