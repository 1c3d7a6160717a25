// Gives a beginner a second chance, before the engine answers a series that allows mate.
#pragma once

#include "terminal/table.h"

// For the moment when the player has moved. The player may take the whole series back.
bool mate_warning_give(Table *table, Error *error);
