#include "server/routes/lazy_websockets.h"

LazyLibrary libwebsockets = {WEBSOCKETS_PATH};
