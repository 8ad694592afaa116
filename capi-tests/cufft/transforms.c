/* Plans that run. Each line has the result of planning, then that of each execution with its verdict. */
#include "trials.h"

typedef enum { ONLY_APART = 1, ONLY_IN_PLACE, BOTH } Placements;

/* Plans `shape`, and lays the data out as `meant` says. */
static void read_as(const char *group, Shape shape, Shape meant, Placements placements) {
    static const char *const names[] = {"", "apart", "in place", "apart, in place"};
    TRIAL("%s, %s, %s", group, describe(shape), names[placements]) {
        cufftHandle plan = new_handle();
        if (note(make_plan(shape.kind.type ? MANY : XT, plan, shape, &(size_t){0}))) {
            if (placements & ONLY_APART) run(plan, meant, APART, CUFFT_FORWARD);
            if (placements & ONLY_IN_PLACE) run(plan, meant, IN_PLACE, CUFFT_INVERSE);
        }
        cufftDestroy(plan);
    }
}

static void transform(const char *group, Shape shape, Placements placements) {
    read_as(group, shape, shape, placements);
}

/* A real-to-complex shape, then the complex-to-real one with its sides exchanged. */
static void there_and_back(const char *group, Shape shape, Kind back, Placements placements) {
    transform(group, shape, placements);
    Shape reverse = shape;
    reverse.kind = back, reverse.input = shape.output, reverse.output = shape.input;
    transform(group, reverse, placements);
}

static void packed(void) {
    const Kind kinds[] = {C2C, R2C, C2R, Z2Z, D2Z, Z2D};
    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        const Shape shapes[] = {PLAIN(*kind, 3, 1),     PLAIN(*kind, 3, 2),       PLAIN(*kind, 3, 64),
                                PLAIN(*kind, 3, 15),    PLAIN(*kind, 2, 149),     PLAIN(*kind, 2, 6, 10),
                                PLAIN(*kind, 2, 12, 7), PLAIN(*kind, 2, 4, 6, 8), PLAIN(*kind, 2, 65536)};
        for (size_t i = 0; i < COUNT(shapes); i++) transform("packed", shapes[i], BOTH);
        if (kind >= kinds + 3) continue;
        transform("packed", PLAIN(*kind, 2, 8, 1), BOTH);
        transform("packed", PLAIN(*kind, 2, 1, 8), BOTH);
        transform("packed", PLAIN(*kind, 1, 1, 1, 1), BOTH);
        transform("packed", PLAIN(*kind, 1, 5, 1, 9), BOTH);
        transform("packed", PLAIN(*kind, 1, 256, 243), BOTH);
    }
}

static void forms(void) {
    const Shape shapes[] = {PLAIN(R2C, 3, 64), PLAIN(R2C, 1, 6, 10), PLAIN(C2R, 1, 4, 6, 8)};
    for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
        for (Form form = RANKED; form <= XT; form++) {
            TRIAL("form %d, %s", form, describe(*shape)) {
                cufftHandle plan = new_handle();
                note(make_plan(form, plan, *shape, &(size_t){0}));
                run(plan, *shape, IN_PLACE, 0);
                note(cufftDestroy(plan));
                if (form > MANY || !note(plan_at_once(form, &plan, *shape))) continue;
                run(plan, *shape, APART, 0);
                note(cufftDestroy(plan));
            }
        }
    }
}

static void embedded(void) {
    const char *group = "embedded";
    transform(group, SHAPE(C2C, 3, EMBED(1, 20, 16), EMBED(1, 20, 16), 16), BOTH);
    transform(group, SHAPE(C2C, 3, EMBED(2, 40, 16), EMBED(3, 50, 16), 16), ONLY_APART);
    transform(group, SHAPE(Z2Z, 5, EMBED(5, 1, 16), EMBED(5, 1, 16), 16), BOTH);
    transform(group, SHAPE(C2C, 5, EMBED(5, 1, 16), EMBED(1, 16, 16), 16), ONLY_APART);
    transform(group, SHAPE(C2C, 2, EMBED(1, 100, 8, 12), EMBED(2, 200, 7, 11), 6, 10), ONLY_APART);
    transform(group, SHAPE(Z2Z, 2, EMBED(2, 1, 5, 7, 9), EMBED(2, 1, 5, 7, 9), 4, 6, 8), BOTH);
    transform(group, SHAPE(C2C, 2, EMBED(2, 1, 65536), EMBED(3, 1, 65536), 65536), ONLY_APART);
    there_and_back(group, SHAPE(R2C, 3, EMBED(1, 16, 16), EMBED(1, 9, 9), 16), C2R, ONLY_APART);
    there_and_back(group, SHAPE(R2C, 3, EMBED(1, 18, 18), EMBED(1, 9, 9), 16), C2R, BOTH);
    there_and_back(group, SHAPE(R2C, 3, EMBED(1, 17, 16), EMBED(1, 11, 9), 16), C2R, ONLY_APART);
    there_and_back(group, SHAPE(D2Z, 3, EMBED(3, 1, 15), EMBED(3, 1, 8), 15), Z2D, ONLY_APART);
    there_and_back(group, SHAPE(R2C, 2, EMBED(1, 72, 6, 12), EMBED(1, 36, 6, 6), 6, 10), C2R, BOTH);
    there_and_back(group, SHAPE(R2C, 2, EMBED(1, 99, 6, 13), EMBED(2, 120, 7, 8), 6, 10), C2R, ONLY_APART);
    there_and_back(group, SHAPE(D2Z, 2, EMBED(2, 1, 4, 6, 7), EMBED(2, 1, 4, 6, 4), 4, 6, 7), Z2D, ONLY_APART);
    there_and_back(group, SHAPE(R2C, 1, EMBED(1, 1, 16), EMBED(1, 1, 9), 16), C2R, BOTH);
    there_and_back(group, SHAPE(R2C, 2, EMBED(1, 80, 6, 10), EMBED(1, 60, 6, 10), 6, 10), C2R, ONLY_APART);

    group = "sides differ";
    transform(group, SHAPE(C2C, 5, EMBED(5, 1, 16), EMBED(1, 16, 16), 16), ONLY_IN_PLACE);
    transform(group, SHAPE(C2C, 3, EMBED(1, 16, 16), EMBED(1, 20, 16), 16), ONLY_IN_PLACE);
    transform(group, SHAPE(C2C, 1, EMBED(1, 0, 16), EMBED(2, 0, 16), 16), ONLY_IN_PLACE);
    there_and_back(group, SHAPE(R2C, 3, EMBED(1, 16, 16), EMBED(1, 9, 9), 16), C2R, ONLY_IN_PLACE);
    there_and_back(group, SHAPE(R2C, 2, EMBED(1, 60, 6, 10), EMBED(1, 36, 6, 6), 6, 10), C2R, ONLY_IN_PLACE);
    there_and_back(group, SHAPE(D2Z, 3, EMBED(3, 1, 15), EMBED(3, 1, 8), 15), Z2D, ONLY_IN_PLACE);
}

static void unusual(void) {
    const char *group = "unusual";
    const Layout line = EMBED(1, 16, 16), plane = EMBED(1, 60, 6, 10);
    const Layout lines[] = {EMBED(1, 16, 0),   EMBED(1, 16, 1),   EMBED(1, 16, -1), EMBED(1, 0, 16), EMBED(1, 4, 16),
                            EMBED(1, -16, 16), EMBED(-1, 16, 16), EMBED(0, 16, 16), EMBED(2, 2, 16)};
    for (size_t i = 0; i < COUNT(lines); i++) {
        for (int batch = 1; batch <= 3; batch += 2) {
            transform(group, SHAPE(C2C, batch, lines[i], line, 16), ONLY_APART);
            transform(group, SHAPE(C2C, batch, line, lines[i], 16), ONLY_APART);
        }
    }
    const Layout planes[] = {EMBED(1, 60, 0, 10), EMBED(1, 60, 1, 10),  EMBED(1, 60, 6, 9), EMBED(1, 60, 6, 1),
                             EMBED(1, 60, 6, 0),  EMBED(1, 60, 6, -10), EMBED(1, 0, 6, 10)};
    for (size_t i = 0; i < COUNT(planes); i++) {
        transform(group, SHAPE(C2C, 2, planes[i], plane, 6, 10), ONLY_APART);
        transform(group, SHAPE(C2C, 2, plane, planes[i], 6, 10), ONLY_APART);
    }
    transform(group, SHAPE(C2C, 1, EMBED(1, 1, 4, 5, 8), EMBED(1, 1, 4, 6, 8), 4, 6, 8), ONLY_APART);
    transform(group, SHAPE(C2C, 3, EMBED(1, 2048, 8192), EMBED(1, 8192, 8192), 8192), ONLY_APART);
    transform(group, SHAPE(R2C, 3, EMBED(1, 5, 16), EMBED(1, 9, 9), 16), ONLY_APART);
    transform(group, SHAPE(C2C, 3, EMBED(0, 1, 1), EMBED(0, 1, 1), 1), ONLY_APART);
    transform(group, SHAPE(D2Z, 4, EMBED(4, 1, 4), EMBED(3, 1, 3), 4), ONLY_APART);
    there_and_back(group, SHAPE(R2C, 2, EMBED(1, 60, 6, 9), EMBED(1, 36, 6, 6), 6, 10), C2R, ONLY_APART);
    there_and_back(group, SHAPE(R2C, 2, plane, EMBED(1, 36, 6, 5), 6, 10), C2R, ONLY_APART);
}

static void null_embeds(void) {
    const Layout given = EMBED(2, 200, 7, 11), null = NO_EMBED(2, 200), lengths = EMBED(2, 200, 6, 10);
    const Shape packed = PLAIN(C2C, 2, 6, 10);
    read_as("null embed as all packed", SHAPE(C2C, 2, null, null, 6, 10), packed, BOTH);
    read_as("null embed as all packed", SHAPE(C2C, 2, NO_EMBED(-1, -1), NO_EMBED(-1, -1), 6, 10), packed, BOTH);
    read_as("null embed as all packed", SHAPE(R2C, 3, null, null, 64), PLAIN(R2C, 3, 64), BOTH);
    for (int side = 0; side < 2; side++) {
        Shape shape = SHAPE(C2C, 2, side ? given : null, side ? null : given, 6, 10), strided = shape;
        *(side ? &strided.output : &strided.input) = lengths;
        read_as("null embed as all packed", shape, packed, ONLY_APART);
        read_as("null embed as one side packed", shape, shape, ONLY_APART);
        read_as("null embed as the lengths", shape, strided, ONLY_APART);
    }
    read_as("zero distance as packed", SHAPE(C2C, 3, EMBED(1, 0, 16), EMBED(1, 0, 16), 16), PLAIN(C2C, 3, 16), BOTH);
}

static void narrow(void) {
    const Kind kinds[] = {HALF_C2C, HALF_R2C, HALF_C2R, BFLOAT_C2C, BFLOAT_R2C, BFLOAT_C2R};
    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        const Shape shapes[] = {PLAIN(*kind, 3, 1),  PLAIN(*kind, 3, 2),     PLAIN(*kind, 3, 64),
                                PLAIN(*kind, 3, 12), PLAIN(*kind, 2, 8, 16), PLAIN(*kind, 2, 6, 16)};
        for (size_t i = 0; i < COUNT(shapes); i++) transform("narrow", shapes[i], BOTH);
        if (kind >= kinds + 3) continue;
        transform("narrow", PLAIN(*kind, 1, 4, 8, 16), BOTH);
        transform("narrow", PLAIN(*kind, 1, 1, 16), BOTH);
        transform("narrow", PLAIN(*kind, 1, 65536), BOTH);
        transform("narrow", SHAPE(*kind, 3, EMBED(2, 40, 16), EMBED(1, 20, 16), 16), ONLY_APART);
        transform("narrow", SHAPE(*kind, 3, EMBED(1, 20, 16), EMBED(2, 40, 16), 16), ONLY_APART);
        transform("narrow", SHAPE(*kind, 3, EMBED(1, 17, 16), EMBED(1, 19, 16), 16), ONLY_APART);
    }
}

void transform_trials(void) {
    packed();
    forms();
    embedded();
    null_embeds();
    narrow();
    unusual();
}
