# ---- Bars, lying so that their names can be read, with their intervals and limits ----

set yrange [groups - 0.5:-0.5]
unset ytics
set border 1
set grid xtics back linestyle 100
level(group, c) = group + (c - (first + last)/2.0) * thickness
set multiplot
do for [p = 1:panels] {
    eval enter_panel
    first = first_curve[p]; last = first_curve[p + 1] - 1
    do for [g = 1:groups] {
        set label group_name[g] right textcolor rgb ink \
            at screen screen_x(panel_left(p) - 0.5), first g - 1
    }
    set arrow from first 0, graph 0 rto graph 0, 1 nohead front linewidth 0.6 linecolor rgb ink
    do for [c = first:last] {
        if (curve_limit[c] > 0) {
            set arrow from first curve_limit[c], graph 0 rto graph 0, 1 nohead front \
                linecolor rgb colour(limit_colour[c]) linewidth 0.7 dashtype limit_dashes
        }
    }
    plot for [c = first:last] data index c - 1 \
            using ($2/2):(level($1, c)):(abs($2)/2):(0.42*thickness) with boxxyerror \
            linecolor rgb colour(curve_colour[c]) fillstyle solid noborder, \
        for [c = first:last] data index c - 1 using (markers_at):(level($1, c)) with points \
            pointtype marker(curve_shape[c]) linewidth 0.7 linecolor rgb colour(curve_colour[c]), \
        for [c = first:last] data index c - 1 using ($4 > $3 ? $2 : NaN):(level($1, c)):3:4 \
            with xerrorbars pointtype -1 linewidth 0.6 linecolor rgb 0x888888, \
        for [c = first:last] data index c - 1 using ($5 > 0 ? $2 : NaN):(level($1, c)) \
            with points pointtype 2 pointsize 2*marker_scale linecolor rgb alarm, \
        for [c = first:last] data index c - 1 \
            using (with_values ? 0 : NaN):(level($1, c)): \
            (strcol(2) eq 'NaN' ? 'none' : digits($2)) with labels right \
            offset graph zero_to_right + 1.0/panel_width, 0 textcolor rgb ink
    eval leave_panel
}
unset multiplot
