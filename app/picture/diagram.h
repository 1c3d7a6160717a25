// A position as SVG, with the moves of the last turn. It needs no style sheet, and no font for its
// pieces, so it looks the same in a browser, in a document and on paper.
#pragma once

#include <glib.h>

#include "core/history.h"

typedef struct Diagram {
    const Position *start; // of the turn
    const Move *moves;     // of the turn, which lead to the position that is shown
    int count;
    Color bottom;
    const char *comment; // whose [%cal] arrows and [%csl] circles are drawn; or NULL
} Diagram;

// A whole SVG file of the line's end. The caller frees it.
char *diagram_file(const History *line, Color bottom);

// For an HTML page: an <svg> for each diagram, and once a hidden one with the pieces that they use.
void diagram_write(GString *page, const Diagram *diagram);
void diagram_write_pieces(GString *page);
