
/* The logarithm of a degree of 0. */
#define NEVER (-(real)INFINITY)

/* The C libraries of small boards lack these two. Dividing by the rounded value keeps their digits near 0. */
static real log_1p(real x)
{
    const real sum = 1 + x;
    return sum == 1 ? x : log(sum) * x / (sum - 1);
}

static real exp_m1(real x)
{
    const real power = exp(x);
    return power == 1 ? x : power - 1 == -1 ? -1 : (power - 1) * x / log(power);
}
@HELPERS@
/* Degrees are kept as logarithms, so that far from the data the strongest rule still answers. */
static real log_degree(const struct set *set, real x)
{
    const real *p = set->parameters;
    switch (set->shape) {
@CASES@    default:
        return x * p[0] * 0;
    }
}

/* A negated condition reads the opposites, which are the other side of type-2 sets. */
static real log_strength(const struct rule *rule, const real *log_degrees, const real *opposites)
{
    real strength = rule->join == PRODUCT || rule->join == MINIMUM ? 0 : NEVER;
    for (long at = rule->first; at < rule->end; at++) {
        real degree = (conditions[at].negated ? opposites : log_degrees)[conditions[at].set];
        if (conditions[at].negated)
            degree = degree < 0 ? log(-exp_m1(degree)) : NEVER;
        const real low = fmin(strength, degree), high = fmax(strength, degree);
        if (rule->join == PRODUCT)
            strength += degree;
        else if (rule->join == MINIMUM)
            strength = low;
        else if (rule->join == MAXIMUM || low == NEVER)
            strength = high;
        else
            strength = high + log_1p(exp(low - high) - exp(low));
    }
    return strength + rule->log_weight;
}

@CONCLUDE@/* asinh((x - center) / width). */
static real warped(const struct reading *warp, real x)
{
    if (warp->width == 0)
        return x;
    const real u = (x - warp->center) / warp->width, size = log(fabs(u) + hypot(u, 1));
    return u < 0 ? -size : size;
}

/* Writes the two ends of each output. An input that is NaN or infinite makes them NaN, and the result 0. */
static int evaluate(const real *given, real *lefts, real *rights)
{
    real inputs[INPUTS], log_degrees[SIDES][SETS + 1] = {{0}}, log_strengths[SIDES][RULES + 1] = {{0}};
    for (long input = 0; input < INPUTS; input++) {
        if (!isfinite(given[input])) {
            for (long output = 0; output < OUTPUTS; output++)
                lefts[output] = rights[output] = (real)NAN;
            return 0;
        }
        const struct reading *reading = &readings[input];
        inputs[input] = fmin(fmax(warped(reading, given[input]) - origins[input], reading->low), reading->high);
    }
    for (long set = 0; set < SETS; set++) {
        const real x = inputs[sets[set].input];
        log_degrees[UPPER][set] = log_degree(&sets[set], x);
@LOWER@    }
    for (int side = 0; side < SIDES; side++)
        for (long rule = 0; rule < RULES; rule++)
            log_strengths[side][rule] = log_strength(&rules[rule], log_degrees[side], log_degrees[UPPER - side]);
    for (long output = 0; output < OUTPUTS; output++)
        conclude(output, inputs, log_strengths[0], log_strengths[UPPER], &lefts[output], &rights[output]);
    return 1;
}

/* An input that is NaN or infinite makes every output NaN. */
void @PREFIX@_predict(const real *given, real *outputs)
{
    real rights[OUTPUTS], highest = NEVER, total = 0;
    if (!evaluate(given, outputs, rights))
        return;
    for (long output = 0; output < OUTPUTS; output++) {
        outputs[output] = outputs[output] / 2 + rights[output] / 2;
        if (outputs[output] < lowest_output)
            outputs[output] = lowest_output;
        if (outputs[output] > highest_output)
            outputs[output] = highest_output;
        highest = fmax(highest, outputs[output]);
    }
    if (!CLASSES)
        return;
    for (long output = 0; output < OUTPUTS; output++) {
        if (!STRONGEST_WINS)
            outputs[output] = exp(outputs[output] - highest);
        total += outputs[output];
    }
    for (long output = 0; output < OUTPUTS; output++)
        outputs[output] /= total;
}

#undef NEVER
