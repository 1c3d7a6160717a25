#include "base/resources.h"

#include <stdio.h>

SizeText size_text(uint64_t bytes) {
    double size = (double)bytes / 1024;
    const char *unit = "KMGT";
    for (; size >= 1000 && unit[1]; unit++) {
        size /= 1024;
    }
    SizeText text;
    snprintf(text.text, sizeof text.text, "%.*f %cB", size < 10, size, *unit);
    return text;
}
