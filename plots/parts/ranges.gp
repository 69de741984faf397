has_x(x) = x >= GPVAL_X_MIN && x <= GPVAL_X_MAX; in_x(x) = has_x(x) ? x : NaN  # a label at NaN is left out
in_y(y) = y >= GPVAL_Y_MIN && y <= GPVAL_Y_MAX ? y : NaN
round_up(v) = (p = 10.0**floor(log10(v)), p*(v <= p ? 1 : v <= 2*p ? 2 : v <= 5*p ? 5 : 10))
