// Learns the mate beam's guide from the beam's own mates. Each round plays games, solves problems
// from them with the guide so far, and trains a new guide on all the lessons so far: by Adam, to
// rank the positions that led to mate above the rest of their layer. The first round has no guide.
// Usage: train_guide ROUNDS GAMES WIDTH SEED FILE
#include <math.h>
#include <stdio.h>

#include "guide_lessons.h"

enum { EPOCHS = 8, BATCH = 16, WEIGHT_COUNT = GUIDE_HIDDEN * (GUIDE_INPUTS + 1) };

static const float FIRST_RATE = 0.006F;
static const float DECAY = 0.03F;
static const float TEMPERATURE = 1.5F; // in moves of cost, of the softmax over a layer

// As a MateGuide, but for inputs that are centred and scaled.
typedef union Weights {
    struct {
        float hidden[GUIDE_HIDDEN][GUIDE_INPUTS];
        float output[GUIDE_HIDDEN];
    };
    float all[WEIGHT_COUNT];
} Weights;

typedef struct Trainer {
    GArray *lessons;
    Random random;
    float means[GUIDE_INPUTS];
    float scales[GUIDE_INPUTS];
    Weights weights;
    Weights gradient;
    Weights momentum;
    Weights variance;
} Trainer;

// One example's way through the network.
typedef struct Pass {
    float inputs[GUIDE_INPUTS];
    float hidden[GUIDE_HIDDEN];
    float odds;
} Pass;

static void measure_inputs(Trainer *trainer) {
    trainer->scales[0] = 1;
    for (int i = 1; i < GUIDE_INPUTS; i++) {
        double sum = 0;
        double squares = 0;
        for (guint n = 0; n < trainer->lessons->len; n++) {
            const Lesson *lesson = &g_array_index(trainer->lessons, Lesson, n);
            double value = lesson->examples[lesson->count - 1].inputs.values[i];
            sum += value / trainer->lessons->len;
            squares += value * value / trainer->lessons->len;
        }
        trainer->means[i] = (float)sum;
        trainer->scales[i] = (float)(1 / sqrt(squares - sum * sum + 0.25));
    }
}

// Returns the corrected cost, in moves.
static float forward(const Trainer *trainer, const Example *example, Pass *pass) {
    enum { LANES = 8 }; // sums that the compiler may keep apart
    for (int i = 0; i < GUIDE_INPUTS; i++) {
        pass->inputs[i] =
            ((float)example->inputs.values[i] - trainer->means[i]) * trainer->scales[i];
    }
    float cost = (float)example->cost / MOVE_COST;
    for (int unit = 0; unit < GUIDE_HIDDEN; unit++) {
        float sums[LANES] = {0};
        for (int i = 0; i < GUIDE_INPUTS; i += LANES) {
            for (int lane = 0; lane < LANES; lane++) {
                sums[lane] += trainer->weights.hidden[unit][i + lane] * pass->inputs[i + lane];
            }
        }
        float sum = 0;
        for (int lane = 0; lane < LANES; lane++) {
            sum += sums[lane];
        }
        pass->hidden[unit] = MAX(sum, 0);
        cost += pass->hidden[unit] * trainer->weights.output[unit];
    }
    return cost;
}

static void backward(Trainer *trainer, const Pass *pass, float slope) {
    for (int unit = 0; unit < GUIDE_HIDDEN; unit++) {
        if (pass->hidden[unit] > 0) {
            trainer->gradient.output[unit] += slope * pass->hidden[unit];
            float inner = slope * trainer->weights.output[unit];
            for (int i = 0; i < GUIDE_INPUTS; i++) {
                trainer->gradient.hidden[unit][i] += inner * pass->inputs[i];
            }
        }
    }
}

// Adds the gradient of the loss: the cross-entropy of each good example against all the bad ones.
static void study(Trainer *trainer, const Lesson *lesson) {
    enum { MAX_EXPONENT = 30 };
    Pass passes[MAX_LESSON];
    float first = forward(trainer, lesson->examples, passes);
    float bad_odds = 0;
    for (int i = 0; i < lesson->count; i++) {
        float lead = (first - forward(trainer, &lesson->examples[i], &passes[i])) / TEMPERATURE;
        passes[i].odds = expf(CLAMP(lead, -MAX_EXPONENT, MAX_EXPONENT));
        bad_odds += i < lesson->good_count ? 0 : passes[i].odds;
    }
    float bad_slope = 0;
    for (int i = 0; i < lesson->count; i++) {
        if (i < lesson->good_count) {
            float share = 1 / (passes[i].odds + bad_odds) / (float)lesson->good_count;
            backward(trainer, &passes[i], bad_odds * share);
            bad_slope -= share;
        } else {
            backward(trainer, &passes[i], bad_slope * passes[i].odds);
        }
    }
}

static void take_step(Trainer *trainer, float rate) {
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        float slope = trainer->gradient.all[i];
        float *momentum = &trainer->momentum.all[i];
        float *variance = &trainer->variance.all[i];
        *momentum += 0.1F * (slope - *momentum);
        *variance += 0.01F * (slope * slope - *variance);
        trainer->weights.all[i] -=
            rate * (*momentum / (sqrtf(*variance) + 1e-6F) + DECAY * trainer->weights.all[i]);
        trainer->gradient.all[i] = 0;
    }
}

static void train(Trainer *trainer) {
    measure_inputs(trainer);
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        trainer->weights.all[i] = (float)(random_below(&trainer->random, 201) - 100) / 1000;
    }
    int count = (int)trainer->lessons->len;
    int steps = EPOCHS * count / BATCH;
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < BATCH; i++) {
            int index = random_below(&trainer->random, count);
            study(trainer, &g_array_index(trainer->lessons, Lesson, index));
        }
        take_step(trainer, FIRST_RATE * (float)(steps - step) / (float)steps);
    }
}

static int16_t quantise(float weight) {
    return (int16_t)lrintf(CLAMP(weight * GUIDE_UNIT, INT16_MIN, INT16_MAX));
}

// Folds the centring and scaling of the inputs into the weights.
static void export_guide(const Trainer *trainer, MateGuide *guide) {
    for (int unit = 0; unit < GUIDE_HIDDEN; unit++) {
        float bias = trainer->weights.hidden[unit][0];
        for (int i = 1; i < GUIDE_INPUTS; i++) {
            guide->hidden[unit][i] =
                quantise(trainer->weights.hidden[unit][i] * trainer->scales[i]);
            bias -= (float)guide->hidden[unit][i] / GUIDE_UNIT * trainer->means[i];
        }
        guide->hidden[unit][0] = quantise(bias);
        guide->output[unit] = quantise(trainer->weights.output[unit]);
    }
}

static void append_row(GString *text, const int16_t *weights, int count) {
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%d", i == 0 ? "{" : ", ", weights[i]);
    }
    g_string_append(text, "},\n");
}

static void write_guide(const MateGuide *guide, char **arguments) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "// Written by `train_guide %s %s %s %s`.\n"
                    "#include \"series/mate/guide.h\"\n\nconst MateGuide MATE_GUIDE = {\n{\n",
                    arguments[1], arguments[2], arguments[3], arguments[4]);
    for (int unit = 0; unit < GUIDE_HIDDEN; unit++) {
        append_row(text, guide->hidden[unit], GUIDE_INPUTS);
    }
    g_string_append(text, "},\n");
    append_row(text, guide->output, GUIDE_HIDDEN);
    g_string_append(text, "};\n");
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(arguments[5], text->str, -1, &error)) {
        g_error("%s", error->message);
    }
}

static int number_of(const char *text) {
    return (int)CLAMP(g_ascii_strtoll(text, NULL, 10), 0, INT16_MAX);
}

int main(int argc, char **argv) {
    static Trainer trainer;
    static MateGuide guide;
    if (argc != 6 || !number_of(argv[1]) || !number_of(argv[2]) || !number_of(argv[3])) {
        fputs("usage: train_guide ROUNDS GAMES WIDTH SEED FILE\n", stderr);
        return 2;
    }
    trainer.lessons = g_array_new(false, false, sizeof(Lesson));
    trainer.random.state = g_ascii_strtoull(argv[4], NULL, 10);
    for (int round = 1; round <= number_of(argv[1]); round++) {
        int found = 0;
        for (int game = 0; game < number_of(argv[2]); game++) {
            found += lessons_gather(trainer.lessons, &guide, number_of(argv[3]), &trainer.random);
        }
        train(&trainer);
        export_guide(&trainer, &guide);
        write_guide(&guide, argv);
        fprintf(stderr, "round %d: %d hard mates, %u lessons in all\n", round, found,
                trainer.lessons->len);
    }
    g_array_unref(trainer.lessons);
    return 0;
}
