// The self-play games that the series network learns from.
#pragma once

#include "learn/self_play.h"
#include "series/eval/network.h"
#include "series/training/samples.h"

// Their network is a SeriesNetwork for their board. The nodes are roughly those of one search for a
// sample's mate. The progressive games are Italian and Scottish at random.
extern const SelfPlayMethod TREMENDOUS_SELF_PLAY;
extern const SelfPlayMethod PROGRESSIVE_SELF_PLAY;
