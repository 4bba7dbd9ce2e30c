/* The set that the rules give an output, at its points. Returns its area. */
static real aggregate(long output, int side, const real *log_strengths, real *set)
{
    real area = 0;
    for (int at = 0; at < POINTS; at++)
        set[at] = 0;
    for (long rule = 0; rule < RULES; rule++) {
        if (conclusions[rule][output] < 0 || log_strengths[rule] < log_weakest)
            continue;
        const real strength = exp(log_strengths[rule]), *degrees = terms[conclusions[rule][output]][side];
        for (int at = 0; at < POINTS; at++) {
            const real implied = IMPLIES_BY_PRODUCT ? strength * degrees[at] : fmin(strength, degrees[at]);
            if (AGGREGATES_BY_MAXIMUM)
                set[at] = fmax(set[at], implied);
            else
                set[at] += AGGREGATES_BY_SUM ? implied : implied - set[at] * implied;
        }
    }
    for (int at = 0; at < POINTS; at++)
        area += set[at];
    return area;
}

