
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

static real log_strength(const struct rule *rule, const real *log_degrees)
{
    real strength = rule->join == PRODUCT || rule->join == MINIMUM ? 0 : NEVER;
    for (long at = rule->first; at < rule->end; at++) {
        real degree = log_degrees[conditions[at].set];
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

/* How far the inputs lie outside the sets of a rule, in units of each input's range. */
static real distance(const struct rule *rule, const real *inputs)
{
    const int all = rule->join == PRODUCT || rule->join == MINIMUM;
    real total = all ? 0 : (real)INFINITY;
    for (long at = rule->first; at < rule->end; at++) {
        const struct set *set = &sets[conditions[at].set];
        const real x = inputs[set->input];
        const real gap = conditions[at].negated ? 0 : fmax(fmax(set->low - x, x - set->high), 0) / spans[set->input];
        total = all ? hypot(total, gap) : fmin(total, gap);
    }
    return total;
}

static real term_value(long term, const real *inputs)
{
    real value = terms[term][SLOPES];
    for (long input = 0; input < SLOPES; input++)
        value += terms[term][input] * inputs[input];
    return value;
}

static real silent_output(long output, const real *inputs)
{
    long nearest = -1;
    real least = 0;
    for (long rule = 0; NEAREST_RULE && rule < RULES; rule++) {
        if (conclusions[rule][output] < 0 || rules[rule].log_weight == NEVER)
            continue;
        const real gap = distance(&rules[rule], inputs);
        if (nearest < 0 || gap < least) {
            nearest = rule;
            least = gap;
        }
    }
    return nearest < 0 ? middles[output] : term_value(conclusions[nearest][output], inputs);
}

static real rule_output(long output, const real *inputs, const real *log_strengths)
{
    real highest = NEVER, total = 0, sum = 0;
    for (long rule = 0; rule < RULES; rule++)
        if (conclusions[rule][output] >= 0)
            highest = fmax(highest, log_strengths[rule]);
    if (highest == NEVER)
        return WEIGHTED_SUM ? 0 : silent_output(output, inputs);
    for (long rule = 0; rule < RULES; rule++) {
        if (conclusions[rule][output] < 0)
            continue;
        const real strength = exp(log_strengths[rule] - (WEIGHTED_SUM ? 0 : highest));
        const real amount = strength * term_value(conclusions[rule][output], inputs);
        total += strength;
        sum = STRONGEST_WINS ? fmax(sum, amount) : sum + amount;
    }
    return WEIGHTED_SUM ? sum : sum / total;
}

/* asinh((x - center) / width). */
static real warped(const struct reading *warp, real x)
{
    if (warp->width == 0)
        return x;
    const real u = (x - warp->center) / warp->width, size = log(fabs(u) + hypot(u, 1));
    return u < 0 ? -size : size;
}

/* An input that is NaN or infinite makes every output NaN. */
void @PREFIX@_predict(const real *given, real *outputs)
{
    real inputs[INPUTS], log_degrees[SETS + 1] = {0}, log_strengths[RULES + 1] = {0}, highest = NEVER, total = 0;
    for (long input = 0; input < INPUTS; input++) {
        if (!isfinite(given[input])) {
            for (long output = 0; output < OUTPUTS; output++)
                outputs[output] = (real)NAN;
            return;
        }
        const struct reading *reading = &readings[input];
        inputs[input] = fmin(fmax(warped(reading, given[input]) - origins[input], reading->low), reading->high);
    }
    for (long set = 0; set < SETS; set++)
        log_degrees[set] = log_degree(&sets[set], inputs[sets[set].input]);
    for (long rule = 0; rule < RULES; rule++)
        log_strengths[rule] = log_strength(&rules[rule], log_degrees);
    for (long output = 0; output < OUTPUTS; output++) {
        outputs[output] = rule_output(output, inputs, log_strengths);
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
