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

static real highest_strength(long output, const real *log_strengths)
{
    real highest = NEVER;
    for (long rule = 0; rule < RULES; rule++)
        if (conclusions[rule][output] >= 0)
            highest = fmax(highest, log_strengths[rule]);
    return highest;
}

