#include "server/routes/call.h"

const Route STUDY_ROUTES[] = {
    {NULL},
};
