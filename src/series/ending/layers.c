// Each move of a series applies the same function to a table. So once a table equals that of two
// moves before, all longer series of that parity give it too. Nothing assumes that this happens: a
// layer records whether it did, and only then stands for other lengths.
//
// Tables are compared, and found in the cache, by a 128-bit hash of their contents.
#include "series/ending/layers.h"

#include "base/array.h"
#include "base/pages.h"

static void free_layer(EndingLayer *layer) {
    if (layer) {
        pages_free(layer->wins, layer->bytes);
        free(layer);
    }
}

void ending_cache_clear(EndingCache *cache) {
    while (cache->newest) {
        EndingLayer *layer = cache->newest;
        cache->newest = layer->older;
        free_layer(layer);
    }
    for (int i = 0; i < CACHED_MATERIALS; i++) {
        material_free(cache->materials[i]);
        cache->materials[i] = NULL;
    }
}

void layer_builder_free(LayerBuilder *builder) {
    pages_free(builder->spare, material_table_bytes(builder->material));
    pages_free(builder->mates, material_table_bytes(builder->material));
}

static bool checks_must_mate(const EndingMaterial *material) {
    return material->rules->early_check == EARLY_CHECK_IF_MATE;
}

// The new layer, the spare table and the mates.
static size_t working_bytes(const EndingMaterial *material) {
    return (2 + (size_t)checks_must_mate(material)) * material_table_bytes(material);
}

bool layers_fit(const EndingCache *cache, const EndingMaterial *material) {
    return working_bytes(material) + material_table_bytes(material) <= cache->max_bytes;
}

// Keeps the layers that fit, from the one used last.
static void make_room(const LayerBuilder *builder, const EndingLayer *source) {
    size_t bytes = working_bytes(builder->material) + (source ? source->bytes : 0);
    for (EndingLayer **link = &builder->cache->newest; *link;) {
        EndingLayer *layer = *link;
        bytes += layer == source ? 0 : layer->bytes;
        if (layer == source || bytes <= builder->cache->max_bytes) {
            link = &layer->older;
        } else {
            bytes -= layer->bytes;
            *link = layer->older;
            free_layer(layer);
        }
    }
}

static bool require(LayerBuilder *builder, bool is_allocated) {
    builder->lacks_memory |= !is_allocated;
    builder->budget->is_spent |= builder->lacks_memory;
    return !builder->budget->is_spent;
}

static bool reserve_table(LayerBuilder *builder, uint64_t **table) {
    *table = *table ? *table : pages_new(material_table_bytes(builder->material));
    return require(builder, *table != NULL);
}

// The material's key is the seed, so that no two materials share a layer.
static XXH128_hash_t content_of(const EndingMaterial *material, const uint64_t *table) {
    return XXH3_128bits_withSeed(table, table ? material_table_bytes(material) : 0, material->key);
}

static bool length_serves(int built, int settled, int wanted) {
    return wanted == built || (wanted >= settled && (wanted - built) % 2 == 0);
}

const EndingLayer *layer_recall(LayerBuilder *builder, const EndingLayer *source,
                                LayerLengths lengths) {
    XXH128_hash_t wanted = source ? source->content : content_of(builder->material, NULL);
    for (EndingLayer **link = &builder->cache->newest; *link; link = &(*link)->older) {
        EndingLayer *layer = *link;
        if (XXH128_isEqual(layer->source, wanted) &&
            length_serves(layer->lengths.attack, layer->settled.attack, lengths.attack) &&
            length_serves(layer->lengths.reply, layer->settled.reply, lengths.reply)) {
            *link = layer->older;
            layer->older = builder->cache->newest;
            builder->cache->newest = layer;
            return layer;
        }
    }
    return NULL;
}

static void record(LayerBuilder *builder, SeriesTrace *trace, const uint64_t *table) {
    const EndingMaterial *material = builder->material;
    size_t words = material->band_words / 64;
    size_t first = (size_t)trace->count * words;
    if (!require(builder, ARRAY_RESERVE(trace->bits, trace->capacity, first + words))) {
        return;
    }
    int cell = material_cell(material, trace->lone_king);
    const uint64_t *band = table + (size_t)(cell / BAND_CELLS) * material->band_words;
    for (size_t word = 0; word < words; word++) {
        uint64_t bits = 0;
        for (size_t i = 64; i-- > 0;) {
            bits = 2 * bits + (band[64 * word + i] >> cell % BAND_CELLS & 1);
        }
        trace->bits[first + word] = bits;
    }
    trace->count++;
}

// Takes `wins` from the end of the attacker's series back to its start. An early check ends a
// Scottish series, so what it is worth at the end holds all the way.
static void attack(LayerBuilder *builder, EndingLayer *layer, SeriesTrace *trace) {
    const EndingMaterial *material = builder->material;
    bool checks_end_series = material->rules->early_check == EARLY_CHECK_ENDS_SERIES;
    layer->settled.attack = NEVER_SETTLED;
    for (int moves = 1; moves <= layer->lengths.attack && !builder->budget->is_spent; moves++) {
        uint64_t *after = layer->wins;
        if (trace) {
            record(builder, trace, after);
        }
        layer->wins = builder->spare;
        builder->spare = after;
        SIMD_CHOOSE(attack_pass)
        (material, after, checks_end_series ? after : builder->mates, layer->wins, builder->budget);
        if ((layer->lengths.attack - moves) % 2 == 0 && !builder->budget->is_spent) {
            XXH128_hash_t earlier = layer->content;
            layer->content = content_of(material, layer->wins);
            if (moves > 2 && XXH128_isEqual(earlier, layer->content)) {
                layer->settled.attack = moves - 2;
                return;
            }
        }
    }
}

static bool build(LayerBuilder *builder, const EndingLayer *source, EndingLayer *layer,
                  SeriesTrace *trace) {
    const EndingMaterial *material = builder->material;
    if (checks_must_mate(material) && !builder->mates && reserve_table(builder, &builder->mates)) {
        SIMD_CHOOSE(defence_pass)(material, NULL, 1, builder->mates, builder->budget);
    }
    if (!reserve_table(builder, &layer->wins) || !reserve_table(builder, &builder->spare)) {
        return false;
    }
    layer->source = source ? source->content : content_of(material, NULL);
    layer->settled.reply = SIMD_CHOOSE(defence_pass)(
        material, source ? source->wins : NULL, layer->lengths.reply, layer->wins, builder->budget);
    attack(builder, layer, trace);
    return !builder->budget->is_spent;
}

const EndingLayer *layer_after(LayerBuilder *builder, const EndingLayer *source,
                               LayerLengths lengths, SeriesTrace *trace) {
    const EndingLayer *known = trace ? NULL : layer_recall(builder, source, lengths);
    if (known || !budget_spend(builder->budget, 1)) {
        return known;
    }
    make_room(builder, source);
    EndingLayer *layer = calloc(1, sizeof *layer);
    if (!layer) {
        require(builder, false);
        return NULL;
    }
    layer->lengths = lengths;
    layer->bytes = material_table_bytes(builder->material);
    if (trace) {
        trace->count = 0;
    }
    if (!build(builder, source, layer, trace)) {
        free_layer(layer);
        return NULL;
    }
    layer->older = builder->cache->newest;
    builder->cache->newest = layer;
    return layer;
}
