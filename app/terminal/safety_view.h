// The answer to "is this series safe?" as a person reads it.
#pragma once

#include "study/safety.h"

// Prints the mate, or how far there is proved to be none, and then the threats. `is_whole` says
// whether a whole series was judged, or a position as it stands.
bool print_safety(const Safety *safety, bool is_whole, Error *error);
