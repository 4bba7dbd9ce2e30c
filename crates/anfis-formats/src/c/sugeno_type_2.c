static void conclude(long output, const real *inputs, const real *lower, const real *upper, real *left, real *right)
{
    const real highest = highest_strength(output, upper);
    real values[RULES + 1], weights[2][RULES + 1];
    long count = 0;
    if (highest == NEVER) {
        *left = *right = silent_output(output, inputs);
        return;
    }
    for (long rule = 0; rule < RULES; rule++) {
        if (conclusions[rule][output] < 0)
            continue;
        values[count] = term_value(conclusions[rule][output], inputs);
        weights[0][count] = exp(lower[rule] - highest);
        weights[1][count++] = exp(upper[rule] - highest);
    }
    *left = extreme_mean(count, values, weights[0], weights[1], 1);
    *right = extreme_mean(count, values, weights[0], weights[1], -1);
}

