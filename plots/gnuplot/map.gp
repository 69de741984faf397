# ---- A map: x across, one row for each series, and the value as colour ----

set yrange [rows - 0.5:-0.5]
unset xtics
unset ytics
set border 0
scale_height = min(last_bottom - first_top, 16)
set colorbox vertical user noborder \
    origin screen screen_x(last_right + 0.7), screen_y(first_top + scale_height) \
    size screen screen_x(0.7), 1 - screen_y(scale_height)
set cbtics scale 0 offset -0.5, 0
set label scale_title center rotate by 90 textcolor rgb ink at screen screen_x(width - 0.9), \
    screen_y(centre(first_top, first_top + scale_height, scale_title_width, height))

# Where rows are too thin for all names, only some have one.
row_step = ceil(1.2 * rows / panel_height)
gap = with_values ? 0.05 : 0
cell(v) = sprintf(decimals && abs(v) < 9.95 ? '%.1f' : '%.0f', v)
in_band(x) = x >= start && x < start + band_columns ? x : NaN
set multiplot
do for [p = 1:panels] {
    eval enter_panel
    map = (p - 1) / bands + 1
    first = first_curve[map]; last = first_curve[map + 1] - 1
    start = ((p - 1) % bands) * band_columns
    set xrange [start - 0.5:start + band_columns - 0.5]
    do for [r = 1:rows:row_step] {
        set label row_name[r] right textcolor rgb ink \
            at screen screen_x(panel_left(p) - 0.4), first r - 1
    }
    do for [k = 1:|column_at|] {
        if (column_at[k] >= start && column_at[k] < start + band_columns) {
            set label column_name[k] center textcolor rgb faint \
                at first column_at[k], screen screen_y(panel_top(p) + panel_height + 0.7)
        }
    }
    plot for [c = first:last] data index c - 1 \
            using ($2 == $2 ? in_band($1) : NaN):(curve_row[c]): \
            (0.5 - gap*band_columns/panel_width):(0.5 - gap*rows/panel_height):2 \
            with boxxyerror linecolor palette fillstyle solid noborder, \
        for [c = first:last] data index c - 1 \
            using (with_values && $2 == $2 ? in_band($1) : NaN):(curve_row[c]):(cell($2)): \
            ($2 > dark_from ? 0xFFFFFF : 0) with labels textcolor rgb variable, \
        for [c = first:last] data index c - 1 using ($5 > 0 ? in_band($1) : NaN):(curve_row[c]) \
            with points pointtype 2 pointsize 2*marker_scale linecolor rgb alarm
    eval leave_panel
}
unset multiplot
