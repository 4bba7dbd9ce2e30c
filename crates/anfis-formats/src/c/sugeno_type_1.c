static real rule_output(long output, const real *inputs, const real *log_strengths)
{
    const real highest = highest_strength(output, log_strengths);
    real total = 0, sum = 0;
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

static void conclude(long output, const real *inputs, const real *lower, const real *upper, real *left, real *right)
{
    (void)lower;
    *left = *right = rule_output(output, inputs, upper);
}

