static void conclude(long output, const real *inputs, const real *lower, const real *upper, real *left, real *right)
{
    real lower_set[POINTS], upper_set[POINTS];
    (void)inputs;
    aggregate(output, 0, lower, lower_set);
    *left = *right = middles[output];
    if (aggregate(output, 1, upper, upper_set) > tiny) {
        *left = extreme_mean(POINTS, points[output], lower_set, upper_set, 1);
        *right = extreme_mean(POINTS, points[output], lower_set, upper_set, -1);
    }
}

