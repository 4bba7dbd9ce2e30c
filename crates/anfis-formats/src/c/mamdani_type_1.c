static real defuzzify(const real *ys, const real *set, real area)
{
    real moment = 0, so_far = 0, top = 0, sum = 0, first = 0, last = 0;
    int count = 0;
    for (int at = 0; at < POINTS; at++) {
        moment += set[at] * ys[at];
        so_far += set[at];
        top = fmax(top, set[at]);
        if (defuzzifier == BISECTOR && 2 * so_far >= area * (1 - 20 * nearness))
            return ys[at];
    }
    if (defuzzifier == CENTROID)
        return moment / area;
    for (int at = 0; at < POINTS; at++) {
        if (set[at] < top * (1 - 10 * nearness))
            continue;
        last = ys[at];
        first = count++ ? first : last;
        sum += last;
    }
    return defuzzifier == SOM ? first : defuzzifier == LOM ? last : sum / count;
}

static void conclude(long output, const real *inputs, const real *lower, const real *upper, real *left, real *right)
{
    real set[POINTS];
    const real area = aggregate(output, 0, upper, set);
    (void)inputs;
    (void)lower;
    *left = *right = area > tiny ? defuzzify(points[output], set, area) : middles[output];
}

