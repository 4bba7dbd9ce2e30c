static real log_lower_degree(const struct lower *lower, real x, real log_upper)
{
    const real bend = x < lower->turn ? lower->left : lower->right;
    if (!lower->has_corners)
        return lower->log_scale + bend * log_upper;
    if (log_upper >= 0)
        return lower->log_scale;
    return lower->log_scale + (bend < 1 ? log(fmax(1 + exp_m1(log_upper) / (1 - bend), 0)) : NEVER);
}

/* The least weighted mean for a sign of 1, or the greatest for -1, by Karnik and Mendel's iteration. */
static real extreme_mean(long count, const real *values, const real *lower, const real *upper, int sign)
{
    real best = 0, bound = (real)INFINITY;
    for (long step = 0; step <= count + 1; step++) {
        real total = 0, moment = 0;
        for (long at = 0; at < count; at++) {
            const real weight = sign * values[at] < bound ? upper[at] : lower[at];
            total += weight;
            moment += weight * sign * values[at];
        }
        if (!(total > tiny && moment / total < bound))
            break;
        best = moment / total;
        bound = best - fabs(best) * nearness;
    }
    return sign * best;
}

