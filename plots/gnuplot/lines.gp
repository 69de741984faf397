# ---- Curves, or a scatter, with their intervals and limits ----

# An interval that the line itself would hide is left out, which keeps the file small.
shows(low, high) = (y_is_log ? log(high/low) : high - low) > 0.15*y_per_em
set grid xtics ytics back linestyle 100
set multiplot
do for [p = 1:panels] {
    eval enter_panel
    first = first_curve[p]; last = first_curve[p + 1] - 1
    do for [c = first:last] {
        if (curve_limit[c] > 0) {
            set arrow from graph 0, first curve_limit[c] to graph 1, first curve_limit[c] nohead \
                back linecolor rgb colour(limit_colour[c]) linewidth 0.7 dashtype limit_dashes
        }
    }
    # A point that is NaN leaves a gap in its line.
    plot for [c = first:last] data index c - 1 using 1:(shows($3, $4) ? $2 : NaN):3:4 \
            with yerrorbars pointtype -1 linewidth 0.5 linecolor rgb colour(curve_colour[c]), \
        for [c = first:last] data index c - 1 using 1:(joined ? $2 : NaN) with lines \
            linewidth 1.15 dashtype dashes(curve_shape[c]) linecolor rgb colour(curve_colour[c]), \
        for [c = first:last] for [ring = 1:rings(curve_shape[c])] \
            data index c - 1 using 1:($6 > 0 ? $2 : NaN) with points \
            pointtype marker(curve_shape[c]) pointsize marker_size*ring_size(ring) linewidth 0.7 \
            linecolor rgb colour(curve_colour[c]), \
        for [c = first:last] data index c - 1 using 1:($5 > 0 ? $2 : NaN) with points \
            pointtype 2 pointsize 2*marker_scale linecolor rgb alarm
    eval leave_panel
}
unset multiplot
